"""One reply of each kind, rendered by the code that renders real ones."""

from dataclasses import replace

from functions.reply import limits
from functions.reply.compose import compose
from functions.reply.pages import first_page
from functions.reply.plain import as_plain
from shared.conversation.parts import Parked
from shared.outcomes import Answer, Ask, Button, Card, Failure, Media, Outcome, Picker, Source
from shared.protocol.fan_in import LineMessage, TurnRecord, show_data
from shared.texts import Texts
from shared.turns import Step, Turn, digest

_USER = "U" + "0" * 32
_TURN = Turn(digest("doctor"), _USER, _USER, at=0, received_at=0)
_STEP = Step("1", "chat", "sample", label="範例 sample")
_URL = "https://example.com/範例?a=1&b=2"
_RUN, _OPEN = Button("再一次 Again", (_STEP,)), Button("開啟 Open", url=_URL)
_PICK = Button("改時間 Time", (_STEP,), picker=Picker("2030-01-05T08:30", "2030-01-01T00:00"))
_CARD = Card("範例 Sample", "第一行\nSecond line", (_OPEN, _RUN), credit="Google Maps")
_MEDIA = (
    Media("picture", "https://example.com/media/sample.jpg"),
    Media("sound", "https://example.com/media/sample.mp3", 1000),
)


def samples(texts: Texts) -> dict[str, list[LineMessage]]:
    carousel = Answer(cards=(_CARD,) * limits.BUBBLES)
    parked = (Parked(show_data(_TURN.id, 0), 0),)
    return {
        "text and quick replies": _page(texts, Answer("範例 😀 sample", buttons=(_RUN, _OPEN))),
        "location request": _page(texts, Ask("Where?", _STEP, True, (Button("位置 Location"),))),
        "single": _page(texts, Answer(cards=(_CARD,))),
        "time picker": _page(texts, Answer(cards=(replace(_CARD, buttons=(_PICK,)),))),
        "carousel": _page(texts, carousel),
        "sources": _page(texts, Answer("Sample", sources=(Source("範例 Sample", _URL),))),
        "picture and sound": _page(texts, Answer(media=_MEDIA, buttons=(_RUN,))),
        "failure and retry": _page(texts, Failure(texts("step.timed_out"), retry=True)),
        "still working": _page(texts, None),
        "parked answer": _page(texts, Answer("Sample"), parked=parked),
        "long answer": _page(texts, Answer("範例。" * (limits.TEXT * 2))),
        "plain fallback": _page(texts, carousel, plain=True),
    }


def _page(
    texts: Texts, outcome: Outcome | None, parked: tuple[Parked, ...] = (), plain: bool = False
) -> list[LineMessage]:
    """A reply's messages. With no outcome, the interim reply of a turn that is still running."""
    record = TurnRecord(_TURN, (_STEP,))
    outcomes = {_STEP.id: outcome} if outcome else {}
    send, _ = compose(record, outcomes, bool(outcome), parked, texts, now=0)
    return first_page(replace(record, sends=(as_plain(send) if plain else send,)), 0, texts)
