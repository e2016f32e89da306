"""From answers to the words that are read out. A listener gets all that a reader does."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import regex

from functions.speech import marks
from shared.outcomes import Answer
from shared.text import markdown
from shared.texts import Texts

_PAUSES = [regex.compile(each) for each in (r"[。！？\n]|[.!?](?=\s)", r"[，、；：]|\s")]
"""Where speech may be divided, the best first."""


@dataclass(frozen=True)
class Script:
    body: str = ""
    warning: str = ""
    notes: str = ""

    def __bool__(self) -> bool:
        return bool(self.written)

    @property
    def written(self) -> str:
        return "\n\n".join(filter(None, [self.warning, self.body, self.notes]))

    def spoken(self, max_bytes: int, texts: Texts) -> tuple[str, str]:
        """The words to say and, if the body was too long, the part of it that they include.

        The warning and the notes are never what is left out.
        """
        warning, body, notes = (
            marks.in_words(each, texts) for each in (self.warning, self.body, self.notes)
        )
        room = max(max_bytes - len(f"{warning}{notes}".encode()), max_bytes // 2)
        kept = next(pieces(body, room), "")
        cut = kept != body
        lines = [warning, kept.strip(), texts("speech.rest") * cut, notes]
        return "\n".join(filter(None, lines)), kept.strip() * cut


def of(answers: Iterable[Answer], quoted: str = "") -> Script:
    """What the chat shows of them. If one bubble is `quoted`, it is read with their warnings."""
    answers = list(answers)
    warnings = dict.fromkeys(each.warning for each in answers if each.warning)
    for warning in warnings:
        quoted = quoted.replace(warning, "") or quoted
    notes = () if quoted else dict.fromkeys(note for each in answers for note in each.notes)
    body = quoted.strip() or "\n\n".join(filter(None, map(_body, answers)))
    return Script(body, "\n\n".join(warnings), "\n".join(notes))


def without_ticks(receipt: Answer) -> Answer:
    """A receipt's ✅ only decorates words that say the same."""
    cards = tuple(replace(each, title=each.title.removeprefix("✅ ")) for each in receipt.cards)
    return replace(receipt, text=regex.sub("(?m)^✅ ", "", receipt.text), cards=cards)


def _body(answer: Answer) -> str:
    text = markdown.to_text(answer.text) if answer.markdown else answer.text
    cards = [line for card in answer.cards for line in (card.title, card.text)]
    return "\n".join(filter(None, [answer.title, text, *cards]))


def pieces(text: str, max_bytes: int) -> Iterator[str]:
    """In whole sentences where possible. Bytes measure speaking time in Chinese and English."""
    while text:
        head = text[:max_bytes].encode(errors="replace")[:max_bytes].decode(errors="ignore")
        ends = (found.end() for each in _PAUSES for found in _from_the_end(each, head))
        end = len(head) if len(head) == len(text) else next(ends, len(head))
        yield text[:end]
        text = text[end:]


def _from_the_end(pause: regex.Pattern[str], head: str) -> list[regex.Match[str]]:
    return list(pause.finditer(head, len(head) // 2))[::-1]
