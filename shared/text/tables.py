"""A table as plain text that reads well in a phone's chat bubble."""

import unicodedata

BUBBLE_COLUMNS = 30
"""About what one line of a bubble holds. A Chinese character takes two."""
MAX_GROWTH = 20
"""Blocks repeat the column names. Past this many times the table's size, it stays as rows."""


def table_text(rows: list[list[str]]) -> str:
    """The first row names the columns. Rows that would wrap become one block each."""
    names, *body = rows
    lines = ["｜".join(row) for row in rows]
    fits = all(width(line) <= BUBBLE_COLUMNS for line in lines)
    repeated = len(lines[0]) * len(body)
    if fits or not body or repeated > MAX_GROWTH * sum(map(len, lines)):
        return "\n".join(lines)
    return "\n\n".join(_block(names, row) for row in body)


def width(text: str) -> int:
    """In columns of a fixed-width font."""
    return sum(2 if unicodedata.east_asian_width(each) in "WF" else 1 for each in text)


def _block(names: list[str], row: list[str]) -> str:
    fields = (_field(name, cell) for name, cell in zip(names, row, strict=True) if name or cell)
    return "▪ " + "\n  ".join(fields)


def _field(name: str, cell: str) -> str:
    colon = ": " if name.isascii() else "："
    return f"{name}{colon}{cell or '—'}" if name else cell
