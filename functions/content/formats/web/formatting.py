"""Writes into a page's text what its formatting says: exponents, struck prices and ticks."""

from functions.content.formats import notation
from functions.content.formats.archive import Element, name_of
from functions.content.formats.web import mathml, styles

_LOOKS: dict[str, notation.Look] = {
    **{"sup": "superscript", "sub": "subscript"},
    **{"del": "struck", "s": "struck", "strike": "struck"},
}
MAX_RAISED_CHARS = 12
"""Longer text that CSS raises or lowers is being lined up with something, and is no exponent."""


def write_out(tree: Element) -> None:
    """Call it while the page still has its style sheets. The tree may be HTML or XHTML."""
    tagged = reversed(list(tree.iter(*(f"{{*}}{tag}" for tag in _LOOKS))))
    looks = {element: _LOOKS[name_of(element)] for element in tagged}
    for element, look in styles.styled(tree):
        is_short = not len(element) and 0 < len((element.text or "").strip()) <= MAX_RAISED_CHARS
        if look == "struck":
            looks[element] = look
        elif is_short and name_of(element) in ("span", "font", "small"):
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
    _separate_numbers(tree)


def _separate_numbers(tree: Element) -> None:
    """A room and a time, or two prices, would read as one number without the CSS that parts them.

    Editors split a number anywhere, but they give each piece a style or a language.
    """
    for second in tree.iter("span", "time"):
        if (first := second.getprevious()) is None or first.tail:
            continue
        pair = (first, second)
        if any(len(each) or each.get("style") or each.get("lang") for each in pair):
            continue
        left, right = (each.text or "" for each in pair)
        if min(len(left), len(right)) > 1 and left[-1].isdecimal() and right[0].isdecimal():
            first.tail = " "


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
