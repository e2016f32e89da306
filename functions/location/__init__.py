"""Places, from Gemini's Google Maps grounding."""

from dataclasses import replace
from urllib.parse import urlencode

from shared import briefing
from shared.context import Context
from shared.outcomes import NOTHING, Answer, Ask, Button, Card, Outcome, StepError
from shared.prompts import Prompt, Said, instructions
from shared.routing import wishes
from shared.turns import Place, Step

ATTRIBUTION = "Google Maps"
"""Google's terms forbid translating it, changing its case or wrapping it."""
OFFERS = ("restaurants", "parking", "petrol")
TASK = """
Find up to five real places that fit the request, the best first. Give each a line: its name, why
it fits, and its rating, distance or opening hours where you have them. Never invent a place.
"""


def run(step: Step, context: Context) -> Outcome:
    if step.args.get("command") == "shared":
        return NOTHING if context.turn.quiet else _offers(context)
    request, near = step.request, _position(step, context)
    if answer := step.args.get("answer"):
        request = f"{request}\n(The user is at: {answer})"
    elif near is None and wishes.needs_position(request) and not _can_infer_area(step, context):
        button = Button(context.texts("button.share_location"))
        return Ask(context.texts("location.where"), step, wants_place=True, buttons=(button,))
    return _search(request, near if wishes.needs_position(step.request) else None, context)


def _offers(context: Context) -> Answer:
    """Each button carries the position, so it still works after the conversation has ended."""
    place, texts = context.turn.place, context.texts
    if place is None:
        raise StepError("step.unexpected")
    args = {"position": f"{place.latitude},{place.longitude}"}
    buttons = tuple(
        Button(
            texts(f"location.{kind}"),
            (Step("1", "location", texts(f"location.find_{kind}"), args),),
        )
        for kind in OFFERS
    )
    return Answer(texts("location.got_it"), cards=(Card(place.name or "📍", buttons=buttons),))


def _position(step: Step, context: Context) -> Place | None:
    if position := step.args.get("position"):
        latitude, longitude = map(float, position.split(","))
        return Place(latitude, longitude)
    return context.conversation.place


def _can_infer_area(step: Step, context: Context) -> bool:
    """From an earlier step's result, from a planner's wording, or from "那附近"."""
    planned = "name" in step.args and not wishes.NEARBY.search(step.request)
    refers_back = step.request.startswith("那") and any(
        e.answer for e in context.conversation.earlier
    )
    return bool(step.given) or planned or refers_back


def _search(request: str, near: Place | None, context: Context) -> Answer:
    settings, texts = context.settings, context.texts
    if not settings.maps and not settings.search:
        return Answer(texts("location.maps_off"), cards=(_search_card(request, near, context),))
    system = [instructions(settings, TASK, context.local_time()), *briefing.facts(context)]
    parts = [*briefing.recent_exchanges(context), *briefing.results(context), request]
    if near:
        parts.append(f"(The user is at {near.latitude},{near.longitude} {near.name})")
    prompt = Prompt("\n\n".join(system), [Said(parts)], tool="maps", near=near)
    if not settings.maps:
        answer = context.answer(context.generate(replace(prompt, tool="search", near=None)))
        return replace(answer, cards=(_search_card(request, near, context),))
    generated = context.generate(prompt)
    # With no places behind it, the text is the model's own guess.
    if not generated.places:
        raise StepError("location.none_found")
    cards = tuple(
        Card(place.title, buttons=(Button(texts("button.map"), url=place.url),), credit=ATTRIBUTION)
        for place in generated.places
    )
    return replace(context.answer(generated), cards=cards)


def _search_card(request: str, near: Place | None, context: Context) -> Card:
    query = request[:60] + (f" {near.latitude},{near.longitude}" if near else "")
    url = "https://www.google.com/maps/search/?" + urlencode({"api": 1, "query": query})
    return Card(request, buttons=(Button(context.texts("button.map"), url=url),))
