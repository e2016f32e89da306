"""From a message's text to its steps, by rules alone."""

import re
from dataclasses import replace

from shared.routing import commands, links, wishes
from shared.routing.folding import clip, fold, trim
from shared.turns import Plan, Step

MAX_LINKS = 5
LABEL_CHARS = 40

LENGTHS = {
    "短": "short",
    "short": "short",
    "標準": "normal",
    "normal": "normal",
    "詳": "detail",
    "詳細": "detail",
    "detail": "detail",
    "detailed": "detail",
    "貼文": "post",
    "post": "post",
}
# `Power_(short)` is part of a link, but `/a[短]` is a link and a length.
_BRACKETED = re.compile(r"(?<!_)[\[(（［【〔]\s*(\w{1,8})\s*[\])）］】〕]")
_REMEMBER = re.compile(
    r"(?:[請请]|[幫帮]我)*[記记]住[\s:：,，]*(?=我)"
    r"|(?:please )?remember(?: that|:)? (?=i |i'm |my )",
    re.IGNORECASE,
)
_A_QUESTION = re.compile(r"[?？嗎吗]\W*$")


def route(text: str, *, planning: bool = True) -> Plan:
    """The steps for a message. Without `planning`, the best that rules can do with it alone."""
    text = trim(text)
    if not text:
        return (command("help"),)
    if parsed := commands.parse(text):
        found, argument = parsed
        label = clip(text, LABEL_CHARS)
        return (Step("1", found.agent, argument, {"command": found.name}, label=label),)
    if commands.looks_like_one(text):
        return (command("unknown", text.split()[0]),)
    if (remember := _REMEMBER.match(text)) and not _A_QUESTION.search(text):
        return (Step("1", "memory", text[remember.end() :], {"command": "remember"}),)

    length, untagged = take_length(text)
    found_links, words = links.split(untagged, wishes.LINK)
    if not found_links:
        agent = wishes.agent_for(text)
        if agent == "planner" and not planning:
            agent = "chat"
        return (Step("1", agent, text, label=clip(text, LABEL_CHARS), may_answer=planning),)
    if not wishes.needs_a_plan(words, len(found_links)):
        return numbered(reading(found_links, words, length))
    if planning:
        return (Step("1", "planner", text, label=clip(text, LABEL_CHARS)),)
    read = numbered(reading(found_links, "", length))
    rest = Step("rest", "chat", text, after=tuple(step.id for step in read))
    return (*read, replace(rest, label=clip(words.replace(wishes.LINK, " "), LABEL_CHARS)))


def reading(found: list[links.Link], words: str, length: str) -> list[Step]:
    """A step for each link, and one that names those past the limit."""
    question = "" if wishes.asks_only_for_a_summary(words) else words.replace(wishes.LINK, " ")
    steps = []
    for link in found[:MAX_LINKS]:
        args = {"url": link.url, "other_reading": link.other_reading, "length": length}
        args = {name: value for name, value in args.items() if value}
        steps.append(Step("", "content", trim(question), args, label=link.url))
    if skipped := found[MAX_LINKS:]:
        urls = "\n".join(link.url for link in skipped)
        steps.append(notice("links_skipped", limit=str(MAX_LINKS), links=urls))
    return steps


def take_length(text: str) -> tuple[str, str]:
    """The summary length that a tag such as `[短]` asks for, and the text without the tag."""
    asked: list[str] = []

    def take(tag: re.Match[str]) -> str:
        if fold(tag[1]) not in LENGTHS:
            return tag[0]
        asked.append(LENGTHS[fold(tag[1])])
        return " "

    rest = _BRACKETED.sub(take, text)
    return (asked[-1] if asked else ""), rest


def numbered(steps: list[Step]) -> Plan:
    return tuple(replace(step, id=str(number)) for number, step in enumerate(steps, 1))


def command(name: str, argument: str = "") -> Step:
    return Step("1", "command", argument, {"command": name})


def notice(name: str, **values: str) -> Step:
    """A step that only says the catalogue's `notice.<name>`."""
    return Step("1", "command", name, {**values, "command": "notice"})
