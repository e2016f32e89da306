"""Bar, line and pie charts, drawn to be read on a phone: 1,080 pixels wide, in large type."""

import contextlib
import io
import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from itertools import accumulate

from PIL import Image, ImageDraw, ImageFont
from pylopdf_fonts_zh_tw import sans_path

from functions.content.tables.printing import number

WIDTH, MARGIN = 1080, 48
TITLE_SIZE, TEXT_SIZE, LINE_HEIGHT = 52, 38, 54
MAX_BARS = 36
MAX_SERIES = 4
MAX_SLICES = 8
_CLOSING = "）」，。、)"
"""No line starts with one of these."""
INK, GRID = "#1f2430", "#d5d9e0"
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9", "#8c6d31", "#777777")
"""The first six are Okabe and Ito's, which colour-blind readers can tell apart."""


@dataclass(frozen=True)
class Chart:
    title: str
    labels: list[str]
    series: dict[str, list[float | None]]
    """A value for each label, by name."""

    @property
    def values(self) -> list[float]:
        return [value for each in self.series.values() for value in each if value is not None]


class _Canvas:
    def __init__(self, title: str, legend: Sequence[str], height: int) -> None:
        """`top` is where the `height` that was asked for begins."""
        titles = _wrapped(title, WIDTH - 2 * MARGIN, TITLE_SIZE, 2)
        self.top = MARGIN + 70 * len(titles) + LINE_HEIGHT * len(legend) + 24
        self.image = Image.new("RGB", (WIDTH, self.top + height + MARGIN), "white")
        self.pen = ImageDraw.Draw(self.image)
        for n, line in enumerate(titles):
            self.pen.text((MARGIN, MARGIN + 70 * n), line, INK, _font(TITLE_SIZE), "lt")
        for n, name in enumerate(legend):
            self.key(MARGIN + 70 * len(titles) + LINE_HEIGHT * (n + 0.5), COLOURS[n], name)

    def text(self, x: float, y: float, text: str, anchor: str = "lm") -> None:
        self.pen.text((x, y), text, INK, _font(TEXT_SIZE), anchor)

    def key(self, y: float, colour: str, name: str, figure: str = "") -> None:
        self.pen.rectangle((MARGIN, y - 16, MARGIN + 32, y + 16), colour)
        self.text(MARGIN + 48, y, _fitted(name, WIDTH - 2 * MARGIN - 72 - _width(figure)))
        self.text(WIDTH - MARGIN, y, figure, "rm")

    def jpeg(self) -> bytes:
        self.image.save(saved := io.BytesIO(), "JPEG", quality=85, subsampling=0)
        return saved.getvalue()


def bars(chart: Chart) -> bytes:
    """Lying down, so that a long Chinese label fits. They always start at zero."""
    count = len(chart.series)
    names = [_wrapped(each, 340, TEXT_SIZE, 2) for each in chart.labels]
    row = max(count, *map(len, names)) * 48 + 22
    canvas = _Canvas(chart.title, _legend(chart), row * len(names))
    left = MARGIN + max(_width(line) for each in names for line in each) + 20
    right = WIDTH - MARGIN - min(max(_width(number(each)) for each in chart.values), 420) - 14
    low, high = min(0, *chart.values), max(0, *chart.values)
    scale = (right - left) / ((high - low) or 1)
    zero = left - low * scale
    for n, lines in enumerate(names):
        middle = canvas.top + row * (n + 0.5)
        for k, line in enumerate(lines):
            canvas.text(left - 20, middle + 46 * (k - (len(lines) - 1) / 2), line, "rm")
        for k, values in enumerate(chart.series.values()):
            y = middle + 48 * (k - (count - 1) / 2)
            if (value := values[n]) is not None:
                start, end = sorted((zero, zero + value * scale))
                canvas.pen.rectangle((start, y - 20, end, y + 20), COLOURS[k])
                canvas.text(end + 14, y, number(value))
    canvas.pen.line((zero, canvas.top, zero, canvas.top + row * len(names)), INK, 2)
    return canvas.jpeg()


def lines(chart: Chart) -> bytes:
    """Dates are spaced by the time between them."""
    canvas, ticks = _Canvas(chart.title, _legend(chart), 760), _ticks(chart.values)
    left = MARGIN + max(_width(number(each)) for each in ticks) + 16
    top, bottom, right = canvas.top + 20, canvas.top + 690, WIDTH - MARGIN

    def y_of(value: float) -> float:
        return bottom - (value - ticks[0]) / (ticks[-1] - ticks[0]) * (bottom - top)

    for tick in ticks:
        canvas.pen.line((left, y_of(tick), right, y_of(tick)), GRID, 2)
        canvas.text(left - 16, y_of(tick), number(tick), "rm")
    places, labels = _along(chart.labels)
    first, span = min(places), (max(places) - min(places)) or 1
    xs = [left + 30 + (each - first) / span * (right - left - 60) for each in places]
    order, free = sorted(range(len(xs)), key=xs.__getitem__), 0.0
    for n in order:
        text = _fitted(labels[n], 300)
        start = min(xs[n] - _width(text) / 2, WIDTH - 8 - _width(text))
        if start >= free:
            canvas.pen.line((xs[n], bottom, xs[n], bottom + 12), INK, 2)
            canvas.text(start, bottom + 44, text)
            free = start + _width(text) + 36
    for colour, values in zip(COLOURS, chart.series.values(), strict=False):
        points = [(xs[n], y_of(value)) for n in order if (value := values[n]) is not None]
        canvas.pen.line(points, colour, 6, "curve")
        for point in points if len(points) <= 40 else ():
            canvas.pen.circle(point, 9, colour)
    return canvas.jpeg()


def pie(chart: Chart, others: str) -> bytes:
    """The smallest slices share one, which is called `others`."""
    (values,) = chart.series.values()
    named = zip(chart.labels, values, strict=True)
    slices = sorted(((name, v) for name, v in named if v), key=lambda each: -each[1])
    if slices[MAX_SLICES:]:
        rest = math.fsum(value for _, value in slices[MAX_SLICES - 1 :])
        slices[MAX_SLICES - 1 :] = [(others, rest)]
    canvas, total = _Canvas(chart.title, (), 660 + 62 * len(slices)), math.fsum(chart.values)
    box = (WIDTH / 2 - 310, canvas.top, WIDTH / 2 + 310, canvas.top + 620)
    ends = accumulate(360 * value / total for _, value in slices)
    for n, ((name, value), end) in enumerate(zip(slices, ends, strict=True)):
        canvas.pen.pieslice(box, end - 360 * value / total - 90, end - 90, COLOURS[n], "white", 3)
        figure = f"{number(value)}（{value / total:.1%}）"
        canvas.key(canvas.top + 690 + 62 * n, COLOURS[n], name, figure)
    return canvas.jpeg()


def _legend(chart: Chart) -> list[str]:
    return list(chart.series) if len(chart.series) > 1 else []


def _along(labels: list[str]) -> tuple[list[float], list[str]]:
    """Each label's place on the axis, and its text there."""
    with contextlib.suppress(ValueError):
        times = [datetime.fromisoformat(each if each[7:] else f"{each}-01") for each in labels]
        one_year, one_day = (len({f"{t:{form}}" for t in times}) == 1 for form in ("%Y", "%F"))
        form = "{0.month}/{0.day}" if one_year else "{0.year}/{0.month}/{0.day}"
        form = "{0:%H:%M}" if one_day else form if labels[0][7:] else "{0.year}/{0.month}"
        places = [(each.replace(tzinfo=None) - datetime.min).total_seconds() for each in times]
        return places, [form.format(each) for each in times]
    return [*map(float, range(len(labels)))], labels


def _ticks(values: list[float]) -> list[float]:
    """Round numbers, from at or below the lowest value to at or above the highest."""
    low, high = min(values), max(values)
    rough = ((high - low) or abs(high) or 1) / 5
    size = 10.0 ** math.floor(math.log10(rough))
    step = next(size * each for each in (1, 2, 5, 10) if size * each >= rough)
    first = math.floor(low / step)
    return [step * n for n in range(first, max(math.ceil(high / step), first + 1) + 1)]


@cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(sans_path(), size)


def _width(text: str, size: int = TEXT_SIZE) -> float:
    return _font(size).getlength(text)


def _fitted(text: str, room: float) -> str:
    return _wrapped(text, room, TEXT_SIZE, 1)[0]


def _wrapped(text: str, room: float, size: int, most: int) -> list[str]:
    rows = [""]
    for character in " ".join(text.split()):
        if _width(rows[-1] + character, size) > room and character not in _CLOSING:
            if len(rows) == most:
                return [*rows[:-1], rows[-1][:-1] + "…"]
            rows.append("")
        rows[-1] += character
    return rows
