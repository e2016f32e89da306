"""What "this" is: what the message quotes, else what triage points at, else the latest exchange.

If that has failed or cannot be seen, the user is told. An older one never takes its place.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from shared import evidence, manifest
from shared.arguments import Common, MediaArguments
from shared.capacity import shares
from shared.context import Context, Result
from shared.conversation import overheard
from shared.media import attachments
from shared.outcomes import Answer, Failure, Material, StepError
from shared.prompts import Part, data, own
from shared.protocol.fan_in import TurnRecord
from shared.routing import commands
from shared.text import links
from shared.text.truncation import bounded, clip, fair_share, keep_ends
from shared.turns import Step, step_key

ABOVE = "above"
"""In `Common.about`: what a group has posted without calling the bot."""
PHOTO = "photo:"
"""In `Common.about`, before a LINE message id: a photo that no step has read."""
RECENT_SECONDS = 10 * 60
MAX_TURNS = 8
MAX_NEARBY = 5
MAX_PHOTOS = 20
MAX_ANSWER_CHARS = 12_000
MAX_PAGES_CHARS = 100_000


@dataclass(frozen=True)
class Subject:
    """Something that a person sent, the bot's answer to it, or both."""

    text: str = ""
    """The quoted or sent words. A command or a tap has none."""
    photos: tuple[str, ...] = ()
    results: tuple[Result, ...] = ()
    turn: str = ""
    at: float = 0
    """When it was sent. Zero if it is quoted, or part of this turn."""
    is_command: bool = False
    nearby: tuple[str, ...] = ()
    """A listening group's last messages, when `text` is only the likeliest of them."""

    @property
    def answers(self) -> list[Answer]:
        return [each.outcome for each in self.results if isinstance(each.outcome, Answer)]

    @property
    def written(self) -> list[Result]:
        """Without an answer's spoken copy."""
        return [each for each in self.results if each.step.retells != "also"]

    @property
    def materials(self) -> list[Material]:
        made = [each.material for each in self.answers if each.material]
        return [*[Material("photos", media=self.photos)] * bool(self.photos), *made]

    @property
    def links(self) -> list[links.Link]:
        """Those that were sent, and never one that an answer only mentions."""
        text = self.text if self.at or not self.results else ""
        sent = links.split("\n".join([text, *reversed(self.nearby)]))[0]
        urls = [*(each.link for each in self.answers), *(each.url for each in self.materials)]
        return list(dict.fromkeys(sent or map(links.Link, filter(None, urls))))

    @property
    def all_photos(self) -> tuple[str, ...]:
        sets = (each.media for each in self.materials if each.kind == "photos")
        return tuple(dict.fromkeys(photo for each in sets for photo in each))

    def name(self, context: Context) -> str:
        """For the user. A link is named by its host, written so that it cannot be tapped."""
        if self.all_photos or any(f.kind == "picture" for a in self.answers for f in a.media):
            time = f"{datetime.fromtimestamp(self.at, context.settings.zone):%H:%M}"
            return context.texts("subject.photo_at" if self.at else "subject.photo", time=time)
        titles = [each.title for each in self.materials]
        named = [*titles, self.text, *(each.transcript for each in self.answers)]
        words = next(filter(None, named), "")
        for link in links.split(words)[0]:
            words = words.replace(link.url, evidence.unlinked(links.host(link.url)))
        return context.texts("subject.words", words=clip(words, 30)) if words else ""


def of(context: Context, suits: Callable[[Subject], object] = bool) -> Subject | None:
    """The one thing that is meant. Of the recent exchanges, only one that `suits` can be."""
    return next(reversed(named(context)), None) or next(filter(suits, recent(context)), None)


def named(context: Context, about: Sequence[str] | None = None) -> list[Subject]:
    """What the request quotes, points at or has waited for, oldest first. Often nothing."""
    asked, found = Common.of(context.step), list[Subject]()
    about = about or asked.about or ()
    turns = dict.fromkeys(each.partition(":")[0] for each in about)
    photos = tuple(each.removeprefix(PHOTO) for each in about if each.startswith(PHOTO))
    quoted = "" if asked.corrects else asked.quoted
    if not (quoted or photos):
        found = [_above(context) if id == ABOVE else _exchange(id, context) for id in turns]
    if quoted or photos or context.results:
        found.append(Subject(quoted, photos, tuple(context.results)))
    return found


def recent(context: Context) -> Iterator[Subject]:
    """The chat's last exchanges, the latest first."""
    entries = [e for e in context.settled_conversation().earlier if e.agent or e.said]
    if posted := just_posted(context):
        yield posted
    for entry in reversed(entries[-MAX_TURNS:]):
        yield _exchange(entry.turn, context)


def just_posted(context: Context) -> Subject | None:
    """What a group has posted in the last minutes, since it last spoke to the bot."""
    turn, services = context.turn, context.services
    if not turn.in_group:
        return None
    said = (e.at for e in context.conversation.earlier if e.said and not commands.parse(e.said))
    since = max([turn.at - RECENT_SECONDS, *said])
    if context.settings.group_memory:
        kept = overheard.just_before(services.documents, turn, since + 0.001, MAX_NEARBY)
        if nearby := tuple(each.text for each in kept.values()):
            overheard.note_reading(services.documents, turn, services.clock.now(), kept)
            # A forwarded message is mostly longer than the remarks that follow it.
            return Subject(max(nearby, key=len), at=turn.at, nearby=nearby)
    link = overheard.latest_link(services.documents, turn, since)
    return Subject(link, at=turn.at) if link else None


def note(subjects: Sequence[Subject], context: Context) -> tuple[str, ...]:
    """For `Answer.notes`: what the answer acted on."""
    names = context.texts("common.comma").join(filter(None, (s.name(context) for s in subjects)))
    return (context.texts("subject.note", names=names),) if names else ()


def parts(context: Context) -> list[Part]:
    """All of what the request is about, for a prompt: words, answers, pages and photos."""
    subjects = named(context)
    materials = [material for each in subjects for material in each.materials]
    last = subjects[-1] if subjects else None
    if last and not (last.answers or last.photos or (last.text and not last.results)):
        raise StepError("subject.failed")
    return [*contents(materials, context), *words(context, subjects)]


def words(context: Context, subjects: Sequence[Subject] | None = None) -> list[str]:
    """Like `parts`, without the pages and photos behind the answers."""
    asked, found = Common.of(context.step), []
    typed = _typed(context)
    for each in named(context) if subjects is None else subjects:
        if each.text and each.turn in typed:
            found.append(own("An earlier message of the user's", each.text))
        if _is_about_records(each, context):
            found += [own("Your answer", _described(result)[1]) for result in each.written]
            continue
        if each.nearby:
            found.append(data("The group's last messages", "\n\n".join(each.nearby)))
        elif each.text and each.at and each.turn not in typed:
            found.append(data("An earlier message", each.text))
        found += [data(*_described(result)) for result in each.results]
        if asked.quoted and each.text == asked.quoted:
            found.append(data("The message that the user is replying to", asked.quoted))
    if asked.corrects:
        found.append(data("The proposal", asked.quoted))
        found.append("(Make all of that proposal, as the user's last line corrects it.)")
    return found


def outside(context: Context) -> list[Subject]:
    """Those that are `named` and hold more than the user's own words and the chat's records."""
    typed = _typed(context)
    return [
        each
        for each in named(context)
        if not (_is_about_records(each, context) or (each.turn in typed and not each.results))
    ]


def _typed(context: Context) -> set[str]:
    return {e.turn for e in context.conversation.earlier if context.conversation.own_words(e)}


def _is_about_records(subject: Subject, context: Context) -> bool:
    """Whether it was answered from the chat's records alone, with nothing from outside."""
    # In a group, another agent's answer may hold members' display names.
    writers = (name for name, each in manifest.functions().items() if each.writes)
    agents = {context.step.agent, *(() if context.turn.in_group else writers)}
    ours = [r.step.agent in agents and isinstance(r.outcome, Answer) for r in subject.written]
    return bool(ours) and all(ours) and not any(each.from_outside for each in subject.answers)


def contents(
    materials: Sequence[Material], context: Context, gone: list[Material] | None = None
) -> list[Part]:
    """Pages, photos and recordings. One that LINE no longer has is added to `gone`, or raises."""
    unique = list(dict.fromkeys(reversed(materials)))[::-1]
    photos = [each for each in unique if each.kind == "photos"]
    while sum(len(each.media) for each in photos) > MAX_PHOTOS:
        del photos[0]
    # Vertex AI takes one recording or YouTube video a request. A scan also has text to give.
    attached = [*photos, *[each for each in unique if each.kind not in ("text", "photos")][-1:]]
    pages = [each for each in unique if each.text and each not in attached]
    limit = fair_share([len(page.text) for page in pages], MAX_PAGES_CHARS)
    found: list[Part] = [
        data(f"Read earlier: {page.title} {page.url}", keep_ends(page.text, limit))
        for page in pages
    ]
    for each in (each for each in unique if each in attached):
        try:
            found += [f"Sent earlier: {each.kind}", *attachments.again(context, each)]
        except StepError as error:
            if gone is None or isinstance(error, shares.CrowdedError):
                raise
            gone.append(each)
    return found


def _exchange(id: str, context: Context) -> Subject:
    record = context.services.documents.get(TurnRecord, id)
    entry = context.conversation.session.entry(id)
    said = entry.said if entry else ""
    text = "" if said.startswith("[") or commands.parse(said) else said
    if record is None:  # It is still being answered.
        return Subject(text, turn=id, at=entry.at if entry else context.turn.at)
    turn, shown = record.turn, [step for send in record.sends for step in send.parts]
    # A question or a card may hold outside text, which would make every change a proposal.
    words_will_do = text and manifest.functions()[context.step.agent].writes
    earlier = context.conversation.earlier
    if words_will_do and entry and entry.question and entry.is_answered_by(earlier):
        shown = [step for step in shown if step not in {each.id for each in entry.question.asking}]
    results = context.results_of(tuple(step_key(id, step) for step in shown))
    if not results and entry and entry.answer and not (entry.question and words_will_do):
        asked = Answer(entry.answer, outside=True)
        results = [Result(step_key(id, "1"), Step("1", entry.agent), asked)]
    first = MediaArguments.of(record.plan[0]) if record.plan else MediaArguments()
    photos = tuple(record.photos[n] for n in sorted(record.photos, key=int)) or first.media
    unread = turn.attachment == "image" and not any(isinstance(r.outcome, Answer) for r in results)
    sent = turn.text or said  # A reply in a group has its words only in the session.
    is_command = bool(turn.tap or turn.unprompted or not sent or commands.parse(sent))
    return Subject(
        "" if is_command else text, photos * unread, tuple(results), id, turn.at, is_command
    )


def _above(context: Context) -> Subject:
    """A link can be meant long after it was posted. It may have been sent to the bot, too."""
    if posted := just_posted(context):
        return posted
    sent = [entry for entry in context.conversation.earlier if links.split(entry.said)[0]]
    since = sent[-1].at if sent else 0
    link = overheard.latest_link(context.services.documents, context.turn, since)
    return (
        Subject(link, at=context.turn.at) if link or not sent else _exchange(sent[-1].turn, context)
    )


def _described(result: Result) -> tuple[str, str]:
    step, outcome = result.step, result.outcome
    heading = f"Step {result.name} ({step.agent}): {step.request or step.label}"
    if isinstance(outcome, Failure):
        return heading, f"FAILED, so there is no result: {outcome.cause}"
    return heading, bounded(outcome.transcript, MAX_ANSWER_CHARS)
