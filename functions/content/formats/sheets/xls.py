"""Excel 97-2003 workbooks (.xls)."""

import io
import itertools
import struct
from collections.abc import Iterator
from typing import Any

import xlrd

from functions.content.formats import notation
from functions.content.formats.ends import both_ends
from functions.content.formats.sheets import number_formats, tables
from functions.content.formats.sheets.tables import Row, Sheet
from functions.content.reading import MAX_CHARS, Omission, Reading
from shared.outcomes import StepError

# Codes of records that xlrd passes over, from Microsoft's specification, [MS-XLS].
_START, _END, _SHAPE, _OTHER_PAGES_MARGINS = 0x809, 0x0A, 0x5D, 0x89C
_MARGINS = {0x14: "header", 0x15: "footer"}
_NO_LOSS = (b"\x00", b"\x14", b"\x19")
"""The types of shape that are a group, a filter's arrow and a comment."""
_HEIGHTS: dict[int, notation.Look] = {1: "superscript", 2: "subscript"}


def read(data: bytes) -> Reading | None:
    """None if the file holds no workbook."""
    # A .doc or .ppt can have a workbook embedded, but xlrd looks only at the top level.
    try:
        book = xlrd.open_workbook(
            file_contents=data,
            formatting_info=True,
            on_demand=True,
            ragged_rows=True,
            ignore_workbook_corruption=True,
            logfile=io.StringIO(),
        )
        reading = tables.reading_of([_sheet(book, index) for index in range(book.nsheets)])
        records = (each for index in range(book.nsheets) for each in _records(book, index))
        has_shapes = any(code == _SHAPE and body[4:5] not in _NO_LOSS for code, body in records)
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise StepError("content.locked") from None
        return None
    except (
        xlrd.compdoc.CompDocError,
        struct.error,
        LookupError,
        AssertionError,
        ValueError,
        ArithmeticError,
    ):
        return None
    if has_shapes or -1 in book._all_sheets_map:  # The latter marks a chart's own sheet.
        return reading.with_omission(Omission("content.cells_only"))
    return reading


def _sheet(book: Any, index: int) -> Sheet:
    source = book.sheet_by_index(index)
    filled = (y for y in range(source.nrows) if any(each != "" for each in source.row_values(y)))
    kept, count = both_ends(
        filled, lambda y: sum(each != "" for each in source.row_values(y)), MAX_CHARS // 4
    )
    rows = []
    for y in kept:
        cells = {
            x: _text(book, source, y, x) for x, v in enumerate(source.row_values(y)) if v != ""
        }
        rows.append(Row(y + 1, cells, y in source.rowinfo_map and source.rowinfo_map[y].hidden))
    book.unload_sheet(index)
    return Sheet(
        source.name,
        rows,
        count,
        hidden=bool(source.visibility),
        merges=[(range(y + 1, y2 + 1), range(x, x2)) for y, y2, x, x2 in source.merged_cells],
        comments={
            (y + 1, x): notation.comment("", note.text)
            for (y, x), note in source.cell_note_map.items()
        },
        links={
            (each.frowx + 1, each.fcolx): each.url_or_path
            for each in source.hyperlink_list
            if each.type == "url"
        },
        hidden_columns=[range(x, x + 1) for x, info in source.colinfo_map.items() if info.hidden],
        asides=list(filter(None, _margins(book, index))),
    )


def _records(book: Any, index: int) -> Iterator[tuple[int, bytes]]:
    """The code and body of each of a sheet's records, without those of the charts in it."""
    at, depth = book._sh_abs_posn[index], 0
    while at + 4 <= len(book.mem):
        code, size = struct.unpack_from("<HH", book.mem, at)
        depth += (code == _START) - (code == _END)
        if depth <= 0:
            return
        if depth == 1:
            yield code, book.mem[at + 4 : at + 4 + size]
        at += 4 + size


def _margins(book: Any, index: int) -> Iterator[str]:
    for code, record in _records(book, index):
        if code in _MARGINS and record:
            if book.biff_version < 80:
                text = xlrd.biffh.unpack_string(record, 0, book.encoding)
            else:
                text = xlrd.biffh.unpack_unicode(record, 0)
            yield tables.margin_text(_MARGINS[code], text)
        elif (
            code == _OTHER_PAGES_MARGINS and len(record) > 38
        ):  # Those of even pages, then the first's.
            start = 38
            for kind, length in zip(
                [*_MARGINS.values()] * 2, struct.unpack_from("<4H", record, 30), strict=True
            ):
                if length:
                    text, start = xlrd.biffh.unpack_unicode_update_pos(record, start)
                    yield tables.margin_text(kind, text)


def _text(book: Any, source: Any, y: int, x: int) -> str:
    cell = source.cell(y, x)
    style = book.xf_list[cell.xf_index]
    if cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
        own = getattr(book.format_map.get(style.format_key), "format_str", None)
        code = own or number_formats.BUILT_IN.get(style.format_key, "")
        text = number_formats.shown(cell.value, code, from_1904=bool(book.datemode))
    elif cell.ctype == xlrd.XL_CELL_BOOLEAN:
        text = "TRUE" if cell.value else "FALSE"
    elif cell.ctype == xlrd.XL_CELL_ERROR:
        text = xlrd.error_text_from_code.get(cell.value, "#ERROR")
    else:
        text = cell.value
    starts = [(0, style.font_index), *source.rich_text_runlist_map.get((y, x), ())]
    runs = []
    for (start, index), (end, _) in itertools.pairwise([*starts, (len(text), 0)]):
        font = book.font_list[index if index < len(book.font_list) else 0]
        looks: list[notation.Look] = ["struck"] if font.struck_out else []
        looks += [_HEIGHTS[font.escapement]] if font.escapement in _HEIGHTS else []
        runs.append(notation.marked(notation.in_font(text[start:end], font.name), looks))
    return notation.resolved("".join(runs))
