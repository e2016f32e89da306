"""Keeps a table's cells whole and in their columns through the main-text extractor."""

import itertools

from functions.content.formats import notation
from functions.content.formats.archive import Element
from functions.content.formats.web.clutter import BLOCKS, MAX_CELL_CHARS, holds_data, size

EMPTY = "␀"
"""Fills an empty cell, so that it is not dropped. Remove it from the extracted text."""
AS_ABOVE = "〃"
AS_LEFT = "←"
MAX_SPAN = 100


def name_icons(tree: Element) -> None:
    """A price list may say "yes" with an icon that has no words. Call it before SVG is removed."""
    for cell in tree.iter("td"):
        icon = next(cell.iter("i", "svg"), None)
        if icon is None or cell.xpath("normalize-space(.) != normalize-space(.//svg)"):
            continue
        name = cell.xpath("string(.//@aria-label|.//svg/title)") or icon.get("class", "")
        cell.text = notation.aside("icon", name)


def keep_cells(tree: Element) -> None:
    for table in list(tree.iter("table")):
        if table.find(".//table") is not None and holds_data(table):
            for inner in table.findall(".//table"):
                _flatten_table(inner)
        if table.tag != "table" or table.find(".//table") is not None:
            continue
        rows = [list(row.iterchildren("td", "th")) for row in table.iter("tr")]
        _show_controls(table)
        if not table.text_content().strip():
            continue
        for cell in itertools.chain(*rows):
            if cell.text_content().strip():
                _flatten(cell)
            else:
                cell.text = cell.xpath("string(.//@alt|.//@aria-label)").strip() or EMPTY
        if table.xpath("boolean(.//@rowspan|.//@colspan)"):
            _mark_spans(rows)


def _flatten_table(inner: Element) -> None:
    """A small table in a cell becomes that cell's text. The extractor would move it elsewhere."""
    if size(inner) > MAX_CELL_CHARS:
        return
    for part in list(inner.iter("table", "caption", "thead", "tbody", "tfoot", "tr", "td", "th")):
        is_followed = part.getnext() is not None
        part.tail = (
            {"tr": "; ", "td": ", ", "th": ", "}.get(part.tag, " ")
            if is_followed
            else f" {part.tail or ''}"
        )
        part.tag = "span"


def _show_controls(table: Element) -> None:
    """The extractor deletes form controls, and with them the values of a filled form."""
    for control in list(table.iter("input", "select", "textarea")):
        if control.tag == "select":
            text = ", ".join(each.text_content() for each in control.xpath(".//option[@selected]"))
        elif control.tag == "textarea":
            text = control.text_content()
        else:
            is_shown = control.get("type", "text") in ("text", "number", "date", "tel", "email")
            text = control.get("value", "") * is_shown
        control.clear(keep_tail=True)
        control.tag, control.text = "span", text


def _flatten(cell: Element) -> None:
    """The extractor erases lists in cells, and joins lines with nothing between them."""
    for block in list(cell.iterdescendants("br", "dt", "dd", *BLOCKS)):
        is_listed = block.tag == "li" and block.getnext() is not None
        block.text = f" {block.text or ''}"
        block.tail = ("; " if is_listed else " ") + (block.tail or "")
        block.tag = "span"


def _mark_spans(rows: list[list[Element]]) -> None:
    """Marks the further places that a merged cell covers, which would otherwise look empty."""
    covered: set[tuple[int, int]] = set()
    for y, cells in enumerate(rows):
        x = 0
        for cell in cells:
            while (y, x) in covered:
                cell.addprevious(_filler(cell, AS_ABOVE))
                x += 1
            down, across = _span(cell, "rowspan"), _span(cell, "colspan")
            covered |= {(y + i, x + j) for i in range(1, down) for j in range(across)}
            cell.attrib.pop("rowspan", None)
            # A cell that is alone in its row is a title, and is not repeated.
            if len(cells) > 1 and cell.attrib.pop("colspan", None):
                for _ in range(across - 1):
                    cell.addnext(_filler(cell, AS_LEFT))
            x += across
        while cells and (y, x) in covered:
            cells[0].getparent().append(_filler(cells[0], AS_ABOVE))
            x += 1


def _span(cell: Element, name: str) -> int:
    value = cell.get(name, "").strip()
    return min(max(int(value[:4]), 1), MAX_SPAN) if value.isdecimal() else 1


def _filler(neighbour: Element, mark: str) -> Element:
    cell = neighbour.makeelement("td")
    cell.text = mark
    return cell
