"""Never silent and never twice, in simulated worlds. `benchmarks.simulation` runs many more."""

import itertools
from pathlib import Path

import pytest

from tests.simulation import oracle
from tests.simulation.chaos import Weather
from tests.simulation.oracle import Tally
from tests.simulation.scenes import SCENES
from tests.simulation.world import World, simulate

CALLS = ("read", "write", "publish", "schedule", "reply", "push", "loading")
SWEPT_SEED = 5


@pytest.fixture(scope="module")
def storms():
    tally = Tally()
    for world in simulate(1200):
        tally.add(world)
    return tally


def test_nothing_is_lost_doubled_or_leaked(storms):
    assert storms.faults == []


def test_the_storms_reach_every_scene_fault_and_limit(storms):
    sides = ("before", "after")
    expected = {
        *(f"scene {scene}" for scene in SCENES),
        *(f"crash {side} {call}" for side in sides for call in CALLS),
        *(f"failure {side} {call}" for side in sides for call in CALLS[:4]),
        *("tap to run", "tap to see", "tap for more", "question resumed"),
        *("duplicate message", "duplicate event", "redelivered event", "late event", "conflict"),
        *("LINE 500", "LINE 429", "LINE accept then hang up", "LINE bad token", "LINE malformed"),
        *("unsend", "/forget", "fragment joined", "second tap refused", "triage failed"),
        *("edit", "record added", "record reworded", "record deleted", "change undone"),
        *("proposal accepted", "tap on a record", "file surviving", "record surviving"),
        *("delivered by push", "quota refusal"),
    }
    limits = {oracle.UNPUBLISHED, oracle.NO_PUSH, oracle.TOO_OLD, oracle.WITHDRAWN}

    assert expected - set(+storms.counts) == set()
    assert set(storms.excused) >= limits


def test_each_excuse_is_a_limit_that_the_manual_states():
    page = (Path(__file__).parents[2] / "docs" / "architecture.md").read_text()
    assert [each for each in oracle.LIMITS if f"| {each[0].upper()}{each[1:]} |" not in page] == []


def test_a_calm_day_needs_no_excuse():
    scenes = [each for each in SCENES if each not in ("unsend", "edit", "forget", "quote")]
    tally = World(1, Weather(), "always").play(scenes * 3)

    assert (tally.faults, tally.excused) == ([], {})


def test_a_seed_repeats_exactly():
    assert World(3).play() == World(3).play()


@pytest.mark.parametrize(
    ("scene", "push"),
    [
        *itertools.product(["chat", "photos"], ["always", "never"]),
        *[
            ("links", "always"),
            ("plan", "always"),
            ("ask", "never"),
            ("fragments", "always"),
            ("keep", "never"),
        ],
    ],
)
def test_one_crash_at_each_point_in_turn(scene, push):
    for point in itertools.count(1):
        world = World(SWEPT_SEED, Weather(crash_at=point), push)
        tally = world.play([scene])

        assert tally.faults == [], f"crash at point {point}"
        if world.chaos.points < point:
            break
    assert point > 2 * 15, "fewer calls than the simplest turn makes"
