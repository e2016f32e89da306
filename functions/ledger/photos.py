"""Photos of receipts. What an invoice's own code says outranks what the model reads."""

from collections.abc import Sequence
from dataclasses import replace

from functions.ledger import barcodes
from functions.ledger.barcodes import Scanned
from functions.ledger.kinds.invoices import invoice_number
from functions.ledger.kinds.money import HOME
from functions.ledger.reading import Noted
from shared.prompts import Blob, Part, data
from shared.text.truncation import clip

MAX_TEXT_CHARS = 30

Found = list[tuple[int, Scanned]]
"""Each invoice with the number of its photo."""


def scanned(parts: Sequence[Part]) -> tuple[list[Part], Found]:
    """The parts with each photo numbered, and followed by what its codes say."""
    shown: list[Part] = []
    found: dict[str, tuple[int, Scanned]] = {}
    number = 0
    for part in parts:
        if not (isinstance(part, Blob) and part.mime_type.startswith("image/")):
            shown.append(part)
            continue
        number += 1
        shown += [f"Photo {number}:", part]
        for each in barcodes.scan(part.data):
            invoice, items = each.invoice, clip(", ".join(each.items), 300)
            found.setdefault(invoice.entry_id, (number, each))
            facts = f"{invoice.number}, {invoice.day}, total {each.total or 'not given'}: {items}"
            shown.append(data("An invoice in that photo, from its QR code", facts))
    return shown, list(found.values())


def corrected(entries: Sequence[Noted], found: Found) -> tuple[Noted, ...]:
    """One entry for each invoice, whether the model misread it, split it or missed it."""
    left, made = list(entries), []
    numbers = {each.invoice.number for _, each in found}
    for photo, each in found:
        added = [noted for noted in left if noted.action == "add"]
        same = [noted for noted in added if invoice_number(noted.invoice) == each.invoice.number]
        misread = [
            noted
            for noted in added
            if noted.photo in (photo, None) and invoice_number(noted.invoice) not in numbers
        ]
        # With no photo's number, it may be something else that the user has typed.
        likely = [noted for noted in misread if noted.photo or len(entries) == len(found)]
        is_alone = sum(number == photo for number, _ in found) == 1
        taken = same or likely[:1]
        # The items of one invoice, read as if each were a purchase.
        taken += [noted for noted in misread if is_alone and noted.photo and not noted.invoice]
        left = [noted for noted in left if not any(noted is other for other in taken)]
        made.append(_from(each, taken[0] if taken else Noted()))
    return (*made, *left)


def _from(scanned: Scanned, noted: Noted) -> Noted:
    invoice = scanned.invoice
    if scanned.total:
        noted = replace(noted, amount=str(scanned.total), currency=HOME, charged="", rate="")
    text = noted.text or clip("、".join(scanned.items), MAX_TEXT_CHARS)
    noted = replace(noted, type="expense", text=text, day=invoice.day)
    return replace(noted, invoice=invoice.number, business=invoice.business)
