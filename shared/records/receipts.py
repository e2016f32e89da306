"""Saying what a change does. Code words it from the records themselves, never a model."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import groupby

from shared import manifest
from shared.arguments import Tap
from shared.outcomes import Answer, Ask, Button, Card
from shared.records.archive import Difference
from shared.records.kinds import Reader, Verb

MAX_CARD_CHARS = 1500
"""Longer lines go above the card as text, which is never cut."""
MAX_DROP_BUTTONS = 12


@dataclass(frozen=True)
class Line:
    verb: Verb
    heading: str
    text: str
    outside: bool
    topic: str
    enclosure: str = ""


def line(difference: Difference, reader: Reader) -> Line | None:
    """None for a record that users are not told about."""
    before, after = (each and each.value for each in difference)
    old, new = (each.line(reader) if each else "" for each in (before, after))
    verb: Verb = "changed" if before and after else "added" if after else "deleted"
    text = f"{old} → {new}" if old and new and old != new else new or old
    if not (value := after or before) or not text:
        return None
    heading, enclosure = value.heading(verb, reader), after.enclosure(reader) if after else ""
    return Line(verb, heading, text, value.OUTSIDE, value.topic(reader), enclosure)


def lines(differences: Iterable[Difference], reader: Reader) -> list[Line]:
    return [found for each in differences if (found := line(each, reader))]


def button(reader: Reader, action: str, *changes: str) -> Button:
    step = Tap(action=action, ids=changes).step(manifest.receiver("change"))
    return Button(reader.texts(f"button.{action}"), (step,), lasting=True)


def receipt(done: list[Line], button: Button, title: str = "") -> Answer:
    """Without a `title`, the first heading is the card's."""
    blocks = [title] if title else []
    for heading, same in groupby(done, lambda each: each.heading):
        texts = [each.text for each in same]
        blocks += [heading, "\n".join(f"• {each}" if len(texts) > 1 else each for each in texts)]
    answer = _carded(blocks[0], blocks[1:], (button,))
    text = "\n\n".join(filter(None, [answer.text, *(each.enclosure for each in done)]))
    return replace(answer, text=text, outside=any(each.outside for each in done))


def proposal(proposed: list[Line], id: str, reader: Reader) -> Answer:
    """Every line, numbered so that the user can name one."""
    texts, agent = reader.texts, manifest.receiver("change")
    rows = []
    for (verb, topic), same in groupby(enumerate(proposed, 1), lambda e: (e[1].verb, e[1].topic)):
        rows += [
            reader.titled(f"proposal.{verb}", topic),
            *(f"{n}. {each.text}" for n, each in same),
        ]
    question = texts("proposal.question", count=len(proposed))
    card = _carded(question, rows, (button(reader, "accept", id), button(reader, "decline", id)))
    drops = tuple(
        Button(texts("button.drop", number=n), (Tap(action="drop", ids=(id, str(n))).step(agent),))
        for n in range(1, len(proposed) + 1)
        if 1 < len(proposed) <= MAX_DROP_BUTTONS
    )
    asks = Ask(question, Tap(action="reply", ids=(id,)).step(agent))
    return replace(card, buttons=drops, asks=asks, outside=any(each.outside for each in proposed))


def with_waiting(answer: Answer, proposals: list[str], reader: Reader) -> Answer:
    """A card is easily missed, and a list or total without its lines then looks like a loss."""
    if not proposals:
        return answer
    show = replace(button(reader, "show_proposal", proposals[-1]), lasting=False)
    note = reader.texts("proposal.waiting", count=len(proposals))
    return replace(answer, notes=(*answer.notes, note), buttons=(show, *answer.buttons))


def _carded(title: str, rows: list[str], buttons: tuple[Button, ...]) -> Answer:
    text = "\n".join(rows)
    if len(text) > MAX_CARD_CHARS:
        return Answer(f"{title}\n{text}", cards=(Card(title, buttons=buttons),))
    return Answer(cards=(Card(title, text, buttons),))
