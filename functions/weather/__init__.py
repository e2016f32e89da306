"""Forecasts from Open-Meteo. The fast model reads the question, and code answers it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from functions.weather import answering, conditions, periods, reading, whereabouts
from functions.weather.answering import Wanted
from functions.weather.offers import Offer
from functions.weather.open_meteo import MAX_DAYS
from functions.weather.periods import Period
from functions.weather.reading import Named, Reading
from functions.weather.whereabouts import Located
from shared import briefing, subject
from shared.arguments import Common, Forecast
from shared.context import Context
from shared.outcomes import Answer, Ask, Button, Outcome
from shared.subject import Subject
from shared.text.truncation import clip
from shared.turns import Place, Step


def run(step: Step, context: Context) -> Outcome:
    if Forecast.of(step).weather:
        return conditions.check(step, context)
    offer = Offer.of(step)
    if spot := offer.where:
        tapped = Wanted([partial(Located, spot)], offer.period, offer.concerns)
        return replace(answering.answer(tapped, step, context), outside=True)
    step = _with_answer(step, context)
    return _as_read(_read(step, context), step, context)


def _with_answer(step: Step, context: Context) -> Step:
    """The answer to our question joins the request, so that a second question cannot lose it."""
    answer = Common.of(step).answer
    if answer == "" and context.turn.place:
        return Common(position=context.turn.place).added_to(step)
    if answer and answer not in step.request:
        return replace(step, request=f"{step.request}\n{answer}")
    return step


def _read(step: Step, context: Context) -> Reading:
    background = [
        *briefing.facts(context),
        *briefing.recent_exchanges(context, shielded=True),
        *subject.words(context, subject.named(context) or _last_forecast(context)),
    ]
    if Common.of(step).position or context.conversation.place:
        background.append("(The user has shared a location.)")
    prompt = reading.prompt(step.request or context.own_words, context.local_time(), background)
    return context.generate(prompt).parsed(Reading)


def _last_forecast(context: Context) -> list[Subject]:
    """For a follow-up, even to another member's question, whose words the model is not shown."""
    said = [entry for entry in context.conversation.earlier if entry.said]
    if not said or said[-1].agent != context.step.agent or said[-1].outside:
        return []
    last = subject.of(context, lambda each: each.turn == said[-1].turn)
    results = last.results if last and not any(each.from_outside for each in last.answers) else ()
    forecasts = (r for r in results if r.step.agent == context.step.agent)
    return [Subject(results=tuple(r for r in forecasts if isinstance(r.outcome, Answer)))]


def _as_read(read: Reading, step: Step, context: Context) -> Outcome:
    texts, today = context.texts, context.local_time().date()
    period = periods.of(read, today)
    if read.topic == "other" or (period and period.days[-1] < today):
        return context.hand_back()
    if period is None:
        return Ask(texts("weather.when"), step)
    if (period.days[0] - today).days >= MAX_DAYS:
        raise answering.too_far(period.days[0], today, texts)
    named = [each for each in dict.fromkeys(read.places) if each.name or each.english]
    places: list[Callable[[], Located]]
    if position := _position(step, context, named=bool(named) and not read.shared_location):
        places = [partial(whereabouts.shared, position, context)]
    elif context.tainted and not all(map(whereabouts.is_in_our_table, named)):
        return _offer_to_look_up(named, period, context)
    elif not (places := [partial(whereabouts.locate, each, context) for each in named]):
        return _ask_where(step, context)
    answer = answering.answer(Wanted(places, period, read.concerns, read.compares), step, context)
    # A shared location is named by whoever put it on the map.
    return replace(answer, outside=context.tainted or bool(position))


def _offer_to_look_up(named: list[Named], period: Period, context: Context) -> Answer:
    """Outside text may have put anything into a name, so the user sees it before another host."""
    texts = context.texts
    names = [clip(each.english or each.name, whereabouts.MAX_NAME_CHARS) for each in named]
    places = texts("common.comma").join(names[: answering.MAX_PLACES])
    request = f"{places} {period.days[0]}~{period.days[-1]}"
    button = Button(
        texts("button.look_up"), (Step("1", context.step.agent, request, label=request),)
    )
    return Answer(texts("weather.look_up", places=places), buttons=(button,), outside=True)


def _position(step: Step, context: Context, *, named: bool) -> Place | None:
    """A quoted location always wins. One shared earlier serves when no other place is meant."""
    return Common.of(step).position or (None if named else context.conversation.place)


def _ask_where(step: Step, context: Context) -> Ask:
    button = Button(context.texts("button.share_location"))
    return Ask(context.texts("weather.where"), step, wants_place=True, buttons=(button,))
