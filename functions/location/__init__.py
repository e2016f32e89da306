"""Places, from Gemini's Google Maps grounding."""

from dataclasses import replace
from urllib.parse import urlencode

from shared import briefing
from shared.context import Context
from shared.outcomes import NOTHING, Answer, Ask, Button, Card, Outcome, StepError
from shared.prompts import Prompt, Said, instructions
from shared.routing.wordlists import places, wishes
from shared.routing.wordlists.words import Words
from shared.storage.sessions import Question
from shared.text.folding import fold
from shared.text.truncation import clip
from shared.turns import Place, Step

ATTRIBUTION = "Google Maps"
"""Google's terms forbid translating it, changing its case or wrapping it."""
OFFERS = ("restaurants", "parking", "petrol")
MAX_QUERY_CHARS = 60
_THERE = Words("^那, 那附近, 那邊, 那裡, near there, around there")
TASK = """
Find up to five real places that fit the request, the best first. Give each a line: its name, why
it fits, and its rating, distance or opening hours where you have them. Never invent a place.
"""


def run(step: Step, context: Context) -> Outcome:
    if step.args.get("command") == "shared":
        return NOTHING if context.turn.quiet else _offers(context)
    if answer := step.args.get("answer"):
        return _search(step.request, answer, context)
    if position := step.args.get("position"):
        latitude, longitude = map(float, position.split(","))
        return _search(step.request, Place(latitude, longitude), context)
    if not places.needs_position(step.request):
        return _search(step.request, None, context)
    if (where := _whereabouts(context)) or _can_infer_area(step, context):
        return _search(step.request, where, context)
    button = Button(context.texts("button.share_location"))
    return Ask(context.texts("location.where"), step, wants_place=True, buttons=(button,))


def _offers(context: Context) -> Answer:
    """Each button carries the position, so it still works after the conversation has ended."""
    place, texts = context.turn.place, context.texts
    if place is None:
        raise StepError("step.unexpected")
    args = {"position": f"{place.latitude},{place.longitude}"}
    buttons = []
    for kind in OFFERS:
        request = texts(f"location.find_{kind}")
        search = Step("1", "location", request, args, label=request)
        buttons.append(Button(texts(f"location.{kind}"), (search,)))
    card = Card(place.name or "📍", buttons=tuple(buttons))
    return Answer(texts("location.got_it"), cards=(card,))


def _whereabouts(context: Context) -> Place | str | None:
    """The last that this user shared or said of where they are."""
    where: Place | str | None = None
    asked = False
    for entry in context.conversation.earlier:
        if entry.user != context.turn.user:
            continue
        if entry.place:
            where = entry.place
        elif (asked or places.says_where(fold(entry.said))) and wishes.names_a_place(entry.said):
            where = entry.said
        asked = entry.question is not None and _ours(entry.question)
    return context.turn.place or where


def _ours(question: Question) -> bool:
    """Where someone wants the weather for need not be where they are."""
    return any(step.agent == "location" for step in question.asking)


def _can_infer_area(step: Step, context: Context) -> bool:
    """From an earlier step's result, from a planner's wording, or from "那附近"."""
    request = fold(step.request)
    planned = "name" in step.args and not places.NEARBY.search(request)
    refers_back = _THERE.search(request) and any(e.answer for e in context.conversation.earlier)
    return bool(step.given or planned or refers_back)


def _search(request: str, where: Place | str | None, context: Context) -> Answer:
    settings, texts = context.settings, context.texts
    if not settings.maps and not settings.search:
        return Answer(texts("location.maps_off"), cards=(_search_card(request, where, context),))
    system = [instructions(settings, TASK, context.local_time()), *briefing.facts(context)]
    parts = [*briefing.recent_exchanges(context), *briefing.results(context), request]
    if where:
        name = f" {where.name}".rstrip() if isinstance(where, Place) else ""
        parts.append(f"(The user is at {_spelled(where)}{name})")
    prompt = Prompt("\n\n".join(system), [Said(parts)], tool="search")
    if not settings.maps:
        answer = context.answer(context.generate(prompt))
        return replace(answer, cards=(_search_card(request, where, context),))
    near = where if isinstance(where, Place) else None
    generated = context.generate(replace(prompt, tool="maps", near=near))
    # With no places behind it, the text is the model's own guess.
    if not generated.places:
        raise StepError("location.none_found")
    cards = tuple(
        Card(place.title, buttons=(Button(texts("button.map"), url=place.url),), credit=ATTRIBUTION)
        for place in generated.places
    )
    return replace(context.answer(generated), cards=cards)


def _search_card(request: str, where: Place | str | None, context: Context) -> Card:
    """Its title shows the words searched for, which have to fit in a button's address."""
    title = clip(request, MAX_QUERY_CHARS)
    query = f"{title} {clip(_spelled(where), 30)}" if where else title
    url = "https://www.google.com/maps/search/?" + urlencode({"api": 1, "query": query})
    return Card(title, buttons=(Button(context.texts("button.map"), url=url),))


def _spelled(where: Place | str) -> str:
    return f"{where.latitude},{where.longitude}" if isinstance(where, Place) else where
