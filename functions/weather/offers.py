"""The buttons under a forecast. They carry all that is needed, so a tap asks no model."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from functions.weather.open_meteo import MAX_DAYS
from functions.weather.periods import Period, span
from functions.weather.places import Spot
from functions.weather.report import dated
from shared.arguments import Arguments, Common
from shared.outcomes import Button
from shared.texts import Texts
from shared.turns import Place, Step

WEEK = 7


@dataclass(frozen=True)
class Offer(Arguments):
    spot: Place | None = None
    spot_name: str = ""
    metres: int | None = None
    first_day: str = ""
    day_count: int = 1
    by_hour: bool = False
    concerns: tuple[str, ...] = ()

    @property
    def where(self) -> Spot | None:
        if self.spot is None:
            return None
        return Spot(Place(self.spot.latitude, self.spot.longitude, self.spot_name), self.metres)

    @property
    def period(self) -> Period:
        days = span(date.fromisoformat(self.first_day), self.day_count)
        return Period(days, range(24) if self.by_hour else None)


def buttons(
    step: Step,
    spots: Sequence[Spot],
    shown: Period,
    concerns: tuple[str, ...],
    today: date,
    texts: Texts,
) -> tuple[Button, ...]:
    language = Common(language=Common.of(step).language).stored()

    def button(label: str, first: date, count: int = 1, by_hour: bool = False) -> Button:
        steps = []
        for number, spot in enumerate(spots, 1):
            name = spot.place.name
            offer = Offer(spot.place, name, spot.metres, str(first), count, by_hour, concerns)
            request = f"{name} {label}"
            arguments = {**language, **offer.stored()}
            steps.append(Step(str(number), step.agent, request, arguments, label=request))
        return Button(label, tuple(steps))

    first = max(shown.days[0], today)
    following = first + timedelta(1)
    offered = []
    if shown.hours != range(24):
        offered.append(button(texts("button.by_hour", day=dated(first, texts)), first, 1, True))
    if len(shown.days) == 1 and (following - today).days < MAX_DAYS:
        offered.append(button(texts("button.next_day", day=dated(following, texts)), following))
    if len(shown.days) < WEEK:
        offered.append(button(texts("button.week_ahead"), today, WEEK))
    return tuple(offered)
