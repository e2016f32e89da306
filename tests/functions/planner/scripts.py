"""Scripting a model whose calls arrive in no fixed order."""

import json

from infra.standins.gemini import grounded

SHOP = grounded("1. 麵屋一燈", "maps", {"麵屋一燈": "https://maps.google.com/?cid=1"})


def plan(*steps, action="run", text=""):
    """Each step is (id, agent, request, *after)."""
    planned = [{"id": s[0], "agent": s[1], "request": s[2], "after": s[3:]} for s in steps]
    return json.dumps({"action": action, "text": text, "steps": planned})


def is_planning(asked):
    return "action" in asked.schema_fields


def look_in(where, area=""):
    """How the model reads a search for places."""
    return json.dumps({"look_in": where, "area": area})


def retold(asked):
    """A summary that is the page itself."""
    return asked.texts[0].removeprefix("<data>").removesuffix("</data>")


def script(bot, *plans, **answers):
    """The planner gets `plans` in turn, and a step whose request is a keyword gets its answer.

    Four keywords stand for a kind of call: `summary`, `maps`, and the readings of a request,
    `forecast` and `area`.
    """
    waiting = list(plans)

    def respond(asked):
        if is_planning(asked):
            return waiting.pop(0) if waiting else None
        answer = answers.get(_keyword(asked))
        return answer(asked) if callable(answer) else answer

    bot.model.otherwise = respond


def _keyword(asked):
    if asked.schema_fields:
        return "area" if "look_in" in asked.schema_fields else "forecast"
    if "googleMaps" in asked.tools:
        return "maps"
    return "summary" if "Summarise it" in asked.texts[-1] else asked.texts[-1]


def planning_calls(bot):
    return [call for call in bot.model.calls if is_planning(call)]


def seen_by(bot, request):
    """All that the one call for this request was shown in its last turn."""
    (call,) = [call for call in bot.model.calls if call.texts[-1] == request]
    return "\n".join(call.texts)


def in_order(text, *pieces):
    positions = [text.index(piece) for piece in pieces]
    return positions == sorted(positions)
