"""Keeping one user's changes in the order that they were sent, although turns run side by side."""

from shared.context import Context
from shared.conversation.view import MAX_WAIT_SECONDS, SHORT_WAIT_SECONDS, Conversation
from shared.outcomes import StepError

MAX_QUEUE_SECONDS = 120
"""For earlier list changes. It leaves time for this one within the agent's deadline."""


def wait_for_earlier_changes(context: Context) -> None:
    """Raises if one is still unfinished, so that this change is not made ahead of it."""

    def changing(conversation: Conversation) -> bool:
        return any(
            entry.user == context.turn.user and entry.agent == context.step.agent
            for entry in conversation.pending
        )

    def patience(conversation: Conversation) -> float:
        if changing(conversation):
            return MAX_QUEUE_SECONDS
        if any(entry.user == context.turn.user for entry in conversation.pending):
            # The pending message may turn out to be a change, or be what "them" refers to.
            return MAX_WAIT_SECONDS
        return SHORT_WAIT_SECONDS if conversation.previous_is_missing else 0

    if changing(context.wait_for_earlier(patience)):
        raise StepError("lists.still_changing", retry=True)


def was_overtaken(context: Context) -> bool:
    """Whether a later request of this user's was answered first, because this one came late."""
    turn = context.turn
    return any(
        entry.user == turn.user
        and entry.agent == context.step.agent
        and entry.done
        and entry.at > turn.at
        for entry in context.conversation.session.entries
    )
