"""The ledger's records, and the sums that are kept from them."""

from functions.ledger.kinds.entries import Entry
from functions.ledger.kinds.limits import Limit
from functions.ledger.kinds.people import Party

__all__ = ["Entry", "Limit", "Party"]
