"""Mail (.eml, .mbox), and pages saved as one file (.mht), which are in the same format."""

import codecs
import email
import email.policy
import re
from collections.abc import Callable, Iterator
from email.headerregistry import HeaderRegistry, UnstructuredHeader
from email.message import EmailMessage

from functions.content.formats import notation
from functions.content.formats.decoding import decoded, with_plain_line_ends
from functions.content.formats.pictures import Pictures
from functions.content.formats.web import pages
from functions.content.reading import Omission, Reading
from shared.clients.fetch import Download
from shared.media import downloads
from shared.outcomes import StepError

_HEADERS = re.compile(rb"(?:From .*\n)?(?:[!-9;-~]+:.*\n(?:[ \t].*\n)*)+")
_MIME_HEADER = re.compile(rb"^(?:MIME-Version|Content-Transfer-Encoding):", re.I | re.MULTILINE)
_NEXT_MAIL = re.compile(rb"^From .*\n(?=[!-9;-~]+:)", re.MULTILINE)
_SHOWN_HEADERS = ("From", "Reply-To", "To", "Cc", "Date", "Subject")
# These are only decoded. The parser of addresses rewrites an odd one, or fails on it.
_AS_WRITTEN = HeaderRegistry()
for _name in _SHOWN_HEADERS:
    _AS_WRITTEN.map_to_type(_name, UnstructuredHeader)  # type: ignore[arg-type]
_POLICY = email.policy.default.clone(header_factory=_AS_WRITTEN)


def is_mail(data: bytes, name: str) -> bool:
    """Word saves such pages as .doc too. A note that starts with "From:" has no MIME header."""
    headers = _HEADERS.match(_start(data[:200_000]))
    is_named = name.lower().endswith((".eml", ".mbox", ".mht", ".mhtml"))
    return headers is not None and (is_named or bool(_MIME_HEADER.search(headers[0])))


def read(data: bytes, read_file: Callable[[Download], Reading]) -> Reading:
    """`read_file` reads an attachment."""
    data = _start(data)
    sources = filter(None, _NEXT_MAIL.split(data)) if data.startswith(b"From ") else [data]
    reader = _Reader(read_file)
    try:
        mails = [email.message_from_bytes(each, policy=_POLICY) for each in sources]
        text = "\n\n".join(piece for mail in mails for piece in reader.mail(mail) if piece.strip())
    except (ValueError, LookupError):
        raise StepError("content.corrupt") from None
    return Reading(
        title=str(mails[0]["Subject"] or "") if len(mails) == 1 else "",
        text=text,
        pictures=tuple(reader.pictures.shown),
        omissions=(*reader.omissions, *reader.pictures.omissions),
    )


def _start(data: bytes) -> bytes:
    return with_plain_line_ends(data.removeprefix(codecs.BOM_UTF8).lstrip())


class _Reader:
    def __init__(self, read_file: Callable[[Download], Reading]) -> None:
        self._read_file = read_file
        self.pictures = Pictures()
        self.omissions: list[Omission] = []

    def mail(self, mail: EmailMessage) -> Iterator[str]:
        is_located = any(part["Content-Location"] for part in mail.walk())
        if mail["To"] is None and (is_located or "Saved by" in mail.get("From", "")):
            yield from self._saved_page(mail)
        else:
            yield "\n".join(f"{name}: {mail[name]}" for name in _SHOWN_HEADERS if mail[name])
            yield from self._part(mail)

    def _saved_page(self, mail: EmailMessage) -> Iterator[str]:
        """It is read as the link would be, without its pictures. Each frame or sheet is a part."""
        for part in mail.walk():
            if part.get_content_type() == "text/html":
                yield self._text(pages.read_page(_text_of(part), part["Content-Location"] or ""))

    def _part(self, part: EmailMessage) -> Iterator[str]:
        kind, name = part.get_content_type(), part.get_filename("")
        inner: list[EmailMessage] = part.get_payload() if part.is_multipart() else []  # type: ignore[assignment]
        if kind == "message/rfc822":
            for each in inner:
                yield from ("[attached mail]", *self.mail(each))
        elif inner:
            if kind == "multipart/alternative" and any(map(_has_html, inner)):
                inner = [each for each in inner if each.get_content_type() != "text/plain"]
            for each in inner:
                yield from self._part(each)
        elif kind == "text/html" and not name:
            yield self._text(pages.read_letter(_text_of(part)))
        elif (
            part.get_content_maintype() in ("text", "multipart")
            and kind != "text/calendar"
            and not name
        ):
            yield _text_of(part)
        else:
            yield notation.aside("attachment", name)
            yield self._attachment(
                Download(_bytes_of(part), "", kind, part.get_content_charset(), name)
            )

    def _text(self, page: pages.Page) -> str:
        self.omissions += [Omission("content.size_cut")] * page.cut
        return page.text

    def _attachment(self, file: Download) -> str:
        """What is no picture and cannot be read is counted in the note on pictures and objects."""
        if downloads.agent_for(file.data) != "content":
            return self.pictures.add(file.data)
        try:
            reading = self._read_file(file)
        except StepError:
            return self.pictures.add(file.data)
        self.omissions += reading.omissions
        if reading.shown_whole:  # The model would see this PDF only if it were sent by itself.
            self.omissions.append(Omission("content.pdf_text_only"))
        labels = {
            f"[picture {number}]": self.pictures.add(picture.data)
            for number, picture in enumerate(reading.pictures, 1)
        }
        return re.sub(r"\[picture \d+\]", lambda old: labels.get(old[0], old[0]), reading.text)


def _has_html(part: EmailMessage) -> bool:
    """The plain form of such a mail often only says to read the other."""
    return any(e.get_content_type() == "text/html" and _bytes_of(e).strip() for e in part.walk())


def _bytes_of(part: EmailMessage) -> bytes:
    data = part.get_payload(decode=True)
    return data if isinstance(data, bytes) else b""


def _text_of(part: EmailMessage) -> str:
    is_html = part.get_content_type() == "text/html"
    return decoded(_bytes_of(part), part.get_content_charset(), is_html=is_html)
