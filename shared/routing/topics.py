"""Which specialist one clause is for.

A miss costs little, since chat can search for anything. A wrong match costs the answer. So each
topic wants positive evidence, and gives way to any sign of a general question or a mere remark.
"""

from shared.routing import forecasts, lists, places, repositories, speech


def wanted_agent(folded: str) -> str | None:
    if repositories.wanted(folded):
        return "github"
    if lists.wanted(folded):
        return "notes"
    if speech.FOR_CHAT.search(folded) or speech.REMARK.search(folded):
        return None
    if forecasts.wanted(folded):
        return "weather"
    return "location" if places.wanted(folded) else None
