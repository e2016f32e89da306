"""What people keep. docs/adding-an-agent.md shows how an agent uses it."""

from shared.records.derived import Books, Derived, Overview
from shared.records.kinds import Adopted, ChatForm, Kind, OldForm, Reader, Record, Verb

__all__ = [
    "Adopted",
    "Books",
    "ChatForm",
    "Derived",
    "Kind",
    "OldForm",
    "Overview",
    "Reader",
    "Record",
    "Verb",
]
