"""What a message asks for, as far as words alone can tell."""

import re
from dataclasses import dataclass

from infra.standins.wordlists import clauses, forecasts, lists, places, speech, trips
from infra.standins.wordlists.clauses import Clause
from infra.standins.wordlists.spelling import fold
from infra.standins.wordlists.summaries import (
    ABOUT_THE_LINK,
    COMPARISON,
    HEADLINE,
    LINK,
    asks_only_for_a_summary,
)
from infra.standins.wordlists.topics import wanted_agent
from infra.standins.wordlists.words import Words, size

__all__ = [
    "LINK",
    "Wish",
    "agent_for",
    "asks_for_more",
    "asks_only_for_a_summary",
    "is_trip",
    "names_a_place",
    "needs_a_plan",
    "separate",
]

MAX_CHARS = 300
"""Longer text is pasted, and mentions all sorts of things without asking for them."""
END_CHARS = 40

_DETAIL = Words("""
    推薦$, 推薦一下$, 推薦嗎$, 推薦的嗎$, 多少錢, 幾點, 多遠, 有開, 營業, 可以嗎, 好嗎, 穿, 外套
    ^幫我把, 適合, 最好, what should i wear, jacket, open now, how far
""")
"""A question that only narrows the wish beside it."""
_BACKGROUND = Words(_DETAIL, speech.SMALL_TALK, speech.REMARK, "要, 想, 去, 在, 打算, we, going")
_QUOTED = re.compile(r"「[^「」]*」|『[^『』]*』|“[^“”]*”|\"[^\"]*\"")


@dataclass(frozen=True)
class Wish:
    agent: str
    """`content` stands for whatever is asked about the message's links."""
    text: str


def agent_for(text: str) -> str:
    """The agent for a message with no link: a specialist, `chat`, or `planner` if in doubt."""
    folded = fold(text)
    if _hands_over_a_text(folded):
        return "chat"
    if len(folded) > MAX_CHARS:
        return "planner" if _is_framed_by_a_wish(folded) else "chat"
    if trips.wanted(folded):
        return "planner"
    agents = {wish.agent for wish in separate(text)}
    in_doubt = agents == {"chat"} and wanted_agent(folded) == "notes"  # Chat cannot change a list.
    # Other agents show a model the whole message, but a forecast would drop 美金匯率 beside it.
    in_doubt |= agents == {"weather"} and any(map(_is_a_bare_subject, clauses.split(text)))
    return "planner" if len(agents) > 1 or in_doubt else agents.pop()


def needs_a_plan(words: str, link_count: int) -> bool:
    """Whether the words round some links (each marked by LINK) want more than reading them."""
    folded = fold(words)
    if link_count > 1 and COMPARISON.search(folded):
        return True
    if len(folded) > MAX_CHARS:
        return False
    if lists.wanted(folded) or trips.ordered(folded):
        return True
    return any(wish.agent != "content" for wish in separate(words, beside_links=True))


def separate(text: str, *, beside_links: bool = False) -> list[Wish]:
    """The wishes in the order asked. Words that ask for nothing stay with the wish beside them."""
    default = "content" if beside_links else "chat"
    if len(fold(text)) > MAX_CHARS:
        return [Wish(default, text)]
    starts: list[tuple[int, str]] = []
    for clause in clauses.split(text):
        agent = _beside_links(clause) if beside_links else _agent(clause)
        if agent and not (starts and starts[-1][1] == agent):
            starts.append((clause.start if starts else 0, agent))
    if not beside_links and all(agent == "chat" for _, agent in starts):
        return [Wish(_across_clauses(fold(text)), text)]
    ends = [*(start for start, _ in starts[1:]), len(text)]
    wishes = [
        Wish(agent, text[start:end].rstrip(",，;；、 \n"))
        for (start, agent), end in zip(starts, ends, strict=False)
    ]
    return wishes or [Wish(default, text)]


def asks_for_more(text: str) -> bool:
    """Whether anything is asked for after the first clause."""
    later = clauses.split(text)[1:] if len(text) <= MAX_CHARS else []
    return any(
        wanted_agent(clause.folded) or (clause.joined and speech.REQUEST.search(clause.folded))
        for clause in later
    )


def is_trip(text: str) -> bool:
    return trips.wanted(fold(text))


def names_a_place(text: str) -> bool:
    """Whether a message could be the answer to "where are you?"."""
    folded = fold(text).strip()
    if size(folded) > 30 or speech.QUESTION.search(folded) or speech.REQUEST.starts(folded):
        return False
    name = speech.COURTESY.remove(folded).strip(" ,。!")
    return places.is_a_landmark(name) or (
        agent_for(text) == "chat" and places.could_be_a_name(name)
    )


def _agent(clause: Clause) -> str | None:
    """The agent for a clause. None for a courtesy, a detail or background to a request."""
    words = clause.folded.replace(LINK, " ")
    if agent := wanted_agent(words):
        return agent
    asks = clause.joined or (speech.REQUEST.search(words) and not _DETAIL.search(words))
    return "chat" if asks and forecasts.unknown_words(words) else None


def _is_a_bare_subject(clause: Clause) -> bool:
    words = clause.folded
    if wanted_agent(words) or _BACKGROUND.search(words):
        return False
    return size(forecasts.unknown_words(words)) >= 3


def _beside_links(clause: Clause) -> str | None:
    """A question beside a link is about the link, unless it is set apart or is a specialist's."""
    agent = "content" if HEADLINE.search(clause.folded) else _agent(clause)
    if agent not in ("chat", None):
        return agent
    if ABOUT_THE_LINK.search(clause.folded):
        return "content"
    if agent and clause.joined and not asks_only_for_a_summary(clause.folded):
        return agent
    return "content" if LINK in clause.folded or agent else None


def _across_clauses(folded: str) -> str:
    """For one wish in several pieces: 我在台南，有什麼好吃的？ or "add milk, eggs to my list"."""
    agent = wanted_agent(folded)
    if agent == "location" and size(folded) <= 30:
        return agent
    only_items = not speech.REQUEST.search(speech.COURTESY.remove(folded).rstrip("? "))
    return "notes" if agent == "notes" and only_items else "chat"


def _is_framed_by_a_wish(folded: str) -> bool:
    """Whether a long message starts or ends with a request to change a list or plan a trip."""
    ends = (folded[:END_CHARS], folded[-END_CHARS:])
    return any(lists.changed(end) or trips.ordered(end) for end in ends)


def _hands_over_a_text(folded: str) -> bool:
    """Whether it gives a text to work on, whose own request is not the user's.

    An example is 翻成英文：附近有廁所嗎.
    """
    head, colon, _ = folded[:MAX_CHARS].partition(":")
    if not colon:
        head = _QUOTED.sub(" ", head)
    task = head != folded[:MAX_CHARS] and speech.FOR_CHAT.search(head)
    return bool(task) and not any(wanted_agent(each.folded) for each in clauses.split(head))
