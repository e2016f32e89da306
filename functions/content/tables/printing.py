"""A query's figures in words. Code writes every number."""

from decimal import Decimal

from functions.content.tables.cells import Value
from functions.content.tables.work import Computed, Skipped
from shared.text.truncation import clip
from shared.texts import Texts

MAX_LINES = 60
MAX_TEXT_CHARS = 200
_ROWS_NAMED = 5


def number(value: float) -> str:
    """Exact up to four decimals. One with more is rounded, and marked."""
    exact = Decimal(f"{value + 0:.15g}") + 0
    if abs(exact) > 1e15 or exact == round(exact, 4):
        return f"{exact:,f}"
    return "≈" + (f"{value:,.2f}" if abs(value) >= 1 else f"{value:.3g}")


def label(value: Value, texts: Texts) -> str:
    """A number that names a row, such as a year, has no commas."""
    if value is None:
        return texts("tables.blank")
    return clip(value, MAX_TEXT_CHARS) if isinstance(value, str) else f"{value:.15g}"


def lines(computed: Computed, texts: Texts) -> list[str]:
    figures, colon, comma = computed.figures, texts("tables.colon"), texts("tables.comma")
    if not (figures.picked and figures.rows):
        return [texts("tables.no_rows")]
    names = [clip(each, 40) for each in figures.names]

    def cell(value: Value) -> str:
        return number(value) if isinstance(value, float | int) else label(value, texts)

    if len(figures.rows) == 1:
        match figures.rows[0]:
            case (str(name), float() | int() as figure):
                return [f"{label(name, texts)} {names[1]}{colon}{number(figure)}"]
        return [f"{n}{colon}{cell(v)}" for n, v in zip(names, figures.rows[0], strict=True)]
    shown = [f"{names[0]}{colon}{names[1]}"] if len(names) == 2 and all(names) else []
    for first, *rest in figures.rows[:MAX_LINES]:
        named = [f"{n} {cell(v)}" for n, v in zip(names[1:], rest, strict=True) if v is not None]
        values = cell(rest[0]) if len(rest) == 1 else comma.join(named)
        shown.append(f"• {label(first, texts)}{colon * bool(values)}{values}")
    if more := len(figures.rows[MAX_LINES:]) + figures.more:
        shown.append(texts("tables.more", count=more))
    return shown


def notes(computed: Computed, texts: Texts) -> list[str]:
    """Which rows were used, and what was skipped. Each file is named once, and then by a number."""
    comma, read = texts("common.comma"), {n: computed.names[n] for n in computed.sizes}
    sources = list(dict.fromkeys(source for source, _ in read.values()))
    marks = {each: chr(ord("①") + n) * (len(sources) > 1) for n, each in enumerate(sources)}
    names = []
    for source, mark in marks.items():
        sheets = dict.fromkeys(clip(sheet, 30) for own, sheet in read.values() if own == source)
        names.append(" › ".join(filter(None, [mark + clip(source, 80), comma.join(sheets)])))
    total = sum(computed.sizes.values())
    used = texts("tables.used", names=comma.join(names), used=computed.figures.picked, total=total)
    places = {n: marks[source] + clip(sheet, 30) for n, (source, sheet) in read.items()}
    alike: dict[tuple[str, str], list[Skipped]] = {}
    for each in computed.skipped:
        alike.setdefault((each.key, each.column), []).append(each)
    return [used, *(_skipped(e, places if len(read) > 1 else {}, texts) for e in alike.values())]


def _skipped(alike: list[Skipped], places: dict[int, str], texts: Texts) -> str:
    def where(skipped: Skipped) -> str:
        rows = texts("common.comma").join(map(str, skipped.rows[:_ROWS_NAMED]))
        rows = texts("tables.rows", rows=rows + "…" * bool(skipped.rows[_ROWS_NAMED:]))
        return f"{places.get(skipped.table, '')} {rows}".lstrip()

    return texts(
        f"tables.skipped_{alike[0].key}",
        count=sum(len(each.rows) for each in alike),
        rows=texts("tables.semicolon").join(map(where, alike)),
        column=clip(alike[0].column, 30),
        example=alike[0].example,
    )
