"""What a phone needs of a picture or a sound.

LINE accepts a message without looking at its file, and the user then sees a broken one. The
simulator looks at once, and refuses the message, so that the fault cannot go unnoticed.
"""

import io
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from infra import loopback
from infra.loopback import Request, Response

Sites = Mapping[str, Callable[[Request], Response]]
"""What answers under each address."""

_MAX_BYTES = {"originalContentUrl": 10_000_000, "previewImageUrl": 1_000_000}
_MAX_AUDIO_BYTES = 200_000_000
_TOLERANCE_MILLISECONDS = 250
_RATES = {3: (44100, 48000, 32000), 2: (22050, 24000, 16000), 0: (11025, 12000, 8000)}
_MPEG_1_KBITS = (0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 0)
_MPEG_2_KBITS = (0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160, 0)


def faults(messages: list[dict[str, Any]], sites: Sites) -> Iterator[str]:
    for number, message in enumerate(messages):
        for field in (each for each in _MAX_BYTES if each in message):
            if fault := _fault(message, field, sites):
                yield f"messages[{number}].{field}: {fault}"


def mp3_milliseconds(data: bytes) -> float:
    """By counting frames. Zero unless it is MP3 frames from start to end."""
    at, total = 0, 0.0
    while at + 4 <= len(data):
        sync, kind, speed = data[at : at + 3]
        version, rate_index = kind >> 3 & 3, speed >> 2 & 3
        kbits = (_MPEG_1_KBITS if version == 3 else _MPEG_2_KBITS)[speed >> 4]
        if (sync, kind & 0xE6) != (0xFF, 0xE2) or version == 1 or rate_index == 3 or not kbits:
            return 0
        rate, samples = _RATES[version][rate_index], 1152 if version == 3 else 576
        at += samples * 125 * kbits // rate + (speed >> 1 & 1)
        total += 1000 * samples / rate
    return total


def _fault(message: dict[str, Any], field: str, sites: Sites) -> str:
    response = _fetch(message[field], sites, {})
    if response.status != 200 or not isinstance(response.body, bytes):
        return f"the address answered {response.status}"
    data, kind = response.body, response.headers.get("Content-Type", "")
    if message["type"] == "image":
        return "the file is too large" if len(data) > _MAX_BYTES[field] else _picture(data, kind)
    if _fetch(message[field], sites, {"range": "bytes=0-1"}).body != data[:2]:
        return "a phone's player needs range requests"
    if kind == "audio/mp4" and data[4:8] == b"ftyp" and len(data) <= _MAX_AUDIO_BYTES:
        return ""
    if kind != "audio/mpeg" or len(data) > _MAX_AUDIO_BYTES or not mp3_milliseconds(data):
        return "not an MP3 or M4A, served as one"
    off_by = abs(mp3_milliseconds(data) - message["duration"])
    return "the duration is not the file's" if off_by > _TOLERANCE_MILLISECONDS else ""


def _picture(data: bytes, kind: str) -> str:
    from PIL import Image

    try:
        with Image.open(io.BytesIO(data), formats=("JPEG", "PNG")) as image:
            image.load()
            return "" if image.get_format_mimetype() == kind else "the content type is wrong"
    except OSError:
        return "not a JPEG or PNG"


def _fetch(url: str, sites: Sites, headers: dict[str, str]) -> Response:
    """Besides `sites` it reaches loopback only, without TLS."""
    for address, handle in sites.items():
        if address and url.startswith(f"{address}/"):
            return handle(Request("GET", url.removeprefix(address), headers))
    if local := re.fullmatch(r"https://127\.0\.0\.1:(\d+)(/.*)", url):
        try:
            return loopback.call(int(local[1]), Request("GET", local[2], headers), timeout=30)
        except OSError:
            pass
    return Response(502)
