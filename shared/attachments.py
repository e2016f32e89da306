"""Photos, recordings and videos as parts of a prompt, for the first look and for later ones."""

import io
import threading

from shared import media
from shared.context import Context
from shared.outcomes import Material, StepError
from shared.prompts import Blob, Part, Video

MAX_SIDE = 2048
MAX_PIXELS = 64_000_000
SMALL_IMAGE_BYTES = 700_000
"""Sent as it is. Twenty of these stay within a request that Gemini accepts."""
MAX_INLINE_IMAGE_BYTES = 7_000_000
MAX_VIDEO_SECONDS = 30 * 60

_decoding = threading.Lock()
"""One at a time: a decoded photo can take a quarter of the function's memory."""


def photo(data: bytes) -> Blob:
    """The image in a format and at a size that the model takes."""
    from PIL import Image, ImageOps  # Not at the top: chat rarely needs it.

    kind = media.media_type(data)
    if kind == "image/heic" and len(data) <= MAX_INLINE_IMAGE_BYTES:
        return Blob(data, kind)  # Gemini reads it, and Pillow does not.
    try:
        with _decoding, Image.open(io.BytesIO(data)) as image:
            small = max(image.size) <= MAX_SIDE and len(data) <= SMALL_IMAGE_BYTES
            # A long screenshot is scaled by area, so that its text stays readable.
            scale = min(1, MAX_SIDE / (image.width * image.height) ** 0.5)
            if max(image.size) < 3 * min(image.size):
                scale = min(1, MAX_SIDE / max(image.size))
            size = (max(1, round(image.width * scale)), max(1, round(image.height * scale)))
            image.draft("RGB", size)
            if image.width * image.height > MAX_PIXELS:
                raise StepError("media.too_many_pixels")
            image.load()
            if small and kind in ("image/jpeg", "image/png", "image/webp"):
                return Blob(data, kind)
            image.thumbnail(size)
            upright = ImageOps.exif_transpose(image).convert("RGBA")
            flat = Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright)
            flat.convert("RGB").save(scaled := io.BytesIO(), "JPEG", quality=80)
    except Image.DecompressionBombError:
        raise StepError("media.too_many_pixels") from None
    except (OSError, ValueError, SyntaxError):
        raise StepError("media.bad_image") from None
    return Blob(scaled.getvalue(), "image/jpeg")


def recording(data: bytes, *, voice_note: bool = False) -> Blob:
    kind = media.media_type(data)
    if voice_note and not kind.startswith("audio/"):
        kind = "audio/m4a"
    return Blob(data, kind if kind.startswith(("audio/", "video/")) else "video/mp4")


def youtube(url: str) -> Video:
    return Video(url, MAX_VIDEO_SECONDS)


def again(context: Context, material: Material) -> list[Part]:
    """What an earlier answer was made from, downloaded anew."""
    if material.kind == "youtube":
        return [youtube(material.url)]
    downloads = (media.load(context, reference).data for reference in material.media)
    if material.kind == "photos":
        return [photo(data) for data in downloads]
    if material.kind == "scan":
        return [Blob(data, "application/pdf") for data in downloads]
    return [recording(data) for data in downloads]
