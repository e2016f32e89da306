"""Finds the elements that a page's own CSS strikes out, raises or lowers."""

import re
from collections.abc import Iterator

from functions.content.formats import notation
from functions.content.formats.archive import Element

_VALUES: dict[str, notation.Look] = {
    "line-through": "struck",
    **{"vertical-align:super": "superscript", "vertical-align: super": "superscript"},
    **{"vertical-align:sub": "subscript", "vertical-align: sub": "subscript"},
}
_STYLED_TAGS = [
    f"{{*}}{tag}"
    for tags in ("span div p font b i em u strong small", "li tr td dd")
    for tag in tags.split()
]
_SIMPLE_SELECTOR = re.compile(r"(?:[\s>]*+\w*+\.[\w-]++)++")

_Rule = tuple[list[str], notation.Look]
"""The class names of a selector such as ".price .old", and what it does to the last one."""
_UTILITY_CLASSES: list[_Rule] = [(["line-through"], "struck"), (["strikethrough"], "struck")]


def styled(tree: Element) -> Iterator[tuple[Element, notation.Look]]:
    """By an inline style, a simple rule in the page's own style sheet, or a telling class name."""
    rules = [*_UTILITY_CLASSES, *_rules(tree)]
    last_names = {names[-1] for names, _ in rules}
    for element in tree.iter(*_STYLED_TAGS):
        if style := element.get("style"):
            style = style.lower()
            if "line-through" in style or "vertical-align" in style:
                yield from ((element, look) for value, look in _VALUES.items() if value in style)
        if (classes := element.get("class")) and not last_names.isdisjoint(own := classes.split()):
            nested = (element, *element.iterancestors())
            around = {name for each in nested for name in each.get("class", "").split()}
            for names, look in rules:
                if names[-1] in own and around.issuperset(names):
                    yield element, look


def _rules(tree: Element) -> Iterator[_Rule]:
    """Only selectors that are made of class names count."""
    for sheet in (each.text or "" for each in tree.iter("{*}style")):
        for value, look in _VALUES.items():
            for text in sheet.split(value)[:-1]:
                before, _, declarations = text[-1000:].rpartition("{")
                if "}" in declarations:  # The words are in a selector, not in a value.
                    continue
                selectors = (each.strip() for each in re.split("[{}]", before)[-1].split(","))
                for selector in filter(_SIMPLE_SELECTOR.fullmatch, selectors):
                    yield re.findall(r"\.([\w-]+)", selector), look
