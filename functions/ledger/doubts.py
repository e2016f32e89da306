"""What the ledger asks about, rather than guess."""

from shared.outcomes import StepError


class DoubtError(StepError):
    """Nothing in the message is kept until the user has answered the catalogue's question."""
