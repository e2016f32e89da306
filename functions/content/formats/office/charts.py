"""A chart as text: a table, from the copy of its values that the chart keeps, or a description.

anydoc's own table closes the gaps in a series, which moves values to the wrong category, gives
dates as serial numbers, and leaves scatter charts out.
"""

import contextlib

from functions.content.formats import notation
from functions.content.formats.archive import Element, attribute, is_on, name_of, paragraphs_text
from functions.content.formats.sheets import number_formats

_Points = dict[int, str]
"""Values by their position in a series. A gap has no entry."""


def text_of(chart: Element) -> str:
    from_1904 = is_on(chart.find("{*}date1904"))
    lines = [notation.aside("chart", _title(chart))]
    # Series share a table if they have the same categories.
    tables: dict[tuple[tuple[int, str], ...], list[tuple[str, _Points]]] = {}
    for series in chart.iter("{*}ser"):
        labels, values, sizes = (
            _points(next(series.iterchildren(*tags), None), from_1904)
            for tags in (("{*}cat", "{*}xVal"), ("{*}val", "{*}yVal"), ("{*}bubbleSize",))
        )
        columns = tables.setdefault(tuple(labels.items()), [])
        columns.append((_saved_text(series.find("{*}tx")), values))
        if sizes:
            columns.append(("bubble size", sizes))
    for categories, columns in tables.items():
        labels = dict(categories)
        lines.append(notation.table_row(["", *(name for name, _ in columns)]))
        for at in sorted(set(labels).union(*(values for _, values in columns))):
            cells = (values.get(at, "") for _, values in columns)
            lines.append(notation.table_row([labels.get(at, ""), *cells]))
    return "\n".join(lines)


def described(chart: Element) -> str:
    """For a workbook, whose cells have the values already: what is plotted, and from where."""
    plots = []
    for series in chart.iter("{*}ser"):
        labels, values = (
            next((each.findtext(".//{*}f", "") for each in series.iterchildren(*tags)), "")
            for tags in (("{*}cat", "{*}xVal"), ("{*}val", "{*}yVal"))
        )
        if not values or "[" in values:  # They were typed in, or are in another workbook.
            return text_of(chart)
        kind = name_of(series.getparent()).removesuffix("Chart")
        name = _saved_text(series.find("{*}tx")) or "values"
        cells = f"{values} by {labels}" if labels else values
        plots.append(f"{kind} chart of {name} in {cells.replace('$', '')}")
    for series in chart.iter("{*}series"):  # The newer kinds, such as a waterfall.
        name = _saved_text(series.find("{*}tx")) or "values"
        plots.append(f"{series.get('layoutId', '')} chart of {name}")
    return notation.aside("chart", "; ".join([_title(chart), *plots]))


def _title(chart: Element) -> str:
    """With the titles of its axes."""
    titles = (paragraphs_text(each) or _saved_text(each) for each in chart.iter("{*}title"))
    return " / ".join(filter(None, titles)) or "untitled"


def _saved_text(holder: Element | None) -> str:
    return "" if holder is None else " ".join(each.text or "" for each in holder.iter("{*}v"))


def _points(source: Element | None, from_1904: bool) -> _Points:
    if source is None:
        return {}
    if levels := source.findall(".//{*}lvl"):
        return _nested([_points(level, from_1904) for level in levels])
    code, points = source.findtext(".//{*}formatCode") or "", {}
    are_numbers = next(source.iter("{*}numCache", "{*}numLit"), None) is not None
    for point in source.iter("{*}pt"):
        text = _saved_text(point)
        if are_numbers:
            with contextlib.suppress(ValueError):  # An error value, such as #N/A.
                own = attribute(point, "formatCode", code)
                text = number_formats.shown(float(text), own, from_1904=from_1904)
        points[int(point.get("idx", 0))] = text
    return points


def _nested(levels: list[_Points]) -> _Points:
    """Categories such as "2026 Q1". The innermost level is first; an outer label is saved once."""
    labels, current = {}, [""] * len(levels)
    for at in sorted(set().union(*levels)):
        current = [level.get(at, before) for level, before in zip(levels, current, strict=True)]
        labels[at] = " ".join(filter(None, reversed(current)))
    return labels
