"""Places in Taiwan, which Open-Meteo's search misses or misplaces in Chinese.

stations.csv has positions and heights of the Central Weather Administration's stations, from
Raingel/weather_station_list (2026-08-03). Those named for roads and institutes are left out, and
a few carry the name of the place that they stand in.
"""

import csv
import math
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from shared.text.folding import fold
from shared.turns import Place

SUMMIT_METRES = 1500
"""Mountains this high often lie on a border, so either county may be named for them."""

# The station at or nearest to each seat of government. A city comes before its namesake county.
SEATS = {
    "台北市": ("台北", "台北市"),
    "新北市": ("板橋", "新北市"),
    "基隆市": ("基隆", "基隆市"),
    "桃園市": ("桃園", "桃園市"),
    "新竹市": ("東區", "新竹市"),
    "新竹縣": ("新竹", "新竹縣"),
    "苗栗縣": ("苗栗", "苗栗縣"),
    "台中市": ("台中", "台中市"),
    "彰化縣": ("秀水", "彰化縣"),
    "南投縣": ("南投", "南投縣"),
    "雲林縣": ("斗六", "雲林縣"),
    "嘉義市": ("嘉義", "嘉義市"),
    "嘉義縣": ("太保", "嘉義縣"),
    "台南市": ("台南", "台南市"),
    "高雄市": ("苓雅", "高雄市"),
    "屏東縣": ("屏東", "屏東縣"),
    "宜蘭縣": ("宜蘭", "宜蘭縣"),
    "花蓮縣": ("花蓮", "花蓮縣"),
    "台東縣": ("台東", "台東縣"),
    "澎湖縣": ("澎湖", "澎湖縣"),
    "金門縣": ("金門", "金門縣"),
    "連江縣": ("馬祖", "連江縣"),
}
# Much-visited places whose nearest station has another name.
_SERVED_BY = {
    ("北投", "台北市"): "石牌",
    ("陽明山", "台北市"): "竹子湖",
    ("新店", "新北市"): "新北",
    ("九份", "新北市"): "瑞芳",
    ("竹北", "新竹縣"): "新竹",
    ("武嶺", "南投縣"): "昆陽",
    ("墾丁", "屏東縣"): "後壁湖",
}


@dataclass(frozen=True)
class Spot:
    """Where a forecast is for."""

    place: Place
    metres: int | None = None
    """Open-Meteo corrects temperatures to this height. Without it, it uses its own terrain map."""
    county: str = ""


def county(name: str) -> Spot | None:
    """A city or county by its name, with or without 市 or 縣."""
    full = next((each for each in SEATS if fold(name) in (fold(each), fold(each[:2]))), None)
    return renamed(_stations()[SEATS[full]], full) if full else None


def find(name: str, within: str = "") -> Spot | None:
    """`within` is a city or county, which tells namesakes apart."""
    # 新竹 and 嘉義 are each a city and a county.
    if whole := county(within if fold(within[:2]) == fold(name) else name):
        return whole
    wanted = {fold(name), fold(name[:-1]) if name.endswith(tuple("區鄉鎮市")) else ""}
    for spot in _by_name(wanted):
        # Only the first two characters count: people say 新竹 for the city and the county alike.
        near = not within or fold(within[:2]) == fold(spot.county[:2])
        if near or (spot.metres or 0) >= SUMMIT_METRES:
            return spot
    return None


def nearest(place: Place) -> tuple[Spot, float]:
    """The nearest station, and about how many kilometres away it is."""

    def kilometres(spot: Spot) -> float:
        north, east = spot.place.latitude - place.latitude, spot.place.longitude - place.longitude
        return math.hypot(north * 111, east * 102)  # The length of a degree in Taiwan.

    found = min(_stations().values(), key=kilometres)
    return found, kilometres(found)


def _by_name(folded: set[str]) -> list[Spot]:
    served = [
        renamed(_stations()[station, area], name)
        for (name, area), station in _SERVED_BY.items()
        if fold(name) in folded
    ]
    return served + [spot for name in sorted(folded) for spot in _folded().get(name, ())]


def renamed(spot: Spot, name: str) -> Spot:
    return Spot(Place(spot.place.latitude, spot.place.longitude, name), spot.metres, spot.county)


@cache
def _folded() -> dict[str, list[Spot]]:
    found: dict[str, list[Spot]] = {}
    for spot in _stations().values():
        found.setdefault(fold(spot.place.name), []).append(spot)
    return found


@cache
def _stations() -> dict[tuple[str, str], Spot]:
    with Path(__file__).with_name("stations.csv").open(encoding="utf-8") as table:
        _, *rows = csv.reader(table)
    return {
        (name, area): Spot(Place(float(latitude), float(longitude), name), int(metres), area)
        for name, area, latitude, longitude, metres in rows
    }
