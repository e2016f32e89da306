"""Photos: one model call for all that were sent together, in order."""

from dataclasses import replace

from functions.vision import doubts
from shared import briefing
from shared.arguments import MediaArguments
from shared.capacity import shares
from shared.context import Context
from shared.media import attachments, downloads
from shared.outcomes import Delegate, Material, Outcome, StepError
from shared.prompts import Blob, Part, Prompt, Said, instructions
from shared.turns import Step

TASK = """
Answer the user's question about the photos. If there is none, say in a sentence or two what they
show. If they hold text, write it out, and translate it when it is not in your language. For a
menu, sign, label or screenshot, the text matters most. Several photos are in the order sent:
treat them as one whole, and refer to them by number. Do not identify people from their faces.
"""


def change_photo() -> None:
    """Call this only if the user asks for a picture back: the photo changed, or marked on."""


def run(step: Step, context: Context) -> Outcome:
    if doubts.were_announced(step, context):
        return doubts.handed_over(step)
    photos = MediaArguments.of(step)
    references = photos.media
    # One by one, so that the step holds only one photo at its full size.
    loaded = [_load(context, reference) for reference in references]
    parts: list[Part] = []
    seen, notes = [], []
    for number, (reference, photo) in enumerate(zip(references, loaded, strict=True), 1):
        if isinstance(photo, StepError):
            cause = context.texts(photo.key, **photo.values)
            notes.append(context.texts("vision.photo_failed", number=number, cause=cause))
        else:
            blob, has_more_frames = photo
            parts += [f"Photo {number}:", blob]
            notes += [context.texts("vision.first_frame", number=number)] * has_more_frames
            seen.append(reference)
    if not seen:
        raise next(photo for photo in loaded if isinstance(photo, StepError))
    if (expected := photos.expected_photos) > len(references):
        notes.append(context.texts("vision.incomplete", expected=expected, got=len(references)))
    system = instructions(context.settings, TASK, context.local_time())
    wanted = [step.request] if step.request else ["Describe it.", *briefing.words_before(context)]
    # Words that quote a photo, or come just before it, reach this agent without triage.
    words = step.request or context.lead_in()
    offered = [doubts.check_photo, *[change_photo] * bool(context.settings.public_url)]
    functions = offered if words else []
    generated = context.generate(Prompt(system, [Said([*parts, *wanted])], functions=functions))
    if words and any(call.name == doubts.check_photo.__name__ for call in generated.calls):
        return doubts.handed_over(step)
    if words and generated.calls and change_photo in offered:
        return Delegate((Step("1", "draw", words, MediaArguments(tuple(seen)).stored()),))
    material = Material("photos", media=tuple(seen))
    return replace(context.answer(generated, *notes), material=material)


def _load(context: Context, reference: str) -> tuple[Blob, bool] | StepError:
    try:
        data = downloads.load(context, reference).data
        return attachments.photo(data), attachments.has_more_frames(data)
    except shares.CrowdedError:
        raise
    except StepError as error:
        # A new error, because the original's traceback would keep the photo in memory.
        return StepError(error.key, retry=error.retry, **error.values)
