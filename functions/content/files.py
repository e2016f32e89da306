"""The text of PDF and Office files, whose kind is told from their bytes."""

import contextlib
from collections.abc import Iterator
from typing import Any

from functions.content.reading import MAX_CHARS, Reading
from shared.outcomes import StepError

MAX_SCANNED_PAGES = 100
STAMP_CHARS = 50
"""A scanned page may still have a little text: its number, or the scanner's stamp."""
_ZIP = b"PK\x03\x04"
_CONTAINERS = (_ZIP, b"\xd0\xcf\x11\xe0", b"{\\rtf")


def read_pdf(data: bytes) -> Reading:
    import pypdfium2  # Not at the top: most links are web pages.

    try:
        with contextlib.closing(pypdfium2.PdfDocument(data)) as document:
            page_count, pages = len(document), list(_first_pages(document))
    except pypdfium2.PdfiumError as error:
        locks = (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
        raise StepError(
            "content.locked" if error.err_code in locks else "content.corrupt"
        ) from None
    text = "\n\n".join(text for text, _ in pages if text)
    pictures = sum(is_picture for _, is_picture in pages)
    if text and not pictures:
        return Reading("", text)
    if page_count <= MAX_SCANNED_PAGES and len(text) <= MAX_CHARS:
        return Reading("", text, scanned=True)
    if not text or pictures > len(pages) / 2:
        raise StepError("content.scan_too_long", limit=MAX_SCANNED_PAGES)
    return Reading("", text, unread_pages=pictures)


def _first_pages(document: Any) -> Iterator[tuple[str, bool]]:
    """Each page's text and whether it is only a picture, until there is more than enough text."""
    from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE

    length = 0
    for page in document:
        text = page.get_textpage().get_text_bounded().replace("\r\n", "\n").strip()
        images = page.get_objects([FPDF_PAGEOBJ_IMAGE])
        yield text, len(text) < STAMP_CHARS and next(images, None) is not None
        page.close()
        if (length := length + len(text)) > 2 * MAX_CHARS:
            return


def read_office(data: bytes) -> str | None:
    """Word, Excel, PowerPoint, OpenDocument, RTF or EPUB as Markdown; None for anything else."""
    if not data.startswith(_CONTAINERS):
        return None
    import anydoc

    try:
        return anydoc.to_markdown_bytes(data)
    except anydoc.EncryptedError:
        raise StepError("content.locked") from None
    except anydoc.ResourceLimitError:
        raise StepError("content.too_complex") from None
    except anydoc.UnsupportedError:
        # A locked .docx, .xlsx or .pptx is an older kind of container with this stream in it.
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise StepError("content.locked") from None
        whole_archive = data.startswith(_ZIP) and b"PK\x05\x06" in data[-66_000:]
        raise StepError("content.unsupported" if whole_archive else "content.corrupt") from None
    except anydoc.ConvertError:
        raise StepError("content.corrupt") from None
