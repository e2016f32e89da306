"""The dates that a page states for itself, without which "tomorrow" in an old story misleads.

A date that is not marked as the page's own could be an event's, so it is quoted with its words.
"""

import re
from datetime import date

from functions.content.formats.archive import Element

_NAMES = {
    "Published": re.compile(
        r"published_time|date_?published|pub(?:lish)?[-_]?(?:date|time)|(?:dc(?:terms)?\.)?date|time"
        r"|(?:dc\.date|dcterms)\.(?:issued|created)|citation_(?:publication_)?date"
    ),
    "Updated": re.compile(r"(?:modified|updated)_time|date_?modified"),
}
_JSON_DATE = re.compile(r'"(datePublished|dateModified)"\s*:\s*"([^"]*)"')
_DATE = re.compile(r"(?<!\d)(\d{4}|1\d\d)[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)|^(\d{4})(\d\d)(\d\d)\b")
_TIME = re.compile(r"[T ](\d\d:\d\d)(?::[\d.]+)?(Z|[+-]\d\d:?\d\d)")
_ROC_EPOCH = 1911
MAX_BYLINE_CHARS = 60
MAX_TEXTS_AFTER_HEADLINE = 60


def stated(tree: Element) -> str:
    """A line such as "Published: 2026-03-15", or nothing."""
    found = [
        (meta.get(key, "").rpartition(":")[2], meta.get("content", ""))
        for meta in tree.iter("meta")
        for key in ("property", "name", "itemprop")
    ]
    for script in tree.iter("script"):
        if script.get("type") == "application/ld+json":
            found += _JSON_DATE.findall(script.text or "")
    times = list(tree.iter("time"))
    for time in times:
        in_story = next(time.iterancestors("p", "td", "li", "aside"), None) is None
        article = next(time.iterancestors("article"), None)
        is_byline = in_story and article is not None and article.find(".//h1") is not None
        name = "pubdate" if is_byline or time.get("pubdate") is not None else ""
        found.append((time.get("itemprop") or name, time.get("datetime") or time.text or ""))
    dates: dict[str, str] = {}
    for label, names in _NAMES.items():
        values = (
            _standard(value) for name, value in found if names.fullmatch(name.lower().strip())
        )
        if value := next(filter(None, values), ""):
            dates.setdefault(value[:10], f"{label}: {value}")
    return ". ".join(dates.values()) or _byline(tree)


def _byline(tree: Element) -> str:
    """A short text with a date just below the headline."""
    headline = next((each for each in tree.iter("h1", "h2") if _is_title(each, tree)), None)
    if headline is None:
        return ""
    for text in headline.xpath(f"following::text()[position() <= {MAX_TEXTS_AFTER_HEADLINE}]"):
        holder = text.getparent().getparent() if text.is_tail else text.getparent()
        if _DATE.search(text) and holder.tag not in ("script", "style", "a"):
            around = (holder.xpath("string(..)"), holder.text_content(), text)
            lines = (" ".join(each.split()) for each in around)
            if line := next((each for each in lines if len(each) <= MAX_BYLINE_CHARS), ""):
                return f"Below the headline: {line}"
    return ""


def _is_title(heading: Element, tree: Element) -> bool:
    text = heading.text_content().strip()
    is_main = heading.tag == "h1" and heading.find(".//a") is None
    return bool(text) and (is_main or (len(text) > 5 and text in (tree.findtext(".//title") or "")))


def _standard(value: str) -> str:
    """The date in ISO form. A time with a zone is kept, since the day in Taiwan may differ."""
    if not (parts := _DATE.search(value)):
        return ""
    year, month, day = map(int, filter(None, parts.groups()))
    try:
        stated = date(year + _ROC_EPOCH * (100 <= year < 200), month, day)
    except ValueError:
        return ""
    time = _TIME.search(value)
    is_placeholder = stated <= date(1970, 1, 1)
    return "" if is_placeholder else stated.isoformat() + (f"T{time[1]}{time[2]}" if time else "")
