"""Word 97-2003 documents (.doc). anydoc reads the body; this adds the text that is kept apart.

The offsets are those of Microsoft's specification, [MS-DOC].
"""

import io
import itertools
import re
import struct
from dataclasses import replace

from xlrd.compdoc import CompDoc, CompDocError

from functions.content.formats import notation
from functions.content.formats.office import converter, word_fields
from functions.content.reading import Reading

_STORIES = ("", "", "header or footer", "", "comments", "", "text boxes", "header or footer")
"""A label for each run of the text, in the file's order. The body and its notes need none."""
_EQUATION_FIELD = re.compile(rb"\x13\0(?: \0)?E\0Q\0(?:..){1,300}?\x15\0", re.DOTALL | re.I)
_FIELD_CODE = re.compile("\x13[^\x13-\x15]*[\x14\x15]")


def read(data: bytes) -> Reading:
    reading = converter.read_body_only(_EQUATION_FIELD.sub(_as_text, data))
    try:
        asides = _asides(data)
    # The reading's note already says that this text may be missing.
    except (CompDocError, struct.error, LookupError):
        return reading
    return replace(reading, text="\n\n".join(filter(None, [reading.text, *asides])))


def _as_text(field: re.Match[bytes]) -> bytes:
    """Padded to the field's length with a character that is dropped later, so no offset moves."""
    shown = word_fields.drawn_by(field[0][2:-2].decode("utf-16-le", "replace").rstrip("\x14"))
    padded = shown.encode("utf-16-le") + "\ufeff".encode("utf-16-le") * len(field[0])
    return padded[: len(field[0])] if shown and 2 * len(shown) <= len(field[0]) else field[0]


def _asides(data: bytes) -> list[str]:
    container = CompDoc(data, logfile=io.StringIO())
    main = container.get_named_stream("WordDocument") or b""
    (flags,) = struct.unpack_from("<H", main, 0x0A)
    table = container.get_named_stream("1Table" if flags & 0x200 else "0Table") or b""
    text, ends = _text(main, table), itertools.accumulate(struct.unpack_from("<8I", main, 0x4C))
    asides = []
    for label, (start, end) in zip(_STORIES, itertools.pairwise([0, *ends]), strict=True):
        if label:
            story = text[2 * start : 2 * end].decode("utf-16-le", "replace")
            lines = re.sub("[\0-\x1f]+", "\n", _FIELD_CODE.sub("", story)).splitlines()
            asides.append(notation.aside(label, " / ".join(filter(None, dict.fromkeys(lines)))))
    return asides


def _text(main: bytes, table: bytes) -> bytes:
    """All of the text as UTF-16, joined from the pieces in which it is stored."""
    (at,) = struct.unpack_from("<I", main, 0x1A2)
    while table[at] == 1:  # Formatting comes ahead of the list of pieces.
        at += 3 + struct.unpack_from("<H", table, at + 1)[0]
    count = (struct.unpack_from("<I", table, at + 1)[0] - 4) // 12
    bounds, pieces = struct.unpack_from(f"<{count + 1}I", table, at + 5), []
    for index, (start, end) in enumerate(itertools.pairwise(bounds)):
        (offset,) = struct.unpack_from("<I", table, at + 11 + 4 * count + 8 * index)
        if offset & 0x40000000:  # One byte to a character.
            offset = (offset & 0x3FFFFFFF) // 2
            narrow = main[offset : offset + end - start]
            pieces.append(narrow.decode("cp1252", "replace").encode("utf-16-le"))
        else:
            pieces.append(main[offset : offset + 2 * (end - start)])
    return b"".join(pieces)
