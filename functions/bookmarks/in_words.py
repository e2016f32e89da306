"""Requests about bookmarks in plain words. The model is shown no page, title or summary."""

from dataclasses import dataclass
from typing import Literal

from functions.bookmarks import listing, saving
from functions.bookmarks.arguments import step_for
from shared import briefing
from shared.context import Context
from shared.outcomes import Outcome
from shared.prompts import Prompt, Said, instructions
from shared.text import links
from shared.turns import Step

TASK = """
Read what the user wants done with this chat's bookmarks, which are saved links.
- save: keep a link. list: see them all. delete_all: remove every one.
- search, delete: find or remove some. `keyword` is the one word that their title or summary most
  surely contains, such as the topic. Leave it empty if they mean the one that was just saved.
- other: anything else.
"""


@dataclass(frozen=True)
class Wish:
    """What the user wants."""

    action: Literal["save", "list", "search", "delete", "delete_all", "other"]
    keyword: str = ""


def run(step: Step, context: Context) -> Outcome:
    parts = [*briefing.recent_exchanges(context), *briefing.request(context)]
    prompt = Prompt(instructions(context.settings, TASK), [Said(parts)], fast=True, schema=Wish)
    wish = context.generate(prompt).parsed(Wish)
    keyword, named = wish.keyword.strip(), _links_meant(step, context)
    match wish.action:
        case "save":
            return saving.save(named, context) if named else saving.save_latest(context)
        case "delete" if len(named) == 1:
            return listing.delete_link(step_for("delete", named[0].url), context)
        case "delete" if keyword:
            return listing.delete_matching(keyword, context)
        case "search" if keyword:
            return listing.search(step_for("search", keyword), context)
        case "list" | "search" | "delete":  # Each card has a button to delete it.
            return listing.show(step_for("list"), context)
        case "delete_all":
            return listing.confirm_deleting_all(context)
    return context.hand_back()


def _links_meant(step: Step, context: Context) -> list[links.Link]:
    """The links to act on: those in the message, or else those of the quoted summary."""
    asked, sent = links.split(step.request)[0], links.split(context.own_words)[0]
    return (asked or sent) if sent else saving.quoted_links(context) or asked
