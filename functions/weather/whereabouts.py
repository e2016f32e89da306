"""From the places that a question names to the spots that have a forecast."""

from dataclasses import dataclass, replace

from functions.weather import open_meteo, places
from functions.weather.places import Spot
from functions.weather.reading import Named
from shared.context import Context
from shared.outcomes import StepError
from shared.text.truncation import clip
from shared.turns import Place

NEARBY_KILOMETRES = 15
MAX_NAME_CHARS = 40


@dataclass(frozen=True)
class Located:
    spot: Spot
    instead_of: str = ""
    """The place asked about, when only the area around it could be found."""


def is_in_our_table(named: Named) -> bool:
    """Whether it can be located without sending its name to Open-Meteo."""
    return named.country_code.upper() == "TW" and bool(_station(named) or _around(named))


def _station(named: Named) -> Spot | None:
    return places.find(named.name, named.county)


def _around(named: Named) -> Spot | None:
    town = places.find(named.town, named.county) if named.town else None
    return town or places.county(named.county)


def locate(named: Named, context: Context) -> Located:
    """Raises a StepError that names a place which cannot be found."""
    chinese = context.texts("weather.language") == "zh"
    name = clip((chinese and named.name) or named.english or named.name, MAX_NAME_CHARS)
    code = named.country_code.upper()
    # Without a usable code, a county or a well-known name still shows that Taiwan is meant.
    if code == "TW" or (len(code) != 2 and places.county(named.county or named.name)):
        return _in_taiwan(named, name, chinese, context)
    # Open-Meteo's search is unreliable in Chinese, so it is given English names.
    found = open_meteo.search(context.settings, named.english or named.name, named.country_code)
    if not found:
        raise StepError("weather.unknown_place", name=name)
    if not name.isascii():
        name = context.texts("weather.also_called", name=name, other=found[0].name)
        return Located(Spot(replace(found[0], name=name)))
    return Located(Spot(found[0]))


def _in_taiwan(named: Named, name: str, chinese: bool, context: Context) -> Located:
    county = places.county(named.county)
    if spot := _station(named):
        return Located(_with_county(spot) if chinese else places.renamed(spot, name))
    around, may_search = _around(named), named.english and not context.tainted
    try:
        found = open_meteo.search(context.settings, named.english, "TW") if may_search else []
    except StepError:
        if not around:
            raise
        found = []
    for place in found:
        area = places.nearest(place)[0].county
        # Many places share an English spelling, so one in another county is the wrong one.
        if not county or area[:2] == county.county[:2]:
            spot = Spot(replace(place, name=name), county=area)
            return Located(_with_county(spot) if chinese else spot)
    if not around:
        raise StepError("weather.unknown_place", name=name)
    return Located(_with_county(around), instead_of=name)


def _with_county(spot: Spot) -> Spot:
    name, county = spot.place.name, spot.county[:2]
    return spot if name.startswith(county) else places.renamed(spot, county + name)


def shared(position: Place, context: Context) -> Located:
    """A quoted location comes without its name, which the conversation may still have."""
    earlier = (entry.place for entry in context.conversation.earlier if entry.place)
    names = (each.name for each in earlier if replace(each, name="") == position)
    if not (name := position.name or next(names, "")):
        station, kilometres = places.nearest(position)
        name = context.texts("weather.here")
        if kilometres < NEARBY_KILOMETRES and context.texts("weather.language") == "zh":
            name = context.texts("weather.near", place=_with_county(station).place.name)
    return Located(Spot(replace(position, name=clip(name, MAX_NAME_CHARS))))
