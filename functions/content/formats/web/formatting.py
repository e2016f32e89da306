"""Writes into a page's text what its formatting says: exponents, struck prices and ticks."""

import re

from functions.content.formats import notation, numerals
from functions.content.formats.archive import Element, name_of
from functions.content.formats.web import mathml, styles, tick_boxes

_LOOKS: dict[str, notation.Look] = {
    **{"sup": "superscript", "sub": "subscript"},
    **{"del": "struck", "s": "struck", "strike": "struck"},
}
MAX_RAISED_CHARS = 12
"""Longer text that CSS raises or lowers is being lined up with something, and is no exponent."""
_AMOUNT = re.compile(r"(?:[A-Z]{0,3}[$€£¥￥] ?)?\d[\d,.]*\d ?\D?")


def write_out(tree: Element) -> None:
    """Call it while the page still has its style sheets. The tree may be HTML or XHTML."""
    tagged = reversed(list(tree.iter(*(f"{{*}}{tag}" for tag in _LOOKS))))
    looks = {element: _LOOKS[name_of(element)] for element in tagged}
    for element, look in styles.styled(tree):
        is_short = not len(element) and 0 < len((element.text or "").strip()) <= MAX_RAISED_CHARS
        if look == "struck" or (is_short and name_of(element) in ("span", "font", "small")):
            looks.setdefault(element, look)
    for element, look in looks.items():
        is_citation = look == "superscript" and element.xpath("boolean(.//@href|../@href)")
        if not is_citation:
            _rewrite(element, look)
        elif (text := "".join(element.itertext()).strip()).isdecimal():
            # Otherwise "in 2020" with footnote 3 would read as 20203.
            _set_text(element, f"[{text}]")
    for formula in list(tree.iter("math")):
        if source := mathml.latex(formula):
            _set_text(formula, f"${source}$")
    tick_boxes.write_out(tree)
    _separate_amounts(tree)
    for listing in tree.iter("ol"):
        _number(listing)
    for time in tree.iter("time"):  # The extractor deletes these, even from within a sentence.
        if time.getparent().tag in ("p", "td", "th", "dd") or (time.tail or "").strip():
            time.tag = "span"


def _separate_amounts(tree: Element) -> None:
    """Two prices side by side would read as one, if the CSS that strikes one is elsewhere."""
    for first in tree.xpath("//span[following-sibling::node()[1][self::span]][not(*)]"):
        second = first.getnext()
        differs = second.get("class") != first.get("class")
        if differs and _AMOUNT.fullmatch(first.text or "") and _AMOUNT.fullmatch(second.text or ""):
            first.tail = " "


def _number(listing: Element) -> None:
    """Rules and steps are referred to by number. A list of links is a menu or a breadcrumb."""
    items, start = listing.findall("li"), listing.get("start", "1")
    is_plain = listing.get("reversed") is None and re.fullmatch(r"\d{1,6}", start)
    if is_plain and listing.xpath("count(li[.//a]) * 2 < count(li)"):
        style = numerals.BY_SAMPLE.get(listing.get("type", "1"), "decimal")
        number = int(start) - 1
        for item in items:
            own = item.get("value", "")
            number = int(own) if re.fullmatch(r"\d{1,6}", own) else number + 1
            first = next((each for each in item.iter() if (each.text or "").strip()), item)
            first.text = f"{numerals.written(number, style)}. {(first.text or '').lstrip()}"


def _rewrite(element: Element, look: notation.Look) -> None:
    if look != "struck":
        _set_text(element, notation.written("".join(element.itertext()), look, element.tail or ""))
        return
    if len(element) and all(name_of(each) == "span" for each in element.iterdescendants()):
        element.text = "".join(element.itertext())  # One price in several pieces.
        del element[:]
    for each in element.iter():  # Piece by piece, since it may hold whole paragraphs.
        each.text = _struck(each.text)
        if each is not element:
            each.tail = _struck(each.tail)
    if name_of(element) in _LOOKS:
        element.tag = element.tag.removesuffix(name_of(element)) + "span"


def _struck(text: str | None) -> str | None:
    return notation.written(text, "struck") if text and "~~" not in text else text


def _set_text(element: Element, text: str) -> None:
    element.clear(keep_tail=True)
    element.tag, element.text = element.tag.removesuffix(name_of(element)) + "span", text
