"""The one wrapper round every agent: claim the step, run it under a deadline, save, announce."""

import itertools
from dataclasses import replace
from functools import partial

from shared import manifest, modes
from shared.arguments import Common, MediaArguments, TextArguments
from shared.base import codec, logs
from shared.context import Agent, Context
from shared.conversation.marks import ErasedError
from shared.costs import prices
from shared.hosting import changing, guard
from shared.hosting.mistakes import AgentMistake, checked, explained
from shared.outcomes import NOTHING, Answer, Delegate, Failure, Outcome, StepError
from shared.protocol.fan_in import StepRecord, TurnRecord
from shared.protocol.messages import Finished, RunStep
from shared.records.draft import Draft
from shared.routing import language
from shared.runtime import paid
from shared.runtime.services import Services
from shared.storage.batch import Batch
from shared.storage.documents import ABSENT, Versioned
from shared.storage.store import UnavailableError
from shared.texts import Texts
from shared.turns import Step, Turn, step_key

MAX_ATTEMPTS = 5
MAX_DEPTH = 16
"""How deep steps may delegate, which ends any loop of agents."""
MAX_OUTCOME_BYTES = 800_000

_steps_run = itertools.count()


def run_patiently(services: Services, agent: Agent, order: RunStep, delivery_id: str) -> None:
    run = partial(run_step, services, agent, order, delivery_id)
    paid.patiently(services, step_key(order.turn.id, order.step.id), run)


def run_step(services: Services, agent: Agent, order: RunStep, delivery_id: str) -> None:
    turn, step = order.turn, order.step
    record = StepRecord(
        replace(turn, reply_token=""),
        step,
        delivery_id,
        attempts=(services.clock.now(),),
        cold=next(_steps_run) == 0,
    )
    # What was not addressed to the bot leaves no record, unless it turns out to need an answer.
    unasked = turn.quiet and step in order.plan
    held = ABSENT if unasked else _claim(services, record)
    record = held.value or record
    if record.outcome is None:
        if record.owner != delivery_id:
            return  # The queue holds the owner's message until the step is done.
        record, context = _attempt(services, agent, turn, record)
        draft = context and context.begun_draft
        if context and draft and draft.has_writes and not isinstance(record.outcome, Failure):
            record = _commit(services, draft, record, held, context.texts)
        elif not (unasked and _says_nothing(record)):
            record = _save(services, record, held)
    if unasked and _says_nothing(record):
        return
    # A repeat announces too: the last attempt may have died right after saving.
    services.publish(Finished(turn, order.plan))


def perform(
    services: Services, agent: Agent, turn: Turn, step: Step, *, rerun: bool = False
) -> tuple[Outcome, Context]:
    """Run an agent. Whatever it does, short of the store or the queue failing, is an outcome."""
    seconds = manifest.functions()[step.agent].deadline_seconds
    context = Context(services, turn, step, services.clock.now() + seconds, rerun=rerun)
    if rerun and "model" in manifest.functions()[step.agent].rights:
        context.meter.free_a_hold()
    try:
        outcome = services.clock.within(seconds, lambda: _run(agent, step, context))
        if isinstance(outcome, Delegate):
            outcome = _answered_aloud(outcome, step, context)
        size = len(codec.dumps(outcome))
    except (UnavailableError, codec.NewerFormatError):
        raise
    except TimeoutError:
        logs.warning("step failed", step=step.id, cause="step.timed_out")
        return Failure(context.texts("step.timed_out"), retry=True), context
    except (Exception, SystemExit) as error:  # A library, such as argparse, may call sys.exit.
        return _failure(error, step, context.texts), context
    if size > MAX_OUTCOME_BYTES:
        return Failure(context.texts("step.too_large")), context
    if isinstance(outcome, Delegate) and step.id.count(".") >= MAX_DEPTH:
        return Failure(context.texts("step.too_deep")), context
    return outcome, context


def _failure(error: BaseException, step: Step, texts: Texts) -> Failure:
    """A StepError has words for the user. Anything else is a mistake in the agent."""
    if isinstance(error, StepError):
        try:
            failure = Failure(texts(error.key, **error.values), bool(error.retry))
        except (LookupError, ValueError, TypeError) as unworded:
            error = AgentMistake(
                f"The catalogue cannot word StepError({error.key!r}): {unworded!r}"
            )
        else:
            logs.warning("step failed", step=step.id, cause=error.key)
            return failure
    logs.error("agent raised", error, step=step.id)
    return Failure(texts("step.unexpected"), retry=True, detail=explained(error, step.agent))


def _claim(services: Services, first: StepRecord) -> Versioned[StepRecord]:
    """The first message to arrive owns the step. Its redeliveries count as attempts."""

    def claim(stored: StepRecord | None) -> StepRecord:
        if stored is None:
            return first
        if stored.outcome or stored.owner != first.owner:
            return stored
        return replace(stored, attempts=stored.attempts + first.attempts, cold=first.cold)

    return services.documents.update(StepRecord, _key(first), claim, known=ABSENT)


def _says_nothing(record: StepRecord) -> bool:
    return record.outcome == NOTHING or isinstance(record.outcome, Failure)


def _attempt(
    services: Services, agent: Agent, turn: Turn, record: StepRecord
) -> tuple[StepRecord, Context | None]:
    if len(record.attempts) > MAX_ATTEMPTS:
        logs.error("step keeps dying", step=record.step.id)
        crashed = Failure(services.texts("step.crashed"), retry=True)
        return replace(record, outcome=crashed, finished_at=services.clock.now()), None
    outcome, context = perform(services, agent, turn, record.step, rerun=len(record.attempts) > 1)
    now = services.clock.now()
    logs.info(
        "step finished",
        step=record.step.id,
        outcome=outcome.TYPE,
        attempt=len(record.attempts),
        seconds=round(now - record.attempts[-1], 3),
        tokens=prices.tokens(context.usage),
    )
    return replace(
        record,
        step=Common(language=Common.of(context.step).language).added_to(record.step),
        outcome=outcome,
        finished_at=now,
        usage=tuple(context.usage),
    ), context


def _commit(
    services: Services, draft: Draft, record: StepRecord, held: Versioned[StepRecord], texts: Texts
) -> StepRecord:
    """Save the outcome and make its change in one commit, so both happen once or not at all."""
    saved = record

    def save(batch: Batch) -> bool:
        nonlocal saved
        stored = batch.get(StepRecord, _key(record)) or record
        if stored is not record and stored.outcome:
            saved = stored
            return False
        if services.clock.now() > record.turn.received_at + services.settings.reply_window_seconds:
            turn = batch.hold(TurnRecord, record.turn.id)
            if turn and turn.composed:  # The user has been told that this step failed.
                raise StepError("step.timed_out")
        batch.put(StepRecord, _key(record), replace(record, attempts=stored.attempts))
        return True

    try:
        draft.commit(save)
    except StepError as error:
        return _save(services, replace(record, outcome=_failure(error, record.step, texts)), held)
    return saved


def _save(services: Services, finished: StepRecord, held: Versioned[StepRecord]) -> StepRecord:
    """Save the outcome, unless another is saved already (docs/architecture.md, rule 1).

    A newer claim on the step does not prevent the save.
    """

    def save(stored: StepRecord | None) -> StepRecord:
        if stored is None:
            return finished
        return stored if stored.outcome else replace(finished, attempts=stored.attempts)

    return services.documents.update(StepRecord, _key(finished), save, known=held).value or finished


def _run(agent: Agent, step: Step, context: Context) -> Outcome:
    turn, writes = context.turn, manifest.functions()[step.agent].writes
    if (turn.unprompted or not turn.quiet) and context.marks.withdrawn:
        raise ErasedError
    is_message = TextArguments.of(step).triage
    if is_message or not (turn.quiet or turn.tap or turn.unprompted or "." in step.id):
        said = [
            e.said for e in context.marks.session.entries if e.user == turn.user and e.at < turn.at
        ]
        text = step.request if is_message else turn.text
        context.step = step = language.told(step, text, said, context.settings.language)
        context.texts = Texts(Common.of(step).language or context.settings.language)
    if taken := modes.in_direct_chat(step, context) or guard.held_back(step, context):
        return taken
    # A shared location answers a pending question. Whether words do is for triage to say.
    if step.may_answer and turn.place and (question := context.settled_conversation().question):
        return Delegate(question.resumed(""))
    with context.cleanup:
        context.use_memory_share()  # So that whatever the agent fetches is counted.
        outcome = guard.passed_on(checked(agent(step, context)), context)
        outcome = language.passed_on(step, changing.settled(outcome, context))
    if isinstance(outcome, Answer) and outcome.transcript and context.has_outside_text and writes:
        outcome = replace(outcome, outside=True)
    if isinstance(outcome, Answer) and outcome.markdown:
        return _noting_gaps(outcome, context)
    return outcome


def _answered_aloud(heard: Delegate, step: Step, context: Context) -> Delegate:
    """Whichever agents answer a voice note, a last step reads their answers out."""
    is_note = "." not in step.id and (heard.said or MediaArguments.of(step).kind == "audio")
    if not is_note or not (context.settings.public_url and context.overview.aloud):
        return heard
    after = tuple(each.id for each in heard.steps)
    readers = manifest.receivers("spoken")
    reading = (Step(agent, agent, after=after, retells="also") for agent in readers)
    return replace(heard, steps=(*heard.steps, *reading))


def _noting_gaps(answer: Answer, context: Context) -> Answer:
    failed = [
        r.step.label or r.step.agent for r in context.results if isinstance(r.outcome, Failure)
    ]
    if not failed:
        return answer
    note = context.texts("step.gaps", parts=context.texts("common.comma").join(failed))
    return replace(answer, notes=(*answer.notes, note))


def _key(record: StepRecord) -> str:
    return step_key(record.turn.id, record.step.id)
