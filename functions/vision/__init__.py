"""Photos: one model call for all that were sent together, in order."""

from collections.abc import Sequence
from dataclasses import replace

from shared import briefing, routing, subject
from shared.arguments import Common, MediaArguments
from shared.capacity import shares
from shared.context import Context
from shared.conversation.view import Conversation
from shared.media import attachments, downloads
from shared.outcomes import Button, Delegate, Material, Outcome, StepError
from shared.prompts import Blob, Part, Prompt, Said, instructions, order
from shared.routing import commands
from shared.turns import Plan, Step

TASK = """
Answer the user's question about the photos. If there is none, say in a sentence or two what they
show. If they hold text, write it out, and translate it when it is not in your language. For a
menu, sign, label or screenshot, the text matters most. Several photos are in the order sent:
treat them as one whole, and refer to them by number. Do not identify people from their faces.
"""


def pass_on() -> None:
    """Call this only if the user wants more than an answer in words: the photo checked for a scam
    or rumour, changed or marked on, or its contents put into reminders, lists or other records."""


def enter_receipt() -> None:
    """Call this only if the photos are shop receipts or uniform invoices (發票) for something that
    has been paid for, and the user has asked nothing else."""


def enter_readings() -> None:
    """Call this only if the photos show the display of a blood pressure meter, glucose meter,
    thermometer or scale, and the user has asked nothing else."""


def check_for_a_scam() -> None:
    """Call this only if the photos show a message or page that looks like a scam, and the user
    has asked nothing else."""


def run(step: Step, context: Context) -> Outcome:
    photos = MediaArguments.of(step)
    references = photos.media
    question = Conversation(context.turn, context.marks.session).question
    for asking in question.asking if question else ():
        command = commands.run_by(asking)
        if command and command.takes_quote and not asking.request:  # It has asked for a subject.
            return _about(references, (routing.command(command.name),))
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
    before = [] if step.request else briefing.words_before(context)
    wanted = [step.request or order("Describe it."), *before]
    # Words that come just before a photo have not been through triage together with it.
    words = "" if step.request else context.lead_in()
    others = {enter_receipt: "spend", enter_readings: "readings", check_for_a_scam: "check"}
    functions = [] if step.request else [*[pass_on] * bool(words), *others]
    generated = context.generate(Prompt(system, [Said([*parts, *wanted])], functions=functions))
    called = {call.name for call in generated.calls} if functions else set()
    if words and pass_on.__name__ in called:
        return _about(seen, routing.message_steps(words))
    if name := next((c for function, c in others.items() if function.__name__ in called), ""):
        return replace(_about(seen, (routing.command(name),)), text="\n".join(notes))
    material = Material("photos", media=tuple(seen))
    save = replace(routing.command("save"), given=(context.key,))
    buttons = (Button(context.texts("button.save"), (save,)),)
    return replace(context.answer(generated, *notes), material=material, buttons=buttons)


def _about(photos: Sequence[str], steps: Plan) -> Delegate:
    about = Common(about=tuple(subject.PHOTO + each for each in photos))
    return Delegate(tuple(map(about.added_to, steps)))


def _load(context: Context, reference: str) -> tuple[Blob, bool] | StepError:
    try:
        data = downloads.load(context, reference).data
        return attachments.photo(data), attachments.has_more_frames(data)
    except shares.CrowdedError:
        raise
    except StepError as error:
        # A new error, because the original's traceback would keep the photo in memory.
        return StepError(error.key, retry=error.retry, **error.values)
