"""Every message in words starts here. Triage decides whom it is for, and the main model answers
what is for no specialist."""

from functions.chat import answering, triage
from shared.arguments import TextArguments
from shared.context import Context
from shared.outcomes import Outcome
from shared.turns import Step


def run(step: Step, context: Context) -> Outcome:
    context.settled_conversation()
    # Release 1.0 had no `triage` argument, and set `may_answer` on such a step instead.
    if TextArguments.of(step).triage or step.may_answer:
        return triage.run(step, context)
    return answering.answer(step, context)
