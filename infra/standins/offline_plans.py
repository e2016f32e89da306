"""The offline model's plans: one step for each clause, and fixed recipes for trips and research."""

import re

from functions.weather import places
from infra.standins.gemini import Asked, Json
from shared.routing import links, wishes
from shared.routing.folding import fold
from shared.texts import Texts

_CLAUSE_BREAK = re.compile(r"[，,；;。\n]|然後|另外|順便|\b(?:and then|and also|then|also)\b")


def plan(asked: Asked, request: str, texts: Texts) -> Json:
    if "This is a review" in asked.system:
        text = f"{texts('offline.reviewed')}\n\n{texts('offline.mark')}"
        return {"action": "answer", "text": text, "steps": []}
    found, words = links.split(request)
    steps = [("content", link.url, False) for link in found]
    if "This is a research request" in asked.system:
        questions = texts("offline.research", topic=words.strip() or request).splitlines()
        steps += [("chat", question, bool(found)) for question in questions]
        return _run([*steps, ("planner", "", True)], waited_for=len(found) or None)
    if wishes.is_trip(request):
        return _trip(request, texts)
    wishes_first = []
    for clause in filter(None, map(str.strip, _CLAUSE_BREAK.split(words))):
        if agent := wishes.wanted_agent(fold(clause)):
            wishes_first.append((agent, clause, False))
        elif not wishes.asks_only_for_a_summary(clause):
            steps.append(("chat", clause, bool(found)))
    return _run(wishes_first + steps)


def _trip(request: str, texts: Texts) -> Json:
    named = places.in_taiwan(request, "zh-TW")
    answered = request.rpartition("\n")[2] if "(Asked:" in request else ""
    if not (place := named[0].name if named else answered):
        return {"action": "ask", "text": f"{texts('offline.destination')}\n{texts('offline.mark')}"}
    agents = ("weather", "location", "location", "chat", "chat")
    requests = texts("offline.trip", place=place).splitlines()
    return _run([(a, r, r == requests[-1]) for a, r in zip(agents, requests, strict=True)])


def _run(steps: list[tuple[str, str, bool]], waited_for: int | None = None) -> Json:
    """A step that waits does so for the first `waited_for` steps, or for all before it."""
    planned = [
        {
            "id": f"s{number}",
            "agent": agent,
            "request": request,
            "after": [f"s{earlier}" for earlier in range(number)[:waited_for] if waits],
        }
        for number, (agent, request, waits) in enumerate(steps)
    ]
    return {"action": "run", "text": "", "steps": planned}
