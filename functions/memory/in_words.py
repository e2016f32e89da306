"""Requests about facts in plain words. The fast model reads them, and code carries them out."""

from dataclasses import dataclass, replace
from typing import Literal

from functions.memory import actions, undo
from functions.memory.kinds import Fact
from shared import briefing, routing, subject
from shared.arguments import Common
from shared.context import Context
from shared.outcomes import Answer, Button, Delegate, Outcome, StepError
from shared.prompts import Prompt, Said, instructions, own
from shared.records import Record
from shared.turns import Step

TASK = """
Read what the user wants done with the facts that you keep about them.
- change: they tell you something to keep, correct a fact, or want some forgotten. `add` has each
  new fact as one short statement in their words, with "tomorrow" and the like written as a date.
  `remove` numbers the known facts to forget, and `outdated` those that a new fact makes untrue.
- undo: they want the last change taken back, whatever it changed (a list, a reminder, a fact).
- undo_named: the same, if they say which change, or what to bring back.
- undo_anothers: the same, for a change that they say another member of the group made.
- show: they want to see all that you know about them.
- delete_everything: they want all their data deleted, not only facts.
- stop_learning, start_learning: whether you may note facts from conversations unasked.
- other: anything else, such as a question that one fact answers, or that only mentions remembering.
"""


@dataclass(frozen=True)
class Wish:
    """What the user wants. The lists are only for `change`."""

    action: Literal[
        "change",
        "undo",
        "undo_named",
        "undo_anothers",
        "show",
        "delete_everything",
        "stop_learning",
        "start_learning",
        "other",
    ]
    add: tuple[str, ...] = ()
    remove: tuple[int, ...] = ()
    outdated: tuple[int, ...] = ()


def run(step: Step, context: Context) -> Outcome:
    known = actions.known(context)
    wish = _read(briefing.request(context), known, context)
    match wish.action:
        case "change" if context.turn.in_group and wish.add:
            # A group has no facts, so what it wants kept goes on one of its lists.
            return Delegate((replace(step, id="1", agent="notes", after=()),))
        case "change":
            return _change(wish, known, context)
        case "undo_named" if not Common.of(step).quoted:
            return undo.named(context)
        case "undo" | "undo_named" | "undo_anothers":
            return undo.meant(context, anothers=wish.action == "undo_anothers")
        case "show":
            return actions.show(context)
        case "delete_everything":
            return actions.confirm_forgetting(context)
        case "stop_learning" | "start_learning":
            return actions.set_learning(context, wish.action == "start_learning")
    return context.hand_back()


def forget(step: Step, context: Context) -> Answer:
    """For `/forget WORDS`, when no fact contains those words. It never adds a fact."""
    known = actions.known(context)
    try:
        wish = _read([f"Forget: {step.request}"], known, context)
    except (StepError, TimeoutError):
        wish = Wish("other")  # /forget has to work without a model too.
    if wish.action == "delete_everything":
        return actions.confirm_forgetting(context)
    return _change(replace(wish, add=()), known, context)


def _read(request: list[str], known: list[Record[Fact]], context: Context) -> Wish:
    numbered = [f"{number}. {f.value.text}" for number, f in enumerate(known, 1)]
    parts = [
        *briefing.recent_exchanges(context),
        own("Known facts", "\n".join(numbered) or "(none)"),
        *subject.parts(context),
    ]
    system = instructions(context.settings, TASK, context.local_time())
    prompt = Prompt(system, [Said([*parts, *request])], fast=True, schema=Wish)
    return context.generate(prompt).parsed(Wish)


def _change(wish: Wish, known: list[Record[Fact]], context: Context) -> Answer:
    removed = [fact for number, fact in enumerate(known, 1) if number in wish.remove]
    outdated = [f for n, f in enumerate(known, 1) if n in wish.outdated and f not in removed]
    if removed or outdated or any(map(str.strip, wish.add)):
        return actions.change(context, wish.add, removed, outdated)
    context.records(Fact)  # In a group, this says that facts are personal.
    buttons = tuple(
        Button(context.texts(f"button.{label}"), (routing.command(name),), once=False)
        for label, name in (("memory", "memory"), ("forget_everything", "forget"))
    )
    return Answer(context.texts("memory.not_found"), buttons=buttons)
