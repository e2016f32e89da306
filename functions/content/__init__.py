"""Links and files: read one, then summarise it or answer a question about it."""

from dataclasses import replace

from functions.content import answers, cache, reading, rewriting, screening, summaries
from shared import briefing, routing
from shared.arguments import Common, LinkArguments, MediaArguments
from shared.clients import fetch
from shared.context import Context
from shared.media import downloads
from shared.outcomes import Answer, Button, Delegate, Outcome, StepError
from shared.prompts import order
from shared.text import links
from shared.turns import Step

_NO_SUCH_PAGE = ("fetch.not_found", "content.error_page")


def run(step: Step, context: Context) -> Outcome:
    if Common.of(step).command == screening.WARN:
        return Answer(warning=step.request)
    if (command := Common.of(step).command) in ("keep", "table", "chart"):
        from functions.content import keeping  # Here, so that a summary does not load them.
        from functions.content.tables import asking

        return {"keep": keeping.run, "table": asking.run, "chart": asking.chart}[command](
            step, context
        )
    if MediaArguments.of(step).media:
        return _with_buttons(_file(step, context), step, context)
    asked = LinkArguments.of(step)
    if asked.url:
        # "Translate this", sent just before a bare link, is the question about it.
        introduced = not step.request and not context.turn.tap and "." not in step.id
        if introduced and (check := screening.awaited_check(asked.url, context)):
            return check
        words = routing.question_in(" ".join(context.fragments())) if introduced else ""
        return _link(replace(step, request=words or step.request), context)
    # A step that a model planned has its links in its request, not in its arguments.
    length, request = routing.take_length(step.request)
    found, words = links.split(request)
    if not found:
        raise StepError("content.no_link")
    steps = routing.link_steps(found, words, asked.length or length)
    return Delegate(routing.numbered(steps)) if steps[1:] else _link(steps[0], context)


def _file(step: Step, context: Context) -> Outcome:
    file = MediaArguments.of(step)
    if file.size > fetch.MAX_BYTES:
        raise fetch.TooLargeError
    download = downloads.load(context, file.media[0], wanted=reading.is_ours)
    named = replace(download, name=file.file_name or download.name)
    if not (step.request or file.length) and (before := briefing.words_before(context)):
        step = replace(step, request=" ".join([order(summaries.LENGTHS["normal"]), *before]))
    return answers.of_download(step, named, file.media[0], context)


def _link(step: Step, context: Context) -> Outcome:
    link = LinkArguments.of(step)
    url, other = link.url, link.other_reading
    if other and len(other) < len(url) and rewriting.same_content(url, other):
        # Both readings fetch the same page, so no 404 would show that this one is wrong.
        return _link(_other_reading(step), context)
    try:
        return _with_buttons(_cached_or_new(step, context), step, context)
    except StepError as error:
        if not other or error.key not in _NO_SUCH_PAGE:
            raise
    return _link(_other_reading(step), context)


def _cached_or_new(step: Step, context: Context) -> Outcome:
    link = LinkArguments.of(step)
    if step.request:
        outcome = answers.of_link(step, context)
    else:
        outcome = cache.summary(context, link.url, link.length or "normal")
    # The bot does not repeat a link that it warns of.
    if isinstance(outcome, Answer) and not outcome.warning:
        return replace(outcome, link=link.url)
    return outcome


def _other_reading(step: Step) -> Step:
    """The step with the link's other reading. Words move between the link and the question."""
    link = LinkArguments.of(step)
    tried, url = link.url, link.other_reading
    if len(url) < len(tried):
        words = f"{tried[len(url) :]} {step.request}"
    else:
        words = step.request.replace(url[len(tried) :], " ", 1)
    args = LinkArguments(url, length=link.length).stored()
    return replace(step, request=routing.question_in(words), args=args, label=url)


def _with_buttons(outcome: Outcome, step: Step, context: Context) -> Outcome:
    if not isinstance(outcome, Answer):
        return outcome
    if outcome.warning:
        check = routing.command("check", LinkArguments.of(step).url)
        return replace(outcome, buttons=(Button(context.texts("button.check"), (check,)),))
    texts, shown = context.texts, "" if step.request else LinkArguments.of(step).length or "normal"
    again = Step("1", "content", args=step.args, label=step.label)
    buttons = [
        Button(
            texts(f"length.{other}"), (LinkArguments(length=other).added_to(again),), shared=True
        )
        for other in summaries.LENGTHS
        if other != shown
    ]
    save = replace(routing.command("save", outcome.link), given=(context.key,))
    buttons.append(Button(texts("button.save"), (save,)))
    if url := outcome.link:
        research = replace(routing.command("research", url), label=url)
        buttons.append(Button(texts("button.research"), (research,)))
    return replace(outcome, buttons=tuple(buttons))
