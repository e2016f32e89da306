"""What is to be checked: the message itself, or what it is about."""

from dataclasses import dataclass

from shared import subject
from shared.arguments import Common
from shared.context import Context
from shared.outcomes import StepError
from shared.subject import Subject
from shared.text import links
from shared.text.links import Link
from shared.turns import Step


@dataclass(frozen=True)
class Claim:
    text: str = ""
    photos: tuple[str, ...] = ()
    links: tuple[Link, ...] = ()
    source: tuple[Subject, ...] = ()
    """Where it comes from, if not from the message."""


def of(step: Step, context: Context) -> Claim | None:
    """None for a bare /check with nothing before it."""
    asked = Common.of(step)
    own = asked.answer or (step.request if asked.command else context.own_words)
    found = tuple(dict.fromkeys(links.split(f"{own}\n{step.request}")[0]))
    meant = next(reversed(subject.named(context)), None)
    if not meant and not found and not (own and (asked.command or asked.answer)):
        meant = _unnamed(own, asked, context)
    if not meant:
        words = own if asked.command or found else max(own, step.request, key=len)
        return Claim(words, links=found) if own else None
    if not (meant.text or meant.photos or meant.answers):
        raise StepError("subject.failed")
    text = meant.text or " ".join(link.url for link in meant.links)
    return Claim(text, meant.all_photos, (*found, *meant.links), (meant,))


def _unnamed(words: str, asked: Common, context: Context) -> Subject | None:
    """The last thing that a person sent. Words may be the claim themselves, as triage can tell."""
    if words and asked.about is not None:
        return None
    last = subject.of(context, lambda each: not each.is_command)
    if not last or last.at < context.turn.at - subject.RECENT_SECONDS:
        return None
    if any(each.step.agent == context.step.agent for each in last.results):
        return None  # It has its verdict.
    return last if not words or last.materials or last.links or last.nearby else None
