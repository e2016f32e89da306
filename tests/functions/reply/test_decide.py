"""What is due in a turn, by example."""

from dataclasses import replace

import pytest

from functions.reply.decide import (
    GATHER_SECONDS,
    STEP_ALLOWANCE_SECONDS,
    Compose,
    Deliver,
    Dispatch,
    SealPhotos,
    SetDeadline,
    decide,
    sealed,
)
from shared.outcomes import Answer, Ask, Delegate, Failure
from shared.protocol.fan_in import Send, TurnRecord
from shared.turns import Step, Turn

WINDOW = SetDeadline("window", 50)
TURN = Turn("t", "U1", "U1", at=0, received_at=0)
A, B, C = Step("a", "chat"), Step("b", "chat"), Step("c", "chat", after=("a", "b"))
OPEN = TurnRecord(TURN, (A, B, C), dispatched=("a", "b"), deadlines=(WINDOW.key,))
INTERIM = Send((), "replied", composed_at=50, last=False)
FINAL = SetDeadline("final", 50 + 2 * STEP_ALLOWANCE_SECONDS)
LATE = replace(OPEN, sends=(INTERIM,), deadlines=(WINDOW.key, FINAL.key))
OK = Answer("ok")
BOTH = {"a": OK, "b": Failure("no")}


def due(record, outcomes, now):
    return decide(record, outcomes, now, WINDOW.at)


def test_nothing_is_due_while_steps_run_inside_the_window():
    assert due(OPEN, {"a": OK}, 49.9) is None


def test_a_step_starts_with_the_results_that_it_waited_for_even_failed_ones():
    assert due(OPEN, BOTH, 1) == Dispatch((replace(C, given=("t:a", "t:b")),))


def test_a_step_also_waits_for_what_its_predecessor_delegated():
    action = due(OPEN, {"a": OK, "b": Delegate((Step("x", "chat"),))}, 1)

    assert [step.id for step in action.steps] == ["b.x"]


def test_the_answer_goes_once_every_step_has_ended():
    assert due(OPEN, {**BOTH, "c": OK}, 1) == Compose(last=True)


def test_a_question_ends_the_turn_without_the_steps_behind_it():
    assert due(OPEN, {"a": OK, "b": Ask("Where?", B)}, 1) == Compose(last=True)


def test_the_window_spends_the_token_even_with_a_dispatch_outstanding():
    assert due(OPEN, BOTH, 50) == Compose(last=False)


def test_any_wake_sets_a_missing_window():
    assert due(replace(OPEN, deadlines=()), {}, 1) == WINDOW


def test_a_window_set_for_another_time_does_not_count():
    assert due(replace(OPEN, deadlines=(SetDeadline("window", 45).key,)), {}, 45) == WINDOW


def test_after_the_window_the_final_deadline_is_set_before_any_dispatch():
    assert due(replace(OPEN, sends=(INTERIM,)), BOTH, 51) == FINAL


def test_the_final_deadline_ends_the_turn():
    assert due(LATE, {}, FINAL.at - 1) is None
    assert due(LATE, {}, FINAL.at) == Compose(last=True)


def test_the_final_deadline_moves_out_as_the_plan_grows():
    action = due(LATE, {"a": Delegate((Step("x", "chat"),))}, 60)

    assert action == SetDeadline("final", FINAL.at + STEP_ALLOWANCE_SECONDS)


def test_steps_still_get_their_time_after_a_long_outage():
    assert due(OPEN, {}, 9000) == Compose(last=False)
    resumed = replace(OPEN, sends=(replace(INTERIM, composed_at=9000),))
    assert due(resumed, {}, 9000) == SetDeadline("final", 9000 + 2 * STEP_ALLOWANCE_SECONDS)


@pytest.mark.parametrize("state", ["replying", "pushing", "parking"])
def test_a_stored_send_is_due_until_its_result_is_recorded(state):
    assert due(replace(OPEN, sends=(Send((), state, 1),)), {}, 2) == Deliver(0)


def test_a_send_that_is_backing_off_gets_a_deadline():
    record = replace(OPEN, sends=(Send((), "pushing", 1, retry_at=5),))

    assert due(record, {}, 2) == SetDeadline("retry", 5)
    assert due(record, {}, 5) == Deliver(0)


@pytest.mark.parametrize("state", ["replied", "presumed", "pushed", "parked"])
def test_nothing_is_due_in_a_closed_turn(state):
    assert due(replace(OPEN, sends=(Send((), state, 1),)), {}, 9000) is None


def test_a_photo_set_is_sealed_when_complete_or_overdue():
    record = TurnRecord(TURN, (Step("1", "vision", photos=3),), photos={"10": "y", "2": "x"})

    assert due(record, {}, 1) == SetDeadline("gather", GATHER_SECONDS)
    assert due(record, {}, GATHER_SECONDS) == SealPhotos()
    assert due(replace(record, photos={**record.photos, "1": "w"}), {}, 1) == SealPhotos()
    assert due(record, {"1": Answer("read before the set was sealed")}, 1) == SealPhotos()
    assert due(sealed(record), {}, 11).steps[0].args == {"media": "x y", "expected": "3"}
