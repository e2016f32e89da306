"""The pictures in a file, numbered for its text and made ready for the model."""

import contextlib
import io
import time

from PIL import Image

from functions.content.reading import Omission
from shared.media import attachments
from shared.outcomes import StepError
from shared.prompts import Blob

MAX_PICTURES = 20
MAX_TOTAL_BYTES = 10_000_000
MAX_CPU_SECONDS = 7
"""Decoding stops here, so that heavy pictures cannot use up the time allowed for the file."""
ENOUGH_SIDE = 1000
MAX_ICONS = 4
"""An icon can be a tick that matters, but many must not crowd out the real pictures."""
ICON_SIDE = 48
RULE_SIDE = 8


class Pictures:
    def __init__(self) -> None:
        self.shown: list[Blob] = []
        self._unread = 0
        self._icons = 0
        self._labels: dict[int, str] = {}
        self._cpu_seconds = 0.0

    def add(self, data: bytes) -> str:
        """Returns the label that stands for the picture in the text. A repeat is sent once."""
        if (key := hash(data)) not in self._labels:
            self._labels[key] = self._label(data)
        return self._labels[key]

    @property
    def omissions(self) -> tuple[Omission, ...]:
        return (Omission("content.unread_pictures", count=self._unread),) if self._unread else ()

    def _label(self, data: bytes) -> str:
        if _is_icon(data):
            self._icons += 1
            if self._icons > MAX_ICONS:
                return "[icon]"
        if picture := self._prepared(data):
            self.shown.append(picture)
            return f"[picture {len(self.shown)}]"
        self._unread += 1
        return "[picture or object, not read]"

    def _prepared(self, data: bytes) -> Blob | None:
        if len(self.shown) == MAX_PICTURES or self._cpu_seconds > MAX_CPU_SECONDS:
            return None
        started = time.process_time()
        try:
            picture = attachments.photo(_reduced(data))
        except (StepError, MemoryError, OSError, ValueError, Image.DecompressionBombError):
            return None
        finally:
            self._cpu_seconds += time.process_time() - started
        total = sum(len(each.data) for each in (*self.shown, picture))
        return picture if total <= MAX_TOTAL_BYTES else None


def _reduced(data: bytes) -> bytes:
    """Decoding a camera's JPEG at a half or a quarter of its size is far quicker than scaling."""
    if not data.startswith(b"\xff\xd8"):
        return data
    with Image.open(io.BytesIO(data), formats=("JPEG",)) as image:
        size = image.size
        image.draft("RGB", (ENOUGH_SIDE, ENOUGH_SIDE))
        if image.size == size:
            return data
        image.save(saved := io.BytesIO(), "JPEG", quality=80, exif=image.getexif())
    return saved.getvalue()


def _is_icon(data: bytes) -> bool:
    """Whether it is as small as a bullet, rule or spacer. Only the image's header is read."""
    with (
        contextlib.suppress(OSError, ValueError, Image.DecompressionBombError),
        Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "GIF")) as image,
    ):
        return max(image.size) <= ICON_SIDE or min(image.size) <= RULE_SIDE
    return False
