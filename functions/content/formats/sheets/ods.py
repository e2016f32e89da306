"""OpenDocument spreadsheets (.ods), as LibreOffice saves them, parsed a row at a time."""

import copy
import itertools
import re
from collections.abc import Iterator

import lxml.etree

from functions.content.formats import notation
from functions.content.formats.archive import Archive, Element, attribute, detached, name_of
from functions.content.formats.ends import both_ends
from functions.content.formats.office.opendocument import TextStyles, plain_text
from functions.content.formats.pictures import Pictures
from functions.content.formats.sheets import link_formulas, number_formats, tables
from functions.content.formats.sheets.tables import Row, Sheet
from functions.content.reading import MAX_CHARS, Omission, Reading

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_DURATION = re.compile(r"(-?)PT(\d+)H(\d+)M([\d.]+)S")
_WORDS = re.compile(r"[^\W\dE]|[%‰℃°]")
_MAX_COLUMNS = 16_384
_PRINTING_FIELDS = ("sheet-name", "page-number", "page-count", "title", "file-name", "date", "time")
"""In a header or footer. What is saved for them is only a placeholder, such as "???"."""
_PAGE_LABEL = re.compile(r"(?:page|of|[第共頁\W])*", re.IGNORECASE)


def read(archive: Archive) -> Reading:
    sheets, pictures, common = [], Pictures(), archive.xml("styles.xml")
    has_strike_rules = False
    with archive.open("content.xml") as stream:
        tags = (f"{_TABLE}table", f"{_TABLE}table-row")
        ends = (each for _, each in lxml.etree.iterparse(stream, tag=tags, resolve_entities=False))
        styles = None
        for first in ends:
            table = first if first.tag == tags[0] else next(first.iterancestors(tags[0]))
            if styles is None:
                styles = TextStyles(common, content := table.getroottree().getroot())
                rules = content.iterfind("{*}automatic-styles/{*}style/{*}map")
                has_strike_rules = any(
                    styles.strikes(attribute(rule, "apply-style-name")) for rule in rules
                )
            elements = itertools.takewhile(
                lambda e: e.tag == tags[1], itertools.chain([first], ends)
            )
            kept, count = both_ends(_filled(elements), lambda e: len(e[1]), MAX_CHARS // 4)
            sheet = Sheet(attribute(table, "name"), [], count, _is_hidden(table))
            sheet.hidden_columns = _hidden_columns(table)
            for number, element in kept:
                sheet.rows.append(_row(number, element, sheet, styles))
            sheet.asides += _margins(table, common)
            for holder in [table, *dict.fromkeys(element for _, element in kept)]:
                sheet.asides += _drawings(holder, archive, pictures)
            sheets.append(sheet)
    reading = tables.reading_of(sheets, pictures)
    return reading.with_omission(Omission("content.strike_rules")) if has_strike_rules else reading


def _margins(table: Element, common: Element) -> list[str]:
    """The headers and footers of the page style that the sheet's own style names."""
    pages = {
        attribute(style, "name"): attribute(style, "master-page-name")
        for style in table.getroottree().iterfind("{*}automatic-styles/{*}style")
    }
    page = pages.get(attribute(table, "style-name")) or "Default"
    asides = []
    for each in common.iterfind("{*}master-styles/{*}master-page/*"):
        kind = name_of(each).partition("-")[0]  # There are also header-left and header-first.
        is_used = attribute(each.getparent(), "name") == page
        if is_used and kind in ("header", "footer") and attribute(each, "display") != "false":
            fields = (f"{{*}}{name}" for name in _PRINTING_FIELDS)
            lxml.etree.strip_elements(each, *fields, with_tail=False)
            if not _PAGE_LABEL.fullmatch(text := plain_text(each)):
                asides.append(notation.aside(kind, text))
    return list(dict.fromkeys(asides))


def _is_hidden(table: Element) -> bool:
    settings = table.getroottree().iterfind("{*}automatic-styles/*/{*}table-properties")
    hidden = (each.getparent() for each in settings if attribute(each, "display") == "false")
    return attribute(table, "style-name") in {attribute(style, "name") for style in hidden}


def _hidden_columns(table: Element) -> list[range]:
    hidden, start = [], 0
    for column in table.iter(f"{_TABLE}table-column"):
        end = start + int(column.get(f"{_TABLE}number-columns-repeated", 1))
        if attribute(column, "visibility", "visible") != "visible":
            hidden.append(range(start, end))
        start = end
    return hidden


def _filled(elements: Iterator[Element]) -> Iterator[tuple[int, Element]]:
    """Each row that has content, with its number."""
    number = 1
    for element in detached(elements):
        repeats = int(element.get(f"{_TABLE}number-rows-repeated", 1))
        if any(len(cell) or cell.get(f"{_OFFICE}value-type") for cell in element):
            yield from ((number + repeat, element) for repeat in range(repeats))
        number += repeats


def _row(number: int, element: Element, sheet: Sheet, styles: TextStyles) -> Row:
    row, column = Row(number, {}, attribute(element, "visibility", "visible") != "visible"), 0
    for cell in copy.deepcopy(element):
        repeats = min(int(cell.get(f"{_TABLE}number-columns-repeated", 1)), _MAX_COLUMNS)
        if (note := cell.find("{*}annotation")) is not None:
            sheet.comments[number, column] = notation.comment("", plain_text(note))
        styles.mark(cell)
        if text := notation.resolved(styles.marked(_value(cell), cell)):
            text = link_formulas.with_target(text, attribute(cell, "formula").partition("=")[2])
            if (link := cell.find("{*}p//{*}a")) is not None:
                sheet.links[number, column] = attribute(link, "href")
            row.cells |= dict.fromkeys(range(column, column + repeats), text)
        down, across = (
            int(attribute(cell, f"number-{e}-spanned", "1")) for e in ("rows", "columns")
        )
        if down * across > 1:
            sheet.merges.append((range(number, number + down), range(column, column + across)))
        column += repeats
    return row


def _value(cell: Element) -> str:
    """A cell holds both its value and what was displayed, which may lack the sign or digits."""
    kind = cell.get(f"{_OFFICE}value-type")
    displayed = "\n".join(plain_text(each) for each in cell if name_of(each) in ("p", "h", "list"))
    if kind == "date":
        return attribute(cell, "date-value").removesuffix("T00:00:00").replace("T", " ")
    if kind == "time" and (time := _DURATION.fullmatch(attribute(cell, "time-value"))):
        days = (int(time[2]) * 3600 + int(time[3]) * 60 + float(time[4])) / 86_400
        # A date that is shown as its time alone is saved as the hours since 1899.
        return number_formats.shown(-days if time[1] else days, "h")
    if kind not in ("float", "percentage", "currency") or displayed.startswith(("#", "Err:")):
        return displayed or attribute(cell, f"{kind}-value")
    value = float(attribute(cell, "value", "0"))
    if kind == "percentage":
        return number_formats.shown(value, "0%")
    exact = number_formats.plain(value, grouped="," in displayed)
    digits = re.sub(r"\D", "", displayed).lstrip("0")
    if value > 0 and "." not in displayed and exact.replace(",", "") == digits:
        return displayed.strip()  # A code keeps its leading zeros, and an amount its unit.
    if currency := attribute(cell, "currency"):
        return f"{exact} {currency}"
    # The display may have a unit or a label that the value needs, as 12.5萬 or 25°C.
    return f"{exact} (shown as {displayed.strip()})" if _WORDS.search(displayed) else exact


def _drawings(holder: Element, archive: Archive, pictures: Pictures) -> list[str]:
    boxes = (plain_text(each) for each in holder.iter("{*}text-box", "{*}custom-shape"))
    images = (attribute(each, "href").removeprefix("./") for each in holder.iter("{*}image"))
    return [
        *(notation.aside("text box", text) for text in boxes if text),
        *(pictures.add(archive.read(part)) for part in images if part in archive),
    ]
