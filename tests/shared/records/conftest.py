"""An operator's agent that knows nothing of the core's rules. Each test gives it its `run`."""

import importlib
from types import SimpleNamespace

import pytest

from tests.support.dropped_in import dropped_in

KINDS = """
from dataclasses import dataclass
from shared.outcomes import StepError
from shared.records import Derived, Kind, OldForm

@dataclass(frozen=True)
class Total(Derived):
    points: int = 0

@dataclass(frozen=True)
class Score(Kind):
    OLD_FORM = OldForm("scores")
    game: str
    points: int = 0
    played_at: float | None = None

    def line(self, reader):
        return f"{self.game} {self.points}"

    def date(self):
        return self.played_at

    @classmethod
    def derive(cls, books, before, after):
        gained = (after.value.points if after else 0) - (before.value.points if before else 0)
        books.keep(Total(books.derived(Total).points + gained))

    @classmethod
    def check(cls, books, before, after):
        if books.derived(Total).points > 1000:
            raise StepError("change.too_large")
"""
FILES = {"scores/kinds.py": KINDS, "scores/__init__.py": "run = lambda *given: behave(*given)"}
ENTRY = {"purpose": "Keeps scores.", "rights": ["store", "model"], "commands": [["/score"]]}


@pytest.fixture
def agent(monkeypatch, tmp_path):
    with dropped_in(tmp_path, monkeypatch, FILES, {"scores": {**ENTRY, "plannable": True}}):
        package = importlib.import_module("functions.scores")
        kinds = importlib.import_module("functions.scores.kinds")

        def does(behave):
            package.behave = behave

        yield SimpleNamespace(Score=kinds.Score, Total=kinds.Total, does=does)


@pytest.fixture
def bot(agent, staged):
    made = staged()
    made.tick_seconds = 12 * 3600
    made.queue.delay = lambda message: 1e9 if "learn" in str(message) else 0.01
    return made
