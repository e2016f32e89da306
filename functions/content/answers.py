"""The one model call for a link or a file, by what it turns out to be."""

from dataclasses import replace

from functions.content import summaries
from functions.content.reading import UnreadableError, VideoLinkError, read_download, read_link
from shared.arguments import LinkArguments, MediaArguments
from shared.clients.fetch import Download
from shared.context import Context
from shared.media import attachments, downloads
from shared.outcomes import Answer, Delegate, Material, Outcome, StepError
from shared.prompts import Blob, Part, data
from shared.text import links
from shared.turns import Step

UNREADABLE = "[unreadable]"


def of_link(step: Step, context: Context) -> Outcome:
    try:
        download = read_link(
            LinkArguments.of(step).url, context.settings.fetch_allow, context.seconds_left()
        )
        return of_download(step, download, download.url, context)
    except VideoLinkError as video:
        return _of_video(step, video.url, context)
    except UnreadableError as refusal:
        return _through_gemini(step, refusal, context)


def of_download(step: Step, download: Download, reference: str, context: Context) -> Outcome:
    """`reference` is what `downloads.load` needs to get it again."""
    if (agent := downloads.agent_for(download.data)) != "content":
        args = MediaArguments((reference,), MediaArguments.of(step).kind or "link").stored()
        return Delegate((Step("1", agent, step.request, args, label=step.label),))
    reading = read_download(download)
    title, url = reading.title, LinkArguments.of(step).url
    if reading.scanned:
        part: Part = Blob(download.data, "application/pdf")
        material = Material("scan", title, url=url, media=(reference,))
    else:
        part = data(f"{title}\n{url}", reading.for_model)
        material = Material("text", title, reading.for_model, url)
    generated = context.generate(summaries.prompt(step, [part], context))
    answer = context.answer(generated, *reading.notes(context.texts))
    return replace(answer, title=title, material=material)


def _of_video(step: Step, address: str, context: Context) -> Answer:
    if not (video := links.youtube_id(address)):
        raise StepError("content.not_one_video")
    url = f"https://www.youtube.com/watch?v={video}"
    with attachments.if_refused("content.video_unavailable"):
        generated = context.generate(summaries.prompt(step, [attachments.youtube(url)], context))
    note = context.texts("content.video_limit", minutes=attachments.MAX_VIDEO_SECONDS // 60)
    material = Material("youtube", url=url)
    return replace(context.answer(generated, note), title="YouTube", material=material)


def _through_gemini(step: Step, refusal: UnreadableError, context: Context) -> Answer:
    """A model will summarise a page that it failed to fetch, so only a success is believed.

    Fetching a wall is a success too, and here only the model sees the page.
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
    if not generated.read_url or UNREADABLE in generated.text.lower():
        raise refusal
    return replace(context.answer(generated), sources=())
