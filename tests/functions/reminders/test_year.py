"""The promise over a simulated year, and that the simulation notices when it is broken."""

from types import SimpleNamespace

import pytest

from functions.reminders import alarms, firing
from shared.runtime import timers
from tests.functions.reminders.year.world import World


def test_a_year_misses_nothing_doubles_nothing_and_obeys_every_cancel():
    tally = World(seed=2, people=3, actions=30).play()
    assert tally.faults == []
    assert tally.counts["fired on time"] > 100 and tally.counts["crashes"] > 100
    assert tally.counts["fired late and said so, after a lost task"] and tally.counts["edit"]


def never_arms_the_next(patch):
    idle = SimpleNamespace(arm=lambda *_: None, keep_sweeping=alarms.keep_sweeping)
    patch.setattr(firing, "alarms", idle)


def reuses_a_lost_tasks_name(patch):
    start = timers.start
    patch.setattr(
        timers, "start", lambda services, turn, step, name="": start(services, turn, step)
    )


def never_sweeps(patch):
    patch.setattr(timers, "DAYS_AHEAD", ())


@pytest.mark.parametrize("mistake", [never_arms_the_next, reuses_a_lost_tasks_name, never_sweeps])
def test_broken_rearming_is_noticed(mistake, monkeypatch):
    mistake(monkeypatch)
    assert World(seed=2, days=80, people=20, actions=20).play().missed
