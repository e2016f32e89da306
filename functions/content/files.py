"""The text of PDF and Office files, whose kind is told from their bytes."""

import contextlib
from dataclasses import dataclass

from shared.outcomes import StepError

MAX_SCANNED_PAGES = 100
_CONTAINERS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf")


@dataclass(frozen=True)
class Pdf:
    text: str
    scanned: bool


def read_pdf(data: bytes, enough_chars: int) -> Pdf:
    """PDFium is not thread-safe, so callers take turns."""
    import pypdfium2  # Not at the top: most links are web pages.

    texts: list[str] = []
    pictures = False
    try:
        with contextlib.closing(pypdfium2.PdfDocument(data)) as document:
            page_count = len(document)
            for page in document:
                text = page.get_textpage().get_text_bounded().replace("\r\n", "\n").strip()
                if len(text) < 50:
                    images = page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
                    pictures = pictures or next(images, None) is not None
                texts.append(text)
                page.close()
                if sum(map(len, texts)) > enough_chars:
                    break
    except pypdfium2.PdfiumError as error:
        locked = error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD
        raise StepError("content.locked" if locked else "content.corrupt") from None
    text = "\n\n".join(filter(None, texts))
    scanned = (pictures or not text) and len(text) <= enough_chars
    if scanned and page_count > MAX_SCANNED_PAGES:
        raise StepError("content.scan_too_long", limit=MAX_SCANNED_PAGES)
    return Pdf(text, scanned)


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
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise StepError("content.locked") from None
        whole_archive = b"PK\x05\x06" in data[-66_000:]
        raise StepError("content.unsupported" if whole_archive else "content.corrupt") from None
    except anydoc.ConvertError:
        raise StepError("content.corrupt") from None
