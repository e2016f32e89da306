"""An agent's context, worded for a model."""

from shared.context import Context, Result
from shared.outcomes import Failure
from shared.prompts import data
from shared.text.truncation import bounded, clip

MAX_RESULT_CHARS = 8000
RECENT_ENTRIES = 3


def facts(context: Context) -> list[str]:
    known = context.lasting.facts.profile().facts if context.lasting.facts else ()
    heading = "What you know about this user, to use where it matters. A later fact overrides."
    return [data(heading, "\n".join(f"- {fact.text}" for fact in known))] if known else []


def results(context: Context) -> list[str]:
    """What the step waited for, and the message that the user quoted."""
    quoted = [data("The message that the user is replying to", context.quoted)]
    return [data(*_described(result)) for result in context.results] + quoted * bool(context.quoted)


def recent_exchanges(context: Context) -> list[str]:
    """Enough of the conversation to tell what "there" or "that one" refers to."""
    lines = [
        f"User: {clip(entry.said, 500)}\nAssistant: {clip(entry.answer, 500)}"
        for entry in context.conversation.earlier
        if entry.said
    ]
    return [data("The conversation so far", "\n".join(lines[-RECENT_ENTRIES:]))] if lines else []


def _described(result: Result) -> tuple[str, str]:
    step, outcome = result.step, result.outcome
    heading = f"Step {result.name} ({step.agent}): {step.request or step.label}"
    if isinstance(outcome, Failure):
        return heading, f"FAILED, so there is no result: {outcome.cause}"
    return heading, bounded(outcome.transcript, MAX_RESULT_CHARS)
