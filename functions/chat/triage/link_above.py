"""In a group, "the one above" is the latest link. Triage writes a mark, and code fills it in.

So a link that was not sent to the bot reaches no model until someone asks about it.
"""

from dataclasses import replace

from functions.chat.triage.decisions import HandOver
from functions.chat.triage.message import Message
from shared import manifest
from shared.context import Context
from shared.conversation import overheard
from shared.text import links

MARK = "[link above]"
RULE = f"If the user means a link that was posted above, write {MARK} in its place.\n"


def filled_in(
    wanted: list[HandOver], message: Message, context: Context
) -> tuple[list[HandOver], str]:
    """The hand-overs with the link in them, and the link if one of them needed it."""
    reader = manifest.receiver("link")

    def lacks_link(each: HandOver) -> bool:
        has_one = message.links or context.quoted or each.items or links.split(each.request)[0]
        return each.agent == reader and not has_one

    if not context.turn.in_group or not any(MARK in e.request or lacks_link(e) for e in wanted):
        return wanted, ""
    said = [
        (e.at, link.url) for e in context.conversation.earlier for link in links.split(e.said)[0]
    ]
    since, sent = said[-1] if said else (0, "")
    posted = overheard.latest_link(context.services.documents, context.turn, since)

    def filled(each: HandOver) -> HandOver:
        if MARK not in each.request:
            return replace(each, request=f"{each.request} {posted}") if lacks_link(each) else each
        url = posted or sent
        # The main model cannot open a link.
        agent = reader if url and each.agent == context.step.agent else each.agent
        return replace(each, agent=agent, request=each.request.replace(MARK, f" {url} "))

    return [filled(each) for each in wanted], posted
