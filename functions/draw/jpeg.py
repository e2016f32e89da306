"""Pictures as LINE takes them."""

import io

from PIL import Image

from shared.outcomes import StepError

MAX_BYTES = 1_000_000
"""LINE's limit for a preview. Within it, one file is both the preview and the original."""


def opened(data: bytes) -> Image.Image:
    """On white, since a JPEG has no transparency."""
    try:
        image = Image.open(io.BytesIO(data), formats=("JPEG", "PNG", "WEBP")).convert("RGBA")
    except OSError:
        raise StepError("media.bad_image") from None
    return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")


def of(image: Image.Image) -> bytes:
    while True:
        # Without subsampling, coloured lettering keeps its edges.
        image.save(saved := io.BytesIO(), "JPEG", quality=88, subsampling=0)
        if saved.tell() <= MAX_BYTES:
            return saved.getvalue()
        image = image.resize((max(image.width * 5 // 6, 1), max(image.height * 5 // 6, 1)))
