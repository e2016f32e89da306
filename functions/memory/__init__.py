"""What is known about a user: /remember, /memory, learning when idle, unsend and /forget."""

import re
from collections.abc import Callable
from datetime import datetime

from functions.memory import actions, erasing, in_words, learn, proposals, undo
from shared.arguments import Common, Tap
from shared.context import Context
from shared.outcomes import Answer, Outcome
from shared.records import upgrades
from shared.records.kinds import every_kind
from shared.routing import commands
from shared.runtime.services import Services
from shared.text.folding import fold
from shared.turns import Step

_NOT_INSIDE_A_WORD = "(?!(?<=[a-z0-9])[a-z0-9])"


def run(step: Step, context: Context) -> Outcome:
    command = Common.of(step).command
    if not command:
        return in_words.run(step, context)
    if command not in _COMMANDS:
        return Answer(context.texts("notice.button_expired"))
    return _COMMANDS[command](step, context)


def tick(services: Services, deadline: float) -> None:
    """Once a night, move onto records whatever idle chats still hold in an old form."""
    now = datetime.fromtimestamp(services.clock.now(), services.settings.zone)
    if now.hour == 4 and now.minute < 10:
        for kind in every_kind():
            upgrades.move_all(services, kind, deadline - 30)


def _remember(step: Step, context: Context) -> Answer:
    if not step.request.strip():
        return Answer(context.texts("memory.remember_usage"))
    return actions.change(context, [step.request], [])


def _memory(step: Step, context: Context) -> Answer:
    if not step.request:
        return actions.show(context)
    if (learning := commands.switch(step.request)) is None:
        return Answer(context.texts("memory.usage"))
    return actions.set_learning(context, learning)


def _forget(step: Step, context: Context) -> Outcome:
    """/forget alone erases everything. With words, it deletes the facts that they name."""
    if not step.request:
        return actions.confirm_forgetting(context)
    # English words must be whole, or `/forget all` would delete "I like football".
    words = re.escape(fold(step.request))
    whole = re.compile(rf"{_NOT_INSIDE_A_WORD}{words}{_NOT_INSIDE_A_WORD}")
    named = [fact for fact in actions.known(context) if whole.search(fold(fact.value.text))]
    return actions.change(context, [], named) if named else in_words.forget(step, context)


def _erase(step: Step, context: Context) -> Answer:
    # A card from an earlier release leaves no mark at the tap, so ask again.
    if context.marks.forgotten_at < context.turn.began:
        return actions.confirm_forgetting(context)
    return erasing.forget(context)


def _tap(step: Step, context: Context) -> Outcome:
    tap = Tap.of(step)
    match tap.action, tap.ids:
        case "undo" | "redo", ids:
            return undo.tapped(ids, context, undone=tap.action == "undo")
        case "undo_reply", ids:
            return undo.in_words(ids, context)
        case "leave", _:
            return Answer(context.texts("proposal.declined"))
        case "delete", ids:
            return actions.delete(ids, context)
        case "accept", (id,):
            return proposals.accept(id, context)
        case "decline", (id,):
            return proposals.decline(id, context)
        case "drop", (id, number):
            return proposals.drop(id, (int(number),), context)
        case "show_proposal", (id,):
            return proposals.drop(id, (), context)
        case "reply", (id,):
            return proposals.in_words(id, context)
    return Answer(context.texts("notice.button_expired"))


_COMMANDS: dict[str, Callable[[Step, Context], Outcome]] = {
    "remember": _remember,
    "memory": _memory,
    "tap": _tap,
    "undo": lambda step, context: undo.meant(context),
    "learn": learn.run,
    "forget": _forget,
    "erase": _erase,
    "unsend": erasing.unsend,
    "edit": erasing.edit,
    "sweep": erasing.sweep,
}
