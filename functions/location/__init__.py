"""Places, from Gemini's Google Maps grounding."""

from dataclasses import dataclass, replace

from functions.location import cards, reading
from functions.location.found import Found
from shared import briefing, subject
from shared.arguments import Common, Planned
from shared.context import Context
from shared.outcomes import NOTHING, Answer, Ask, Button, Card, Outcome, StepError
from shared.prompts import Prompt, Said, instructions
from shared.text.truncation import clip
from shared.turns import Place, Step

OFFERS = ("restaurants", "parking", "petrol")
MAX_AREA_CHARS = 100
TASK = "Find up to five real places that fit the request, the best first. Never invent a place."
IN_PROSE = "Give each a line: its name, why it fits, and its rating or hours where you have them."


@dataclass(frozen=True)
class Search(Common):
    """A button's search has the command `find`, and says where to look."""

    area: str = ""


def run(step: Step, context: Context) -> Outcome:
    given, texts = Search.of(step), context.texts
    if given.command == "shared":
        return NOTHING if context.turn.quiet else _offers(step, context)
    if given.position or given.command == "find":
        return _search(step, given.position or given.area, context)
    if given.answer == "" and context.turn.place:
        return _search(step, context.turn.place, context)
    read = reading.read(context)
    area = clip(read.area.strip(), MAX_AREA_CHARS)
    if read.look_in == "declined" and given.answer:
        return Answer(texts("location.later"))
    if read.look_in == "named_area":
        return _search(step, area, context)
    if read.look_in in ("said_position", "home") and area:
        note = "location.near_home" if read.look_in == "home" else "location.near"
        return _search(step, area, context, texts(note, place=area))
    if place := context.conversation.place:
        note = texts("location.near", place=place.name or texts("location.shared"))
        return _search(step, place, context, note)
    button = Button(texts("button.share_location"))
    return Ask(texts("location.where"), step, wants_place=True, buttons=(button,))


def _offers(step: Step, context: Context) -> Answer:
    place, texts = context.turn.place, context.texts
    if place is None:
        raise StepError("step.unexpected")
    buttons = tuple(
        _button(texts(f"location.{kind}"), texts(f"location.find_{kind}"), place, step)
        for kind in OFFERS
    )
    return Answer(texts("location.got_it"), cards=(Card(place.name or "📍", buttons=buttons),))


def _button(label: str, request: str, where: Place | str, step: Step) -> Button:
    """It carries the place, so it still works after the conversation has ended."""
    search = Search("find", language=Common.of(step).language)
    if isinstance(where, Place):
        search = replace(search, position=where)
    else:
        search = replace(search, area=where)
    return Button(label, (Step("1", step.agent, request, search.stored(), label=request),))


def _search(step: Step, where: Place | str, context: Context, *notes: str) -> Answer:
    """Search Maps. If it finds no places, the text is only a guess, so search the web instead."""
    settings, texts = context.settings, context.texts
    near = where if isinstance(where, Place) else None
    spelled = f"{where.latitude},{where.longitude}" if isinstance(where, Place) else where
    if settings.maps:
        prompt = _prompt(step, where, cards.FORMAT, context)
        generated = context.generate(replace(prompt, tool="maps", near=near))
        if generated.maps:
            text, found = cards.split(Found.of(generated), texts)
            answer = context.answer(generated, *notes)
            offered = _next_steps(step, where, found[0].title, context)
            return replace(answer, text=text, cards=found, buttons=offered)
    link = (cards.map_search(step.request, spelled, texts),)
    if not settings.search:
        return Answer(
            texts("location.only_link" if settings.maps else "location.maps_off"), cards=link
        )
    generated = context.generate(replace(_prompt(step, where, IN_PROSE, context), tool="search"))
    return replace(context.answer(generated, *notes, texts("location.from_web")), cards=link)


def _prompt(step: Step, where: Place | str, form: str, context: Context) -> Prompt:
    task = f"{TASK}\n{form.strip()}"
    system = [instructions(context.settings, task, context.local_time()), *briefing.facts(context)]
    parts = [*briefing.recent_exchanges(context), *subject.words(context), step.request]
    if context.own_words != step.request:
        parts.append(f"(In the user's own words, whose language to answer in: {context.own_words})")
    if isinstance(where, Place):
        parts.append(f"(Look near {where.latitude},{where.longitude} {where.name}".rstrip() + ")")
    elif where not in step.request:
        parts.append(f"(Look near {where})")
    return Prompt("\n\n".join(system), [Said(parts)])


def _next_steps(step: Step, where: Place | str, best: str, context: Context) -> tuple[Button, ...]:
    # No follow-up buttons for a planned step, or for one that a button started.
    if Planned.of(step).name or Common.of(step).command:
        return ()
    texts, request = context.texts, step.request
    return (
        _button(texts("button.others"), texts("location.find_others", what=request), where, step),
        _button(texts("button.open_now"), texts("location.find_open", what=request), where, step),
        _button(
            texts("button.parking"), texts("location.find_parking_at", place=best), where, step
        ),
    )
