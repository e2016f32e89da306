"""The answers that a chat was sent before, for an agent that works on "that one"."""

from collections.abc import Iterator

from shared.context import Context, Result
from shared.protocol.fan_in import TurnRecord
from shared.turns import step_key

MAX_TURNS = 8


def turns(context: Context) -> Iterator[list[Result]]:
    """Each earlier turn's results as the chat got them, the latest turn first."""
    entries = [
        entry for entry in context.settled_conversation().earlier if entry.agent or entry.said
    ]
    for entry in reversed(entries[-MAX_TURNS:]):
        # Unfenced, since only step ids are read here. `results_of` records what the agent sees.
        record = context.services.unfenced.documents.get(TurnRecord, entry.turn)
        parts = [id for send in record.sends for id in send.parts] if record else []
        yield context.results_of(tuple(step_key(entry.turn, id) for id in parts))
