"""How this agent's collection is erased."""

from shared.erasure import nothing_to_erase

ERASERS = {
    "summaries": nothing_to_erase("A summary is made from a public address alone. See cache.py."),
}
