"""Keeping one user's changes in the order that they were sent, although turns run side by side."""

from collections.abc import Collection

from shared.conversation.view import MAX_WAIT_SECONDS, SHORT_WAIT_SECONDS, Conversation

MAX_QUEUE_SECONDS = 120


def is_behind(conversation: Conversation, agents: Collection[str]) -> bool:
    """Whether one of these agents is still working on an earlier request of the user's."""
    own = (each for each in conversation.earlier if each.user == conversation.turn.user)
    return any(each.agent in agents and not each.done for each in own)


def patience(conversation: Conversation, agents: Collection[str], in_words: bool) -> float:
    if is_behind(conversation, agents):
        return MAX_QUEUE_SECONDS
    if any(entry.user == conversation.turn.user for entry in conversation.pending):
        # The pending message may turn out to be a change, or be what "them" refers to.
        return MAX_WAIT_SECONDS if in_words else SHORT_WAIT_SECONDS
    return SHORT_WAIT_SECONDS if conversation.previous_is_missing else 0


def was_overtaken(conversation: Conversation, agent: str) -> bool:
    """Whether a later request of this user's was answered first, because this one came late."""
    turn = conversation.turn
    return any(
        entry.user == turn.user and entry.agent == agent and entry.done and entry.at > turn.at
        for entry in conversation.session.entries
    )
