"""Outside text must cause nothing without a tap, whichever agent reads it.

`changing` turns a tainted step's change into a proposal. This does the same for the steps that it
starts, and `Context.generate` keeps stored data from a model that could send it elsewhere.
"""

from dataclasses import replace

from shared import manifest
from shared.arguments import Common
from shared.context import Context
from shared.outcomes import Answer, Ask, Button, Delegate, Outcome
from shared.turns import Step

_tainted = Common(outside=True).added_to


def held_back(step: Step, context: Context) -> Answer | None:
    """The offer to run a step that outside text may have worded, if it must not run by itself."""
    was_tapped = context.turn.tap and "." not in step.id
    if not context.tainted or was_tapped or manifest.functions()[step.agent].contained:
        return None
    run = Button(context.texts("button.accept"), (replace(step, id="1", after=()),), lasting=True)
    button = replace(run, only_for=context.turn.user, once=True)
    text = context.texts("step.needs_tap", request=step.request or step.label)
    return Answer(text, buttons=(button,), outside=True)


def passed_on(outcome: Outcome, context: Context) -> Outcome:
    """Whatever a tainted step starts is tainted too, and none of it counts as the user's words."""
    if not context.tainted:
        return outcome
    match outcome:
        case Delegate(steps):
            return replace(outcome, steps=tuple(map(_tainted, steps)), said="")
        case Ask(resume=resume):
            return replace(outcome, resume=_tainted(resume))
        # The core's own question about a change holds only ids, as its buttons do.
        case Answer(asks=Ask(resume=resume) as asks) if resume.agent != manifest.receiver("change"):
            return replace(outcome, asks=replace(asks, resume=_tainted(resume)))
    return outcome
