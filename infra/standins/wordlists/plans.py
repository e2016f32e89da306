"""From a message's text to its steps, by word lists alone."""

import re
from dataclasses import replace

from infra.standins.wordlists import repositories, wishes
from infra.standins.wordlists.spelling import fold
from infra.standins.wordlists.summaries import LINK, question_in
from infra.standins.wordlists.topics import wanted_agent
from infra.standins.wordlists.words import Words
from shared.arguments import Common
from shared.routing import LABEL_CHARS, command_step, link_steps, numbered
from shared.routing.length_tags import take_length
from shared.text import links
from shared.text.folding import trim
from shared.text.truncation import clip
from shared.turns import Plan, Step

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
    if step := command_step(text):
        return (step,)
    order = _PLEASE.sub("", text)
    if (remember := _REMEMBER.match(order)) and not _A_QUESTION.search(order):
        if wishes.asks_for_more(order):
            return (_step("planner", text),)
        return (Step("1", "memory", order[remember.end() :], Common("remember").stored()),)

    length, found_links, words = _split_message(text)
    if not found_links:
        return (replace(_step(wishes.agent_for(text), text), may_answer=True),)
    if _SAVE.search(fold(words)) and wishes.asks_only_for_a_summary(_SAVE.remove(fold(words))):
        return (Step("1", "bookmarks", text, Common("save").stored()),)
    if repositories.wanted(fold(text)):
        return (_step("github", text),)
    if wishes.needs_a_plan(words, len(found_links)):
        return (_step("planner", text),)
    return numbered(link_steps(found_links, question_in(words), length))


def without_planner(text: str) -> Plan:
    """The best that rules can do with a message that was meant for the planner."""
    length, found_links, words = _split_message(text)
    if not found_links:
        if wishes.is_trip(text):
            return (_step("chat", text),)
        return numbered([_step(wish.agent, wish.text) for wish in wishes.separate(text)])
    separate = wishes.separate(words, beside_links=True)
    apart = [_step(wish.agent, wish.text) for wish in separate if wish.agent != "content"]
    if all(wish.agent == "notes" or wishes.asks_only_for_a_summary(wish.text) for wish in separate):
        apart, separate = [], [wishes.Wish("content", words)]  # The link may hold a list's items.
    read = link_steps(found_links, "", length)
    steps = numbered(read + apart if separate[0].agent == "content" else apart + read)
    about = " ".join(wish.text for wish in separate if wish.agent == "content")
    if wishes.asks_only_for_a_summary(about):
        return steps
    last = _step("notes" if wanted_agent(fold(about)) == "notes" else "chat", about)
    after = tuple(step.id for step in steps if step.agent == "content")
    return (*steps, replace(last, id="rest", after=after))


def _step(agent: str, words: str) -> Step:
    request = trim(words.replace(LINK, " ")) or words
    return Step("1", agent, request, label=clip(request, LABEL_CHARS))


def _split_message(text: str) -> tuple[str, list[links.Link], str]:
    """The length asked for, the links, and the other words with LINK where each link stood."""
    length, untagged = take_length(text)
    return length, *links.split(untagged, LINK)
