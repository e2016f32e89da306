"""Requests in plain words. The model that reads them is shown no page, title or kept text."""

from functions.bookmarks import answering, deleting, listing, saving, saving_links, wishes
from functions.bookmarks.arguments import step_for
from shared.context import Context
from shared.outcomes import Outcome
from shared.text import links
from shared.turns import Step


def run(step: Step, context: Context) -> Outcome:
    wish = wishes.read(context)
    keyword, named = wish.keyword.strip(), links.split(step.request)[0]
    replacing = wish.replacing(context)
    match wish.action:
        case "note":
            return saving.note(context.own_words, wish.title, context, replacing)
        case "save" if named and wish.what != "answer":
            return saving_links.save(named, context, replacing)
        case "save":
            return saving.save(wish.what, wish.title, context, replacing)
        case "ask":
            return answering.answer(wish, step, context)
        case "delete" if len(named) == 1:
            return deleting.link(step_for("delete", named[0].url), context)
        case "delete":
            return deleting.wished(wish, context)
        case "search" if keyword:
            return listing.search(step_for("search", keyword, related=wish.related), context)
        case "list" | "search":
            return listing.show(step_for("list"), context)
        case "delete_all":
            return deleting.confirm_all(context)
    return context.hand_back()
