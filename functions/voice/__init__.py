"""Recordings: a voice note is handled as if typed; a long one, or a video, is summarised."""

from dataclasses import replace

from shared import attachments, media, routing
from shared.context import Context
from shared.outcomes import Answer, Delegate, Material, Outcome, StepError
from shared.prompts import Part, Prompt, Said, data, instructions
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
    kind, seconds = step.args.get("kind"), int(step.args.get("seconds", 0))
    if seconds > MAX_RECORDING_SECONDS:
        raise StepError("voice.too_long", minutes=MAX_RECORDING_SECONDS // 60)
    download = media.load(context, step.args["media"])
    blob = attachments.recording(download.data, voice_note=kind == "audio")
    spoken = blob.mime_type.startswith("audio/") and kind != "video"
    short = seconds <= MAX_NOTE_SECONDS and (seconds or len(blob.data) <= MAX_NOTE_BYTES)
    # Only a user's own note may act for them: a linked or quoted one is somebody else's words.
    own = step.args["media"] == context.turn.messages[0] or kind == "audio"
    if not (spoken and short and own) or step.request:
        return _summary(step, blob, Material("recording", media=(step.args["media"],)), context)

    heard = context.generate(Prompt(TRANSCRIBE.strip(), [Said([blob, "Transcribe."])], fast=True))
    if SILENCE in heard.text.lower():
        raise StepError("voice.silent")
    if not seconds and len(heard.text) > MAX_NOTE_CHARS:
        material = Material("text", "A recording's transcript", heard.text)
        return _summary(step, data(material.title, heard.text), material, context)
    shown = context.texts("voice.heard", transcript=heard.text)
    return Delegate(routing.route(heard.text), text=shown, said=heard.text)


def _summary(step: Step, recording: Part, material: Material, context: Context) -> Answer:
    system = instructions(context.settings, SUMMARISE, context.local_time())
    generated = context.generate(Prompt(system, [Said([recording, step.request or "Summarise."])]))
    return replace(context.answer(generated), material=material)
