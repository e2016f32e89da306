"""What a plan left out of the message, as far as code can tell."""

from dataclasses import replace

from functions.planner.brief import Brief
from shared import routing
from shared.text import links, repositories
from shared.turns import Plan


def unread_links(brief: Brief, steps: Plan) -> Plan:
    """Steps that summarise the links which no step has, and so would get no word in the reply."""
    if brief.round > 1 or brief.answered:  # An answer may have withdrawn the request.
        return ()
    planned = {each for s in steps for link in links.split(s.request)[0] for each in _forms(link)}
    digests = " ".join(step.request for step in steps if step.agent == "github").lower()
    length, words = routing.take_length(brief.own_words)
    left_out = [
        link
        for link in links.split(words)[0]
        if planned.isdisjoint(_forms(link))
        and not any(name.lower() in digests for name in repositories.named(link.url))
    ]
    reading = routing.reading(left_out, "", length)
    return tuple(replace(step, id=f"link{number}") for number, step in enumerate(reading, 1))


def _forms(link: links.Link) -> set[str]:
    return set(map(links.canonical, link.readings))
