"""Writes into a page's text what its formatting says: exponents, struck prices and ticks."""

import re

from functions.content.formats import notation, numerals
from functions.content.formats.archive import Element, name_of

_STYLED_TAGS = [
    f"{{*}}{tag}"
    for tag in ["span", "div", "p", "font", "b", "i", "em", "strong", "small", "li", "td", "dd"]
]
_CLASS_SELECTOR = re.compile(r"(?:[\s>]*+\w*+\.[\w-]++)++")
_LOOKS: dict[str, notation.Look] = {
    **{"sup": "superscript", "sub": "subscript"},
    **{"del": "struck", "s": "struck", "strike": "struck"},
}


def write_out(tree: Element) -> None:
    """Call it while the page still has its style sheets. The tree may be HTML or XHTML."""
    for element in reversed(list(tree.iter(*(f"{{*}}{tag}" for tag in _LOOKS)))):
        look = _LOOKS[name_of(element)]
        is_citation = look == "superscript" and element.xpath("boolean(.//@href|../@href)")
        if not is_citation:
            _rewrite(element, look)
        elif (text := "".join(element.itertext()).strip()).isdecimal():
            # Otherwise "in 2020" with footnote 3 would read as 20203.
            _set_text(element, f"[{text}]")
    for element in _struck_by_style(tree):
        _rewrite(element, "struck")
    for formula in list(tree.iter("{*}math")):
        source = formula.get("alttext") or formula.findtext(".//{*}annotation")
        if source and formula.tag == "math":
            _set_text(formula, f"${source.strip()}$")
    for box in list(tree.iter("input")):
        in_text = next(box.iterancestors("p", "td", "li"), None) is not None
        if in_text and box.get("type") in ("checkbox", "radio"):
            _set_text(box, notation.tick_box(box.get("checked") is not None))
    for listing in tree.iter("ol"):
        _number(listing)
    for time in tree.iter("time"):  # The extractor deletes these, even from within a sentence.
        if time.getparent().tag in ("p", "td", "th", "dd") or (time.tail or "").strip():
            time.tag = "span"


def _number(listing: Element) -> None:
    """Rules and steps are referred to by number. A list of links is a menu or a breadcrumb."""
    items, start = listing.findall("li"), listing.get("start", "1")
    is_plain = listing.get("reversed") is None and re.fullmatch(r"\d{1,6}", start)
    if is_plain and listing.xpath("count(li[.//a]) * 2 < count(li)"):
        style = numerals.BY_SAMPLE.get(listing.get("type", "1"), "decimal")
        for number, item in enumerate(items, int(start)):
            first = next((each for each in item.iter() if (each.text or "").strip()), item)
            first.text = f"{numerals.written(number, style)}. {(first.text or '').lstrip()}"


def _rewrite(element: Element, look: notation.Look) -> None:
    if look != "struck":
        _set_text(element, notation.written("".join(element.itertext()), look))
        return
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


def _struck_by_style(tree: Element) -> list[Element]:
    """By an inline style, a simple rule in the page's own style sheet, or a telling class name."""
    selectors = [["line-through"], ["strikethrough"], *_struck_selectors(tree)]
    last_names = {names[-1] for names in selectors}
    struck = []
    for element in tree.iter(*_STYLED_TAGS):
        if "line-through" in element.get("style", ""):
            struck.append(element)
        elif not last_names.isdisjoint(own := element.get("class", "").split()):
            nested = (element, *element.iterancestors())
            around = {name for each in nested for name in each.get("class", "").split()}
            if any(names[-1] in own and around.issuperset(names[:-1]) for names in selectors):
                struck.append(element)
    return struck


def _struck_selectors(tree: Element) -> list[list[str]]:
    """The class names in each selector that has nothing else, such as ".price .old"."""
    found = []
    for sheet in (each.text or "" for each in tree.iter("{*}style")):
        for text in sheet.split("line-through")[:-1]:
            before, _, declarations = text[-1000:].rpartition("{")
            if "}" in declarations:  # The words are in a selector, not in a value.
                continue
            selectors = (each.strip() for each in re.split("[{}]", before)[-1].split(","))
            simple = filter(_CLASS_SELECTOR.fullmatch, selectors)
            found += [re.findall(r"\.([\w-]+)", selector) for selector in simple]
    return found
