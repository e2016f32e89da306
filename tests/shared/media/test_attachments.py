"""What a model is given for an image or a recording."""

import struct
import zlib

import pytest
from PIL import Image

from shared.media import attachments, downloads
from shared.outcomes import StepError
from tests.support import samples
from tests.support.samples import image, mp4, opened


def seen(data):
    return opened(attachments.photo(data).data)


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP"])
def test_a_small_photo_is_sent_as_it_is(format):
    blob = attachments.photo(data := image(format=format))
    assert (blob.data, blob.mime_type) == (data, f"image/{format.lower()}")


@pytest.mark.parametrize("format", ["GIF", "BMP", "TIFF", "AVIF"])
def test_a_format_that_the_model_refuses_is_converted(format):
    assert downloads.agent_for(data := image(format=format)) == "vision"
    assert seen(data).format == "JPEG"
    assert seen(data).getpixel((9, 9)) == pytest.approx((255, 0, 0), abs=4)


@pytest.mark.parametrize(
    ("size", "scaled"),
    [
        ((4000, 3000), (2048, 1536)),
        ((8000, 6000), (2048, 1536)),
        ((500, 6000), (500, 6000)),
        ((1000, 16000), (512, 8192)),
        ((4, 32768), (2, 16384)),
    ],
)
def test_scaling_keeps_a_long_screenshot_readable(size, scaled):
    assert seen(image(128, size, mode="L")).size == scaled


def test_a_photo_taken_sideways_is_turned_upright():
    exif = Image.Exif()
    exif[0x0112] = 6
    assert seen(image(size=(64, 48), exif=exif)).size == (48, 64)


def test_transparency_becomes_white_and_deep_grey_stays_grey():
    assert seen(image((0, 0, 0, 0), format="TIFF", mode="RGBA")).getpixel((0, 0)) == (255, 255, 255)
    assert seen(image(32768, format="TIFF", mode="I;16")).getpixel((0, 0)) == (128, 128, 128)


def png_claiming(width, height):
    data = image(format="PNG")
    header = b"IHDR" + struct.pack(">2I", width, height) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


@pytest.mark.parametrize("side", [5001, 9000, 60_000])
def test_too_many_pixels_are_refused_before_decoding(side):
    with pytest.raises(StepError, match="too_many_pixels"):
        attachments.photo(png_claiming(side, side))


@pytest.mark.parametrize("data", [b"", b"not an image", image(size=(640, 480))[:900]], ids=len)
def test_a_damaged_image(data):
    with pytest.raises(StepError, match="bad_image"):
        attachments.photo(data)


def test_heic_goes_as_it_is_within_the_models_limit():
    assert attachments.photo(mp4(brand=b"heic")).mime_type == "image/heic"
    with pytest.raises(StepError, match="too_large"):
        attachments.photo(mp4(brand=b"heic", padding=7_000_000))


@pytest.mark.parametrize(
    ("data", "kind"),
    [
        (samples.NOTE, "audio/m4a"),
        (mp4(b"soun") + b"chance spells vide", "audio/m4a"),
        (samples.FILM, "video/mp4"),
        (mp4(b"vide", brand=b"qt  "), "video/quicktime"),
        (samples.wav(), "audio/wav"),
        (b"ID3\x03\0\0", "audio/mp3"),
        (b"OggS\0\x02", "audio/ogg"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_recordings_are_told_by_their_bytes(data, kind):
    assert (downloads.agent_for(data), attachments.recording(data).mime_type) == ("voice", kind)
