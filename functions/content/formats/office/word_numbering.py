"""The labels of Word's numbered paragraphs. A file does not store them, so they are counted."""

import re

from functions.content.formats import notation, numerals
from functions.content.formats.archive import Element, attribute, is_on


def _setting(element: Element | None, path: str, default: str = "") -> str:
    return attribute(None if element is None else element.find(path), "val", default)


class Numbering:
    """Give `label` each numbered paragraph in order."""

    def __init__(self, root: Element) -> None:
        self._lists = {attribute(each, "numId"): each for each in root.iterfind("{*}num")}
        definitions = root.findall("{*}abstractNum")
        by_style = {_setting(each, "{*}styleLink"): each for each in definitions}
        by_style.pop("", None)
        self._definitions = {
            attribute(each, "abstractNumId"): by_style.get(_setting(each, "{*}numStyleLink"), each)
            for each in definitions
        }
        self._counts: dict[Element, dict[int, int]] = {}
        """By definition and level: lists that share a definition go on counting together."""
        self._restarted: set[tuple[str, int]] = set()

    def label(self, list_id: str, depth: int) -> str | None:
        """None for a plain bullet, or if there is no such list."""
        listing = self._lists.get(list_id)
        definition = self._definitions.get(_setting(listing, "{*}abstractNumId"))
        if listing is None or definition is None:
            return None
        overrides = {int(attribute(e, "ilvl", "0")): e for e in listing.iterfind("{*}lvlOverride")}
        every_level = (*definition.iter("{*}lvl"), *listing.iter("{*}lvl"))
        levels = {int(attribute(each, "ilvl", "0")): each for each in every_level}
        if (level := levels.get(depth)) is None:
            return None

        def start(at: int) -> int:
            usual = _setting(levels.get(at), "{*}start", "0")
            return int(_setting(overrides.get(at), "{*}startOverride", usual))

        counts = self._counts.setdefault(definition, {})
        restarts = _setting(overrides.get(depth), "{*}startOverride")
        if restarts and (list_id, depth) not in self._restarted:
            self._restarted.add((list_id, depth))
            counts.pop(depth, None)
        counts[depth] = counts[depth] + 1 if depth in counts else start(depth)
        for other in list(counts):
            if depth < min(other, int(_setting(levels.get(other), "{*}lvlRestart", "9"))):
                del counts[other]

        def number(placeholder: re.Match[str]) -> str:
            at = int(placeholder[1]) - 1
            style = _setting(levels.get(at), ".//{*}numFmt")
            in_digits = is_on(level.find("{*}isLgl"))
            return numerals.written(counts.setdefault(at, start(at)), "" if in_digits else style)

        pattern = _setting(level, "{*}lvlText")
        if _setting(level, ".//{*}numFmt") == "bullet":
            sign = notation.in_font(pattern, attribute(level.find(".//{*}rFonts"), "ascii"))
            return sign if sign in notation.TICKS else None
        return re.sub(r"%([1-9])", number, pattern)
