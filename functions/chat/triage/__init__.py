"""Triage: one call to the fast model, which answers, hands the message over, or waits for more.

It runs inside `chat`, so a question for the main model pays for no further queue hop or write.
"""

from dataclasses import replace

from functions.chat import answering
from functions.chat.triage import hand_overs, prompt
from functions.chat.triage.decisions import BadDecisionError, HandOver, Wait, decisions
from functions.chat.triage.message import Message
from shared.arguments import Common, TextArguments
from shared.base import logs
from shared.context import Context
from shared.conversation import fragments
from shared.outcomes import NOTHING, Answer, Delegate, Outcome, StepError
from shared.routing import fallback
from shared.texts import Texts
from shared.turns import Plan, Step

SECONDS = 5
"""After this long the word lists decide instead."""


def run(step: Step, context: Context) -> Outcome:
    earlier = context.fragments()
    message = Message.of(step, earlier)
    # An earlier attempt may have offered the message as a fragment. If so, go on waiting.
    if fragments.offered(context.conversation.session, context.turn.id):
        return _wait(Wait(), message, context)
    no_more = len(earlier) + 1 >= fragments.MAX_JOINED or context.turn.unprompted
    return _decide(message, context, may_wait=not no_more and not step.given and not context.quoted)


def _decide(message: Message, context: Context, *, may_wait: bool) -> Outcome:
    try:
        generated = context.generate(prompt.build(message, context, may_wait=may_wait), SECONDS)
        decided = decisions(generated, may_wait=may_wait)
        if wanted := [each for each in decided if isinstance(each, HandOver)]:
            steps = hand_overs.steps(wanted, message, context)
        elif message.links or message.is_shortened or generated.cut_off:
            # Triage saw only part of it, or was cut off.
            steps = hand_overs.for_main_model(message, context)
        elif decided and isinstance(decided[0], Wait):
            steps = ()
        else:
            return NOTHING if _only_specialists(context) else context.answer(generated)
    except (StepError, TimeoutError, BadDecisionError) as error:
        logs.warning("triage not used", reason=str(error) or "timed out")
        return _carry_out(_by_word_lists(message, context), message, context)
    if not steps and isinstance(decided[0], Wait):
        return _wait(decided[0], message, context)
    return _carry_out(steps, message, context)


def _wait(wait: Wait, message: Message, context: Context) -> Outcome:
    if later := fragments.wait(context.services.unfenced, context.turn, context.step.request):
        return Answer(joined_to=later)
    context.services.check()  # It may have been unsent while it waited.
    if wait.if_nothing_follows:
        return Answer(wait.if_nothing_follows, markdown=True)
    return _decide(message, context, may_wait=False)


def _by_word_lists(message: Message, context: Context) -> Plan:
    question = context.conversation.question
    if (
        question
        and not message.links
        and (not question.wants_place or fallback.names_a_place(message.words))
    ):
        return question.resumed(message.words)
    steps = fallback.route(" ".join(message.words.split("\n")) if message.joined else message.words)
    return tuple(message.passed_on(replace(step, may_answer=False), context) for step in steps)


def _carry_out(steps: Plan, message: Message, context: Context) -> Outcome:
    own, (first, *others) = context.step, steps
    if others or first.agent != own.agent or Common.of(first).answer is not None:
        return Delegate(steps)
    if _only_specialists(context):
        return NOTHING
    # The main model has the whole conversation, so it is given the user's words as they are.
    context.own_words = message.words
    context.step = replace(own, request=message.words, args=first.args)
    context.texts = Texts(Common.of(first).language or context.settings.language)
    return answering.answer(context.step, context)


def _only_specialists(context: Context) -> bool:
    return TextArguments.of(context.step).quote_is_missing
