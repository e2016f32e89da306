"""Routing by syntax: the steps for a command, a link, other words or a fixed notice."""

from dataclasses import replace

from shared import manifest
from shared.arguments import Common, LinkArguments, QuoteArguments, TextArguments
from shared.routing import commands
from shared.routing.length_tags import take_length
from shared.text import links
from shared.text.folding import trim
from shared.text.truncation import clip
from shared.turns import Plan, Step

__all__ = [
    "LABEL_CHARS",
    "MAX_LINKS",
    "command",
    "command_step",
    "link_steps",
    "links_skipped",
    "message_steps",
    "notice",
    "numbered",
    "question_in",
    "quote_step",
    "take_length",
]

MAX_LINKS = 5
LABEL_CHARS = 40


def message_steps(text: str) -> Plan:
    """The first steps for a message. Whatever is not plainly a command or a link goes to triage."""
    text = trim(text)
    if not commands.may_be_a_word(text) and (step := command_step(text)):
        return (step,)
    length, untagged = take_length(text)
    found, words = links.split(untagged)
    if found and not question_in(words):
        return numbered(link_steps(found, "", length))
    arguments = TextArguments(triage=True).stored()
    return (Step("1", manifest.receiver("text"), text, arguments, label=clip(text, LABEL_CHARS)),)


def command_step(text: str) -> Step | None:
    """The step for a message that is a command, looks like one, or is empty."""
    if not text:
        return command("help")
    if parsed := commands.parse(text):
        found, argument = parsed
        label = clip(text, LABEL_CHARS)
        return Step("1", found.agent, argument, Common(found.name).stored(), label=label)
    return command("unknown", text.split()[0]) if commands.looks_like_one(text) else None


def quote_step(text: str, quoted_id: str) -> Step:
    return Step("1", manifest.receiver("quote"), text, QuoteArguments(quoted_id).stored())


def link_steps(found: list[links.Link], question: str, length: str) -> list[Step]:
    """A step for each link, and one that names those past the limit. Pass them to `numbered`."""
    agent, steps = manifest.receiver("link"), []
    for link in found[:MAX_LINKS]:
        arguments = LinkArguments(link.url, link.other_reading, length)
        steps.append(Step("", agent, question_in(question), arguments.stored(), label=link.url))
    if skipped := found[MAX_LINKS:]:
        steps.append(links_skipped([link.url for link in skipped]))
    return steps


def links_skipped(urls: list[str]) -> Step:
    return notice("links_skipped", limit=str(MAX_LINKS), links="\n".join(urls))


def question_in(words: str) -> str:
    """The words beside a link or photo. Punctuation and emoji alone ask nothing."""
    return trim(words) if any(map(str.isalpha, words)) else ""


def numbered(steps: list[Step]) -> Plan:
    return tuple(replace(step, id=str(number)) for number, step in enumerate(steps, 1))


def command(name: str, argument: str = "") -> Step:
    """A step for the agent that has this command, or else for the one that gives notices."""
    owners = (each.agent for each in commands.commands() if each.name == name)
    return Step("1", next(owners, manifest.receiver("notice")), argument, Common(name).stored())


def notice(name: str, **values: str) -> Step:
    """A step that only says the catalogue's `notice.<name>`, filled in with `values`."""
    return Step("1", manifest.receiver("notice"), name, {**values, **Common("notice").stored()})
