"""The parts of an answer as LINE messages, each within LINE's limits."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from functions.reply import flex, limits, units
from functions.reply.buttons import ButtonStore
from functions.reply.plain import in_words
from shared.base import codec
from shared.outcomes import Answer, Button, Card, Source
from shared.protocol.fan_in import LineMessage
from shared.text import markdown
from shared.text.truncation import fair_share
from shared.texts import Texts
from shared.turns import Step

MAX_CHARS = 80_000
"""Of text in one send, shared between its parts. A longer text is cut, and says so."""
_SOURCES_PER_CARD = 10
_SHORT_ANSWER_CHARS = 80


@dataclass(frozen=True)
class Part:
    step: Step
    answer: Answer
    mark: str = ""
    cut: bool = False
    """Whether it was shortened to fit the send."""
    alone: bool = False
    """Whether it is the turn's only part."""


@dataclass(frozen=True)
class Rendered:
    message: LineMessage
    steps: tuple[str, ...] = ()
    """The ids of the steps that it shows."""


def messages(
    parts: list[Part], links: list[Button], store: ButtonStore, texts: Texts, room: int
) -> list[Rendered]:
    """`links` are the link buttons that have no place among the quick replies."""
    share = fair_share([len(part.answer.text) for part in parts], MAX_CHARS)
    spelled = flex.text_messages("\n\n".join(f"{each.label}\n{each.url}" for each in links))
    made = [
        Rendered(message, (part.step.id,))
        for part in parts
        for message in _own_messages(part, share, store, texts)
    ]
    made += map(Rendered, spelled)
    checked = [
        Rendered(message, each.steps)
        for each in made
        for message in ([each.message] if limits.fits(each.message) else in_words(each.message))
    ]
    if len(checked) <= room or len(packed := _packed(checked)) <= room:
        return checked if len(checked) <= room else packed
    # Cards between the texts keep them from being joined. Moved to the end, all may still fit.
    texts_first = _packed(sorted(checked, key=lambda each: each.message["type"] != "text"))
    gathered = _packed_cards(texts_first)
    return gathered if len(gathered) < len(packed) else packed


def _own_messages(part: Part, share: int, store: ButtonStore, texts: Texts) -> list[LineMessage]:
    """Sources stay next to the text that they support, which Google's terms ask for."""
    cards = part.answer.cards
    bubbles = [_bubble(card, store) for card in cards]
    alt_text = " / ".join(card.title for card in cards)
    text = [*flex.text_messages(_text(part, share, texts)), *map(flex.media, part.answer.media)]
    if _sources_as_buttons(part):
        return [*text, *flex.cards(bubbles, alt_text)]
    return [
        *text,
        *flex.cards([*bubbles, *_source_cards(part, texts)], alt_text or texts("reply.sources")),
    ]


def source_buttons(part: Part) -> tuple[Button, ...]:
    sources = part.answer.sources if _sources_as_buttons(part) else ()
    return tuple(Button(f"🔗 {each.title.strip() or each.url}", url=each.url) for each in sources)


def _sources_as_buttons(part: Part) -> bool:
    """A card of sources would dwarf a one-line answer, so it names them and has quick replies."""
    answer = part.answer
    short = len(answer.text) <= _SHORT_ANSWER_CHARS and not answer.cards and not answer.buttons
    fit = all(flex.link("", each.url) for each in answer.sources)
    return part.alone and short and fit and len(answer.sources) <= limits.QUICK_REPLIES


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
        media=answer.media[: len(answer.media) // 2],
        cards=answer.cards[: len(answer.cards) // 2],
        buttons=answer.buttons[: len(answer.buttons) // 2],
    )


def _text(part: Part, share: int, texts: Texts) -> str:
    answer = part.answer
    body, notes = answer.text[:share], answer.notes
    if part.cut or len(answer.text) > share:
        notes = (*notes, texts("reply.cut"))
    if answer.sources and _sources_as_buttons(part):
        names = dict.fromkeys(each.title.strip() or each.url for each in answer.sources)
        notes = (texts("reply.from_sources", names=texts("common.comma").join(names)), *notes)
    heading = f"{part.mark} {answer.title}".strip()
    heading = "\n".join(filter(None, [heading, "" if answer.link == answer.title else answer.link]))
    blocks = [
        answer.warning,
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


def _packed(messages: Iterable[Rendered]) -> list[Rendered]:
    """Join neighbouring texts, so that as much as possible needs no "more" button."""
    packed: list[Rendered] = []
    for each in messages:
        if packed and packed[-1].message["type"] == each.message["type"] == "text":
            joined = f"{packed[-1].message['text']}\n\n──────\n\n{each.message['text']}"
            if units.length(joined) <= limits.TEXT:
                steps = tuple(dict.fromkeys(packed[-1].steps + each.steps))
                packed[-1] = Rendered({"type": "text", "text": joined}, steps)
                continue
        packed.append(each)
    return packed


def _packed_cards(messages: list[Rendered]) -> list[Rendered]:
    """Join neighbouring cards into carousels."""
    packed: list[Rendered] = []
    for each in messages:
        if packed and packed[-1].message["type"] == each.message["type"] == "flex":
            both = [packed[-1].message, each.message]
            bubbles = [node for node in limits.walk(both) if node.get("type") == "bubble"]
            if limits.carousel_fits(bubbles):
                steps = tuple(dict.fromkeys(packed[-1].steps + each.steps))
                packed[-1] = Rendered(flex.cards(bubbles, both[0]["altText"])[0], steps)
                continue
        packed.append(each)
    return packed
