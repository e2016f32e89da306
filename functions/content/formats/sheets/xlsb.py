"""Excel's binary workbooks (.xlsb): values and dates only."""

import io

from functions.content.formats.sheets import number_formats, tables
from functions.content.formats.sheets.tables import Row
from functions.content.reading import Omission, Reading
from shared.outcomes import StepError


def read(data: bytes) -> Reading:
    import python_calamine as calamine  # Not at the top: these are rare.

    try:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = []
        for each in book.sheets_metadata:
            if each.typ != calamine.SheetTypeEnum.WorkSheet:  # A chart has no cells.
                continue
            source = book.get_sheet_by_name(each.name)
            values = enumerate(source.iter_rows() if source.height else (), 1)
            rows = (
                Row(y, {x: _text(value) for x, value in enumerate(row) if value != ""})
                for y, row in values
            )
            sheets.append(tables.sheet_of(each.name, rows))
            sheets[-1].hidden = each.visible != calamine.SheetVisibleEnum.Visible
    except calamine.CalamineError:
        raise StepError("content.corrupt") from None
    return tables.reading_of(sheets).with_omission(Omission("content.cells_only"))


def _text(value: object) -> str:
    return number_formats.plain(value) if isinstance(value, float) else str(value)
