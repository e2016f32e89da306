"""Asks the model about a link or a file: a page, a document, a PDF or a YouTube video."""

from collections.abc import Sequence
from dataclasses import replace

from functions.content import queueing, screening, summaries
from functions.content.reading import (
    Omission,
    Reading,
    UnreadableError,
    VideoLinkError,
    read_download,
    read_link,
)
from shared.arguments import LinkArguments, MediaArguments
from shared.clients.fetch import Download
from shared.context import Context
from shared.evidence import pages
from shared.media import attachments, downloads
from shared.outcomes import Answer, Delegate, Material, Outcome, StepError
from shared.prompts import Blob, Part, data
from shared.text import links
from shared.turns import Step

UNREADABLE = "[unreadable]"
EXTRACTED = "The text of the attached PDF follows. Where the two differ, trust the PDF."
PICTURES_NOT_KEPT = (
    "Note from the file reader: the pictures were shown only for the first answer. If that does "
    "not cover a question about them, ask the user to send the picture.\n"
)


def of_link(step: Step, context: Context) -> Outcome:
    """A link with strong signs of a scam gets its warning even if it cannot be read."""
    seen, texts = screening.Seen([LinkArguments.of(step).url]), context.texts
    try:
        outcome = _read_and_answered(step, seen, context)
    except StepError as error:
        if not seen.warning(texts):
            raise
        outcome = Answer(texts(error.key, **error.values))
    return screening.warned(outcome, seen.warning(texts))


def _read_and_answered(step: Step, seen: screening.Seen, context: Context) -> Outcome:
    context.use_memory_share()  # So that the download waits for room in the instance's memory.
    try:
        with context.meter.working():
            url, allowed = LinkArguments.of(step).url, context.settings.fetch_allow
            download = read_link(url, allowed, context.seconds_left(), seen.trail)
            seen.page = pages.read(download)
        return of_download(step, download, download.url, context, seen.doubts())
    except VideoLinkError as video:
        return _of_video(step, video.url, context)
    except UnreadableError as refusal:
        return _through_gemini(step, refusal, context)


def of_download(
    step: Step, download: Download, reference: str, context: Context, doubts: Sequence[str] = ()
) -> Outcome:
    """`reference` is what `downloads.load` needs to get it again."""
    if (agent := downloads.agent_for(download.data)) != "content":
        args = MediaArguments((reference,), MediaArguments.of(step).kind or "link").stored()
        return Delegate((Step("1", agent, step.request, args, label=step.label),))
    context.meter.check()  # Nothing is parsed that no model may read.
    with queueing.parsing(context):
        reading = read_download(download)
    if (
        reading.is_table
        and step.request
        and (computed := _computed(step, download, reading, reference, context))
    ):
        return computed
    if reading.shown_whole:
        try:
            return _of_pdf(step, download, reading, reference, context)
        except StepError as error:
            if error.key != "model.refused" or not reading.text:
                raise
            reading = reading.with_omission(Omission("content.pdf_refused"))
    return _of_text(step, reading, doubts, reference, context)


def _computed(
    step: Step, download: Download, reading: Reading, reference: str, context: Context
) -> Answer | None:
    from functions.content.tables import asking, sources  # Here, since few files are tables.

    file = sources.of_download(download, reading.title, reading.text, context)
    if not (answer := asking.of_files([file], [reference], step.request, context)):
        return None
    return replace(answer, title=reading.title, material=_material(step, reading, reference))


def _material(step: Step, reading: Reading, reference: str) -> Material:
    url, text = LinkArguments.of(step).url, reading.for_model
    return Material(
        "text", reading.title, text, url, (url or reference,), reading.cut, reading.is_table
    )


def _of_text(
    step: Step, reading: Reading, doubts: Sequence[str], reference: str, context: Context
) -> Answer:
    url = LinkArguments.of(step).url
    parts: list[Part] = [data(f"{reading.title}\n{url}", reading.for_model), *doubts]
    for number, picture in enumerate(reading.pictures, 1):
        parts += [f"[picture {number}]", picture]
    generated = context.generate(summaries.prompt(step, parts, context))
    kept = PICTURES_NOT_KEPT * bool(reading.pictures) + reading.for_model
    offer = [context.texts("tables.offer")] * (reading.is_table and reading.cut)
    answer = context.answer(generated, *reading.notes(context.texts), *offer)
    return replace(
        answer,
        title=reading.title,
        material=replace(_material(step, reading, reference), text=kept),
    )


def _of_pdf(
    step: Step, download: Download, reading: Reading, reference: str, context: Context
) -> Answer:
    """The model sees the document. Its text goes along for the form values and comments."""
    title, url = reading.title, LinkArguments.of(step).url
    extracted = "" if reading.cut else reading.text
    heading = f"{title}\n{url}" + f"\n{EXTRACTED}" * bool(extracted)
    parts: list[Part] = [data(heading, extracted), Blob(download.data, "application/pdf")]
    generated = context.generate(summaries.prompt(step, parts, context))
    if reading.scanned:
        material = Material("scan", title, reading.for_model, url, (reference,))
    else:
        material = _material(step, reading, reference)
    return replace(context.answer(generated), title=title, material=material)


def _of_video(step: Step, address: str, context: Context) -> Answer:
    if not (video := links.youtube_id(address)):
        raise StepError("content.not_one_video")
    url = f"https://www.youtube.com/watch?v={video}"
    with attachments.if_refused("content.video_unavailable"):
        generated = context.generate(summaries.prompt(step, [attachments.youtube(url)], context))
    note = context.texts("content.video_limit", minutes=attachments.MAX_VIDEO_SECONDS // 60)
    notes = [] if "clip" in generated.without else [note]
    material = Material("youtube", url=url)
    return replace(context.answer(generated, *notes), title="YouTube", material=material)


def _through_gemini(step: Step, refusal: UnreadableError, context: Context) -> Answer:
    """Lets Gemini's URL context tool fetch a page that we could not.

    A model will summarise even a page that it failed to fetch, so the tool must report success.
    Fetching a login page counts as success too, so the model is asked to say when it got one.
    """
    url = LinkArguments.of(step).url
    order = (
        f"Read this page: {url}\nIf it is only a login, paywall, robot check or "
        f"error page, or has no content, output exactly {UNREADABLE}"
    )
    try:
        generated = context.generate(replace(summaries.prompt(step, [order], context), tool="url"))
    except StepError as error:
        raise (refusal if error.key.startswith("model.") else error) from None
    fetched = generated.read_url and "url" not in generated.without
    if not fetched or UNREADABLE in generated.text.lower():
        raise refusal
    return replace(context.answer(generated), sources=())
