"""Excel workbooks (.xlsx), which Google Sheets also exports.

The libraries either load a whole sheet, which may not fit in memory, or drop the formats that say
what a number is. So rows are cut from the XML as it streams by, and only those kept are parsed.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import lxml.etree

from functions.content.formats import notation
from functions.content.formats.archive import Archive, Element, attribute, is_on, relation_id
from functions.content.formats.ends import both_ends
from functions.content.formats.pictures import Pictures
from functions.content.formats.sheets import link_formulas, number_formats, tables, xlsx_extras
from functions.content.formats.sheets.tables import Row, Sheet
from functions.content.reading import Omission, Reading
from shared.outcomes import StepError

MAX_SHEET_XML_BYTES = 3_000_000
MAX_WORKBOOK_XML_BYTES = 12_000_000
"""How much row XML is parsed per sheet and per workbook. Both exceed what the model is given."""

_PREFIX = re.compile(rb"(?<=<)(/?)\w+:")
_HAS_CONTENT = re.compile(rb"<[vtf](?:\s[^>]*)?(?<!/)>(?!</)")
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_NO_RESULT = "formula with no saved result"
_FILLED = "filled from an earlier cell"
# A fragment lacks the namespace declarations of its document, which a strict parser would refuse.
_FRAGMENTS = lxml.etree.XMLParser(recover=True, resolve_entities=False, huge_tree=True)


@dataclass(frozen=True)
class _Style:
    code: str = ""
    font: Element | None = None


class _Splitter:
    """Yields the XML of each `tag` element of a part, and keeps what surrounds them in `rest`."""

    def __init__(self, archive: Archive, part: str, tag: bytes) -> None:
        self._archive, self._part, self._tag = archive, part, tag
        self._start = re.compile(rb"<%s(?=[\s>/])" % tag)
        self.rest = b""

    def __iter__(self) -> Iterator[bytes]:
        if self._part not in self._archive:
            return
        prefixed = re.search(rb"<\w+:(?:worksheet|sst)\b", self._archive.start(self._part))
        pending, opening = b"", None
        with self._archive.open(self._part) as stream:
            while chunk := stream.read(2**20):
                pending += chunk
                *pieces, last = self._start.split(
                    _PREFIX.sub(rb"\1", pending) if prefixed else pending
                )
                if pieces and opening is None:
                    opening = pieces.pop(0)
                elif pieces:
                    del pieces[0]
                yield from (b"<" + self._tag + piece for piece in pieces)
                pending = last if opening is None else b"<" + self._tag + last
        if opening is not None:
            end = re.search(rb"</%s>|\A<[^>]*/>" % self._tag, pending)
            if end is None:
                raise StepError("content.corrupt")
            yield pending[: end.end()]
            pending = opening + pending[end.end() :]
        self.rest = pending


def read(archive: Archive, main: str) -> Reading:
    book, pictures = archive.xml(main), Pictures()
    parts = {each.id: each.part for each in archive.relations(main)}
    entries = book.iterfind("{*}sheets/{*}sheet")  # A sheet left over from macros has no id.
    listed = [(each, parts[relation_id(each)]) for each in entries if relation_id(each)]
    limit = min(MAX_SHEET_XML_BYTES, MAX_WORKBOOK_XML_BYTES // max(len(listed), 1))
    styles = archive.related_xml(main, "styles")
    sheets, kept, has_strike_rules = [], [], False
    for entry, part in listed:
        if part not in archive:
            raise StepError("content.corrupt")
        splitter = _Splitter(archive, part, b"row")
        filled = (each for each in enumerate(splitter, 1) if _HAS_CONTENT.search(each[1]))
        rows, count = both_ends(filled, lambda each: len(each[1]), limit)
        sheet = Sheet(entry.get("name", ""), [], count, entry.get("state", "visible") != "visible")
        if (rest := _fragment(splitter.rest)).find("{*}sheetData/*") is not None:
            # The splitter missed the rows, as it does in UTF-16.
            raise StepError("content.unsupported")
        xlsx_extras.add(sheet, archive, part, rest, pictures)
        has_strike_rules |= xlsx_extras.has_strike_rules(rest, styles)
        sheets.append(sheet)
        kept.append(rows)
    cells = _Cells(archive, main, book, styles, [xml for rows in kept for _, xml in rows])
    for sheet, rows in zip(sheets, kept, strict=True):
        sheet.rows = [row for each in rows if (row := cells.row(*each)).cells]
        sheet.row_count -= len(rows) - len(sheet.rows)
    # Pictures that were placed inside cells belong to the workbook, not to a sheet's drawing.
    for holder in (part for part in parts.values() if re.search("richValueRel|cellimages", part)):
        sheets[-1].asides += (
            pictures.add(archive.read(p)) for p in archive.related(holder, "image")
        )
    reading = tables.reading_of(sheets, pictures)
    return reading.with_omission(Omission("content.strike_rules")) if has_strike_rules else reading


class _Cells:
    """Turns rows' XML into text, with the workbook's styles and shared strings."""

    def __init__(
        self, archive: Archive, main: str, book: Element, styles: Element, rows: list[bytes]
    ) -> None:
        self._from_1904 = attribute(book.find("{*}workbookPr"), "date1904") in ("1", "true")
        # Libraries that cannot calculate save 0 for each formula, and ask Excel to work it out.
        self._is_uncalculated = attribute(book.find("{*}calcPr"), "fullCalcOnLoad") in ("1", "true")
        self._styles = _styles(styles)
        self._fills_links: dict[str, bool] = {}
        """For each formula that was filled down or across, whether it makes a link."""
        # Any whole number may be a string's index. The other strings are never parsed.
        wanted = {int(index) for row in rows for index in re.findall(rb">\s*(\d{1,9})\s*</v>", row)}
        part = next(iter(archive.related(main, "sharedStrings")), "")
        strings = enumerate(_Splitter(archive, part, b"si"))
        self._strings = {index: xml for index, xml in strings if index in wanted}

    def row(self, number: int, xml: bytes) -> Row:
        element, cells, column = _fragment(xml), {}, -1
        for cell in element.iterfind("c"):
            column = tables.position(cell.get("r"))[1] if cell.get("r") else column + 1
            if len(cell) and (text := self._text(cell)).strip():
                cells[column] = self._linked(text, cell)
        return Row(int(element.get("r", number)), cells, element.get("hidden") in ("1", "true"))

    def _linked(self, text: str, cell: Element) -> str:
        if (formula := cell.find("f")) is None:
            return text
        group = formula.get("si")
        if group and formula.text:
            self._fills_links[group] = link_formulas.makes_link(formula.text)
        if text.startswith(f"[{_NO_RESULT}"):  # The formula is shown already.
            return text
        if not formula.text and self._fills_links.get(group):
            return f"{text} {notation.aside('link', _FILLED)}"
        return link_formulas.with_target(text, formula.text or "")

    def _text(self, cell: Element) -> str:
        kind, value = cell.get("t", "n"), cell.findtext("v") or ""
        style = self._styles.get(cell.get("s", "0"), _Style())
        if (inline := cell.find("is")) is not None:
            return _rich_text(inline, style.font)
        if not value or (value == "0" and self._is_uncalculated and cell.findtext("f")):
            if kind == "str" or (formula := cell.findtext("f")) is None:
                return ""
            # A formula that was filled down or across is written only in its first cell.
            source = f"={formula}" if formula else _FILLED
            return notation.aside(_NO_RESULT, source)
        if kind == "s":
            return _rich_text(_fragment(self._strings[int(value)]), style.font)
        if kind == "e" and cell.get("vm"):
            return "[picture in this cell]"
        if re.fullmatch(r"\d{16,}", value):  # An id, which a float would round.
            return value
        if kind == "b":
            value = "TRUE" if value in ("1", "true") else "FALSE"
        elif kind == "n" and re.fullmatch(
            r"\s*[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?\s*", value
        ):
            value = number_formats.shown(float(value), style.code, from_1904=self._from_1904)
        return notation.resolved(_run(value, style.font))


def _styles(root: Element) -> dict[str, _Style]:
    codes = {str(key): code for key, code in number_formats.BUILT_IN.items()}
    codes |= {e.get("numFmtId"): e.get("formatCode", "") for e in root.iterfind("{*}numFmts/*")}
    fonts = {str(index): font for index, font in enumerate(root.iterfind("{*}fonts/*"))}
    return {
        str(index): _Style(codes.get(each.get("numFmtId"), ""), fonts.get(each.get("fontId")))
        for index, each in enumerate(root.iterfind("{*}cellXfs/*"))
    }


def _rich_text(string: Element, font: Element | None) -> str:
    """Its phonetic guides (<rPh>) are not a part of the text."""
    runs = [_run(string.findtext("t") or "", font)]
    for run in string.iterfind("r"):
        own = run.find("rPr")
        runs.append(_run(run.findtext("t") or "", font if own is None else own))
    return notation.resolved("".join(runs))


def _run(text: str, font: Element | None) -> str:
    text = _ESCAPE.sub(lambda code: chr(int(code[1], 16)), text)
    if font is None:
        return text
    looks: list[notation.Look] = ["struck"] if is_on(font.find("{*}strike")) else []
    if (height := attribute(font.find("{*}vertAlign"), "val")) in ("superscript", "subscript"):
        looks.append("superscript" if height == "superscript" else "subscript")
    name = attribute(next(font.iter("{*}name", "{*}rFont"), None), "val")
    return notation.marked(notation.in_font(text, name), looks)


def _fragment(xml: bytes) -> Element:
    if (element := lxml.etree.fromstring(xml, _FRAGMENTS)) is None:
        raise StepError("content.corrupt")
    return element
