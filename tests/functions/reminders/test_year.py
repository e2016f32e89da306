"""The promise over a simulated season, and that the simulation notices when it is broken."""

from dataclasses import replace

from functions.reminders.kinds import agenda
from tests.functions.reminders.year.world import World

SEASON = {"seed": 2, "days": 50, "people": 2, "actions": 45}


def test_every_accepted_firing_is_pushed_once_or_was_warned_of():
    tally = World(**SEASON).play()
    assert tally.faults == []
    assert tally.counts["pushed on time"] > 100 and tally.counts["crashes"] > 100
    seen = ["pushed after an outage, and said so", "refused for want of pushes", "edit", "undo"]
    assert all(tally.counts[name] for name in seen)


def test_a_broken_promise_is_noticed(monkeypatch):
    monkeypatch.setattr(agenda, "advanced", lambda alarm, *_: replace(alarm, next=0))
    assert World(seed=2, days=8, people=2, actions=8).play().missed
