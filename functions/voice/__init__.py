"""Recordings: a voice note is handled as if typed; a long one, or a video, is summarised."""

from dataclasses import replace

from shared import briefing, routing
from shared.arguments import MediaArguments
from shared.context import Context
from shared.media import attachments, downloads
from shared.outcomes import Answer, Delegate, Material, Outcome, StepError
from shared.prompts import Blob, Part, Prompt, Said, instructions, order
from shared.turns import Step

MAX_NOTE_SECONDS = 120
MAX_RECORDING_SECONDS = 2 * 3600
MAX_NOTE_BYTES = 4 * 1024 * 1024
MAX_NOTE_CHARS = 800
"""With MAX_NOTE_BYTES, it tells a note from a recording when LINE gives no duration."""
SILENCE = "[no speech]"

TRANSCRIBE = f"""
Transcribe the recording word for word, in the language spoken, with punctuation. Write Chinese in
traditional characters. Output only the transcript, and do not answer it. If nobody speaks, output
exactly {SILENCE}
"""
SUMMARISE = """
Answer the user's question about the recording. If there is none, summarise it: one sentence on
what it is, then the main points, and any decisions, dates or things to do.
"""


def run(step: Step, context: Context) -> Outcome:
    sent = MediaArguments.of(step)
    if sent.seconds > MAX_RECORDING_SECONDS:
        raise StepError("voice.too_long", minutes=MAX_RECORDING_SECONDS // 60)
    download = downloads.load(context, sent.media[0])
    blob = attachments.recording(download.data, voice_note=sent.kind == "audio")
    with attachments.if_refused("media.bad_recording"):
        return _note(step, blob, context) if _is_note(step, blob) else _summary(step, blob, context)


def _is_note(step: Step, blob: Blob) -> bool:
    """Whether it is a short recording of the user's own, to be handled as a request.

    A file, or a linked or quoted recording, may be someone else's words, so it is never acted on.
    """
    sent = MediaArguments.of(step)
    own, seconds = sent.kind == "audio" and not step.request, sent.seconds
    short = seconds <= MAX_NOTE_SECONDS if seconds else len(blob.data) <= MAX_NOTE_BYTES
    return own and short and blob.mime_type.startswith("audio/")


def _note(step: Step, blob: Blob, context: Context) -> Outcome:
    parts: list[Part] = [replace(blob, own=True), "Transcribe."]
    heard = context.generate(Prompt(TRANSCRIBE.strip(), [Said(parts)], fast=True))
    if not heard.text.lower().replace(SILENCE, "").strip(" .。\n"):
        raise StepError("voice.silent")
    if heard.cut_off or (not MediaArguments.of(step).seconds and len(heard.text) > MAX_NOTE_CHARS):
        return _summary(step, blob, context)
    shown = context.texts("voice.heard", transcript=heard.text)
    return Delegate(routing.message_steps(heard.text), text=shown, said=heard.text)


def _summary(step: Step, blob: Blob, context: Context) -> Answer:
    system = instructions(context.settings, SUMMARISE, context.local_time())
    before = [] if step.request else briefing.words_before(context)
    wanted = [step.request or order("Summarise."), *before]
    generated = context.generate(Prompt(system, [Said([blob, *wanted])]))
    material = Material("recording", media=MediaArguments.of(step).media)
    return replace(context.answer(generated), material=material)
