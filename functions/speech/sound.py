"""From words to a published MP3. A failure is only a note, so the text still arrives."""

import io
import re
import wave
from dataclasses import dataclass

import lameenc

from functions.speech import script
from shared.base import logs
from shared.context import Context
from shared.erasure.fence import ErasedError
from shared.media import publishing
from shared.outcomes import Media, StepError
from shared.prompts import Blob, Prompt, Said
from shared.storage.store import UnavailableError

KILOBITS = 48
"""The bit rate, per second. It is constant, so a file's size gives its duration."""
QUOTED_CHARS = 12
SAMPLE_BYTES = 2
_BARE_SAMPLES = re.compile(r"audio/(?:l16|pcm)\b.*rate=(\d{4,5})\b", re.IGNORECASE)
"""The media type of sound with no WAV header, which some speech models give."""


@dataclass(frozen=True)
class Limit:
    text_bytes: int
    seconds: int
    """How long the model is waited for."""


FULL = Limit(3000, 110)
BRIEF = Limit(1200, 30)
"""For the answer to a voice note, whose text waits for the sound."""


def of(text: str, limit: Limit, context: Context) -> tuple[tuple[Media, ...], tuple[str, ...]]:
    """The sound, if it could be made, and notes on what it lacks."""
    texts, whole = context.texts, script.spoken(text)
    if not whole:
        return (), (texts("speech.nothing"),)
    words = script.beginning(whole, limit.text_bytes)
    try:
        generated = context.generate(Prompt("", [Said([words])], makes="sound"), limit.seconds)
        file = publishing.publish(context, "mp3", mp3(generated.made or Blob(b"", "")))
    except ErasedError:
        raise
    except (StepError, TimeoutError, UnavailableError) as error:
        logs.warning("speech failed", cause=getattr(error, "key", type(error).__name__))
        cause = texts(error.key, **error.values) if isinstance(error, StepError) else ""
        return (), (texts("speech.failed", cause=cause),)
    media = (Media("sound", file.url, len(file.data) * 8 // KILOBITS),)
    if generated.cut_off:
        return media, (texts("speech.stopped"),)
    ending = " ".join(words[-QUOTED_CHARS:].split())
    return media, () if words == whole else (texts("speech.cut", ending=ending),)


def mp3(sound: Blob) -> bytes:
    """The model gives uncompressed sound, which LINE does not play."""
    rate, channels, samples = _decoded(sound)
    if channels not in (1, 2) or len(samples) < SAMPLE_BYTES * channels:
        raise StepError("model.empty")
    encoder = lameenc.Encoder()
    encoder.set_in_sample_rate(rate)
    encoder.set_channels(channels)
    encoder.set_bit_rate(KILOBITS)
    encoder.silence()
    # A sound that was cut off can end in the middle of a sample.
    whole = samples[: len(samples) - len(samples) % (SAMPLE_BYTES * channels)]
    try:
        return bytes(encoder.encode(whole) + encoder.flush())
    except RuntimeError:
        raise StepError("model.empty") from None


def _decoded(sound: Blob) -> tuple[int, int, bytes]:
    """The sample rate, the number of channels, and the samples if they have 16 bits."""
    try:
        with wave.open(io.BytesIO(sound.data)) as wav:
            is_16_bit = wav.getsampwidth() == SAMPLE_BYTES
            samples = wav.readframes(wav.getnframes()) if is_16_bit else b""
            return wav.getframerate(), wav.getnchannels(), samples
    except (wave.Error, EOFError):
        bare = _BARE_SAMPLES.match(sound.mime_type)
        return (int(bare[1]), 1, sound.data) if bare else (0, 0, b"")
