"""What a plan left out of the message, as far as code can tell."""

from dataclasses import replace

from functions.planner.brief import Brief
from shared import routing, vetting
from shared.turns import Plan


def unread_links(brief: Brief, steps: Plan) -> Plan:
    """Steps that summarise the links which the plan left out, so the reply covers them too."""
    # The user's answer to a question may have withdrawn the request.
    if brief.round > 1 or brief.answered:
        return ()
    length, words = routing.take_length(brief.message)
    reading = routing.link_steps(vetting.left_out(words, steps), "", length)
    return tuple(replace(step, id=f"link{number}") for number, step in enumerate(reading, 1))
