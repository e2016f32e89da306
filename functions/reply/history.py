"""What a turn leaves in its chat's session."""

from dataclasses import replace

from shared.arguments import Common
from shared.outcomes import Answer, Ask, Delegate
from shared.protocol import plans
from shared.protocol.plans import Outcomes
from shared.protocol.records import TurnRecord
from shared.runtime import timers
from shared.runtime.services import Services
from shared.storage import sessions
from shared.storage.sessions import Entry, Heard, Question, Session
from shared.text import links
from shared.text.folding import trim
from shared.text.truncation import bounded, fair_share
from shared.turns import Plan, Turn, step_key


def opened(services: Services, turn: Turn, plan: Plan) -> None:
    """Record the user's message, and show the loading animation unless it has its answer."""
    entry = _entry(turn, plan)
    session = _write(services, turn, entry, only_if_new=True)
    stored = session.entry(turn.id)
    if stored and not stored.done and turn.text and not turn.in_group:
        services.line.show_loading(turn.user)


def answered(services: Services, record: TurnRecord, outcomes: Outcomes, last: bool) -> Session:
    turn, steps = record.turn, plans.expand(record.plan, outcomes)
    ended = [(step, outcomes[step.id]) for step in steps if step.id in outcomes]
    entry = replace(_entry(turn, record.plan), done=last)
    if entry.agent:  # The first step often only hands the request on.
        worked = (step.agent for step, outcome in ended if not isinstance(outcome, Delegate))
        entry = replace(entry, agent=next(worked, entry.agent))
    spoken = [outcome.said for _, outcome in ended if isinstance(outcome, Delegate)]
    if said := " ".join(filter(None, spoken)):
        turn = replace(turn, text=said, typed=True)
        entry = replace(entry, said=bounded(said, sessions.MAX_SAID_CHARS))
    if turn.text:
        passages = [p for _, outcome in ended if (p := _passage(outcome))]
        share = fair_share([len(each) for each in passages], sessions.MAX_ANSWER_CHARS)
        entry = replace(
            entry,
            answer="\n\n".join(bounded(passage, share) for passage in passages),
            materials=tuple(
                step_key(turn.id, step.id)
                for step, outcome in ended
                if isinstance(outcome, Answer) and outcome.material
            ),
        )
    question = _question(turn, steps, outcomes, services.clock.now())
    return _write(services, turn, replace(entry, question=question))


def park(services: Services, turn: Turn, data: str) -> None:
    sessions.update(services, turn.chat, lambda session: session.with_parked(data, turn))


def unpark(services: Services, turn: Turn, offered: tuple[str, ...]) -> None:
    sessions.update(services, turn.chat, lambda session: session.without_parked(offered))


def _write(services: Services, turn: Turn, entry: Entry, *, only_if_new: bool = False) -> Session:
    settings = services.settings
    words = trim(links.split(turn.text)[1]) if turn.typed and not turn.in_group else ""

    def change(session: Session) -> Session:
        known = session.entry(turn.id)
        if only_if_new and turn.id in session.seen:
            return session
        changed = session.with_entry(entry, settings.history_messages)
        if changed == session:
            return session
        idle_at = services.clock.now() + settings.session_minutes * 60
        if entry.said or not session.entries:
            changed = replace(changed, idle_at=idle_at)
        if words and not (known and known.said == entry.said):
            heard = Heard(turn.id, turn.at, turn.messages, words[: sessions.MAX_HEARD_CHARS])
            changed = changed.with_heard(heard)
            if changed.heard and not session.heard:
                timers.later(services, turn, idle_at, "learn")
        return changed

    return sessions.update(services, turn.chat, change)


def _entry(turn: Turn, plan: Plan) -> Entry:
    return Entry(
        turn.id,
        turn.user,
        turn.at,
        turn.received_at,
        turn.messages,
        said=bounded(turn.text, sessions.MAX_SAID_CHARS),
        agent="" if not plan or Common.of(plan[0]).command == "notice" else plan[0].agent,
        place=turn.place,
        attachment=turn.attachment,
    )


def _passage(outcome: object) -> str:
    if isinstance(outcome, Answer):
        return outcome.transcript
    return outcome.text if isinstance(outcome, Ask) else ""


def _question(turn: Turn, steps: Plan, outcomes: Outcomes, now: float) -> Question | None:
    """The asking steps and those behind them, pointed at the results that exist already."""
    asks = [(step, ask) for step in steps if isinstance(ask := outcomes.get(step.id), Ask)]
    if not asks:
        return None
    later = plans.suspended(steps, outcomes)
    pending = {step.id for step, _ in asks} | {step.id for step in later}
    resumed_later = []
    for step in later:
        needed = plans.needs(step, steps)
        step = plans.with_results(turn.id, step, [id for id in needed if id not in pending])
        resumed_later.append(replace(step, after=tuple(id for id in needed if id in pending)))
    return Question(
        now,
        asking=tuple(replace(ask.resume, id=s.id, after=(), may_answer=False) for s, ask in asks),
        later=tuple(resumed_later),
        wants_place=all(ask.wants_place for _, ask in asks),
    )
