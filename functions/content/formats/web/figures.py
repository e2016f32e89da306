"""Recognises the facts that people most often ask a page for, by how they are written."""

import re

from functions.content.formats import notation
from functions.content.formats.archive import Element

MAX_LABEL_CHARS = 30
_OFFERED = re.compile(
    r"""
      (?:[$€£¥￥]|\bNTD?)\s?\d | \d\s?[元円]                  # A price,
    | \d[:：]\d\d\s?[-–—~～〜至到]\s?\d                        # opening hours,
    | \d[/.-]\d\d?\s?[（(]\s?(?:週|星期)?[一二三四五六日]       # a date with its weekday,
    | (?<!\d{4}年)(?<!\d)\d\d?\s?月\s?\d\d?\s?[日號]        # or one with no Western year
      (?!\s?\d\d:\d\d\s*$)                                  # that is not a time stamp.
    """,
    re.VERBOSE,
)
_DATE_OR_PHONE = re.compile(
    r"\d\s?月\s?\d\d?\s?[日號]|(?<![\d/])(?:1\d\d[/.]\d\d?[/.]|\d\d?/)\d\d?(?![\d/])"
    r"|(?<!\d)0\d{1,3}[-) ]+\d{3,4}[- ]?\d{3}"
)


def stated(element: Element) -> bool:
    """Whether it has a price, opening hours, a date, a phone number or a table with headings."""
    text = element.text_content()
    has_table = element.find(".//th") is not None and element.find(".//td") is not None
    return has_table or bool(_OFFERED.search(text) or _DATE_OR_PHONE.search(text))


def offered(element: Element) -> bool:
    """The same for a box of links, where most dates and amounts are those of other pages' news.

    Sessions and goods have theirs on short lines: beside the links, or in a good share of them.
    """
    labels = f".//text()[string-length(normalize-space()) <= {MAX_LABEL_CHARS}]"
    if any(map(_OFFERED.search, element.xpath(f"{labels}[not(ancestor::a)]"))):
        return True
    linked = sum(bool(_OFFERED.search(text)) for text in element.xpath(f"{labels}[ancestor::a]"))
    return linked * 5 >= max(element.xpath("count(.//a)"), 1)


def write_out_pictures(tree: Element) -> None:
    """A notice is often a poster, whose description is then all the text that there is."""
    for picture in tree.xpath("//img[@alt][not(ancestor::td)]"):
        is_photo = picture.xpath("boolean(ancestor::figure/figcaption|ancestor::a)")
        if _OFFERED.search(picture.get("alt")) and not is_photo:
            picture.text = notation.aside("picture", picture.get("alt"))
