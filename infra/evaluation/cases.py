"""Labelled messages, each with the conversation before it.

A file has one `Case` a line, as a JSON object. The labels of the built-in files are a model's.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from datetime import date, datetime, tzinfo
from pathlib import Path

from infra.errors import OperatorError
from shared import manifest
from shared.base import codec
from shared.conversation.parts import Entry
from shared.turns import Turn

BUILT_IN = Path(__file__).with_name("cases.jsonl")
CONVERSATIONS = Path(__file__).with_name("conversations.jsonl")

PLACEHOLDER = re.compile(r"(PHOTO|FILE|LOC|TAP)\d*(:.*)?", re.DOTALL)
"""Written in place of a photo, a file, a shared location or a tap."""


@dataclass(frozen=True)
class Exchange:
    """An earlier message. In a file, a string will do for one with only `text`."""

    text: str
    answer: str = ""
    asked_by: str = ""
    """The agent whose question `answer` is."""
    by: str = ""
    """The agent that answered, if it was not the main model."""
    waiting: bool = False
    """It was only a beginning, and the next message went on with it."""


@dataclass(frozen=True)
class Case:
    text: str
    agents: tuple[str, ...] = ()
    """One for each step that is needed. A plan with none should start by asking the user."""
    plan: bool = False
    """It has several wishes, or needs steps in order."""
    expected: tuple[str, ...] = ()
    """Instead of `agents`: any of these is acceptable."""
    before: tuple[Exchange, ...] = ()
    group: bool = False
    waits: bool | None = None
    """Whether triage should wait for more. Like `dates` and `place`, it is scored only if set."""
    about: tuple[int, ...] | None = None
    """The messages of `before`, counted from 1, that triage must point at. Empty for none."""
    today: str = ""
    """An ISO date, with a time if that matters."""
    dates: tuple[str, ...] | None = None
    """Every day that the forecast should cover. Empty if the user should be asked."""
    place: str | None = None
    """Text that the place read by the model should contain. Empty if there should be no place."""

    @property
    def label(self) -> tuple[str, ...]:
        return self.expected or self.agents

    @property
    def skipped(self) -> str:
        """Why it cannot be scored, if it cannot."""
        if PLACEHOLDER.fullmatch(self.text):
            return "not words"
        if self.expected and not set(self.expected) & set(manifest.subscribers()):
            return "no such agent"
        return ""

    @classmethod
    def of_turn(
        cls, turn: Turn, earlier: Sequence[Entry], expected: Sequence[str], zone: tzinfo
    ) -> "Case":
        """A stored turn, after the entries of its conversation."""
        return cls(
            _words(turn.text, turn.attachment, located=bool(turn.place)),
            expected=tuple(expected),
            before=tuple(_exchange(entry) for entry in earlier if entry.said or entry.place),
            group=turn.in_group,
            today=f"{datetime.fromtimestamp(turn.at, zone):%Y-%m-%dT%H:%M}",
        )

    def line(self) -> str:
        """As `load` reads it, without the fields that have their defaults."""
        defaults = asdict(Case(""))
        stated = {k: v for k, v in asdict(self).items() if k == "text" or v != defaults[k]}
        if self.before:
            stated["before"] = [
                {k: v for k, v in asdict(each).items() if v or k == "text"} for each in self.before
            ]
        return json.dumps(stated, ensure_ascii=False)


def load(path: Path = BUILT_IN) -> list[Case]:
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except OSError as error:
        raise OperatorError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeError:
        raise OperatorError(f"{path} must be saved as UTF-8.") from None
    cases = [_case(line, f"{path}, line {n}") for n, line in enumerate(lines, 1) if line.strip()]
    if not cases:
        raise OperatorError(f"{path} holds no cases.")
    return cases


def _case(line: str, where: str) -> Case:
    try:
        case = _decoded(json.loads(line))
    except ValueError:
        example = '{"text": "台北天氣", "agents": ["weather"]}'
        raise OperatorError(f"{where}: expected an object such as {example}.") from None
    named = [*case.agents, *(each.asked_by for each in case.before if each.asked_by)]
    if unknown := [name for name in named if name not in manifest.subscribers()]:
        raise OperatorError(f"{where}: there is no agent called {unknown[0]}.")
    if not case.label and not case.plan:
        raise OperatorError(f"{where}: name an agent, or mark it as a plan.")
    if case.dates and not case.today:
        raise OperatorError(f"{where}: with `dates`, give `today` too.")
    try:
        if case.today:
            datetime.fromisoformat(case.today)
        days = sorted({date.fromisoformat(day).isoformat() for day in case.dates or ()})
    except ValueError:
        raise OperatorError(f"{where}: write each date as YYYY-MM-DD.") from None
    return replace(case, dates=tuple(days)) if days else case


def _decoded(fields: object) -> Case:
    if not isinstance(fields, dict) or not fields.keys() & {"agents", "expected"}:
        raise ValueError("no label")
    if isinstance(before := fields.get("before"), list):
        fields["before"] = [{"text": each} if isinstance(each, str) else each for each in before]
    return codec.decode(Case, fields)


def _exchange(entry: Entry) -> Exchange:
    asking = entry.question.asking if entry.question else ()
    said = _words(entry.said, entry.attachment, located=bool(entry.place))
    return Exchange(said, entry.answer, asking[0].agent if asking else "")


def _words(text: str, attachment: str, *, located: bool) -> str:
    return "LOC" if located else "PHOTO" if attachment == "image" else text
