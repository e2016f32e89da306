"""The parts of an answer as LINE messages, each within LINE's limits."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from functions.reply import flex, limits, units
from functions.reply.buttons import ButtonStore
from functions.reply.plain import in_words
from shared.outcomes import Answer, Button, Card, Source
from shared.protocol import codec
from shared.protocol.records import LineMessage
from shared.text import markdown
from shared.text.truncation import fair_share
from shared.texts import Texts
from shared.turns import Step

MAX_CHARS = 80_000
"""Of text in one send, shared between its parts. A longer text is cut, and says so."""
_SOURCES_PER_CARD = 10


@dataclass(frozen=True)
class Part:
    step: Step
    answer: Answer
    mark: str = ""
    cut: bool = False
    """Whether it was shortened to fit the send."""


def messages(
    parts: list[Part], links: list[Button], store: ButtonStore, texts: Texts, room: int
) -> tuple[LineMessage, ...]:
    """`links` are the link buttons that have no place among the quick replies."""
    made: list[LineMessage] = []
    share = fair_share([len(part.answer.text) for part in parts], MAX_CHARS)
    for part in parts:
        cards = part.answer.cards
        made += flex.text_messages(_text(part, share, texts))
        bubbles = [_bubble(card, store) for card in cards]
        made += flex.cards(bubbles, " / ".join(card.title for card in cards))
    made += flex.text_messages("\n\n".join(f"{each.label}\n{each.url}" for each in links))
    sources = [card for part in parts for card in _source_cards(part, texts)]
    made += flex.cards(sources, texts("reply.sources"))
    checked = [each for m in made for each in ([m] if limits.fits(m) else in_words(m))]
    return tuple(checked if len(checked) <= room else _packed(checked))


def halved(parts: list[Part]) -> list[Part]:
    """The parts, with the largest cut to about half and saying so. The others stay whole."""
    largest = max(parts, key=_size, default=None)
    return [
        replace(part, answer=_half(part.answer), cut=True) if part is largest else part
        for part in parts
    ]


def _size(part: Part) -> int:
    return len(codec.dumps(replace(part.answer, material=None)))


def _half(answer: Answer) -> Answer:
    return replace(
        answer,
        text=answer.text[: min(len(answer.text), MAX_CHARS) // 2],
        title=units.shortened(answer.title, limits.ALT_TEXT),
        link=units.shortened(answer.link, limits.TEXT),
        notes=answer.notes[: len(answer.notes) // 2],
        sources=answer.sources[: len(answer.sources) // 2],
        cards=answer.cards[: len(answer.cards) // 2],
        buttons=answer.buttons[: len(answer.buttons) // 2],
    )


def _text(part: Part, share: int, texts: Texts) -> str:
    answer = part.answer
    body, notes = answer.text[:share], answer.notes
    if part.cut or len(answer.text) > share:
        notes = (*notes, texts("reply.cut"))
    heading = f"{part.mark} {answer.title}".strip()
    heading = "\n".join(filter(None, [heading, "" if answer.link == answer.title else answer.link]))
    blocks = [
        heading,
        markdown.to_text(body) if answer.markdown else body,
        *_spelled_out(answer),
        "\n".join(notes),
    ]
    return "\n\n".join(filter(None, blocks))


def _spelled_out(answer: Answer) -> list[str]:
    """The addresses that no button can hold."""
    on_cards = [
        Source(c.title, button.url) for c in answer.cards for button in c.buttons if button.url
    ]
    return [
        f"{each.title}\n{each.url}"
        for each in (*answer.sources, *on_cards)
        if not flex.link("", each.url)
    ]


def _source_cards(part: Part, texts: Texts) -> list[flex.Json]:
    listed = [
        (source.title.strip() or source.url, action)
        for source in part.answer.sources
        if (action := flex.link(texts("button.open"), source.url))
    ]
    heading = f"{texts('reply.sources')} {part.mark}".strip()
    return [
        flex.link_list(heading, listed[start : start + _SOURCES_PER_CARD])
        for start in range(0, len(listed), _SOURCES_PER_CARD)
    ]


def _bubble(card: Card, store: ButtonStore) -> flex.Json:
    # LINE refuses a location picker on a card.
    actions = [store.action(button) for button in card.buttons if button.steps or button.url]
    return flex.bubble(card.title, card.text, list(filter(None, actions)), card.credit)


def _packed(messages: Iterable[LineMessage]) -> list[LineMessage]:
    """Join neighbouring texts, so that as much as possible needs no "more" button."""
    packed: list[LineMessage] = []
    for message in messages:
        if packed and packed[-1]["type"] == message["type"] == "text":
            joined = f"{packed[-1]['text']}\n\n──────\n\n{message['text']}"
            if units.length(joined) <= limits.TEXT:
                packed[-1] = {"type": "text", "text": joined}
                continue
        packed.append(message)
    return packed
