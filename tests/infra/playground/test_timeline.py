"""The waterfall's arithmetic, and the store that a replay writes to."""

from contextlib import closing

import pytest

from infra.local.sqlite_store import SqliteStore
from infra.tracing import timeline
from infra.tracing.scratch import ScratchStore
from shared.costs import prices
from shared.outcomes import Answer, Ask, Delegate
from shared.protocol.fan_in import Send, StepRecord, TurnRecord
from shared.storage.store import ConflictError, IndexFields
from shared.turns import Step, Turn

TURN = Turn("t", "U1", "U1", at=100, received_at=100)
READ, WRITE = Step("a", "content"), Step("b", "chat", after=("a",))
PLAN = (Step("1", "planner"),)


def ran(id, *attempts, outcome=None, finished=0, usage=()):
    return {id: StepRecord(TURN, Step(id, ""), "", attempts, False, outcome, finished, usage)}


def spans(step):
    return [(span.kind, span.start, span.end) for span in step.spans]


PLANNED = ran("1", 101, outcome=Delegate((READ, WRITE)), finished=102)


def test_a_live_turn_shows_attempts_and_what_each_step_waits_for():
    trace = timeline.trace(TurnRecord(TURN, PLAN), PLANNED | ran("1.a", 103, 105), now=109)

    planner, read, write = trace.steps
    assert spans(planner) == [("queue", 0, 1), ("run", 1, 2)]
    assert spans(read) == [("queue", 2, 3), ("earlier", 3, 5), ("run", 5, 9)]
    assert (write.state, write.waited_for, spans(write)) == ("waiting", ["1.a"], [("wait", 2, 9)])
    assert (trace.turn.state, trace.turn.seconds) == ("running", 9)


def test_a_closed_turn_stops_growing_and_adds_up_its_calls():
    call = prices.Usage("gemini-3.8-flash", 1000, 200)
    records = PLANNED | ran("1.a", 103, outcome=Answer("x"), finished=104, usage=(call, call))
    send = Send((), "pushed", 110, settled_at=111, token_refused=True)

    trace = timeline.trace(TurnRecord(TURN, PLAN, sends=(send,)), records, now=9999)

    assert trace.steps[2].state == "unfinished"
    assert spans(trace.steps[2]) == [("wait", 2, 4), ("queue", 4, 10)]
    assert (trace.turn.seconds, trace.turn.tokens) == (11, 2400)
    assert trace.turn.cost == pytest.approx(2 * prices.cost([call]))
    assert "the reply token was refused" in trace.sends[0].how


def test_a_step_behind_a_question_is_suspended():
    records = PLANNED | ran("1.a", 103, outcome=Ask("Where?", READ), finished=104)

    write = timeline.trace(TurnRecord(TURN, PLAN), records, now=105).steps[2]

    assert (write.state, write.spans) == ("suspended", [])


def test_a_scratch_store_shows_its_writes_and_keeps_them_from_the_real_one(tmp_path):
    real = SqliteStore(tmp_path / "store.db")
    with closing(real.database):
        versions = {
            id: real.put("c", id, "old", IndexFields(None, id, ("t",)), None) for id in "aceg"
        }
        scratch = ScratchStore(real)

        scratch.put("c", "d", "new", IndexFields(None, "d", ("t",)), None)
        scratch.put("c", "a", "new", IndexFields(None, "f"), versions["a"])
        scratch.delete("c", "g")

        with pytest.raises(ConflictError):
            scratch.put("c", "a", "stale", IndexFields(), versions["a"])
        assert {id: row.body for id, row in scratch.get("c", ["a", "g"]).items()} == {"a": "new"}
        assert [row.id for row in scratch.ranked("c", "a", "z", 3)] == ["a", "e", "d"]
        assert {row.id for row in scratch.tagged("c", "t")} == {"c", "d", "e"}
        assert {row.id: row.version for row in real.tagged("c", "t")} == versions
