"""A PDF's text, and whether the model is given the document itself."""

import contextlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import pypdfium2
from pypdfium2 import raw

from functions.content.formats.pdf import annotations, layout
from functions.content.reading import MAX_CHARS, Omission, Reading
from shared.outcomes import StepError

MAX_SHOWN_PAGES = 100
STAMP_CHARS = 50
"""A page with a picture and less text than this counts as a scan with a number or caption."""
PRINT_FOOTER_CHARS = 400
"""The same limit when the picture fills much of the page: browsers and scanners add footers."""


@dataclass(frozen=True)
class _Page:
    text: str
    is_scan: bool
    has_picture: bool


def read(data: bytes, limit: int = MAX_CHARS) -> Reading:
    try:
        with contextlib.closing(pypdfium2.PdfDocument(data)) as document:
            document.init_forms()
            count = len(document)
            room = limit - 100
            last = _pages(document, range(count - 1, 0, -1), room // 3)
            first = _pages(document, range(count - len(last)), room - _length(last))
            middle = range(count - len(last) - 1, len(first) - 1, -1)
            if middle and _length(last) + _length(first) < room * 0.9:
                last += _pages(document, middle, room - _length(first) - _length(last))
    except pypdfium2.PdfiumError as error:
        is_locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise StepError("content.locked" if is_locked else "content.corrupt") from None
    return _reading(first, last[::-1], count)


def _reading(first: list[_Page], last: list[_Page], count: int) -> Reading:
    pages = [*first, *last]
    scans, is_shown = sum(page.is_scan for page in pages), count <= MAX_SHOWN_PAGES
    if scans > len(pages) / 2 and not is_shown:
        raise StepError("content.scan_too_long", limit=MAX_SHOWN_PAGES)
    texts, omissions = [page.text for page in pages], []
    if len(pages) < count:
        texts.insert(len(first), f"…[pages {len(first) + 1} to {count - len(last)} are left out]…")
        omissions.append(Omission("content.pages_cut", pages=count, read=len(pages)))
    if scans:
        omissions.append(Omission("content.unread_pages", count=scans))
    if any(page.has_picture and not page.is_scan for page in pages):
        omissions.append(Omission("content.pdf_text_only"))
    text = "\n\n".join(filter(None, texts))
    return Reading(text=text, omissions=tuple(omissions), shown_whole=is_shown, scanned=scans > 0)


def _length(pages: list[_Page]) -> int:
    return sum(len(page.text) + 2 for page in pages)


def _pages(document: Any, indexes: Iterable[int], room: int) -> list[_Page]:
    """As many whole pages as fit. The document's first page is read whatever its length."""
    pages = []
    for index in indexes:
        with contextlib.closing(document[index]) as source:
            page = _page(document, source)
        if (room := room - len(page.text) - 2) < 0 and index:
            break
        pages.append(page)
    return pages


def _page(document: Any, page: Any) -> _Page:
    text = layout.text_of(page, annotations.of(document, page))
    pictured = 0.0
    for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]):
        left, bottom, right, top = _outermost(image).get_bounds()
        pictured += (right - left) * (top - bottom) / (page.get_width() * page.get_height() or 1)
    is_scan = pictured > 0 and len(text) < (PRINT_FOOTER_CHARS if pictured > 0.4 else STAMP_CHARS)
    # No usable text: the letters are drawn as outlines, or the font has no Unicode mapping.
    is_drawn = len(text) < STAMP_CHARS and raw.FPDFPage_CountObjects(page) > 20 * bool(text)
    is_garbled = text.count("\ufffd") > len(text) / 4
    return _Page("" if is_garbled else text, is_scan or is_drawn or is_garbled, pictured > 0.02)


def _outermost(item: Any) -> Any:
    """The top-level object that holds `item`. Only its bounds are in the page's units."""
    return _outermost(item.container) if item.container else item
