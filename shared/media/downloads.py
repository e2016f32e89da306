"""What users send that is not text: downloading it, and telling what it really is."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import requests

from shared import manifest
from shared.clients import fetch
from shared.clients.fetch import Download
from shared.context import Context
from shared.outcomes import StepError

LINE_CONTENT_URL = "https://api-data.line.me"
POLL_SECONDS = 45
"""How long a recording that LINE is still converting is waited for."""

_SIGNATURES = {
    rb"\xff\xd8\xff": "image/jpeg",
    rb"\x89PNG": "image/png",
    rb"GIF8[79]a.{0,121}[\0-\x08]": "image/gif",
    rb"RIFF....WEBP": "image/webp",
    rb"BM....\0\0\0\0": "image/bmp",
    rb"II\*\0|MM\0\*": "image/tiff",
    rb"\0...ftyp(?:hei[cx]|mif1)": "image/heic",
    rb"\0...ftypavif": "image/avif",
    rb"\0...ftypM4[AB]": "audio/m4a",
    rb"\0...ftypqt": "video/quicktime",
    rb"\0...ftyp": "video/mp4",
    rb"\x1a\x45\xdf\xa3": "video/webm",
    rb"ID3[\x02-\x04]|\xff[\xfb\xfa\xf3\xf2\xe3]": "audio/mp3",
    rb"\xff[\xf1\xf9]": "audio/aac",
    rb"RIFF....WAVE": "audio/wav",
    rb"OggS\0": "audio/ogg",
    rb"fLaC[\0\x80]": "audio/flac",
    rb"(?:\xef\xbb\xbf)?\s{0,99}%PDF-": "application/pdf",
}
_TRACK = re.compile(rb"hdlr.{8}(vide|soun)", re.DOTALL)


def media_type(data: bytes) -> str:
    """The type that the first bytes show, or nothing. Names and headers are often wrong."""
    found = next((t for p, t in _SIGNATURES.items() if re.match(p, data[:128], re.DOTALL)), "")
    # An MP4 with no video track is a recording, whatever its brand says.
    tracks = set(_TRACK.findall(data)) if found == "video/mp4" else set()
    return "audio/m4a" if tracks == {b"soun"} else found


def agent_for(data: bytes) -> str:
    family = media_type(data).partition("/")[0]
    kinds: dict[str, manifest.Input] = {"image": "image", "audio": "audio", "video": "video"}
    return manifest.receiver(kinds.get(family, "file"))


def load(context: Context, reference: str, wanted: fetch.Wanted = lambda _: True) -> Download:
    """`reference` is a LINE message id, or the address of content that LINE does not host.

    It waits until the instance has room for the file, which then counts until the step ends.
    """
    context.use_memory_share()
    with context.meter.working():
        if "://" in reference:
            allowed = context.settings.fetch_allow
            return fetch.fetch(reference, allowed, context.seconds_left(), wanted=wanted)
        with _line_content(context, reference) as response:
            download = fetch.read_body(response, time.monotonic() + context.seconds_left(), wanted)
    return replace(download, url="")  # LINE's address says nothing about the file.


def head(context: Context, reference: str) -> bytes:
    """A file's first bytes, which is all that `agent_for` needs. It never waits for room."""
    return load(context, reference, wanted=lambda _: False).data


@contextmanager
def _line_content(context: Context, message_id: str) -> Iterator[requests.Response]:
    """Plain HTTP, because the SDK reads a body of any size into memory and is slow to import."""
    settings, clock = context.settings, context.services.clock
    url = f"{settings.line_url or LINE_CONTENT_URL}/v2/bot/message/{message_id}/content"
    headers = {"Authorization": f"Bearer {settings.channel_token}"}
    give_up_at, pause = clock.now() + POLL_SECONDS, 0.5
    try:
        while True:
            with requests.get(url, headers=headers, stream=True, timeout=15) as response:
                if response.status_code == 200:
                    yield response
                    return
                if response.status_code in (400, 404, 410):
                    raise StepError("media.unsent" if response.status_code == 410 else "media.gone")
                if response.status_code != 202:
                    raise StepError("media.unavailable", retry=True)
            if clock.now() > give_up_at:
                raise StepError("media.not_ready", retry=True)
            clock.sleep(pause)
            pause = min(pause * 1.5, 4)
    except requests.RequestException:
        raise StepError("media.unavailable", retry=True) from None
