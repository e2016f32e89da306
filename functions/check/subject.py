"""Finding what is to be checked: in the message, in its quote, or just before it."""

from dataclasses import dataclass

from shared.arguments import Common, MediaArguments
from shared.context import Context
from shared.conversation import overheard
from shared.outcomes import Answer
from shared.text import links
from shared.text.links import Link
from shared.turns import Step

RECENT_SECONDS = 10 * 60
MAX_NEARBY = 5


@dataclass(frozen=True)
class Subject:
    text: str = ""
    photos: tuple[str, ...] = ()
    links: tuple[Link, ...] = ()
    nearby: tuple[str, ...] = ()
    """A listening group's last messages, when the user has not pointed at any one of them."""


def of(step: Step, context: Context) -> Subject | None:
    """None for a bare /check with nothing before it."""
    asked, photos = Common.of(step), MediaArguments.of(step).media
    own = asked.answer or (step.request if asked.command else context.own_words)
    text = context.quoted or own
    found = tuple(links.split(f"{own}\n{context.quoted}\n{step.request}")[0])
    if photos:
        return Subject("", photos, found)
    if found or context.quoted or asked.answer or (asked.command and own):
        return Subject(text, links=found)
    if not own:
        return _just_before(context)
    # Plain words, such as "is that true?", may be about an earlier photo or page.
    if made := _made_from(context, asked.materials):
        return made
    return Subject(max(own, step.request, key=len), nearby=_nearby(context))


def _since(context: Context) -> float:
    """What a group posted before the bot was last spoken to is no longer "just before"."""
    said = (entry.at for entry in context.conversation.earlier if entry.said)
    return max([context.turn.at - RECENT_SECONDS, *said])


def _nearby(context: Context) -> tuple[str, ...]:
    turn, services = context.turn, context.services
    if not (turn.in_group and context.settings.group_memory):
        return ()
    if kept := overheard.just_before(services.documents, turn, _since(context), MAX_NEARBY):
        overheard.note_reading(services.documents, turn, services.clock.now(), kept)
    return tuple(each.text for each in kept.values())


def _just_before(context: Context) -> Subject | None:
    turn, entries = context.turn, [e for e in context.conversation.earlier if e.said]
    last = entries[-1] if entries and entries[-1].agent != context.step.agent else None
    since = _since(context)
    if nearby := _nearby(context):
        # A forwarded message is mostly longer than the remarks that follow it.
        found = links.split("\n".join(reversed(nearby)))[0]
        return Subject(max(nearby, key=len), links=tuple(found), nearby=nearby)
    if turn.in_group and (posted := overheard.latest_link(context.services.documents, turn, since)):
        return Subject(posted, links=tuple(links.split(posted)[0]))
    if not last or last.at < turn.at - RECENT_SECONDS:
        return None
    if last.attachment:
        return _made_from(context, last.materials)
    return Subject(last.said, links=tuple(links.split(last.said)[0]))


def _made_from(context: Context, keys: tuple[str, ...] | None) -> Subject | None:
    """The latest photos or page of the steps with these keys. None means the turn just before."""
    if keys is None:
        entries = [entry for entry in context.conversation.earlier if entry.said][-1:]
        keys = tuple(key for entry in entries for key in entry.materials)
    answers = [r.outcome for r in context.results_of(keys) if isinstance(r.outcome, Answer)]
    for material in reversed([each.material for each in answers if each.material]):
        if material.kind == "photos":
            return Subject("", material.media)
        if material.url:
            return Subject(material.url, links=(Link(material.url),))
    return None
