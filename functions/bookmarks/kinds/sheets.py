"""A spreadsheet as it is kept: each sheet's cells as CSV, by the sheet's name, compressed."""

import base64
import json
import zlib

MAX_PACKED_BYTES = 6_000_000
"""Of one file. With its text and its part of the index, it must fit in one commit."""
PIECE_BYTES = 300_000


def packed(sheets: dict[str, str]) -> str:
    text = json.dumps(sheets, ensure_ascii=False)
    return base64.b64encode(zlib.compress(text.encode(errors="replace"))).decode()


def unpacked(text: str) -> dict[str, str]:
    sheets: dict[str, str] = json.loads(zlib.decompress(base64.b64decode(text))) if text else {}
    return sheets
