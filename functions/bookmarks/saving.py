"""Keeping whatever the user means: a link, a file, a photo, an answer or their own words."""

from dataclasses import replace
from typing import Literal

from functions.bookmarks import saving_links
from functions.bookmarks.arguments import BookmarkArguments
from functions.bookmarks.kinds import Document, keeping
from functions.bookmarks.kinds.index import MAX_LAPSE_SECONDS
from functions.bookmarks.kinds.versions import Replacing
from shared import manifest, routing, subject
from shared.arguments import Common, LinkArguments, MediaArguments
from shared.context import Context, Result
from shared.outcomes import Answer, Delegate, Failure, Outcome, StepError
from shared.subject import Subject
from shared.text import links, markdown
from shared.text.truncation import clip
from shared.turns import Step

What = Literal["this", "source", "answer", "message"]
TITLE_CHARS = 30
OPENING_CHARS = 120


def run(step: Step, context: Context) -> Outcome:
    """/save, or its button."""
    found, asked = links.split(step.request)[0], BookmarkArguments.of(step)
    # Otherwise what it is given came with the message, and need not be this link's summary.
    if found and step.given and (asked.saved or not (step.after or asked.quoted)):
        return _as_read(step, step.request, "", context)
    if found:
        return saving_links.save(found, context, Replacing())
    if step.request and not subject.named(context):
        return note(step.request, "", context, Replacing())
    return save("this", step.request, context, Replacing())


def note(
    words: str, title: str, context: Context, replacing: Replacing, source: str = "note"
) -> Answer:
    title = title or clip(words.strip().partition("\n")[0], TITLE_CHARS)
    document = Document(title, summary=clip(words, OPENING_CHARS), source=source)
    return keeping.keep(context, document, words, replacing=replacing)


def save(what: What, title: str, context: Context, replacing: Replacing) -> Outcome:
    """What the message quotes or points at, or else the latest thing."""
    meant = subject.named(context) or _latest(what, context)
    if not meant:
        return Answer(context.texts("bookmarks.save_usage"))
    last = meant[-1]
    entry = context.conversation.session.entry(last.turn) if last.turn else None
    if entry and entry.attachment == "audio" and what != "answer" and not last.materials:
        if not last.answers:
            raise StepError("subject.failed")
        return note(entry.said, title, context, replacing, "recording")
    if what == "message" and last.text and not (last.links or last.materials):
        return note(last.text, title, context, replacing)
    if what != "answer" and (steps := _steps_for_sources(meant, title, context, replacing)):
        return steps
    if last.answers:
        return _answer(last, title, context, replacing)
    if last.results or not last.text:
        raise StepError("subject.failed")
    return note(last.text, title, context, replacing)


def kept(step: Step, context: Context) -> Outcome:
    """One of the steps that `save` has made. Its request is the name that the user gave."""
    return _as_read(step, "", step.request, context)


def _latest(what: What, context: Context) -> list[Subject]:
    def is_source(each: Subject) -> bool:
        return bool(each.materials or _links_of(each))

    def is_worth_keeping(each: Subject) -> bool:
        is_receipt = any(
            r.step.agent == context.step.agent or Common.of(r.step).command == "keep"
            for r in each.results
        )
        is_written = any(answer.markdown or answer.covers for answer in each.answers)
        return is_source(each) or is_written or not (each.is_command or is_receipt)

    latest = subject.of(context, is_worth_keeping)
    if not latest or is_source(latest) or what in ("answer", "message"):
        return [latest] if latest else []
    # After a follow-up such as "shorter, please", it is still the page or file that is meant.
    abouts = [
        Common.of(r.step).about for r in latest.results if r.step.agent == manifest.receiver("text")
    ]
    if what == "source" or None in abouts:
        return [subject.of(context, is_source) or latest]
    behind = subject.named(context, [key for about in abouts for key in about or ()])
    return list(filter(is_source, behind)) or [latest]


def _links_of(meant: Subject) -> list[links.Link]:
    """An answer does not repeat a link that it warns of, so that one is taken from its step."""
    read = (LinkArguments.of(each.step).url for each in meant.results)
    return meant.links or [links.Link(url) for url in read if url]


def _steps_for_sources(
    meant: list[Subject], title: str, context: Context, replacing: Replacing
) -> Outcome | None:
    if found := list(dict.fromkeys(link for each in meant for link in _links_of(each))):
        return saving_links.save(found, context, replacing)
    reader, steps = manifest.receiver("file"), []
    for each in meant:
        if each.photos:
            photos = MediaArguments(each.photos, "image")
            steps.append(photos.added_to(Step("", reader, title, Common("keep").stored())))
        steps += [
            Step("", context.step.agent, title, Common("keep").stored(), given=(result.key,))
            for result in each.results
            if keeping.is_a_reading(result)
        ]
    steps = list(map(replacing.for_each_of(len(steps)).added_to, steps))
    return Delegate(routing.numbered(steps)) if steps else None


def _as_read(step: Step, url: str, title: str, context: Context) -> Outcome:
    """From the step that read it. If that saw only a part, or no text, it is read again."""
    if refusal := saving_links.refusal([links.Link(url)], context):
        return refusal
    read = next((each for each in context.results if isinstance(each.outcome, Answer)), None)
    if read and keeping.needs_the_original(read):
        arguments = {**Common("keep").stored(), **LinkArguments(url).stored()}
        arguments |= Replacing.of(step).stored()
        return Delegate(
            (Step("1", manifest.receiver("file"), title, arguments, given=(read.key,)),)
        )
    if not (read or url):
        raise StepError("subject.failed")
    answer = keeping.keep(context, *keeping.as_read(read, url, title))
    if read and step.after:  # The summary is in the same reply, with the warning in full.
        return replace(answer, warning=answer.warning.partition("\n")[0])
    return answer


def _answer(meant: Subject, title: str, context: Context, replacing: Replacing) -> Answer:
    """Word for word. Google allows an answer from Search or Maps to be kept only for a time."""
    covered = context.results_of(tuple(key for each in meant.answers for key in each.covers))
    results = {each.key: each for each in [*meant.results, *covered]}.values()
    if covered:  # The chat got only the conclusion, which the page has too.
        results = {each.key: each for each in results if not _covers(each)}.values()
    answers = [each.outcome for each in results if not isinstance(each.outcome, Failure)]
    text = "\n\n".join(filter(None, map(_shown, answers)))
    if not text:
        raise StepError("bookmarks.no_text")
    is_grounded = any(
        each.sources or any("Google" in card.credit for card in each.cards) for each in answers
    )
    until = context.turn.at + MAX_LAPSE_SECONDS if is_grounded else 0
    asked = meant.text if meant.at else ""
    named = (title, *(c.title for a in meant.answers if a.covers for c in a.cards), asked, text)
    title, opening = clip(next(filter(None, named)), TITLE_CHARS), clip(text, OPENING_CHARS)
    document = Document(title, summary=opening, source="answer", until=until)
    return keeping.keep(context, document, text, replacing=replacing)


def _covers(result: Result) -> bool:
    return isinstance(result.outcome, Answer) and bool(result.outcome.covers)


def _shown(answer: Answer) -> str:
    text = markdown.to_text(answer.text) if answer.markdown else answer.text
    return replace(answer, text=text, media=()).transcript
