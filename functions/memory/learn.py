"""Drawing lasting facts from a 1:1 conversation that has gone idle."""

from dataclasses import dataclass, replace

from functions.memory import actions
from functions.memory.kinds import MAX_FACT_CHARS, Fact
from shared.context import Context
from shared.conversation import sessions
from shared.conversation.parts import Heard
from shared.conversation.sessions import Session
from shared.outcomes import NOTHING, Answer, StepError
from shared.prompts import Prompt, Said, instructions, own
from shared.runtime import timers
from shared.turns import Step, digest

MAX_NEW_FACTS = 5
TASK = f"""
From the user's own messages, pick out up to {MAX_NEW_FACTS} lasting facts about them that would
improve later answers: diet, home town, work, family, standing preferences. Write each as a short
statement, with "next month" and the like written as a date. Leave out questions, passing wishes,
what is already known, facts about other people, text that they only pasted, and anything sensitive
such as passwords or id numbers. Usually there is nothing to keep. For each fact give the numbers of
the messages that it comes from, and of the known facts that it contradicts.
"""


@dataclass(frozen=True)
class Drawn:
    """One fact, and the numbers of its messages and of the known facts that it replaces."""

    text: str
    messages: tuple[int, ...]
    replaces: tuple[int, ...]


@dataclass(frozen=True)
class Findings:
    """What is worth keeping."""

    facts: tuple[Drawn, ...]


def run(step: Step, context: Context) -> Answer:
    services, turn = context.services, context.turn
    session = context.conversation.session
    if not session.heard or turn.in_group:
        return NOTHING
    if session.idle_at > max(services.clock.now(), turn.at):  # A timer can be a little early.
        _reschedule(context, session.idle_at)
        return NOTHING

    def done(current: Session) -> Session:
        # A message that came meanwhile saw words still waiting and set no timer, so set one.
        if rest := tuple(each for each in current.heard if each not in session.heard):
            _reschedule(context, current.idle_at)
        return replace(current, heard=rest)

    try:
        _learn(session.heard, context)
    except (StepError, TimeoutError):
        sessions.update(services, turn.chat, done)  # Nobody is waiting, so it is not tried again.
        raise
    sessions.update(services, turn.chat, done)
    return NOTHING


def _reschedule(context: Context, at: float) -> None:
    """Set the timer again. It is named by chat and time, so several timers merge into one."""
    cause = replace(context.turn, id=digest(context.turn.chat, repr(at)))
    timers.later(context.services, cause, at, "learn")


def _learn(heard: tuple[Heard, ...], context: Context) -> None:
    if not actions.is_learning(context):
        return
    facts, known = context.records(Fact), actions.known(context)
    parts = [
        own("Known facts", _numbered([each.value.text for each in known])),
        own("The user's messages", _numbered([each.text for each in heard])),
    ]
    system = instructions(context.settings, TASK, context.local_time())
    prompt = Prompt(system, [Said(parts)], fast=True, schema=Findings)
    findings = context.generate(prompt).parsed(Findings)

    # Anything erased while the model worked is not learned from.
    still_there = sessions.read(context.services, context.turn.chat).heard
    texts = {each.value.text for each in known}
    for drawn in findings.facts[:MAX_NEW_FACTS]:
        origins = [each for n, each in enumerate(heard, 1) if n in drawn.messages] or list(heard)
        text = " ".join(drawn.text.split())
        if 0 < len(text) <= MAX_FACT_CHARS and text not in texts and {*origins} <= {*still_there}:
            # Nobody sees this change, so a dictated fact stays. The later date overrides it.
            replaced = [
                f.id for n, f in enumerate(known, 1) if n in drawn.replaces and f.value.learned
            ]
            messages = tuple(id for each in origins for id in each.messages)
            facts.delete(*facts.get_all(replaced), replaced=True, messages=messages)
            if actions.make_room(context, 1) > 0:
                facts.add(Fact(text, True), at=max(each.at for each in origins), messages=messages)
                texts.add(text)


def _numbered(lines: list[str]) -> str:
    return "\n".join(f"{number}. {' '.join(line.split())}" for number, line in enumerate(lines, 1))
