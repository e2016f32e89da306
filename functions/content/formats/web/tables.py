"""Tells tables of data from those that lay out a page, and keeps cells in their columns."""

import itertools

from functions.content.formats import notation
from functions.content.formats.archive import Element
from functions.content.formats.web.writing import BLOCKS

MAX_CELL_CHARS = 300
AS_ABOVE = "〃"
AS_LEFT = "←"
MAX_SPAN = 100
_ROWS = "tr|*/tr|*/form/tr"


def name_icons(tree: Element) -> None:
    """A price list may say "yes" with an icon that has no words. Call it before SVG is removed."""
    for cell in tree.iter("td"):
        icon = next(cell.iter("i", "svg"), None)
        if icon is None or cell.xpath("normalize-space(.) != normalize-space(.//svg)"):
            continue
        name = cell.xpath("string(.//@aria-label|.//svg/title)") or icon.get("class", "")
        cell.text = notation.aside("icon", name)


def write_out(tree: Element) -> None:
    for table in list(tree.iter("table")):
        if table.tag != "table":  # It has become a part of a cell's text.
            continue
        rows = [list(row.iterchildren("td", "th")) for row in table.xpath(_ROWS)]
        cells = list(itertools.chain(*rows))
        if _lays_out(table, rows, cells):
            for part in [table, *table.xpath(_ROWS), *cells]:
                part.tag = "center"
            continue
        for inner in table.findall(".//table"):
            _flatten_table(inner)
        for cell in cells:
            if cell.text_content().strip():
                _flatten(cell)
            else:
                cell.text = cell.xpath("string(.//@alt|.//@aria-label)").strip()
        if table.xpath("boolean(.//@rowspan|.//@colspan)"):
            _mark_spans(rows)


def _lays_out(table: Element, rows: list[list[Element]], cells: list[Element]) -> bool:
    """Whether it holds one long story, or tables but no data of its own."""
    if all(len(row) < 2 for row in rows):
        return True
    if any(cell.tag == "th" for cell in cells):
        return False
    long = [cell for cell in cells if _size(cell) > MAX_CELL_CHARS]
    if table.find(".//table") is None:
        return any(len(cell.xpath(".//p|.//br")) > 3 for cell in long)
    plain = sum(cell.find(".//table") is None and _size(cell) > 0 for cell in cells)
    return bool(long) or plain * 2 < len(cells) or sum(len(row) > 1 for row in rows) < 2


def _size(element: Element) -> int:
    return len("".join(element.text_content().split()))


def _flatten_table(inner: Element) -> None:
    """A table in a cell becomes that cell's text."""
    for part in list(inner.iter("table", "caption", "thead", "tbody", "tfoot", "tr", "td", "th")):
        is_followed = part.getnext() is not None
        part.tail = (
            {"tr": "; ", "td": ", ", "th": ", "}.get(part.tag, " ")
            if is_followed
            else f" {part.tail or ''}"
        )
        part.tag = "span"


def _flatten(cell: Element) -> None:
    """A row is one line, so a list in a cell is written with semicolons."""
    for block in list(cell.iterdescendants("br", *BLOCKS)):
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
