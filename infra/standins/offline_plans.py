"""The offline model's plans: what the rules can do, and recipes for trips and research."""

import re

from infra.standins.gemini import Asked, Json
from infra.standins.wordlists import areas, plans, towns, wishes
from shared import routing
from shared.text import links
from shared.text.folding import fold
from shared.texts import Texts

RESEARCH = re.compile(r"(?:幫我|請)研究(?:一下)?(.+)|research (.+)", re.IGNORECASE)


def plan(asked: Asked, request: str, texts: Texts) -> Json:
    if "This is a review" in asked.system:
        text = f"{texts('offline.reviewed')}\n\n{texts('offline.mark')}"
        return {"action": "answer", "text": text, "steps": []}
    if "This is a research request" in asked.system:
        return _research(request, texts)
    # The request comes first, and then the user's answer to each of the planner's questions.
    own = [text for text in asked.texts if not text.startswith(("<data>", "("))]
    request = "\n".join(own)
    if topic := RESEARCH.match(request):
        return {**_research(topic[1] or topic[2], texts), "research": True}
    if wishes.is_trip(own[0]) and not links.split(request)[0]:
        return _trip(request, own[-1] if own[1:] else "", texts)
    steps = plans.without_planner(request)
    return _run(
        [
            _step(step.id, step.agent, step.args.get("url", step.request), *step.after)
            for step in steps
            if step.agent != "command"
        ]
        + [_step(link.url, "content", link.url) for link in _past_the_limit(request)]
    )


def _past_the_limit(request: str) -> list[links.Link]:
    """The rules skip these with a notice, which a plan cannot hold."""
    return links.split(request)[0][routing.MAX_LINKS :]


def _research(request: str, texts: Texts) -> Json:
    found, words = links.split(request)
    read = [_step(f"read{n}", "content", link.url) for n, link in enumerate(found)]
    topic = " ".join(words.split())
    # For a link with no words, the topic is whatever the previous step has read.
    questions = [q.lstrip("：: ") for q in texts("offline.research", topic=topic).splitlines()]
    searches = [
        _step(f"ask{n}", "chat", question, *(step["id"] for step in read))
        for n, question in enumerate(questions)
    ]
    return _run([*read, *searches, _step("review", "planner", "", *(s["id"] for s in searches))])


def _trip(request: str, answer: str, texts: Texts) -> Json:
    if not (place := _destination(request) or answer):
        return {"action": "ask", "text": f"{texts('offline.destination')}\n{texts('offline.mark')}"}
    *requests, closing = texts("offline.trip", place=place).splitlines()
    agents = ("weather", "location", "location", "chat")
    parts = [_step(f"part{n}", *part) for n, part in enumerate(zip(agents, requests, strict=True))]
    days = _step("days", "chat", closing, *(part["id"] for part in parts))
    return {**_run([*parts, days]), "trip": True}


def _destination(request: str) -> str:
    """The last place named, since 從台北去台南 starts with where the trip does."""
    if named := towns.named_in(request):
        return list(named.values())[-1] if request.isascii() else list(named)[-1]
    if abroad := areas.ABROAD.search(fold(request)):
        return abroad[0].title()
    return ""


def _step(id: str, agent: str, request: str, *after: str) -> Json:
    return {"id": id, "agent": agent, "request": request, "after": list(after)}


def _run(steps: list[Json]) -> Json:
    return {"action": "run", "text": "", "steps": steps}
