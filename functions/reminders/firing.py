"""What happens when a timer comes: all that is due in a chat becomes one push, with no model."""

from collections.abc import Sequence
from dataclasses import replace

from functions.reminders import cards, quota, telling
from functions.reminders.changing import Kept
from functions.reminders.kinds import Dose, Reminder, agenda, news, reserving, rules, wording
from functions.reminders.kinds.agenda import AGENT, Agenda, Alarm
from functions.reminders.kinds.rules import Rule
from shared import manifest, routing
from shared.arguments import Common, Forecast
from shared.base import codec
from shared.context import Context
from shared.outcomes import NOTHING, Answer, Ask, Card, Delegate, Failure, Outcome
from shared.protocol.messages import Finished
from shared.records.archive import Archive
from shared.records.draft import StaleError
from shared.turns import Plan, Step

LATE_SECONDS = 60
MAX_NAMED_TIMES = 12


def fire(step: Step, context: Context) -> Outcome:
    draft, turn = context.draft, context.turn
    planned, now = context.derived(Agenda), draft.services.clock.now()
    if turn.id in planned.sending:  # An earlier attempt saved the answer, and may have died then.
        draft.services.publish(Finished(turn, (step,)))
    if not planned.due or planned.turn(now).id != turn.id:
        if draft.archive.batch.staged:  # A timer of release 1.1, whose reminders have yet to move.
            draft.also(lambda archive: None)
        else:
            agenda.arm(draft.services, planned)
        return NOTHING
    coming, until = planned.coming(now), max(planned.due, now)
    push = _Push(context, planned, until)
    records = context.records(Reminder).get_all([*{a.subject for a in coming.values() if _own(a)}])
    for alarm in coming.values():
        push.add(alarm, next((each for each in records if each.id == alarm.subject), None))
    outcome = push.outcome()

    def record_it(archive: Archive) -> Agenda:
        """Committed along with the outcome, so that a firing is never lost between the two."""
        stored, services = agenda.read(archive.batch, turn.chat), archive.services
        if any(stored.alarms.get(key) != alarm for key, alarm in coming.items()):
            raise StaleError
        alarms = {key: agenda.advanced(alarm, until, services) for key, alarm in coming.items()}
        for key in (key for key, alarm in coming.items() if alarm.role == "request"):
            alarms[key] = replace(alarms[key], paused=key in push.paused)
        for key in (key for key, alarm in coming.items() if alarm in push.quiet_checks):
            alarms[key] = replace(alarms[key], fired=0)  # Only an alert is owed an all-clear.
        stored = stored.with_alarms(alarms)
        if outcome != NOTHING:
            stored = replace(stored, sending={**stored.sending, turn.id: now})
        if outcome != NOTHING and turn.delivery == "reserved":
            stored = reserving.with_used(stored, now, services.settings)
        agenda.write(archive.batch, stored)
        for id, due in push.doses:
            telling.watch(archive.batch, stored, id, due, now)
        for key, alarm in coming.items():
            if alarm.rule and alarm.rule.repeats and not alarms[key].next:
                news.tell(archive.batch, stored, key, "finished", alarm.next)
        return stored

    agenda.arm(draft.services, draft.also(record_it))
    return outcome


def _own(alarm: Alarm) -> bool:
    return alarm.role in ("reminder", "request", "conditional", "snooze")


class _Push:
    """Gathers what the alarms have to say."""

    def __init__(self, context: Context, planned: Agenda, until: float) -> None:
        self._context, self._planned, self._until = context, planned, until
        self._cards: list[Card] = []
        self._notes: list[str] = []
        self._conditional: list[tuple[Reminder, float, Card]] = []
        self._requests: list[tuple[str, str]] = []
        self._can_wait: list[str] = []
        self._forgotten: list[float] = []
        self._asks: Ask | None = None
        self.doses: list[tuple[str, float]] = []
        """The firings that it shows, by reminder and time."""
        self.paused: set[str] = set()
        self.quiet_checks: list[Alarm] = []

    def add(self, alarm: Alarm, record: Kept | None) -> None:
        context = self._context
        if alarm.subject == "forgotten":
            self._forgotten.append(alarm.about)
        elif not _own(alarm):
            card = self._notice(alarm)
            if card and (alarm.role == "check" or card not in self._cards):
                self._cards.append(card)
            elif alarm.role == "check":
                self.quiet_checks.append(alarm)
        elif not record or not self._stands(record):
            return
        elif alarm.role == "snooze":
            due = wording.moment(alarm.about, record.value.rule, context.reader)
            when = context.texts("reminders.snoozed", when=due)
            self._cards.append(cards.fired(record, alarm.about, when, context))
        elif times := self._times(alarm, record):
            self._add_firing(alarm, record, times)
        if alarm.role in ("snooze", "check") and not self._notes:
            self._notes += quota.running_low(context)

    def _stands(self, record: Kept) -> bool:
        """/forget leaves its mark first, and may not have reached the record yet."""
        context = self._context
        forgotten = record.author == context.turn.user and record.at < context.marks.forgotten_at
        allowed = context.settings.allows(record.author, context.turn.chat)
        return allowed and not forgotten and not record.value.cancelled

    def _times(self, alarm: Alarm, record: Kept) -> list[float]:
        """Every time that it has been due since it last fired, but for those already answered."""
        zone, answered = self._context.settings.zone, self._planned.answered
        later = rules.between(record.value.rule, alarm.next, self._until, zone)
        return [at for at in (alarm.next, *later) if Dose.id_of(record.id, at) not in answered]

    def _add_firing(self, alarm: Alarm, record: Kept, times: list[float]) -> None:
        context, reminder = self._context, record.value
        texts, late = context.texts, context.reader.now - times[0] > LATE_SECONDS
        named = [
            wording.moment(at, reminder.rule, context.reader) for at in times[-MAX_NAMED_TIMES:]
        ]
        when = texts("common.comma").join(named)
        if len(times) > len(named):
            when = texts("reminders.and_earlier", when=when, count=len(times) - len(named))
        when = texts("reminders.late", when=when) if late else when
        if reminder.kind == "reminder":
            card = cards.fired(record, times[-1], when, context)
            if reminder.condition:
                self._conditional.append((reminder, times[-1], card))
                self._notes = list(quota.running_low(context))
            else:
                self._cards.append(card)
                self.doses += [(record.id, at) for at in times[-MAX_NAMED_TIMES:]]
        elif self._can_run():
            heading = [texts("reminders.running", text=reminder.text), *[when] * late]
            self._requests.append((reminder.text, "\n".join(heading)))
        else:
            self.paused.add(record.id)
            self._can_wait += [texts("reminders.paused", text=reminder.text)] * (not alarm.paused)

    def _can_run(self) -> bool:
        """A request costs a model's answer, which is wasted if it cannot then be pushed."""
        context, turn = self._context, self._context.turn
        if quota.refusal(context):
            return False
        if turn.delivery == "reserved":
            return True
        seen = quota.current(context).seen(context.services.line.quota())
        room = seen.room(turn.chat, context.settings, in_share=turn.delivery == "share")
        return room >= self._planned.cost

    def _notice(self, alarm: Alarm) -> Card | None:
        context = self._context
        if alarm.role == "check":
            return telling.alert(alarm, context)
        if alarm.subject == "joined":
            asked = telling.question(alarm, context) or NOTHING
            self._asks = asked.asks
            return next(iter(asked.cards), None)
        if alarm.link:
            return telling.notice(alarm, context)
        when = wording.moment(alarm.about, Rule("once"), context.reader)
        title = context.texts(f"announced.{alarm.subject}")
        return Card(title, context.texts(f"explained.{alarm.subject}", when=when))

    def outcome(self) -> Outcome:
        context, can_wait = self._context, not (self._cards or self._requests)
        notes = (*self._notes * bool(self._cards), *self._can_wait, *self._lost())
        answer = Answer(notes=notes, cards=tuple(self._cards), can_wait=can_wait)
        asks = None if self._cards[1:] else self._asks  # A yes could be meant for another card.
        answer = replace(answer, outside=not context.turn.text, asks=asks)
        answer = answer if answer.cards or notes else NOTHING
        shown = [_showing("r", answer)] * (answer != NOTHING)
        for number, (reminder, due, card) in enumerate(self._conditional):
            asking = _asking(f"f{number}", reminder, due)
            showing = Answer(notes=tuple(self._notes), cards=(card,))
            shown += [asking, replace(_showing(f"r{number}", showing), after=(asking.id,))]
        if self._requests:  # The worker reads these aloud if need be, as it does for a voice note.
            said, headings = ("\n".join(each) for each in zip(*self._requests, strict=True))
            return Delegate(self._in_language([*shown, *self._request_steps()]), headings, said)
        speaks = any(card.buttons for card in self._cards) or self._conditional
        if speaks and context.settings.public_url and context.overview.aloud:
            after = tuple(each.id for each in shown)
            readers = manifest.receivers("spoken")
            shown += [Step(each, each, after=after, retells="also") for each in readers]
        return Delegate(self._in_language(shown)) if shown[1:] else answer

    def _lost(self) -> list[str]:
        """The reminders that a member's /forget has ended. Their words are gone."""
        texts, reader, due = self._context.texts, self._context.reader, self._forgotten
        times = (wording.moment(at, Rule("once"), reader) for at in sorted({*due}))
        when = texts("common.comma").join(times)
        return [texts("reminders.member_forgot", count=len(due), when=when)] * bool(due)

    def _request_steps(self) -> list[Step]:
        return [
            replace(step, id=f"{n}-{step.id}", after=tuple(f"{n}-{id}" for id in step.after))
            for n, (text, _) in enumerate(self._requests)
            for step in routing.message_steps(text)
        ]

    def _in_language(self, steps: Sequence[Step]) -> Plan:
        language = Common(language=Common.of(self._context.step).language)
        return tuple(map(language.added_to, steps))


def _showing(id: str, answer: Answer) -> Step:
    return Step(id, AGENT, codec.dumps(answer).decode(), Common("show").stored(), lead=True)


def _asking(id: str, reminder: Reminder, due: float) -> Step:
    assert reminder.condition
    condition = reminder.condition
    asked = Forecast(
        condition.weather, condition.level, condition.english, condition.country_code, due
    )
    return Step(id, manifest.receiver("forecast"), condition.place, asked.stored())


def show(step: Step, context: Context) -> Answer:
    """Part of a push that has other steps too. After a forecast's, it depends on that."""
    answer = codec.loads(Answer, step.request)
    outcomes = [each.outcome for each in context.results]
    if NOTHING in outcomes:
        return NOTHING
    if any(isinstance(each, Failure) for each in outcomes):
        return replace(answer, notes=(*answer.notes, context.texts("condition.unknown")))
    return answer
