"""Writes a page's tree as lines of text, with its headings, lists and rows kept apart."""

import re

from functions.content.formats import notation, numerals
from functions.content.formats.archive import Element

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
BLOCKS = frozenset(
    {
        *HEADINGS,
        *("html", "body", "main", "article", "section", "header", "footer", "aside", "nav"),
        *("div", "p", "pre", "blockquote", "address", "center", "hr", "figure", "figcaption"),
        *("ul", "ol", "li", "dl", "dt", "dd", "table", "caption", "tr", "td", "th", "marquee"),
        *("form", "fieldset", "legend", "details", "summary", "dialog", "noscript"),
    }
)
MAX_ROW_CELLS = 12
MAX_ROW_CELL_CHARS = 60
_LABEL = "fanline-number"
_BREAK = "\ufde0"
"""Ends a line. Unicode reserves it for a program's own use."""
_MARK = "\ufde1"
"""Follows a bullet or a heading's mark, and joins it to the next words, whatever block has them."""


def text_of(root: Element) -> str:
    pieces: list[str] = []
    pending: list[Element | str] = [root]  # Not by recursion: unclosed tags nest very deep.
    while pending:
        if isinstance(each := pending.pop(), str):
            pieces.append(each)
            continue
        before, after = _edges(each)
        row = _row(each)
        pieces += [before, row or ""]
        pending.append(after)
        if row is None:
            pieces.append(each.text or "")
            for child in reversed(each):
                pending += [child.tail or "", child]
    lines, marks = [], ""
    for line in "".join(pieces).split(_BREAK):
        mark, _, words = line.rpartition(_MARK)
        marks = mark if marks.strip() in ("", "-") and mark else marks
        if (words := " ".join(words.split())).strip("\u200b "):
            lines.append(marks + words)
            marks = ""
    return "\n".join(lines)


def keep_line_ends(tree: Element) -> None:
    """In preformatted text, a line end in the source is one on the screen."""
    for element in tree.xpath("//pre|//textarea|//*[contains(@style, 'pre')]"):
        if element.tag in ("pre", "textarea") or "white-space:pre" in _style(element):
            for each in element.iter():
                each.text = each.text and each.text.replace("\n", _BREAK)
                if each is not element:
                    each.tail = each.tail and each.tail.replace("\n", _BREAK)


def is_hidden(element: Element) -> bool:
    is_marked = "hidden" in element.attrib or element.get("class") == "hidden"
    return is_marked or "display:none" in _style(element)


def _style(element: Element) -> str:
    return "".join(element.get("style", "").lower().split())


def _edges(element: Element) -> tuple[str, str]:
    """What is written before and after an element's text."""
    tag = element.tag
    if tag == "br":
        return _BREAK, ""
    if tag == "dd" and (term := element.getprevious()) is not None and term.tag == "dt":
        return " ", _BREAK
    if tag == "dt" and (value := element.getnext()) is not None and value.tag == "dd":
        return _BREAK, " "
    if tag in ("button", "textarea"):
        return " ", " "
    if tag not in BLOCKS:
        return "", ""
    mark = ""
    if tag in HEADINGS[1:]:
        mark = "#" * int(tag[1]) + " "
    elif tag == "li":
        depth = min(sum(1 for _ in element.iterancestors("li")), 5)
        mark = "  " * depth + element.get(_LABEL, "- ")
    elif tag == "ol":
        _number(element)
    if mark and any(text.strip() for text in element.itertext()):
        return _BREAK + mark + _MARK, _BREAK
    return _BREAK, _BREAK


def _number(listing: Element) -> None:
    """Rules and steps are referred to by number."""
    items = listing.findall("li")
    step = 1 if listing.get("reversed") is None else -1
    style = numerals.BY_SAMPLE.get(listing.get("type", "1"), "decimal")
    number = _integer(listing.get("start", ""), 1 if step == 1 else len(items)) - step
    for item in items:
        number = _integer(item.get("value", ""), number + step)
        item.set(_LABEL, f"{numerals.written(number, style)}. ")


def _integer(text: str, default: int) -> int:
    return int(text) if re.fullmatch(r"\s*[-+]?\d{1,6}\s*", text) else default


def _row(element: Element) -> str | None:
    """A table's row, or a label and its values that are laid out as one, on one line."""
    if element.tag == "tr":
        if element.xpath("boolean(node()[not(self::td or self::th)][normalize-space()])"):
            return None  # Words outside its cells would be lost.
        cells = [" ".join(text_of(cell).split()) for cell in element.iterchildren("td", "th")]
        return notation.table_row(cells) if any(cells) else ""
    if element.tag not in ("div", "li") or not 2 <= len(element) <= MAX_ROW_CELLS:
        return None
    if (element.text or "").strip() or not all(map(_is_cell, element)):
        return None
    cells = [" ".join(cell.text_content().split()) for cell in element]
    if max(map(len, cells)) > MAX_ROW_CELL_CHARS or sum(map(bool, cells)) < 2:
        return None
    if len(cells) == 2 and not (cells[0][-1].isdecimal() and cells[1][0].isdecimal()):
        return " ".join(cells)
    return notation.table_row(cells)


def _is_cell(element: Element) -> bool:
    """A <div> with no class is a line that someone typed in an editor."""
    is_box = element.tag == "div" and element.get("class")
    has_lines = any(each.tag in BLOCKS or each.tag == "br" for each in element.iterdescendants())
    return bool(is_box) and not (element.tail or "").strip() and not has_lines
