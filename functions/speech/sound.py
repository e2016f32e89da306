"""From words to a published MP3. A failure is only a note, so the text still arrives."""

import io
import re
import wave
from dataclasses import dataclass
from functools import partial

import lameenc

from functions.speech.script import Script, pieces
from shared.base import logs
from shared.context import Context
from shared.conversation.marks import ErasedError
from shared.media import publishing
from shared.outcomes import Media, StepError
from shared.prompts import Blob, Prompt, Said
from shared.storage.store import UnavailableError

KILOBITS = 48
"""The bit rate, per second. It is constant, so a file's size gives its duration."""
PIECE_BYTES = 600
"""Pieces are made side by side, since the model is reported to take 30 s for twice as much."""
QUOTED_CHARS = 12
_FAILURES = (StepError, TimeoutError, UnavailableError)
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


def of(script: Script, limit: Limit, context: Context) -> tuple[tuple[Media, ...], tuple[str, ...]]:
    """The sound, if it could be made, and notes on what it lacks."""
    texts = context.texts
    words, cut_to = script.spoken(limit.text_bytes, texts)
    if not words:
        return (), (texts("speech.nothing"),)
    try:
        data, whole = _recorded(words, limit, context)
        file = publishing.publish(context, "mp3", data)
    except ErasedError:
        raise
    except _FAILURES as error:
        logs.warning("speech failed", cause=getattr(error, "key", type(error).__name__))
        cause = texts(error.key, **error.values) if isinstance(error, StepError) else ""
        return (), (texts("speech.failed", cause=cause),)
    media = (Media("sound", file.url, len(file.data) * 8 // KILOBITS),)
    if not whole:
        return media, (texts("speech.stopped"),)
    ending = " ".join(cut_to[-QUOTED_CHARS:].split())
    return media, (texts("speech.cut", ending=ending),) if cut_to else ()


def _recorded(words: str, limit: Limit, context: Context) -> tuple[bytes, bool]:
    """The MP3, and whether it is whole. It ends at a piece that failed, so it never has a gap."""
    clock = context.services.clock
    started = [
        clock.start(partial(_piece, piece.strip(), limit.seconds, context))
        for piece in pieces(words, PIECE_BYTES)
    ]
    while not all(each.done() for each in started):
        clock.sleep(0.02)
    data = b""
    for each in started:
        if data and isinstance(each.exception(), _FAILURES):
            return data, False
        sound, cut_off = each.result()
        data += sound  # MP3 files of one format can be joined end to end.
        if cut_off:
            return data, False
    return data, True


def _piece(words: str, seconds: int, context: Context) -> tuple[bytes, bool]:
    generated = context.generate(Prompt("", [Said([words])], makes="sound"), seconds)
    return mp3(generated.made or Blob(b"", "")), generated.cut_off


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
