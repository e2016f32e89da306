"""What a turn leaves in its chat's session."""

from dataclasses import replace
from datetime import datetime, time, timedelta

from shared import manifest
from shared.arguments import Common
from shared.conversation import fragments, sessions
from shared.conversation.marks import Marks, forgotten_elsewhere
from shared.conversation.parts import Entry, Heard, Parked, Question, epoch_tag, requests_of
from shared.conversation.sessions import Session
from shared.outcomes import Answer, Ask, Delegate
from shared.protocol import plans
from shared.protocol.fan_in import TurnRecord
from shared.protocol.plans import Outcomes
from shared.records.changes import PROPOSED_SECONDS
from shared.runtime import timers
from shared.runtime.services import Services
from shared.text import links
from shared.text.folding import trim
from shared.text.truncation import bounded, clip, fair_share
from shared.turns import Plan, Turn, step_key

TITLE_CHARS = 50
QUESTION_CHARS = 200


def opened(services: Services, turn: Turn, plan: Plan) -> None:
    """Record the user's message, and show the loading animation unless it has its answer."""
    marks = _write(services, turn, _entry(turn, plan), only_if_new=True)
    stored = marks.session.entry(turn.id)
    if stored and not stored.done and turn.text and not (turn.in_group or turn.call):
        services.line.show_loading(turn.user)


def handed_over(services: Services, turn: Turn, steps: Plan) -> None:
    """Note who is now working on the message, so that later ones know whether to wait for it."""
    entry = replace(_entry(turn, steps), agent=_waited_for(steps))
    _write(services, turn, entry, only_the_agent=True)


def answered(services: Services, record: TurnRecord, outcomes: Outcomes, last: bool) -> Marks:
    """Record the answer in the session, and return the erasure marks as of that write."""
    turn, steps = record.turn, plans.expand(record.plan, outcomes)
    ended = [(step, outcomes[step.id]) for step in steps if step.id in outcomes]
    entry = replace(_entry(turn, record.plan), done=last, answered_at=services.clock.now())
    quoted = {key.partition(":")[0] for step in steps for key in step.given}
    continues = (*requests_of(steps), *sorted(quoted))
    entry = replace(entry, received_at=record.received_at, continues=continues)
    if entry.agent:  # The first step often only hands the request on.
        worked = (step.agent for step, outcome in ended if not isinstance(outcome, Delegate))
        working = () if last else tuple(step for step in steps if step.id not in outcomes)
        entry = replace(entry, agent=_waited_for(working) or next(worked, entry.agent))
    spoken = [outcome.said for _, outcome in ended if isinstance(outcome, Delegate)]
    if said := " ".join(filter(None, spoken)):
        turn = replace(turn, text=said, typed=not turn.unprompted)
        entry = replace(entry, said=bounded(said, sessions.MAX_SAID_CHARS))
    if turn.text:
        passages = [p for _, outcome in ended if (p := _passage(outcome))]
        share = fair_share([len(each) for each in passages], sessions.MAX_ANSWER_CHARS)
        answers = [(step, outcome) for step, outcome in ended if isinstance(outcome, Answer)]
        materials = {step.id: answer.material for step, answer in answers if answer.material}
        entry = replace(
            entry,
            answer="\n\n".join(bounded(passage, share) for passage in passages),
            materials=tuple(step_key(turn.id, id) for id in materials),
            titles=tuple(clip(f"{m.kind} {m.title}", TITLE_CHARS) for m in materials.values()),
            outside=any(answer.from_outside for _, answer in answers),
        )
    question = _question(turn, steps, outcomes, services)
    return _write(services, turn, replace(entry, question=question))


def park(services: Services, turn: Turn, parked: Parked) -> None:
    sessions.update(services, turn.chat, lambda session: session.keeping(parked))


def unpark(services: Services, turn: Turn, offered: tuple[str, ...]) -> None:
    sessions.update(services, turn.chat, lambda session: session.without_parked(offered))


def _write(
    services: Services,
    turn: Turn,
    entry: Entry,
    *,
    only_if_new: bool = False,
    only_the_agent: bool = False,
) -> Marks:
    settings = services.settings
    words = trim(links.split(turn.text)[1]) if turn.typed and not turn.in_group else ""

    forgotten_at = forgotten_elsewhere(services, turn)

    def change(session: Session) -> Session:
        known = session.entry(turn.id)
        if only_if_new and turn.id in session.seen:
            return session
        if turn.began < max(forgotten_at, session.forgotten_at):
            left = _without_forgotten(session, turn.user, forgotten_at, services.clock.now())
            return left.with_entry(replace(entry, at=-1), settings.history_messages)
        wanted = replace(known, agent=entry.agent) if only_the_agent and known else entry
        changed = session.with_entry(wanted, settings.history_messages)
        if entry.done:  # A step that failed while it waited has left its message on offer.
            changed = fragments.taken_back(changed, turn.id)
        if changed == session:
            return session
        idle_at = services.clock.now() + settings.session_minutes * 60
        if entry.said or not session.entries or session.idle_at <= services.clock.now():
            changed = replace(changed, idle_at=idle_at)
        if words and not (known and known.said == wanted.said):
            heard = Heard(turn.id, turn.at, turn.messages, words[: sessions.MAX_HEARD_CHARS])
            changed = changed.with_heard(heard)
            if changed.heard and not session.heard:
                timers.later(services, turn, idle_at, "learn")
        return changed

    session = sessions.update(services, turn.chat, change)
    return Marks(turn, session, max(session.forgotten_at, forgotten_at))


def _without_forgotten(session: Session, user: str, before: float, now: float) -> Session:
    """For a group that /forget has not reached yet. Its epoch leads the erasure here later."""
    left, tag = session.without_user(user, before), epoch_tag(user)
    if not (gone := session.spoken_at() - left.spoken_at()):
        return left
    is_open = any(tag in each.tags and each.until > now for each in session.epochs)
    left = left.with_epoch(tag, min(gone), now, "", forgotten=True)
    return left if is_open else left.with_epoch_closed(tag, now, "")


def _waited_for(steps: Plan) -> str:
    """One of the steps' agents, and one that writes if any does."""
    functions = manifest.functions()
    agents = [step.agent for step in steps if step.agent in functions]
    return max(agents, key=lambda name: functions[name].writes, default="")


def _entry(turn: Turn, plan: Plan) -> Entry:
    asks_nothing = turn.unprompted or not plan or Common.of(plan[0]).command == "notice"
    return Entry(
        turn.id,
        turn.user,
        turn.at,
        turn.received_at,
        turn.messages,
        said=bounded(turn.text, sessions.MAX_SAID_CHARS),
        agent="" if asks_nothing else plan[0].agent,
        place=turn.place,
        attachment=turn.attachment,
        tapped=bool(turn.tap),
    )


def _passage(outcome: object) -> str:
    if isinstance(outcome, Answer):
        return outcome.transcript
    return outcome.text if isinstance(outcome, Ask) else ""


def _ask_in(outcome: object) -> Ask | None:
    if isinstance(outcome, Answer):
        return outcome.asks
    return outcome if isinstance(outcome, Ask) else None


def _question(turn: Turn, steps: Plan, outcomes: Outcomes, services: Services) -> Question | None:
    """The pending question: the asking steps and those that wait for them, with their results."""
    asks = [(step, ask) for step in steps if (ask := _ask_in(outcomes.get(step.id)))]
    if not asks:
        return None
    later = plans.suspended(steps, outcomes)
    pending = {step.id for step, _ in asks} | {step.id for step in later}
    # What the resumed steps store comes from this message as much as from the user's answer.
    own = turn.own_messages or (turn.id,)  # What is said in a call has no message.
    asked = Common(asked_in=(*own, *Common.of(asks[0][0]).asked_in))
    asking = (replace(ask.resume, id=s.id, after=(), may_answer=False) for s, ask in asks)
    resumed_later = []
    for step in later:
        needed = plans.needs(step, steps)
        step = plans.with_results(turn.id, step, [id for id in needed if id not in pending])
        resumed_later.append(replace(step, after=tuple(id for id in needed if id in pending)))
    question = Question(
        services.clock.now(),
        asking=tuple(map(asked.added_to, asking)),
        later=tuple(map(asked.added_to, resumed_later)),
        wants_place=all(ask.wants_place for _, ask in asks),
        text=clip(" ".join(dict.fromkeys(ask.text for _, ask in asks)), QUESTION_CHARS),
    )
    # A card has whole dates. A request that resumes the next day would misread "tomorrow".
    tomorrow = datetime.fromtimestamp(turn.at, services.settings.zone).date() + timedelta(1)
    midnight = datetime.combine(tomorrow, time(), services.settings.zone).timestamp()
    until = question.asked_at + PROPOSED_SECONDS if question.is_card else midnight
    return replace(question, until=until)
