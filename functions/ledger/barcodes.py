"""The two QR codes on a Taiwanese e-invoice (電子發票證明聯)."""

import base64
import contextlib
import io
import re
from dataclasses import dataclass
from datetime import date

from functions.ledger.kinds.invoices import MINGUO_YEARS, Invoice

_HEAD = re.compile(
    rb"(?P<number>[A-Z]{2}\d{8})(?P<year>\d{3})(?P<month>\d\d)(?P<day>\d\d).{4}"
    rb"[0-9A-Fa-f]{8}(?P<total>[0-9A-Fa-f]{8})(?P<buyer>.{8}).{8}.{24}(?P<rest>.*)",
    re.DOTALL,
)
_ITEMS = re.compile(rb":.{10}:\d*:\d*:(?P<encoding>\d):(?P<items>.*)", re.DOTALL)
_CONTINUED = b"**"


@dataclass(frozen=True)
class Scanned:
    invoice: Invoice
    total: int
    """Zero for an overseas seller, whose code does not hold it."""
    items: tuple[str, ...]
    """Often only some of them, so their prices are not read."""


def scan(photo: bytes) -> list[Scanned]:
    """Every invoice in a photo that has been through `attachments.photo`."""
    import zxingcpp  # Imported here, since most steps have no photo.
    from PIL import Image

    try:
        image = Image.open(io.BytesIO(photo)).convert("L")
    except OSError:  # HEIC, which only the model can read.
        return []
    # A code's `text` is a guess at its encoding, and a wrong one for these.
    formats = zxingcpp.BarcodeFormats(zxingcpp.BarcodeFormat.QRCode)
    codes = [each.bytes for each in zxingcpp.read_barcodes(image, formats)]
    lefts = list(dict.fromkeys(each for each in codes if _HEAD.match(each)))
    rights = [each for each in codes if each.startswith(_CONTINUED)]
    # Among several invoices, nothing says which right-hand code continues which.
    right = rights[0] if len(lefts) == len(rights) == 1 else b""
    return [found for each in lefts if (found := parse(each, right))]


def parse(left: bytes, right: bytes = b"") -> Scanned | None:
    if not (head := _HEAD.match(left)):
        return None
    try:
        day = date(int(head["year"]) + MINGUO_YEARS, int(head["month"]), int(head["day"]))
    except ValueError:
        return None
    invoice = Invoice(head["number"].decode(), str(day), business=bool(head["buyer"].strip(b"0 ")))
    rest = head["rest"] + right.removeprefix(_CONTINUED)
    return Scanned(invoice, int(head["total"], 16), _item_names(rest))


def _item_names(rest: bytes) -> tuple[str, ...]:
    """Real invoices declare Big5 and hold UTF-8, so only the flag for Base64 is believed."""
    if found := _ITEMS.match(rest):
        for encoding in ("utf-8", "cp950"):
            with contextlib.suppress(ValueError):
                is_base64 = found["encoding"] == b"2"
                raw = (
                    base64.b64decode(found["items"], validate=True) if is_base64 else found["items"]
                )
                fields = raw.decode(encoding).split(":")
                return tuple(filter(None, (each.strip() for each in fields[:-2:3])))
    return ()
