"""Finds the elements that a page's own CSS strikes out, raises or lowers."""

import re
from collections.abc import Iterator

from functions.content.formats import notation
from functions.content.formats.archive import Element, name_of

_VALUES: dict[str, notation.Look] = {
    "line-through": "struck",
    **{"vertical-align:super": "superscript", "vertical-align: super": "superscript"},
    **{"vertical-align:sub": "subscript", "vertical-align: sub": "subscript"},
}
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_SIMPLE_SELECTOR = re.compile(r"(?:[\s>]*+\w*+[.#][\w-]++)++(\s+a)?")

_Rule = tuple[list[str], notation.Look]
"""The names in a selector such as "#price .old" or ".gone a", and what it does to the last."""
_UTILITY_CLASSES: list[_Rule] = [([".line-through"], "struck"), ([".strikethrough"], "struck")]


def styled(tree: Element) -> Iterator[tuple[Element, notation.Look]]:
    """By an inline style, a simple rule in the page's own style sheet, or a telling class name."""
    rules = [*_UTILITY_CLASSES, *_rules(tree)]
    last_names = {names[-1] for names, _ in rules}
    classes = {name[1:] for name in last_names if name[0] == "."}
    ids = {name[1:] for name in last_names if name[0] == "#"}
    for element in tree.iter("*"):
        if style := element.get("style"):
            style = style.lower()
            if "line-through" in style or "vertical-align" in style:
                yield from ((element, look) for value, look in _VALUES.items() if value in style)
        if (
            ((named := element.get("class")) and not classes.isdisjoint(named.split()))
            or (ids and element.get("id") in ids)
            or ("a" in last_names and name_of(element) == "a")
        ):
            own = _names(element)
            around = own.union(*map(_names, element.iterancestors()))
            for names, look in rules:
                if names[-1] in own and around.issuperset(names):
                    yield element, look


def _names(element: Element) -> set[str]:
    """Its tag, id and classes, as a selector writes them."""
    classes = (f".{name}" for name in element.get("class", "").split())
    return {name_of(element), f"#{element.get('id', '')}", *classes}


def _rules(tree: Element) -> Iterator[_Rule]:
    """Only selectors that are made of class names and ids count, and links inside those."""
    for sheet in (_COMMENT.sub("", each.text or "") for each in tree.iter("{*}style")):
        for value, look in _VALUES.items():
            for text in sheet.split(value)[:-1]:
                before, _, declarations = text[-1000:].rpartition("{")
                if "}" in declarations:  # The words are in a selector, not in a value.
                    continue
                selectors = (each.strip() for each in re.split("[{}]", before)[-1].split(","))
                for simple in filter(None, map(_SIMPLE_SELECTOR.fullmatch, selectors)):
                    yield re.findall(r"[.#][\w-]+", simple[0]) + ["a"] * bool(simple[1]), look
