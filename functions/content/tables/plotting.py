"""Choosing a chart that can show a query's figures truthfully, and publishing it."""

from functions.content.tables import charts, printing
from functions.content.tables.database import Figures
from shared.context import Context
from shared.media import publishing
from shared.outcomes import Media


def picture(
    kind: str, title: str, figures: Figures, context: Context
) -> tuple[tuple[Media, ...], list[str]]:
    """The chart, if there can be one, and notes on whatever it lacks."""
    texts = context.texts
    if not context.settings.public_url:
        return (), [texts("tables.charts_off")]
    if not (chart := _chart(title, figures, context)):
        return (), [texts("tables.nothing_to_draw")]
    series, count = list(chart.series.items()), len(chart.labels)
    is_whole = len(series) == 1 and min(chart.values) >= 0 < sum(chart.values) and not figures.more
    notes = [texts("tables.no_pie")] * (kind == "pie" and not is_whole)
    kind = "bar" if notes else kind
    series = series[: charts.MAX_SERIES]
    shown = min(count, charts.MAX_BARS // len(series)) if kind == "bar" else count
    if shown < count + figures.more or len(series) < len(chart.series):
        notes.append(texts("tables.chart_cut", rows=shown, columns=len(series)))
    chart = charts.Chart(chart.title, chart.labels[:shown], {n: v[:shown] for n, v in series})
    if not chart.values:
        return (), [texts("tables.nothing_to_draw")]
    if kind == "pie":
        data = charts.pie(chart, texts("tables.others"))
    else:
        data = charts.lines(chart) if kind == "line" else charts.bars(chart)
    return (Media("picture", publishing.publish(context, "jpg", data).url),), notes


def _chart(title: str, figures: Figures, context: Context) -> charts.Chart | None:
    """The first column and any that hold text give the labels. The others give the values."""
    names, rows = figures.names, figures.rows
    if len(rows) == 1 and all(isinstance(each, float | int) for each in rows[0]):
        names, rows = ["", ""], list(zip(names, rows[0], strict=True))
    labelling = [
        x for x in range(len(names)) if x == 0 or any(isinstance(row[x], str) for row in rows)
    ]
    labels = [" ".join(printing.label(row[x], context.texts) for x in labelling) for row in rows]
    series = {
        name: [value if isinstance(value := row[x], float | int) else None for row in rows]
        for x, name in enumerate(names)
        if x not in labelling
    }
    chart = charts.Chart(title, labels, series)
    return chart if chart.values else None
