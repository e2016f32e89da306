"""Scripting a model whose calls arrive in no fixed order."""

import json

from infra.standins import offline_model


def plan(*steps, action="run", text=""):
    """Each step is (id, agent, request, *after)."""
    planned = [{"id": s[0], "agent": s[1], "request": s[2], "after": s[3:]} for s in steps]
    return json.dumps({"action": action, "text": text, "steps": planned})


def is_planning(asked):
    return "action" in asked.schema_fields


def script(bot, *plans, **answers):
    """The planner gets `plans` in turn, and a step whose request is a keyword gets its answer."""
    waiting = list(plans)

    def respond(asked):
        if is_planning(asked) and waiting:
            return waiting.pop(0)
        answer = answers.get(asked.texts[-1], offline_model.respond)
        return answer(asked) if callable(answer) else answer

    bot.model.otherwise = respond


def planning_calls(bot):
    return [call for call in bot.model.calls if is_planning(call)]


def seen_by(bot, request):
    """All that the one call for this request was shown in its last turn."""
    (call,) = [call for call in bot.model.calls if call.texts[-1] == request]
    return "\n".join(call.texts)


def in_order(text, *pieces):
    positions = [text.index(piece) for piece in pieces]
    return positions == sorted(positions)
