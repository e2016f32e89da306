"""Bytes as text."""

import re

from bs4 import UnicodeDammit
from bs4.dammit import EncodingDetector

_MEANT = {"big5": "cp950", "gb2312": "gb18030", "gbk": "gb18030", "shift_jis": "cp932"}
"""What Windows and browsers mean by these names. Strict Big5 lacks everyday characters, as 恒."""


def decoded(data: bytes, charset: str | None = None, *, is_html: bool = False) -> str:
    """A byte-order mark outranks `charset`, which outranks what a page says of itself.

    A plain file declares nothing, and in Taiwan one that is not UTF-8 is nearly always Big5.
    """
    said = [charset, EncodingDetector.find_declared_encoding(data, True) if is_html else None]
    likely = [_MEANT.get(each.lower(), each) for each in said if each]
    likely = likely or ([] if is_html else ["utf-8", "cp950"])
    return UnicodeDammit(data, user_encodings=likely, is_html=True).unicode_markup or ""


def with_plain_line_ends(data: bytes) -> bytes:
    """For the formats of mail, where `=` or a line end joins two lines only if it is exact."""
    return re.sub(rb"=[ \t]+(?=\r?\n)", b"=", data if b"\n" in data else data.replace(b"\r", b"\n"))
