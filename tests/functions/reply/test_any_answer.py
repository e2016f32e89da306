"""Whatever an agent returns, LINE accepts every page of it and nothing goes missing."""

from collections import Counter
from dataclasses import replace
from urllib.parse import unquote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from functions.reply import limits, render
from functions.reply.compose import compose
from functions.reply.pages import first_page
from functions.reply.plain import as_plain
from infra.standins.line_rules import violations
from shared.base import codec
from shared.outcomes import Answer, Button, Card, Failure, Source
from shared.protocol.fan_in import TurnRecord
from shared.storage.store import MAX_BODY_BYTES
from shared.texts import Texts
from shared.turns import Step, Turn

TEXTS = Texts("en")
TURN = Turn("a" * 32, "Cgroup", "Uuser", 0, 0, "token", quote_token="quote")
STEPS = (Step("1", "chat", "again"),)

AWKWARD = [
    "👨‍👩‍👧‍👦",
    "🇹🇼",
    "𠮷",
    "é",
    "重點：",
    "。",
    " ",
    "\n",
    "\n\n",
    "word",
    "\0",
    "{x}",
    "\\",
]
MARKUP = [
    "**",
    "*",
    "_",
    "`",
    "```",
    "# ",
    "- ",
    "1. ",
    "> ",
    "|",
    "|-|-|",
    "[",
    "](",
    ")",
    "<",
    "!",
]

pieces = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=5), max_size=6).map("".join)
texts = pieces | st.builds(str.__mul__, pieces, st.sampled_from([30, 400]))
urls = st.builds(
    "{}{}{}".format,
    st.sampled_from(
        ["https://a.test/", "http://例え.test/", "https://a.test:81?q=", "ftp://a/", ""]
    ),
    pieces,
    st.sampled_from(["", "%", "%E4", ".apk", "長" * 120]),
)
buttons = st.builds(Button, pieces, st.just(STEPS), lasting=st.booleans(), shared=st.booleans())
buttons |= st.builds(Button, pieces, url=urls, lasting=st.booleans())
cards = st.builds(Card, texts, texts, st.lists(buttons, max_size=3).map(tuple), pieces)
answers = st.builds(
    Answer,
    texts,
    title=texts,
    link=urls,
    notes=st.lists(pieces, max_size=2).map(tuple),
    sources=st.lists(st.builds(Source, texts, urls), max_size=3).map(tuple),
    cards=st.lists(cards, max_size=2).map(tuple),
    buttons=st.lists(buttons, max_size=3).map(tuple),
)
markdowns = st.lists(
    st.sampled_from([*AWKWARD, *MARKUP, "https://a.test/x_y_z"]) | st.text(max_size=3), max_size=30
).map("".join)


def record_of(*outcomes):
    plan = tuple(Step(str(n), "chat", label=f"part {n}") for n in range(len(outcomes)))
    record = TurnRecord(TURN, plan)
    ended = {step.id: outcome for step, outcome in zip(plan, outcomes, strict=True)}
    send, stored = compose(record, ended, True, (), TEXTS, 0)
    return replace(record, sends=(send,), buttons=stored)


def pages(record, *, plain=False):
    """Each call's messages, as the user taps "more" to the end."""
    send = as_plain(record.sends[0]) if plain else record.sends[0]
    while True:
        page = first_page(replace(record, sends=(send,)), 0, TEXTS)
        assert violations(page) == []
        yield page
        if f"show:{TURN.id}:0:4" not in str(page):
            return
        send = replace(send, messages=send.messages[4:], footer="", footer_buttons=())


def shown(record, **how):
    """Its text with no white space, and its links."""
    nodes = list(limits.walk(list(pages(record, **how))))
    text = "".join(node["text"] for node in nodes if node.get("type") == "text")
    return squeezed(text), {unquote(node["uri"]) for node in nodes if "uri" in node}


def squeezed(text):
    return "".join(text.split())


def holds(text, wanted):
    """In order, though a "more" card may come in between."""
    rest = iter(text)
    return all(character in rest for character in squeezed(wanted))


@settings(max_examples=80)
@given(st.lists(answers, min_size=1, max_size=2), st.booleans())
def test_any_answers_are_accepted_and_whole(parts, plain):
    text, links = shown(record_of(*parts), plain=plain)

    for answer in parts:
        words = [answer.text, answer.title, answer.link, *answer.notes]
        words += [source.title for source in answer.sources]
        words += [each for card in answer.cards for each in (card.title, card.text, card.credit)]
        assert all(holds(text, each) for each in words)
        pointers = [*answer.sources, *answer.buttons, *(b for c in answer.cards for b in c.buttons)]
        for url in (each.url for each in pointers if each.url):
            assert unquote(url) in links or holds(text, url) or holds(unquote(text), unquote(url))


@settings(max_examples=200)
@given(markdowns, st.sampled_from([1, 1, 1, 150]))
def test_any_markdown_is_accepted_and_keeps_its_words(source, times):
    text, _ = shown(record_of(Answer(source * times, markdown=True)))

    # ASCII letters can be markup: a fence's language, or a link's repeated address.
    def wide(each):
        return Counter(c for c in each if not c.isascii() and not c.isspace())

    assert wide(source * times) - wide(text) == Counter()


@pytest.mark.parametrize(
    "answer",
    [Answer(" \n"), Answer("```\n```", markdown=True), Answer(buttons=(Button("Go", STEPS),))],
)
def test_an_answer_with_nothing_to_show_still_says_something(answer):
    assert shown(record_of(answer))[0] == squeezed(TEXTS("reply.done"))


def test_a_text_past_the_limit_says_that_it_was_cut():
    text, _ = shown(record_of(Answer("長" * (render.MAX_CHARS + 1)), Answer("short")))

    assert text.count("長") == render.MAX_CHARS - len("short")
    assert holds(text, TEXTS("reply.cut") + "short")


@pytest.mark.parametrize(
    "huge",
    [
        Answer("\1" * 100_000),
        Answer(title="題" * 250_000),
        Answer(sources=(Source("source", "https://a.test/" + "x" * 900),) * 800),
        Answer(cards=(Card("卡" * 1000),) * 250),
        Answer(buttons=tuple(Button(str(n), (Step("1", "chat", "x" * 7000),)) for n in range(99))),
    ],
    ids=["text", "title", "sources", "cards", "buttons"],
)
def test_a_huge_answer_fits_the_store_and_leaves_the_other_parts_whole(huge):
    record = record_of(huge, Answer("small"), Failure("broken"))

    assert 2 * len(codec.dumps(record)) < MAX_BODY_BYTES
    assert holds(shown(record)[0], TEXTS("reply.cut") + "small" + "broken")


def test_links_with_one_label_all_keep_their_button():
    parts = [Answer("text", buttons=(Button("Open", url=f"https://{n}.test/"),)) for n in "ab"]

    assert shown(record_of(*parts))[1] == {"https://a.test/", "https://b.test/"}


def test_shared_buttons_become_one_that_keeps_each_plan_in_order():
    steps = (Step("b", "chat", after=("a",)), Step("a", "content"))
    answer = Answer("text", markdown=True, buttons=(Button("Go", steps, shared=True),))

    (button,) = record_of(answer, answer).buttons.values()

    assert [(s.id, s.after) for s in button.steps] == [
        ("1", ("2",)),
        ("2", ()),
        ("3", ("4",)),
        ("4", ()),
    ]
