"""The main text of a web page."""

import re
from dataclasses import dataclass

import trafilatura

MAX_MARKUP_CHARS = 1_500_000
"""Of markup left once scripts and styles are gone. The parsed tree takes some 100 times that."""

_NOT_CONTENT = re.compile(
    r"<(script|style|svg)\b[^>]*>.*?(?:</\1\s*>|\Z)", re.DOTALL | re.IGNORECASE
)


@dataclass(frozen=True)
class Page:
    title: str = ""
    text: str = ""
    description: str = ""
    """The text that the page offers for link previews."""
    asks_for_password: bool = False
    cut: bool = False


def read_page(html: str) -> Page:
    if len(html) > MAX_MARKUP_CHARS:
        html = _NOT_CONTENT.sub("", html)
    tree = trafilatura.load_html(html[:MAX_MARKUP_CHARS])
    if tree is None:
        return Page()
    title = tree.xpath("string(//meta[@property='og:title']/@content)") or tree.findtext(".//title")
    return Page(
        title=title or "",
        description=tree.xpath("string(//meta[@property='og:description']/@content)"),
        asks_for_password=bool(tree.xpath("//input[@type='password']")),
        text=trafilatura.extract(tree, favor_precision=True, include_comments=False) or "",
        cut=len(html) > MAX_MARKUP_CHARS,
    )
