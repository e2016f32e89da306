"""The text and pictures of anydoc's document model.

Its Markdown is not used, because that escapes punctuation and does not say where pictures are.
"""

import re
import textwrap
from collections.abc import Iterable

import anydoc

from functions.content.formats import notation, numerals
from functions.content.formats.pictures import Pictures
from functions.content.reading import Omission, Reading
from shared.outcomes import StepError

_LIST_FORMATS = {
    "lower_alpha": "lowerLetter",
    "upper_alpha": "upperLetter",
    "lower_roman": "lowerRoman",
    "upper_roman": "upperRoman",
}
_FILE_NAME = re.compile(r".*\.(?:png|jpe?g|gif|bmp|tiff?|webp|svg|[ew]mf)", re.IGNORECASE)


def read(data: bytes, extras: Iterable[bytes] = ()) -> Reading:
    """`extras` are pictures and objects that anydoc does not find, such as a letterhead."""
    try:
        document = anydoc.to_document(data)
    except anydoc.EncryptedError:
        raise StepError("content.locked") from None
    except anydoc.ResourceLimitError:
        raise StepError("content.too_complex") from None
    except anydoc.UnsupportedError:
        raise StepError("content.unsupported") from None
    except anydoc.ConvertError:
        raise StepError("content.corrupt") from None
    return _Writer(document).reading(extras)


def read_body_only(data: bytes) -> Reading:
    """For a file that could not be prepared first: an older format, or one too large to edit."""
    return read(data).with_omission(Omission("content.body_only"))


class _Writer:
    def __init__(self, document: anydoc.Document) -> None:
        self._document = document
        self._assets = document.assets
        self._placed: set[int] = set()
        self._pictures = Pictures()
        self._note_numbers = {note.id: number for number, note in enumerate(document.notes, 1)}

    def reading(self, extras: Iterable[bytes]) -> Reading:
        pieces = [self._blocks(self._document.blocks, "\n\n")]
        for number, note in enumerate(self._document.notes, 1):
            pieces.append(f"[^{number}]: {self._blocks(note.blocks)}")
        # The older formats list their pictures without saying where they are.
        pieces += [self._picture(each.id) for each in self._assets if each.id not in self._placed]
        pieces += map(self._pictures.add, extras)
        return Reading(
            text="\n\n".join(pieces),
            pictures=tuple(self._pictures.shown),
            omissions=self._pictures.omissions,
        )

    def _blocks(self, blocks: list[anydoc.Block] | None, separator: str = "\n") -> str:
        return separator.join(filter(str.strip, map(self._block, blocks or ())))

    def _block(self, block: anydoc.Block) -> str:
        if block.table:
            return self._table(block.table)
        if block.list:
            return self._list(block.list)
        if block.kind == "block_quote":
            return textwrap.indent(self._blocks(block.blocks), "> ")
        if block.kind == "math":
            return f"$${block.text}$$"
        text = block.text or notation.resolved(self._inlines(block.content))
        return f"{'#' * block.level} {text}" if block.level and text else text

    def _list(self, listing: anydoc.List) -> str:
        lines = []
        for number, item in enumerate(listing.items, listing.start):
            counted = numerals.written(number, _LIST_FORMATS.get(listing.marker, "decimal")) + "."
            label = "-" if listing.marker == "bullet" else item.marker_label or counted
            lines.append(f"{label} " + self._blocks(item.blocks).replace("\n", "\n  "))
        return "\n".join(lines)

    def _table(self, table: anydoc.Table) -> str:
        rows: list[list[str]] = []
        for slots in table.grid:
            rows.append(row := [])
            is_title = sum(slot.cell is not None for slot in slots) == 1
            for slot in slots:
                y, x = slot.origin_row or 0, slot.origin_col or 0
                if slot.cell:
                    row.append(self._blocks(slot.cell.blocks))
                else:
                    row.append("" if is_title and rows[y] is row else notation.merged(rows[y][x]))
        if all(len(row) == 1 for row in rows):  # A frame around some text.
            return "\n".join(row[0] for row in rows)
        width = max(map(len, rows))
        padded = (row + [""] * (width - len(row)) for row in rows if any(row))
        return "\n".join(map(notation.table_row, padded))

    def _inlines(self, inlines: list[anydoc.Inline] | None) -> str:
        return "".join(map(self._inline, inlines or ()))

    def _inline(self, inline: anydoc.Inline) -> str:
        match inline.kind:
            case "text":
                struck = inline.style and inline.style.strike
                return notation.marked(inline.text or "", ["struck"] if struck else [])
            case "link":
                text, target = self._inlines(inline.content), inline.target
                elsewhere = target and target.kind == "external" and target.value != text
                return f"{text} ({target.value})" if target and elsewhere else text
            case "image":
                alt = "" if _FILE_NAME.fullmatch(inline.alt or "") else inline.alt or ""
                asset = inline.source.asset_id if inline.source else None
                return self._picture(asset) + notation.aside("description", alt)
            case "note_ref":
                return f"[^{self._note_numbers.get(inline.note_id or '', '?')}]"
            case "math":
                return f"${inline.text}$"
            case "checkbox":
                return notation.tick_box(bool(inline.checked))
        return "\n" if inline.kind == "line_break" else ""

    def _picture(self, asset: int | None) -> str:
        """A picture that is only linked to has no asset, and counts as unread."""
        if asset is None:
            return self._pictures.add(b"")
        self._placed.add(asset)
        return self._pictures.add(self._assets[asset].data)
