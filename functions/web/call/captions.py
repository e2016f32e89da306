"""Transcripts as people in Taiwan write. Gemini's can be simplified, with spaces between words."""

import re
from functools import cache

from opencc import OpenCC

_GAP = re.compile(r"(?<=[\u3000-\u9fff\uff00-\uffef]) +(?=[\u3000-\u9fff\uff00-\uffef])")
_KANA = re.compile(r"[\u3040-\u30ff]")


def written(text: str) -> str:
    """Only text with a character that Taiwan does not use is converted: 后 or 里 may be meant."""
    text = _GAP.sub("", " ".join(text.encode(errors="replace").decode().replace("\0", "").split()))
    simplified = any(c.encode("gb2312", "ignore") and not c.encode("cp950", "ignore") for c in text)
    if simplified and not _KANA.search(text):
        return str(_converter().convert(text)).replace("臺", "台")
    return text


@cache
def _converter() -> OpenCC:
    return OpenCC("s2tw")
