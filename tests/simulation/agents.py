"""The real triage, quoting, erasing and notices, and specialists that do as scripted."""

from dataclasses import replace

from functions import chat, command, memory, quote
from functions.memory.erasing import Sweep
from shared import briefing, subject
from shared.arguments import Common, Tap, TextArguments, UnsendArguments
from shared.context import Context
from shared.conversation import overheard
from shared.conversation.groups import Group
from shared.outcomes import Answer, Ask, Button, Delegate, Outcome, StepError
from shared.turns import Step, Turn, digest
from tests.simulation import keeper
from tests.simulation.kernel import Crash
from tests.simulation.ledger import Ledger
from tests.simulation.markers import Erasing, Markers
from tests.simulation.script import PLAIN, Part, Script, showing


class Agents:
    def __init__(self, script: Script, ledger: Ledger) -> None:
        self._script = script
        self._ledger = ledger

    def run(self, step: Step, context: Context) -> Outcome:
        if step.agent == "notes" and Tap.of(step).action:
            return keeper.peek(context, self._ledger.keeping)
        if context.turn.tap.startswith("do:"):
            self._note_tap(step, context)
        if step.agent == "memory":
            return self._memory(step, context)
        if step.agent == "command":
            return command.run(step, context)
        if step.agent == "quote":
            return quote.run(step, context)
        if TextArguments.of(step).triage:
            return chat.run(step, context)
        return self._specialist(step, context)

    def _note_tap(self, step: Step, context: Context) -> None:
        """Record that a button acted. Any step counts, except the notice that refuses a tap."""
        if Common.of(step).command != "notice":
            self._ledger.wish_of(context.turn).acted.add(context.turn.id)

    def _memory(self, step: Step, context: Context) -> Outcome:
        markers, turn, name = self._ledger.markers, context.turn, Common.of(step).command
        tap, staged = Tap.of(step), self._ledger.keeping.staged
        if tap.action == "accept":
            staged[digest(context.key)[:20]] = staged[tap.ids[0]]
        outcome, now = memory.run(step, context), context.services.clock.now()
        if name == "sweep":
            asked = Sweep.of(step)
            # A sweep may be for a tap that was refused, and then erases nothing.
            if erasing := markers.erasings.get((turn.user, asked.message_id, asked.before)):
                erasing.swept_at = min(erasing.swept_at, now)
        else:
            erasing = erasing_of(step, turn, markers)
        if erasing:
            erasing.ran_at, erasing.last_at = min(erasing.ran_at, now), now
        return outcome

    def _specialist(self, step: Step, context: Context) -> Outcome:
        own, clock = self._script.parts_of(step), context.services.clock
        part, words = own[0 if step.agent == "vision" else -1], context.own_words
        if step.agent == "vision":
            words = "\n".join(context.fragments())
        prompt = " ".join([words, *(each.marker for each in own), *_reading(part, context)])
        repeated = self._ledger.markers.prompted(context.turn.chat, clock.now(), prompt)
        begun = [each for each in self._script.named_in(words) if each.kind == "begins"]
        shown = " ".join([showing([*begun, *own]), *repeated])
        if _too_soon(part, context):
            shown = "too soon"  # With no name, the oracle counts it as lost.
        keeps = part.stores and step.agent == "notes"
        if keeps and part.stores != "file":
            context.records(keeper.Note)  # This waits for the user's earlier changes.
        # Slow reads must not push a step that is meant to answer past its deadline.
        clock.sleep(
            10_000 if part.kind == "hangs" else min(part.seconds, context.seconds_left() - 30)
        )
        outcome = _outcome(part, shown)
        if keeps and isinstance(outcome, Answer):
            buttons = keeper.keep(part, context, self._ledger.keeping)
            if part.proposes:  # Only the notes stay beside a proposal.
                return Answer(notes=(shown,))
            return replace(outcome, buttons=(*outcome.buttons, *buttons))
        return outcome


def erasing_of(step: Step, turn: Turn, markers: Markers) -> Erasing | None:
    asked = UnsendArguments.of(step)
    if asked.command == "erase":
        return markers.erasing(turn.user, before=turn.began)
    if asked.command in ("unsend", "edit"):
        return markers.erasing(turn.user, asked.message_id, asked.before)
    return None


def _reading(part: Part, context: Context) -> list[str]:
    read, turn, documents = subject.words(context), context.turn, context.services.documents
    if part.reads == "history":
        read += briefing.recent_exchanges(context)
    if part.reads == "records":
        read += [*briefing.facts(context), *keeper.everything(context)]
    if part.reads == "overheard" and (group := documents.get(Group, turn.chat)):
        if kept := overheard.messages(documents, turn.chat, group):
            overheard.note_reading(documents, turn, context.services.clock.now(), kept)
        read += [each.text for each in kept.values()]
    return read


def _too_soon(part: Part, context: Context) -> bool:
    """Whether it lacks a result that it was to wait for. A question can be answered any time."""
    if any(each.kind == "asks" for each in part.after):
        return False
    given = {result.step.request for result in context.results}
    return any(each.words not in given for each in part.after if each.kind in PLAIN)


def _outcome(part: Part, shown: str) -> Outcome:
    if part.kind == "fails":
        raise StepError("step.unexpected", retry=True)
    if part.kind == "kills":
        raise Crash
    if part.kind == "delegates":
        return Delegate(tuple(child.step() for child in part.children), shown)
    if part.kind == "rambles":
        return Answer(("and so on " * 450 + "\n\n") * 6 + shown)
    if part.sequel is None:
        return Answer(shown, title=part.name)
    if part.kind == "asks":
        return Ask(shown, part.sequel.step())
    # It is for an agent that writes, so it works once.
    return Answer(shown, buttons=(Button(f"run {part.sequel.name}", (part.sequel.step("notes"),)),))
