"""Links and files: read one, then summarise it or answer a question about it."""

from dataclasses import replace

from functions.content import cache, summaries
from functions.content.reading import UnreadableError, read_download, read_link
from shared import attachments, fetch, media, routing
from shared.context import Context
from shared.fetch import Download, StatusError
from shared.outcomes import Answer, Button, Delegate, Material, Outcome, StepError
from shared.prompts import Blob, Part, data
from shared.routing import links, wishes
from shared.routing.folding import trim
from shared.turns import Step


def run(step: Step, context: Context) -> Outcome:
    if "media" in step.args:
        return _file(step, context)
    if "url" in step.args:
        return _link(step, context)
    # A planner's step, which has its links in its request.
    length, request = routing.take_length(step.request)
    found, words = links.split(request, wishes.LINK)
    if not found:
        raise StepError("content.no_link")
    steps = routing.reading(found, words, length)
    return Delegate(routing.numbered(steps)) if steps[1:] else _link(steps[0], context)


def _file(step: Step, context: Context) -> Outcome:
    if int(step.args.get("bytes", 0)) > fetch.MAX_BYTES:
        raise fetch.TooLargeError
    download = replace(media.load(context, step.args["media"]), name=step.args.get("name", ""))
    outcome = _downloaded(step, download, step.args["media"], context)
    return _with_buttons(outcome, step, context) if isinstance(outcome, Answer) else outcome


def _link(step: Step, context: Context) -> Outcome:
    url, length = step.args["url"], step.args.get("length", "normal")
    if not step.request and (cached := cache.find(context, url, length)):
        return _with_buttons(replace(cached, link=url), step, context)
    try:
        outcome = _video(step, context) if links.is_youtube(url) else _page(step, context)
    except StatusError as error:
        if error.status != 404 or "other_reading" not in step.args:
            raise
        return _link(_other_reading(step), context)
    if not isinstance(outcome, Answer):
        return outcome
    # Neither an answer that was cut off nor one that Gemini fetched for is shown to anyone else.
    if (
        not step.request
        and outcome.material
        and context.texts("model.cut_off") not in outcome.notes
    ):
        cache.keep(context, url, length, outcome)
    return _with_buttons(replace(outcome, link=url), step, context)


def _other_reading(step: Step) -> Step:
    """The words that leave the link join the question, or the other way round."""
    tried, url = step.args["url"], step.args["other_reading"]
    if len(url) < len(tried):
        words = f"{tried[len(url) :]} {step.request}"
    else:
        words = step.request.replace(url[len(tried) :], " ", 1)
    args = {name: value for name, value in step.args.items() if name != "other_reading"}
    request = "" if wishes.asks_only_for_a_summary(words) else trim(words)
    return replace(step, request=request, args={**args, "url": url}, label=url)


def _page(step: Step, context: Context) -> Outcome:
    url = step.args["url"]
    try:
        download = read_link(url, context.settings.fetch_allow, context.seconds_left())
        if links.is_youtube(download.url):  # A short link to a video.
            return _video(replace(step, args={**step.args, "url": download.url}), context)
        return _downloaded(step, download, download.url, context)
    except UnreadableError as refusal:
        return _through_gemini(step, refusal, context)


def _downloaded(step: Step, download: Download, reference: str, context: Context) -> Outcome:
    if (agent := media.agent_for(download.data)) != "content":
        args = {"media": reference, "kind": "file"}
        return Delegate((Step("1", agent, step.request, args, label=step.label),))
    reading = read_download(download)
    title, url = reading.title, step.args.get("url", "")
    if reading.scanned:
        part: Part = Blob(download.data, "application/pdf")
        material = Material("scan", title, url=url, media=(reference,))
    else:
        part = data(f"{title}\n{url}", reading.text)
        material = Material("text", title, reading.text, url)
    generated = context.generate(summaries.prompt(step, [part], context))
    answer = context.answer(generated, *reading.notes(context.texts))
    return replace(answer, title=title, material=material)


def _video(step: Step, context: Context) -> Answer:
    if not (video := links.youtube_id(step.args["url"])):
        raise StepError("content.not_one_video")
    url = f"https://www.youtube.com/watch?v={video}"
    try:
        generated = context.generate(summaries.prompt(step, [attachments.youtube(url)], context))
    except StepError as error:
        if error.key == "model.refused":
            raise StepError("content.video_unavailable") from None
        raise
    note = context.texts("content.video_limit", minutes=attachments.MAX_VIDEO_SECONDS // 60)
    material = Material("youtube", url=url)
    return replace(context.answer(generated, note), title="YouTube", material=material)


def _through_gemini(step: Step, refusal: UnreadableError, context: Context) -> Answer:
    """A model will summarise a page that it failed to fetch, so only a success is believed."""
    prompt = summaries.prompt(step, [f"Read this page: {step.args['url']}"], context)
    try:
        generated = context.generate(replace(prompt, tool="url"))
    except StepError as error:
        raise (refusal if error.key.startswith("model.") else error) from None
    if not generated.read_url:
        raise refusal
    return replace(context.answer(generated), sources=())


def _with_buttons(answer: Answer, step: Step, context: Context) -> Answer:
    texts, length = context.texts, "" if step.request else step.args.get("length", "normal")
    buttons = [
        Button(
            texts(f"length.{other}"),
            (Step("1", "content", args={**step.args, "length": other}, label=step.label),),
            shared=True,
        )
        for other in summaries.LENGTHS
        if other != length
    ]
    if url := answer.link:
        save = Step("1", "bookmarks", url, {"command": "save"}, given=(context.key,))
        research = Step("1", "planner", url, {"command": "research"}, label=url)
        buttons += [
            Button(texts("button.save"), (save,)),
            Button(texts("button.research"), (research,)),
        ]
    return replace(answer, buttons=tuple(buttons))
