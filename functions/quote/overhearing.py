"""Group messages that do not call the bot. This function has no right to a model."""

import threading
from collections import deque
from dataclasses import replace
from weakref import WeakKeyDictionary

from shared import modes, routing
from shared.arguments import OverheardArguments
from shared.context import Context
from shared.conversation.groups import Group
from shared.conversation.overheard import MAX_MESSAGES, Overheard
from shared.outcomes import NOTHING, Delegate, Outcome
from shared.protocol.fan_in import is_sent_by_bot, message_tag
from shared.runtime.services import Services
from shared.storage.documents import ABSENT, Documents
from shared.text import links
from shared.turns import Step, Turn

_REMEMBERED_GROUPS = 200
_written: WeakKeyDictionary[Services, dict[str, deque[str]]] = WeakKeyDictionary()
"""The ids that this instance has written in each group, oldest first."""
_written_lock = threading.Lock()


def run(step: Step, context: Context) -> Outcome:
    turn, heard, services = context.turn, OverheardArguments.of(step), context.services
    stored = services.documents.get(Group, turn.chat) if context.settings.group_memory else None
    group = stored or Group()
    urls = " ".join(link.url for link in links.split(step.request)[0])
    edited_at = turn.at if heard.edited else 0
    message = Overheard(turn.user, turn.at, turn.received_at, urls, turn.chat, edited_at=edited_at)
    if not group.keeps(turn):
        if urls and heard.command != "keep":
            context.check()
            _store(context.services.documents, turn, message)
    elif step.request and not group.erases(turn):
        # The group's marks take the place of `context.check`, which would cost two more reads.
        _store(
            services.documents,
            turn,
            replace(message, text=step.request, listening_id=group.listening_id),
        )
        _drop_oldest(services, turn)
    if heard.edited or heard.command == "keep":
        return NOTHING
    if group.has_mode and (taken := _for_the_mode(step, context)):
        return taken
    if heard.replies_to and is_sent_by_bot(services.documents, turn.chat, heard.replies_to):
        context.check()
        return Delegate((routing.quote_step(step.request, heard.replies_to),), said=step.request)
    return NOTHING


def is_listening(context: Context) -> bool:
    group = context.services.documents.get(Group, context.turn.chat)
    return bool(context.settings.group_memory and group and group.listening)


def _store(documents: Documents, turn: Turn, new: Overheard) -> None:
    """An edit and its message can come in any order. The latest wording wins."""

    def merged(old: Overheard | None) -> Overheard | None:
        if old is None:
            return new if new.text or new.links else None
        latest = new if new.edited_at > old.edited_at else old
        first = min(old, new, key=lambda each: each.at)
        return replace(latest, at=first.at, received_at=first.received_at)

    id = message_tag(turn.chat, turn.messages[0])
    documents.update(Overheard, id, merged, known=None if new.edited_at else ABSENT)


def _drop_oldest(services: Services, turn: Turn) -> None:
    """Counting in the store would cost reads, so each instance counts what it wrote itself."""
    id = message_tag(turn.chat, turn.messages[0])
    with _written_lock:
        groups = _written.setdefault(services, {})
        ids = groups[turn.chat] = groups.pop(turn.chat, deque())
        if len(groups) > _REMEMBERED_GROUPS:
            del groups[next(iter(groups))]
        if id not in ids:
            ids.append(id)
        oldest = ids.popleft() if len(ids) > MAX_MESSAGES else ""
    if oldest:
        services.documents.delete(Overheard, oldest)


def _for_the_mode(step: Step, context: Context) -> Outcome | None:
    turn, mode = context.turn, context.marks.session.mode
    if mode and mode.covers(turn.at):
        context.check()
        return modes.in_group(mode, step, context)
    if not mode or mode.until <= turn.at:

        def ended(group: Group | None) -> Group | None:
            return group and replace(group, has_mode=False)

        # A mode may be starting now. It is stored before its flag is set, so check again.
        context.services.documents.update(Group, turn.chat, ended)
        modes.flag_if_running(context)
    return None
