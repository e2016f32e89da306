"""Triage: one call to the fast model, which answers, hands the message over, or waits for more.

It runs inside `chat`, so a question for the main model pays for no further queue hop or write.
"""

from dataclasses import replace

from functions.chat import answering
from functions.chat.triage import hand_overs, prompt, questions
from functions.chat.triage.decisions import BadDecisionError, HandOver, Wait, decisions
from functions.chat.triage.message import Message
from shared.arguments import Common, TextArguments
from shared.base import logs
from shared.context import Context
from shared.conversation import fragments
from shared.outcomes import Answer, Delegate, Failure, Outcome, StepError
from shared.prompts import Generated
from shared.records import receipts
from shared.turns import Plan, Step

SECONDS = 5
"""After this long the main model is asked instead."""
MAIN_SECONDS = 30


def run(step: Step, context: Context) -> Outcome:
    earlier = context.fragments()
    message = Message.of(step, earlier)
    # An earlier attempt may have offered the message as a fragment. If so, go on waiting.
    if fragments.offered(context.conversation.session, context.turn.id):
        return _wait(Wait(), message, context)
    no_more = len(earlier) + 1 >= fragments.MAX_JOINED or context.turn.has_no_token
    asked, text = Common.of(step), TextArguments.of(step)
    is_reply = step.given or asked.quoted or asked.about or text.quoted_file or text.unseen_quote
    return _decide(message, context, may_wait=not no_more and not is_reply)


def _decide(message: Message, context: Context, *, may_wait: bool) -> Outcome:
    asked, cause = prompt.build(message, context, may_wait=may_wait), ""
    attempts = ((asked, SECONDS), (replace(asked, fast=False, retry=True), MAIN_SECONDS))
    for attempt, seconds in attempts:
        try:
            decided = _read(context.generate(attempt, seconds), message, context, may_wait)
        except (StepError, TimeoutError, BadDecisionError) as error:
            if isinstance(error, StepError) and not error.key.startswith("model."):
                raise  # Such as the daily limit.
            logs.warning("triage not used", reason=str(error) or "timed out")
            cause = context.texts(error.key) if isinstance(error, StepError) else ""
            continue
        if isinstance(decided, Wait):
            return _wait(decided, message, context)
        return decided if isinstance(decided, Answer) else _carry_out(decided, message, context)
    return Failure(f"{context.texts('triage.failed')}\n{cause}".strip(), retry=True)


def _read(
    generated: Generated, message: Message, context: Context, may_wait: bool
) -> Plan | Wait | Answer:
    decided = decisions(generated, may_wait=may_wait)
    if wanted := [each for each in decided if isinstance(each, HandOver)]:
        unseen = TextArguments.of(context.step).unseen_quote
        if unseen and any(each.items != [] and not each.answers_question for each in wanted):
            return Answer(unseen)
        return hand_overs.steps(wanted, message, context)
    if message.links or message.is_shortened or generated.cut_off:
        # Triage saw only part of it, or was cut off.
        return hand_overs.for_main_model(message, context)
    if decided and isinstance(decided[0], Wait):
        return decided[0]
    # An "OK" that was taken for thanks must not leave the user thinking that a card is confirmed.
    cards = questions.waiting_cards(context)
    return receipts.with_waiting(context.answer(generated), cards, context.reader)


def _wait(wait: Wait, message: Message, context: Context) -> Outcome:
    if later := fragments.wait(context.services, context.turn, context.step.request):
        return Answer(joined_to=later)
    context.check()  # It may have been unsent while it waited.
    if wait.if_nothing_follows:
        return Answer(wait.if_nothing_follows, markdown=True)
    return _decide(message, context, may_wait=False)


def _carry_out(steps: Plan, message: Message, context: Context) -> Outcome:
    own, (first, *others) = context.step, steps
    if others or first.agent != own.agent or Common.of(first).answer is not None:
        return Delegate(steps)
    # The main model has the whole conversation, so it is given the user's words as they are.
    context.own_words = message.words
    context.step = replace(own, request=message.words, args=first.args)
    return answering.answer(context.step, context, is_whole_message=True)
