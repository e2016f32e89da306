"""One wake of a turn: load it, do what is due, and decide again until nothing is.

Rule numbers refer to docs/architecture.md.
"""

import math
from collections.abc import Callable
from dataclasses import replace

from functions.reply import forgetting, history, late, sends
from functions.reply.compose import compose, withheld, without_files
from functions.reply.decide import (
    Action,
    Compose,
    Deliver,
    Dispatch,
    Empty,
    SealPhotos,
    SetDeadline,
    decide,
    sealed,
)
from functions.reply.pages import first_page
from shared.arguments import Common
from shared.base import logs
from shared.clients.line_receipts import Receipt, Verdict
from shared.conversation import emptying, fragments
from shared.conversation.marks import read_marks
from shared.outcomes import NOTHING, Answer, Delegate
from shared.protocol.fan_in import Send, StepRecord, TurnRecord, load_steps, outcomes_of, show_data
from shared.protocol.messages import DeadlineReached, RunStep
from shared.protocol.plans import Outcomes
from shared.protocol.signed_links import signed
from shared.runtime import pushes
from shared.runtime.services import Services
from shared.texts import Texts
from shared.turns import Plan, Turn


def set_deadline(services: Services, turn: Turn, plan: Plan, deadline: SetDeadline) -> None:
    message = DeadlineReached(turn, plan, deadline.at)
    services.schedule(message, deadline.at, f"{turn.id}:{deadline.key}")


class FanIn:
    def __init__(self, services: Services, first: TurnRecord, not_before: float = 0) -> None:
        """`first` stands in for the record until one is stored."""
        self._services = services
        self._first = first
        self._not_before = not_before
        self._stored = services.documents.load(TurnRecord, first.turn.id)
        self._steps: dict[str, StepRecord] = {}

    @property
    def record(self) -> TurnRecord:
        return self._stored.value or self._first

    def run(self) -> None:
        documents = self._services.documents
        # Empty it again: a step that was delivered late may have stored the message.
        if self.record.erased or self.record.void:
            emptying.empty_steps(documents, self.record.turn.id)
        if not self.record.composed:
            self._steps = load_steps(documents, self.record.turn.id, self.record.plan)
        window = self._services.settings.reply_window_seconds
        while action := decide(self.record, outcomes_of(self._steps), self._now(), window):
            self._do(action)

    def update(self, change: Callable[[TurnRecord], TurnRecord]) -> None:
        self._stored = self._services.documents.update(
            TurnRecord,
            self._first.turn.id,
            lambda stored: change(stored or self._first),
            known=self._stored,
        )

    def _do(self, action: Action) -> None:
        """Record steps and deadlines after they go out, but a send before it does (rule 4)."""
        turn, plan = self.record.turn, self.record.plan
        match action:
            case SealPhotos():
                self.update(sealed)
            case Dispatch(steps):
                self._services.publish(*(RunStep(turn, plan, step) for step in steps))
                ids = tuple(step.id for step in steps)
                asked = turn.text and not turn.unprompted
                if asked and len(plan) == 1 and any(id.count(".") in (1, 2) for id in ids):
                    history.handed_over(self._services, turn, steps)
                self.update(lambda r: replace(r, dispatched=_union(r.dispatched, ids)))
            case SetDeadline():
                set_deadline(self._services, turn, plan, action)
                self.update(lambda r: replace(r, deadlines=_union(r.deadlines, (action.key,))))
            case Compose(last):
                self._compose(last)
            case Deliver(number):
                self._deliver(number)
            case Empty():
                erased = read_marks(self._services, turn).erased
                emptying.empty_turn(self._services, self.record, erased=erased)
                self._stored = self._services.documents.load(TurnRecord, turn.id)
                self._first = replace(self._first, to_erase=False)

    def _compose(self, last: bool) -> None:
        services, seen = self._services, self.record
        outcomes: Outcomes = outcomes_of(self._steps)
        first = min((step.turn.received_at for step in self._steps.values()), default=math.inf)
        if first < seen.received_at:
            seen = replace(seen, first_received_at=first)
        if last:
            forgetting.see_edit_through(services, seen, outcomes)
        # History first: the user may ask about the answer the moment that it arrives (rule 10).
        marks, turn = history.answered(services, seen, outcomes, last), seen.turn
        usage = tuple(call for step in self._steps.values() for call in step.usage)
        is_void = marks.session.voids_answer(replace(seen, usage=usage))
        to_erase = marks.erased or is_void
        if marks.cover(turn.began, turn.own_messages):
            outcomes = without_files(outcomes, services.texts)
        forgets = (each for each in marks.session.epochs if each.forgotten and is_void)
        is_dropped = marks.forgotten or any(
            e.voids(turn.id, seen.received_at, math.inf) for e in forgets
        )
        if is_dropped and turn.at != marks.forgotten_at:  # That turn is the /forget itself.
            if not last:  # Or the user's later changes would wait for a turn that has ended.
                history.answered(services, seen, {}, last=True)
            standing = {} if marks.forgotten else outcomes
            outcomes, last = withheld(seen, standing, self._texts()), True
            seen = replace(seen, sends=tuple(replace(each, parts=()) for each in seen.sends))
        elif last and (later := fragments.taken_over(marks.session, seen.turn.id)):
            # A later turn took the message over. That holds even if this step has since failed, or
            # answered in a second run.
            outcomes = {step.id: Answer(joined_to=later) for step in seen.plan}
        parked = marks.session.parked
        send, buttons = compose(
            replace(seen, usage=usage), outcomes, last, parked, self._texts(), self._now()
        )
        if send.due and last and seen.turn.unprompted and _can_wait(outcomes):
            send = replace(send, state="parking")
        elif send.due and (seen.sends or seen.turn.has_no_token):
            send = sends.without_reply(send, self._situation())
        elif send.due:
            if last and any(each.late_turn for each in parked):
                send = late.added_to(send, services, seen.turn)
            # The first send is stored with its first attempt counted, which saves a write.
            send = sends.before_reply(send)
        stored = False

        def append(record: TurnRecord) -> TurnRecord:
            nonlocal stored
            stored = len(record.sends) == len(seen.sends)
            if not stored:
                return record
            return replace(
                record,
                sends=(*record.sends, send),
                buttons={**record.buttons, **buttons},
                usage=usage,
                first_received_at=seen.first_received_at,
                to_erase=record.to_erase or to_erase,
                # The webhook may have published only some steps. Unclaimed ones go out again.
                dispatched=tuple(id for id in record.dispatched if last or id in self._steps),
            )

        self.update(append)
        if stored and send.state == "replying":
            self._reply(len(seen.sends))

    def _deliver(self, number: int) -> None:
        send = self.record.sends[number]
        if send.state == "replying":
            self._update_send(number, sends.before_reply)
            if self.record.sends[number].state == "replying":
                self._reply(number)
        elif send.state == "pushing":
            receipt = self._push(number)
            self._settle(
                number, lambda s: sends.after_push(s, receipt, send.plain, self._situation())
            )
        else:
            self._park(number)
            if not self.record.turn.call:
                logs.warning("answer undelivered", send=number)
            self._settle(number, lambda s: sends.after_parking(s, self._now()))

    def _push(self, number: int) -> Receipt:
        services, turn, send = self._services, self.record.turn, self.record.sends[number]
        key, page = sends.retry_key(turn, number), self._page(number)
        # What a relative is told counts against the person who is looked after.
        payer = turn.chat if turn.in_group else next(iter(turn.authors), turn.chat)
        is_paid = turn.delivery == "reserved" or send.failures
        if not is_paid and not pushes.spend(services, turn.chat, payer, turn.delivery, key):
            return Receipt(Verdict.REFUSED)
        if sends.is_late(send, self._situation()):
            # The key stays, so it cannot arrive twice. LINE may refuse other content under it.
            receipt = services.line.push(turn.chat, late.marked(page, turn, services), key)
            if receipt.verdict is not Verdict.MALFORMED:
                return receipt
        return services.line.push(turn.chat, page, key)

    def _reply(self, number: int) -> None:
        plain = self.record.sends[number].plain
        receipt = self._services.line.reply(self.record.turn.reply_token, self._page(number))

        def change(send: Send) -> Send:
            after = sends.after_reply(send, receipt, plain, self._situation())
            newly_presumed = after.state == "presumed" and send.state != "presumed"
            if newly_presumed and sends.worth_keeping(send):
                # The presumption is wrong if LINE refused an unused token, so park the answer too.
                # Park it first, because nothing wakes a send that is no longer due.
                self._park(number)
            return after

        self._settle(number, change)

    def _park(self, number: int) -> None:
        history.park(self._services, self.record.turn, late.as_parked(self.record, number))

    def _settle(self, number: int, change: Callable[[Send], Send]) -> None:
        self._update_send(number, change)
        turn, send = self.record.turn, self.record.sends[number]
        # Another attempt may have parked this same send while its result was unknown.
        shown = (*send.unparks, show_data(turn.id, number)) if send.attempts > 1 else send.unparks
        if shown and send.state in ("replied", "pushed"):
            history.unpark(self._services, turn, shown)

    def _update_send(self, number: int, change: Callable[[Send], Send]) -> None:
        def apply(record: TurnRecord) -> TurnRecord:
            if record.erased or record.void:  # Nothing is left to send, whatever LINE has answered.
                return record
            changed = (change(s) if n == number else s for n, s in enumerate(record.sends))
            return replace(record, sends=tuple(changed))

        self.update(apply)

    def _page(self, number: int) -> list[dict[str, object]]:
        page = first_page(self.record, number, self._services.texts)
        return signed(page, self._services.settings.channel_token, self.record.turn.chat)

    def _texts(self) -> Texts:
        """In the sender's language, if any step has found it."""
        languages = (Common.of(record.step).language for record in self._steps.values())
        return Texts(next(filter(None, languages), self._services.settings.language))

    def _situation(self) -> sends.Situation:
        return sends.Situation(self.record.turn, self._now(), self._services.settings.push)

    def _now(self) -> float:
        return max(self._services.clock.now(), self._not_before)


def _can_wait(outcomes: Outcomes) -> bool:
    only_led_on = (
        each for each in outcomes.values() if isinstance(each, Delegate) and not each.text
    )
    silent = [NOTHING, *only_led_on]
    said = (each for each in outcomes.values() if each not in silent)
    return all(isinstance(each, Answer) and each.can_wait for each in said)


def _union(first: tuple[str, ...], second: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(first + second))
