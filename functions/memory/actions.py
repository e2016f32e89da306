"""What can be done with a user's facts, whether a command or plain words asked for it."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from functions.memory.erasing import about_backups
from functions.memory.kinds import MAX_FACTS, Fact, NoLearning
from shared import manifest
from shared.arguments import Tap
from shared.confirmation import EXPIRES_SECONDS
from shared.context import Context
from shared.conversation import sessions
from shared.conversation.sessions import Session
from shared.outcomes import NOTHING, Answer, Button, Card, StepError
from shared.records import Record
from shared.text.folding import fold
from shared.turns import digest


def known(context: Context) -> list[Record[Fact]]:
    """The user's facts, oldest first. A group has none."""
    return [] if context.turn.in_group else list(context.records(Fact))


def change(
    context: Context,
    added: Sequence[str],
    removed: Sequence[Record[Fact]],
    outdated: Sequence[Record[Fact]] = (),
) -> Answer:
    """The core says what was done, and asks first if many facts would go."""
    facts = context.records(Fact)
    new = list(dict.fromkeys(filter(None, (" ".join(text.split()) for text in added))))
    facts.delete(*removed)
    facts.delete(*outdated, replaced=bool(new))
    make_room(context, len(new))
    for text in new:
        facts.add(Fact(text))
    return NOTHING


def make_room(context: Context, wanted: int) -> int:
    """Past the limit the oldest learned facts go, never a dictated one. Returns how many fit."""
    kept = known(context)
    going = [each for each in kept if each.value.learned][: max(len(kept) + wanted - MAX_FACTS, 0)]
    context.records(Fact).delete(*going, replaced=True)
    return MAX_FACTS - len(kept) + len(going)


def delete(ids: tuple[str, ...], context: Context) -> Answer:
    found = context.records(Fact).get_all(ids)
    return change(context, [], found) if found else Answer(context.texts("memory.not_found"))


def is_learning(context: Context) -> bool:
    context.records(Fact)  # Their old form holds this setting too.
    return context.records(NoLearning).get(NoLearning.ID) is None


def show(context: Context) -> Answer:
    texts = context.texts
    state = texts("memory.is_on" if is_learning(context) else "memory.is_off")
    same: dict[str, list[Record[Fact]]] = {}
    for fact in (facts := known(context)):
        same.setdefault(fold(fact.value.text).rstrip("。.!"), []).append(fact)
    title = texts("memory.title", count=len(facts), limit=MAX_FACTS)
    cards = tuple(_card(each, context) for each in same.values())
    return Answer(title if cards else texts("memory.none"), notes=(state,), cards=cards)


def set_learning(context: Context, learning: bool) -> Answer:
    def without_heard(session: Session) -> Session:
        return replace(session, heard=tuple(h for h in session.heard if h.at > context.turn.at))

    if learning != is_learning(context):
        setting = context.records(NoLearning)
        if off := setting.get(NoLearning.ID):
            setting.delete(off)
            # What was said while it was off is never learned from.
            sessions.update(context.services, context.turn.chat, without_heard)
        else:
            setting.add(NoLearning(), NoLearning.ID)
    return Answer(context.texts("memory.is_on" if learning else "memory.is_off"))


def confirm_forgetting(context: Context) -> Answer:
    texts, user = context.texts, context.turn.user
    if not user:
        raise StepError("change.direct_only")
    ids = (digest(context.turn.id)[:12], f"{context.services.clock.now() + EXPIRES_SECONDS:.0f}")

    def offer(session: Session) -> Session:
        return replace(session, forget_card=" ".join(ids))

    sessions.update(context.services, user, offer)
    buttons = tuple(
        Button(texts(label), (Tap(action=action, ids=ids).step(context.step.agent),))
        for label, action in (("button.forget", "forget"), ("button.cancel", "keep"))
    )
    note = texts("notice.confirm_within", minutes=EXPIRES_SECONDS // 60)
    card = Card(texts("forget.confirm"), note, buttons)
    own = [texts(key) for agent in manifest.functions() if (key := f"forgets.{agent}") in texts]
    explained = "\n\n".join([texts("forget.explain"), *own])
    return Answer(explained, notes=about_backups(context), cards=(card,))


def _card(same: list[Record[Fact]], context: Context) -> Card:
    """A fact that was stored several times is shown once, and deleted together."""
    step = Tap(action="delete", ids=tuple(each.id for each in same)).step(context.step.agent)
    day = datetime.fromtimestamp(same[-1].at, context.settings.zone)
    button = Button(context.texts("button.delete"), (step,))
    return Card(same[-1].value.text, buttons=(button,), credit=f"{day:%Y-%m-%d}")
