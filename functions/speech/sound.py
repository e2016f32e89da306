"""From words to a published MP3. A failure is only a note, so the text still arrives."""

import io
import wave
from dataclasses import dataclass

import lameenc

from functions.speech import script
from shared.context import Context
from shared.erasure.fence import ErasedError
from shared.media import publishing
from shared.outcomes import Media, StepError
from shared.prompts import Prompt, Said
from shared.runtime import logs
from shared.storage.store import UnavailableError

KILOBITS = 48
"""The bit rate, per second. It is constant, so a file's size gives its duration."""
QUOTED_CHARS = 12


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
        file = publishing.publish(
            context, "mp3", mp3(generated.made.data if generated.made else b"")
        )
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


def mp3(wav: bytes) -> bytes:
    """The model gives WAV, which LINE does not play."""
    encoder = lameenc.Encoder()
    try:
        with wave.open(io.BytesIO(wav)) as sound:
            encoder.set_in_sample_rate(sound.getframerate())
            encoder.set_channels(sound.getnchannels())
            samples = sound.readframes(sound.getnframes())
    except (wave.Error, EOFError):
        samples = b""
    if not samples:
        raise StepError("model.empty")
    encoder.set_bit_rate(KILOBITS)
    encoder.silence()
    return bytes(encoder.encode(samples) + encoder.flush())
