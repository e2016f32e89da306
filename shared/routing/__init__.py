"""From a message's text to its steps, by rules alone."""

import re
from dataclasses import replace

from shared.routing import commands, links, repositories, wishes
from shared.routing.folding import clip, fold, trim
from shared.routing.summaries import LINK, take_length
from shared.routing.topics import wanted_agent
from shared.routing.words import Words
from shared.turns import Plan, Step

__all__ = [
    "LABEL_CHARS",
    "MAX_LINKS",
    "command",
    "notice",
    "numbered",
    "reading",
    "route",
    "take_length",
    "without_planner",
]

MAX_LINKS = 5
LABEL_CHARS = 40

_REMEMBER = re.compile(
    r"(?:[請请]你?|[幫帮]我){0,2}[記记]住(?:\s*[:：]\s*|[\s,，]*(?=我))"
    r"|(?:please )?remember(?: that|:)? (?=i |i['’]m |my )",
    re.IGNORECASE,
)
_A_QUESTION = re.compile(r"[?？嗎吗]\W{0,9}$")
_PLEASE = re.compile(r"[,，]?(?:好|可以|行)[嗎吗]\W{0,9}$")
_SAVE = Words("收藏, 存起來, 存下來, 加到書籤, 加入書籤, bookmark, save")


def route(text: str) -> Plan:
    text = trim(text)
    if not text:
        return (command("help"),)
    if parsed := commands.parse(text):
        found, argument = parsed
        return (replace(_step(found.agent, text), request=argument, args={"command": found.name}),)
    if commands.looks_like_one(text):
        return (command("unknown", text.split()[0]),)
    order = _PLEASE.sub("", text)
    if (remember := _REMEMBER.match(order)) and not _A_QUESTION.search(order):
        if wishes.asks_for_more(order):
            return (_step("planner", text),)
        return (Step("1", "memory", order[remember.end() :], {"command": "remember"}),)

    length, found_links, words = _dissect(text)
    if not found_links:
        return (replace(_step(wishes.agent_for(text), text), may_answer=True),)
    if _SAVE.search(fold(words)) and wishes.asks_only_for_a_summary(_SAVE.remove(fold(words))):
        return (Step("1", "bookmarks", text, {"command": "save"}),)
    if repositories.wanted(fold(text)):
        return (_step("github", text),)
    if wishes.needs_a_plan(words, len(found_links)):
        return (_step("planner", text),)
    return numbered(reading(found_links, words, length))


def without_planner(text: str) -> Plan:
    """The best that rules can do with a message that was meant for the planner."""
    length, found_links, words = _dissect(text)
    if not found_links:
        if wishes.is_trip(text):
            return (_step("chat", text),)
        return numbered([_step(wish.agent, wish.text) for wish in wishes.separate(text)])
    separate = wishes.separate(words, beside_links=True)
    apart = [_step(wish.agent, wish.text) for wish in separate if wish.agent != "content"]
    if all(wish.agent == "notes" or wishes.asks_only_for_a_summary(wish.text) for wish in separate):
        apart, separate = [], [wishes.Wish("content", words)]  # The link may hold a list's items.
    read = reading(found_links, "", length)
    steps = numbered(read + apart if separate[0].agent == "content" else apart + read)
    about = " ".join(wish.text for wish in separate if wish.agent == "content")
    if wishes.asks_only_for_a_summary(about):
        return steps
    last = _step("notes" if wanted_agent(fold(about)) == "notes" else "chat", about)
    after = tuple(step.id for step in steps if step.agent == "content")
    return (*steps, replace(last, id="rest", after=after))


def reading(found: list[links.Link], words: str, length: str) -> list[Step]:
    """A step for each link, and one that names those past the limit."""
    question = "" if wishes.asks_only_for_a_summary(words) else words.replace(LINK, " ")
    steps = []
    for link in found[:MAX_LINKS]:
        args = {"url": link.url, "other_reading": link.other_reading, "length": length}
        args = {name: value for name, value in args.items() if value}
        steps.append(Step("", "content", trim(question), args, label=link.url))
    if skipped := found[MAX_LINKS:]:
        urls = "\n".join(link.url for link in skipped)
        steps.append(notice("links_skipped", limit=str(MAX_LINKS), links=urls))
    return steps


def numbered(steps: list[Step]) -> Plan:
    return tuple(replace(step, id=str(number)) for number, step in enumerate(steps, 1))


def command(name: str, argument: str = "") -> Step:
    return Step("1", "command", argument, {"command": name})


def notice(name: str, **values: str) -> Step:
    """A step that only says the catalogue's `notice.<name>`."""
    return Step("1", "command", name, {**values, "command": "notice"})


def _step(agent: str, words: str) -> Step:
    request = trim(words.replace(LINK, " ")) or words
    return Step("1", agent, request, label=clip(request, LABEL_CHARS))


def _dissect(text: str) -> tuple[str, list[links.Link], str]:
    """The length asked for, the links, and the other words with LINK where each link stood."""
    length, untagged = take_length(text)
    return length, *links.split(untagged, LINK)
