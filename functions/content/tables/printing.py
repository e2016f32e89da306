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
    """Which rows were used, and what was skipped."""
    names = texts("common.comma").join(clip(computed.names[n], 80) for n in computed.sizes)
    total = sum(computed.sizes.values())
    used = texts("tables.used", names=names, used=computed.figures.picked, total=total)
    return [used, *(_skipped(each, len(computed.sizes) > 1, texts) for each in computed.skipped)]


def _skipped(skipped: Skipped, is_one_of_several: bool, texts: Texts) -> str:
    rows = texts("common.comma").join(map(str, skipped.rows[:_ROWS_NAMED]))
    note = texts(
        f"tables.skipped_{skipped.key}",
        count=len(skipped.rows),
        rows=rows + "…" * bool(skipped.rows[_ROWS_NAMED:]),
        column=clip(skipped.column, 30),
        example=skipped.example,
    )
    return f"{clip(skipped.table, 80)}{texts('tables.colon')}{note}" if is_one_of_several else note
