"""Photos, recordings and videos as parts of a prompt, when first sent and for later questions."""

import contextlib
import io
import threading
import warnings
from collections.abc import Iterator
from typing import TYPE_CHECKING

from shared.capacity import shares
from shared.context import Context
from shared.media import downloads
from shared.outcomes import Material, StepError
from shared.prompts import Blob, Part, Video

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_SIDE = 2048
MAX_STRIP_SIDE = 16_384
MAX_PIXELS = 25_000_000
MAX_JPEG_PIXELS = 120_000_000
"""An ordinary JPEG can be decoded straight to a fraction of its size."""
SMALL_IMAGE_BYTES = 700_000
"""An image up to this size is not re-encoded. Twenty of them fit in one request to Gemini."""
MAX_INLINE_IMAGE_BYTES = 7_000_000
MAX_VIDEO_SECONDS = 30 * 60

_FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "BMP", "TIFF", "AVIF")
_ORIENTATION = 0x0112
_decoding = threading.Lock()
"""One at a time: a decoded photo can take a third of the function's memory."""


def photo(data: bytes) -> Blob:
    """The image upright, in a format and at a size that the model takes.

    From here on only the result counts against the step's memory, so do not keep `data`.
    """
    kept = 0
    try:
        blob = _for_the_model(data)
        kept = len(blob.data)
        return blob
    finally:
        if share := shares.current():
            share.give_back(max(len(data) - kept, 0))


def _for_the_model(data: bytes) -> Blob:
    kind = downloads.media_type(data)
    if kind == "image/heic":  # Gemini reads it, and Pillow does not.
        if len(data) > MAX_INLINE_IMAGE_BYTES:
            raise StepError("fetch.too_large", megabytes=MAX_INLINE_IMAGE_BYTES // 10**6)
        return Blob(data, kind)
    with _opened(data) as image:
        size = _fitted(*image.size)
        small = size == image.size and len(data) <= SMALL_IMAGE_BYTES
        # Decoding at a reduced size saves no memory for a progressive JPEG.
        if not image.info.get("progressive"):
            image.draft("RGB", size)
        if image.width * image.height > MAX_PIXELS:
            raise StepError("media.too_many_pixels")
        image.load()
        upright = image.getexif().get(_ORIENTATION, 1) == 1
        is_plain = upright and not image.mode.startswith("I;16")
        if small and is_plain and kind in ("image/jpeg", "image/png", "image/webp"):
            return Blob(data, kind)
        return Blob(_as_jpeg(image, size), "image/jpeg")


def has_more_frames(data: bytes) -> bool:
    """Whether the image has several frames, as an animation or a fax does. `photo` keeps one."""
    if downloads.media_type(data) not in ("image/gif", "image/tiff", "image/webp"):
        return False
    with _opened(data) as image:
        return bool(getattr(image, "is_animated", False))


@contextlib.contextmanager
def _opened(data: bytes) -> Iterator["Image"]:
    from PIL import Image  # Imported here, since most steps need no Pillow.

    # Pillow only warns at its limit and refuses at twice that; a warning would spoil the logs.
    Image.MAX_IMAGE_PIXELS = MAX_JPEG_PIXELS // 2
    warnings.filterwarnings("ignore", module=r"PIL\.")
    try:
        with _decoding, contextlib.closing(Image.open(io.BytesIO(data), formats=_FORMATS)) as image:
            yield image
    except Image.DecompressionBombError:
        raise StepError("media.too_many_pixels") from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError):
        raise StepError("media.bad_image") from None


def _fitted(width: int, height: int) -> tuple[int, int]:
    longer = max(width, height)
    scale = min(1, MAX_SIDE / longer)
    # A long screenshot is scaled by area, not by its longer side, to stay readable.
    if longer >= 3 * min(width, height):
        scale = min(1, MAX_SIDE / (width * height) ** 0.5, MAX_STRIP_SIDE / longer)
    return max(1, round(width * scale)), max(1, round(height * scale))


def _as_jpeg(image: "Image", size: tuple[int, int]) -> bytes:
    from PIL import Image, ImageOps

    if image.mode.startswith("I;16"):  # Converting 16-bit grey directly would clip it to white.
        image = image.convert("I").point(lambda value: value / 256).convert("L")
    if image.mode not in ("RGB", "RGBA", "L") or "transparency" in image.info:
        image = image.convert("RGBA")
    exif = image.getexif()
    scaled = image.resize(size, Image.Resampling.LANCZOS).convert("RGBA")
    flat = Image.alpha_composite(Image.new("RGBA", size, "white"), scaled).convert("RGB")
    flat.getexif()[_ORIENTATION] = exif.get(_ORIENTATION, 1)
    ImageOps.exif_transpose(flat).save(saved := io.BytesIO(), "JPEG", quality=80)
    return saved.getvalue()


def recording(data: bytes, *, voice_note: bool = False) -> Blob:
    if not data:
        raise StepError("media.bad_recording")
    kind = downloads.media_type(data)
    if voice_note and not kind.startswith("audio/"):
        kind = "audio/m4a"
    return Blob(data, kind if kind.startswith(("audio/", "video/")) else "video/mp4")


@contextlib.contextmanager
def if_refused(key: str) -> Iterator[None]:
    """When the model refuses a request with an attachment, name the attachment as the cause."""
    try:
        yield
    except StepError as error:
        raise (StepError(key) if error.key == "model.refused" else error) from None


def youtube(url: str) -> Video:
    return Video(url, MAX_VIDEO_SECONDS)


def again(context: Context, material: Material) -> list[Part]:
    """What an earlier answer was made from, downloaded anew."""
    if material.kind == "youtube":
        return [youtube(material.url)]
    if material.kind == "photos":
        return [photo(downloads.load(context, reference).data) for reference in material.media]
    loaded = (downloads.load(context, reference).data for reference in material.media)
    if material.kind == "scan":
        return [Blob(data, "application/pdf") for data in loaded]
    return [recording(data) for data in loaded]
