"""Routing by syntax: the steps for a command, a link or a fixed notice."""

from dataclasses import replace

from shared import manifest, moved
from shared.arguments import Common, LinkArguments
from shared.routing import commands, fallback
from shared.routing.length_tags import take_length
from shared.text import links
from shared.text.truncation import clip
from shared.turns import Plan, Step

__all__ = [
    "LABEL_CHARS",
    "MAX_LINKS",
    "command",
    "command_step",
    "link_steps",
    "notice",
    "numbered",
    "reading",
    "take_length",
]

MAX_LINKS = 5
LABEL_CHARS = 40

moved.keep_old_names(__name__)


def command_step(text: str) -> Step | None:
    """The step for a message that is a command, looks like one, or is empty."""
    if not text:
        return command("help")
    if parsed := commands.parse(text):
        found, argument = parsed
        label = clip(text, LABEL_CHARS)
        return Step("1", found.agent, argument, Common(found.name).stored(), label=label)
    return command("unknown", text.split()[0]) if commands.looks_like_one(text) else None


def link_steps(found: list[links.Link], question: str, length: str) -> list[Step]:
    """A step for each link, and one that names those past the limit. Pass them to `numbered`."""
    agent, steps = manifest.receiver("link"), []
    for link in found[:MAX_LINKS]:
        arguments = LinkArguments(link.url, link.other_reading, length)
        steps.append(Step("", agent, question, arguments.stored(), label=link.url))
    if skipped := found[MAX_LINKS:]:
        urls = "\n".join(link.url for link in skipped)
        steps.append(notice("links_skipped", limit=str(MAX_LINKS), links=urls))
    return steps


def reading(found: list[links.Link], words: str, length: str) -> list[Step]:
    """Like `link_steps`, for words that may only ask for a summary."""
    return link_steps(found, fallback.question_in(words), length)


def numbered(steps: list[Step]) -> Plan:
    return tuple(replace(step, id=str(number)) for number, step in enumerate(steps, 1))


def command(name: str, argument: str = "") -> Step:
    """A step for the agent that has this command, or else for the one that gives notices."""
    owners = (each.agent for each in commands.commands() if each.name == name)
    return Step("1", next(owners, manifest.receiver("notice")), argument, Common(name).stored())


def notice(name: str, **values: str) -> Step:
    """A step that only says the catalogue's `notice.<name>`, filled in with `values`."""
    return Step("1", manifest.receiver("notice"), name, {**values, **Common("notice").stored()})
