"""Links and files: read one, then summarise it or answer a question about it."""

from dataclasses import replace

from functions.content import answers, cache, rewriting, summaries
from shared import fetch, media, routing
from shared.context import Context
from shared.outcomes import Answer, Button, Delegate, Outcome, StepError
from shared.routing import links, wishes
from shared.routing.folding import trim
from shared.turns import Step

_NO_SUCH_PAGE = ("fetch.not_found", "content.error_page")


def run(step: Step, context: Context) -> Outcome:
    if "media" in step.args:
        return _with_buttons(_file(step, context), step, context)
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
    download = media.load(context, step.args["media"])
    named = replace(download, name=step.args.get("name", download.name))
    return answers.of_download(step, named, step.args["media"], context)


def _link(step: Step, context: Context) -> Outcome:
    url, other = step.args["url"], step.args.get("other_reading")
    if other and len(other) < len(url) and rewriting.same_content(url, other):
        return _link(_other_reading(step), context)  # There would be no 404 to tell us.
    try:
        return _with_buttons(_cached_or_new(step, context), step, context)
    except StepError as error:
        if not other or error.key not in _NO_SUCH_PAGE:
            raise
    return _link(_other_reading(step), context)


def _cached_or_new(step: Step, context: Context) -> Outcome:
    url, length = step.args["url"], step.args.get("length", "normal")
    if not step.request and (cached := cache.find(context, url, length)):
        return replace(cached, link=url)
    outcome = answers.of_link(step, context)
    if not isinstance(outcome, Answer):
        return outcome
    # Neither an answer that was cut off nor one that Gemini fetched for is shown to anyone else.
    whole = context.texts("model.cut_off") not in outcome.notes
    if not step.request and outcome.material and whole:
        cache.keep(context, url, length, outcome)
    return replace(outcome, link=url)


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


def _with_buttons(outcome: Outcome, step: Step, context: Context) -> Outcome:
    if not isinstance(outcome, Answer):
        return outcome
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
    if url := outcome.link:
        save = Step("1", "bookmarks", url, {"command": "save"}, given=(context.key,))
        research = Step("1", "planner", url, {"command": "research"}, label=url)
        buttons += [
            Button(texts("button.save"), (save,)),
            Button(texts("button.research"), (research,)),
        ]
    return replace(outcome, buttons=tuple(buttons))
