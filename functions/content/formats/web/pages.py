"""The main text of a web page."""

import itertools
import re
from dataclasses import dataclass

import lxml.etree
import lxml.html

from functions.content.formats.archive import Element
from functions.content.formats.web import (
    clutter,
    controls,
    dates,
    figures,
    formatting,
    outline,
    tables,
    writing,
)
from shared.text import links
from shared.text.truncation import MIDDLE_LEFT_OUT

MAX_TAGS = 30_000
MAX_MARKUP_CHARS = 3_000_000
"""Both count what is left once scripts and styles are gone."""

_NOT_CONTENT = re.compile(
    r"<(script|style|svg)(?=[\s>])[^<>]*(?<!/)>.*?(?:</\1\s*>|\Z)|<!--.*?(?:-->|\Z)"
    r"|(?<=;base64,)[\w+/=]+",
    re.DOTALL | re.IGNORECASE,
)
_ROW = re.compile(r"<tr\b", re.IGNORECASE)
_TAG = re.compile("<[a-zA-Z]")
_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufdd0-\ufdef\ufffe\uffff]")
_REFERENCE = re.compile(r"&#(?:[xX][0-9a-fA-F]{1,6}|\d{1,7});?")
_NEVER_SHOWN = ("title", "script", "style", "svg", "template", "iframe", "video", "audio")
_PRONUNCIATION = ("rt", "rp")
_EARLY_END = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)


@dataclass(frozen=True)
class Page:
    title: str = ""
    text: str = ""
    description: str = ""
    """The text that the page offers for link previews."""
    asks_for_password: bool = False
    has_scripts: bool = False
    cut: bool = False
    table_rows: int = 0
    """The row count of a page that was cut, which may be a spreadsheet exported as HTML."""
    footer_bytes: int = 0
    """How much of the text is the site's footer, which even an empty frame has."""
    dated: str = ""
    """When the page says that it was published and updated."""


def read_page(html: str, url: str = "") -> Page:
    markup, cut = _within_limits(html)
    tree, gave_up = _parsed(markup)
    title = _meta(tree, "og:title") or tree.findtext(".//title") or tree.xpath("string(//h1)")
    description = _meta(tree, "og:description") or _meta(tree, "description")
    asks_for_password = any(e.get("type", "").lower() == "password" for e in tree.iter("input"))
    dated = dates.stated(tree)
    types = outline.declared_types(tree)
    _write_out(tree)
    clutter.remove(outline.Outline(tree, url, str(title), description, types))
    figures.write_out_pictures(tree)
    return Page(
        title=str(title).strip(),
        text=writing.text_of(tree),
        description=description,
        asks_for_password=asks_for_password,
        has_scripts=bool(re.search("<script", html, re.IGNORECASE)),
        cut=cut or gave_up,
        table_rows=sum(1 for _ in _ROW.finditer(html)) if cut else 0,
        footer_bytes=sum(len(writing.text_of(e).encode()) for e in tree.xpath(outline.FOOTERS)[:1]),
        dated=dated,
    )


def read_letter(html: str) -> Page:
    """All of a mail's text. Where each link really leads is how a false one is told."""
    markup, cut = _within_limits(html)
    tree, gave_up = _parsed(markup)
    _write_out(tree)
    for link in tree.xpath("//a[@href]"):
        host = links.host(link.get("href"))
        if host and host != links.host(link.text_content().strip()):
            link.tail = f" ({host}){link.tail or ''}"
    figures.write_out_pictures(tree)
    return Page(text=writing.text_of(tree), cut=cut or gave_up)


def _within_limits(html: str) -> tuple[str, bool]:
    """The markup that is parsed, and whether its middle had to be left out."""
    if len(html) > MAX_MARKUP_CHARS or html.count("<") > MAX_TAGS:
        html = _NOT_CONTENT.sub("", html)
    starts = [tag.start() for tag in itertools.islice(_TAG.finditer(html), MAX_TAGS + 1)]
    if len(starts) <= MAX_TAGS and len(html) <= MAX_MARKUP_CHARS:
        return html, False
    tags, chars = MAX_TAGS // 3, MAX_MARKUP_CHARS // 3
    head_end = min([*starts[2 * tags :][:1], 2 * chars])
    earliest = max(head_end, len(html) - chars)
    late_starts = [tag.start() for tag in _TAG.finditer(html, earliest)][-tags:]
    tail = html[late_starts[0] if len(late_starts) > 9 else earliest :]
    if row := _ROW.search(tail[:5000]):  # Half a row would shift columns.
        tail = tail[row.start() :]
    return f"{html[:head_end]}<p>{MIDDLE_LEFT_OUT}</p>{tail}", True


def _parsed(markup: str) -> tuple[Element, bool]:
    """The tree, and whether the parser gave up early, as it does under 2,048 unclosed tags.

    Like a browser, it takes a fragment for a page, and reads on past a misplaced </html>.
    """
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    whole = "<html>" + _CONTROLS.sub("", _EARLY_END.sub("", _REFERENCE.sub(_if_shown, markup)))
    tree = lxml.html.document_fromstring(whole.encode(errors="replace"), parser)
    return tree, bool(parser.error_log.filter_from_fatals())


def _if_shown(reference: re.Match[str]) -> str:
    """lxml parses a control character that is written as `&#11;`, but refuses to write it back."""
    digits = reference[0].strip("&#;").lower()
    code = int(digits[1:], 16) if digits[0] == "x" else int(digits)
    return "" if code <= 0xFFFF and _CONTROLS.match(chr(code)) else reference[0]


def _write_out(tree: Element) -> None:
    """Edits the tree until its text is what the page shows."""
    formatting.write_out(tree)
    tables.name_icons(tree)
    lxml.etree.strip_elements(tree, *_NEVER_SHOWN, *_PRONUNCIATION, with_tail=False)
    controls.write_out(tree)
    tables.write_out(tree)
    writing.keep_line_ends(tree)


def _meta(tree: Element, name: str) -> str:
    path = "string(//meta[@property=$name or @name=$name]/@content)"
    return str(tree.xpath(path, name=name)).strip()
