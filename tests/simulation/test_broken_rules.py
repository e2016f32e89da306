"""With a rule of docs/architecture.md broken, the simulation finds a loss, a double or a leak."""

import contextlib
import uuid
from dataclasses import replace

import pytest

from functions.memory.erasing import records
from functions.reply import decide, fan_in, sends, taps
from shared.conversation import fragments, marks, parts
from shared.hosting import worker
from shared.outcomes import StepError
from shared.records import draft
from shared.storage.documents import Documents
from tests.simulation.chaos import Weather
from tests.simulation.scenes import ERASING, SCENES
from tests.simulation.world import World

ROUGH = Weather(crash=0.04, outage=0.02, stall=0.05, duplicate=0.4, line_fault=0.3, late_event=0.2)
DEAD_TOKENS = Weather(duplicate=0.4, dead_token=0.5)
SLOW = Weather(stall=0.1)
DELIVERY = {k: SCENES[k] for k in ("chat", "links", "plan", "review", "ask", "photos", "photo")}
MAX_WORLDS = 60


def rule_1_a_conflict_ends_a_save(patch):
    save = worker._save

    def save_once(services, finished, held):
        if services.documents.load(type(finished), worker._key(finished)).version == held.version:
            save(services, finished, held)
        return finished

    patch.setattr(worker, "_save", save_once)


def rule_1_a_conflict_is_overwritten(patch):
    update = Documents.update

    def overwrite(self, kind, id, change, known=None):
        first = []

        def stale(stored):
            first.append(first[0] if first else change(stored))
            return first[0]

        return update(self, kind, id, stale if kind.COLLECTION == "turns" else change, known)

    patch.setattr(Documents, "update", overwrite)


def rule_2_there_is_no_final_deadline(patch):
    schedule = fan_in.set_deadline
    patch.setattr(fan_in, "set_deadline", lambda *a: a[-1].name == "final" or schedule(*a))


def rule_3_only_opened_sets_the_window(patch):
    schedule = fan_in.set_deadline

    def unless_opened_would(services, turn, plan, deadline):
        if deadline.name != "window" or turn.tap or any(s.agent == "vision" for s in plan):
            schedule(services, turn, plan, deadline)

    patch.setattr(fan_in, "set_deadline", unless_opened_would)
    return replace(ROUGH, outage=0.1, duplicate=0)


def _record_first(patch, kind, record):
    do = fan_in.FanIn._do

    def reversed_order(self, action):
        if isinstance(action, kind):
            self.update(lambda stored: record(stored, action))
        do(self, action)

    patch.setattr(fan_in.FanIn, "_do", reversed_order)


def rule_4_a_dispatch_is_recorded_first(patch):
    _record_first(
        patch,
        decide.Dispatch,
        lambda r, action: replace(r, dispatched=(*r.dispatched, *(s.id for s in action.steps))),
    )


def rule_4_a_deadline_is_recorded_first(patch):
    _record_first(
        patch,
        decide.SetDeadline,
        lambda r, action: replace(r, deadlines=(*r.deadlines, action.key)),
    )


def rule_4_a_stored_send_is_not_due_again(patch):
    delivery = decide._delivery

    def unless_begun(record, now):
        found = delivery(record, now)
        send = found and record.sends[found.number]
        return None if send and send.state == "replying" and not send.failures else found

    patch.setattr(decide, "_delivery", unless_begun)


def rule_5_attempts_are_counted_after_the_call(patch):
    after_reply, before_reply = sends.after_reply, sends.before_reply
    patch.setattr(sends, "before_reply", lambda send: send)
    patch.setattr(sends, "after_reply", lambda send, *rest: after_reply(before_reply(send), *rest))


def rule_5_a_presumption_is_final(patch):
    after_reply = sends.after_reply
    patch.setattr(
        sends,
        "after_reply",
        lambda send, *rest: send if send.state == "presumed" else after_reply(send, *rest),
    )
    return DEAD_TOKENS


def rule_6_a_token_is_never_young(patch):
    patch.setattr(sends, "YOUNG_SINCE_RECEIPT_SECONDS", 0)


def rule_6_time_since_receipt_is_ignored(patch):
    patch.setattr(sends, "YOUNG_SINCE_RECEIPT_SECONDS", 10**9)


def rule_6_time_since_the_event_is_ignored(patch):
    patch.setattr(sends, "YOUNG_SINCE_EVENT_SECONDS", 10**9)


def rule_7_each_push_has_a_new_key(patch):
    patch.setattr(sends, "retry_key", lambda turn, number: str(uuid.uuid4()))


def rule_7_the_key_ignores_which_send_it_is(patch):
    retry_key = sends.retry_key
    patch.setattr(sends, "retry_key", lambda turn, number: retry_key(turn, 0))


def rule_9_the_marks_are_not_checked(patch):
    patch.setattr(marks.Marks, "cover", lambda *_: False)
    return Weather(late_event=0.4)


def rule_9_there_is_no_epoch(patch):
    patch.setattr(parts.Epoch, "voids", lambda *_: False)
    return SLOW


def rule_9_records_are_not_erased(patch):
    patch.setattr(records, "erased", lambda stored, erasure: stored)
    return SLOW


def rule_9_an_erasure_takes_the_whole_of_a_record_that_it_touches(patch):
    patch.setattr(records, "erased", lambda stored, erasure: replace(stored, edits=()))
    return SLOW


def rule_12_a_change_is_not_committed_with_its_outcome(patch):
    def apart(services, change: draft.Draft, record, held, texts):
        saved = worker._save(services, record, held)
        with contextlib.suppress(StepError):
            change.commit()
        return saved

    patch.setattr(worker, "_commit", apart)
    return Weather(crash=0.04)


def rule_14_a_fragment_that_was_taken_is_answered_too(patch):
    patch.setattr(fragments, "taken_over", lambda *_: "")
    return SLOW


def rule_14_the_later_turn_drops_what_it_took(patch):
    patch.setattr(fragments, "taken_by", lambda *_: [])
    return SLOW


def button_works_every_time(patch):
    patch.setattr(taps, "_claim_button", lambda *_: "")
    return SLOW


BREAKS = [each for name, each in list(globals().items()) if name.startswith(("rule_", "button_"))]


@pytest.mark.parametrize("break_rule", BREAKS, ids=lambda each: each.__name__)
def test_a_broken_rule_is_caught(break_rule, monkeypatch):
    weather = break_rule(monkeypatch) or ROUGH
    scenes = (
        ERASING if break_rule.__name__.startswith(("rule_9", "rule_12", "rule_14")) else DELIVERY
    )

    def faults(seed):
        return World(seed, weather, "always", redelivers=False).play(scenes).faults

    seed = next(filter(faults, range(MAX_WORLDS)), None)

    assert seed is not None, "the simulation saw nothing wrong"
    monkeypatch.undo()
    assert faults(seed) == [], "the same world fails with the rule intact"
