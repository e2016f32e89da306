"""Contact cards (.vcf) and calendar entries (.ics), with their lines joined and decoded."""

import base64
import quopri
import re

from functions.content.formats.decoding import decoded, with_plain_line_ends
from functions.content.reading import Omission, Reading

_START = re.compile(r"\s*BEGIN:V(?:CARD|CALENDAR)\s", re.IGNORECASE)
_FOLD = r"\r?\n[ \t]"
_QUOTED_LINE = re.compile(r"^[^:\n]*QUOTED-PRINTABLE[^:\n]*:(?:.*=\r?\n)*", re.I | re.MULTILINE)
_ENCODING = re.compile(r";(?:ENCODING=)?(QUOTED-PRINTABLE|BASE64|B)(?=;|$)", re.IGNORECASE)
_CHARSET = re.compile(r";CHARSET=([\w-]+)", re.IGNORECASE)
_ATTACHED = re.compile(r"(?:\w+\.)?(?:PHOTO|LOGO|SOUND|KEY|ATTACH)\b", re.IGNORECASE)


def is_card(text: str) -> bool:
    return bool(_START.match(text))


def read(data: bytes) -> Reading:
    # Some programs fold a line in the middle of a character, so the bytes are unfolded first.
    text = decoded(re.sub(rb"(?<!=)(?<!=\r)" + _FOLD.encode(), b"", with_plain_line_ends(data)))
    text = _QUOTED_LINE.sub(lambda line: re.sub(r"=\r?\n", "", line[0]), text)
    lines, unread = [], 0
    for line in re.sub(_FOLD, "", text).splitlines():
        name, colon, value = line.partition(":")
        if _ATTACHED.match(name) and (_ENCODING.search(name) or value.startswith("data:")):
            unread += 1
        elif colon or line.strip():
            plain_name = _CHARSET.sub("", _ENCODING.sub("", name))
            lines.append(plain_name + colon + _value(name, value))
    omissions = (Omission("content.unread_pictures", count=unread),) if unread else ()
    return Reading(text="\n".join(lines), omissions=omissions)


def _value(name: str, value: str) -> str:
    if encoding := _ENCODING.search(name):
        raw, charset = value.encode(), _CHARSET.search(name)
        try:
            raw = quopri.decodestring(raw) if len(encoding[1]) > 6 else base64.b64decode(raw)
        except ValueError:
            return value
        value = decoded(raw, charset and charset[1])
    return re.sub(r"\\([nN,;:\\])", lambda each: "\n  " if each[1] in "nN" else each[1], value)
