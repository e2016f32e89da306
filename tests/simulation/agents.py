"""The real triage, quoting, erasing and notices, and specialists that do as scripted."""

from shared.storage.facts import Fact
from shared.storage.lists import Item

from functions import chat, command, memory, quote
from functions.memory.erasing import Sweep
from shared import briefing
from shared.arguments import Common, TextArguments
from shared.context import Context
from shared.outcomes import Answer, Ask, Button, Delegate, Outcome, StepError
from shared.turns import Step
from tests.simulation.kernel import Crash
from tests.simulation.ledger import Ledger
from tests.simulation.markers import groups_copy, markers_in
from tests.simulation.script import PLAIN, Part, Script, showing


class Agents:
    def __init__(self, script: Script, ledger: Ledger) -> None:
        self._script = script
        self._ledger = ledger

    def run(self, step: Step, context: Context) -> Outcome:
        if context.turn.tap:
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
        if not step.request.startswith("button_"):
            self._ledger.wish_of(context.turn).acted.add(context.turn.id)

    def _memory(self, step: Step, context: Context) -> Outcome:
        markers, turn, name = self._ledger.markers, context.turn, Common.of(step).command
        if name == "erase":
            erasing = markers.erasing(turn.user, before=turn.at)
        elif name == "sweep":
            erasing = markers.erasing(turn.user, Sweep.of(step).message_id, Sweep.of(step).before)
        else:
            return memory.run(step, context)
        outcome = memory.run(step, context)
        erasing.promised = True
        erasing.ran_at = min(erasing.ran_at, context.services.clock.now())
        if name == "sweep":
            erasing.swept_at = min(erasing.swept_at, context.services.clock.now())
        return outcome

    def _specialist(self, step: Step, context: Context) -> Outcome:
        own, clock = self._script.parts_of(step), context.services.clock
        part, words = own[0], context.own_words
        if step.agent == "vision":
            words = "\n".join(context.fragments())
        prompt = " ".join([words, *(each.marker for each in own), *_reading(part, context)])
        repeated = self._ledger.markers.prompted(context.turn.chat, clock.now(), prompt)
        begun = [each for each in self._script.named_in(words) if each.kind == "begins"]
        shown = " ".join([showing([*begun, *own]), *repeated])
        if _too_soon(part, context):
            shown = "too soon"  # With no name, the oracle counts it as lost.
        # Slow reads must not push a step that is meant to answer past its deadline.
        in_time = min(part.seconds, context.seconds_left() * 0.99)
        clock.sleep(10_000 if part.kind == "hangs" else in_time)
        if part.stores and step.agent == "notes":
            _store(part, markers_in(words), context)
        return _outcome(part, shown)


def _reading(part: Part, context: Context) -> list[str]:
    read = briefing.results(context)
    if part.reads == "history":
        read += briefing.recent_exchanges(context)
    if part.reads == "lasting":
        lists, (bookmarks, _) = context.lasting.lists.read().lists, context.lasting.bookmarks.page()
        read += briefing.facts(context)
        read += [item.name for items in lists.values() for item in items]
        read += [each.title for each in bookmarks]
    return read


def _store(part: Part, markers: list[str], context: Context) -> None:
    turn, lasting = context.turn, context.lasting
    text = " ".join(map(groups_copy, markers) if turn.in_group else markers)
    if part.stores == "bookmark":
        lasting.bookmarks.save(f"https://a.test/{part.name}", turn.at, text, text, turn.messages)
    elif part.stores == "fact" and lasting.facts:
        lasting.facts.add([Fact(text, turn.at, turn.messages, context.key)])
    else:
        item = Item(text, at=turn.at, messages=turn.messages)
        lasting.lists.apply(context.key, lambda old: {"shop": (*old.get("shop", ()), item)})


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
