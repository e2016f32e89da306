"""Reading aloud: a text, the last answer, or the answers to a voice note."""

from dataclasses import dataclass, replace
from typing import Literal

from functions.speech import marks, script, sound
from functions.speech.kinds import Aloud
from functions.speech.script import Script
from shared import briefing, manifest, subject
from shared.arguments import Common, Tap
from shared.context import Context, Result
from shared.outcomes import NOTHING, Answer, Button, Failure, Outcome, StepError
from shared.prompts import Prompt, Said, instructions
from shared.routing import commands
from shared.turns import Step

TASK = """
Say what the user wants of the part of you that speaks. Do not do it.
- `read`: they give words to read aloud. Copy those exactly into `text`, without the request itself.
- `last`: read the last answer, or the message that they are replying to.
- `on` or `off`: from now on answer their voice notes aloud, or stop doing so.
  `/aloud` is only ever these.
- `other`: anything else, such as wanting something written or explained first.
"""
HEARD = "🎤"
"""Begins a transcript of the user's own voice note, which is not read back."""


@dataclass(frozen=True)
class Wish:
    action: Literal["read", "last", "on", "off", "other"]
    text: str = ""


def run(step: Step, context: Context) -> Outcome:
    command = Common.of(step).command
    if step.retells:
        return _answer_voice_note(context)
    if not context.settings.public_url:
        return Answer(context.texts("speech.off"))
    if command == "aloud" and not step.request:
        return _switch_shown(bool(context.records(Aloud).get(Aloud.ID)), context)
    wish = _wish(command, step.request, context)
    match wish.action:
        case "read" if wish.text.strip():
            return _with_sound(Answer(wish.text), Script(wish.text), context)
        case "read" | "last":
            return _read_last(context)
        case "on" | "off":
            return _switch(wish.action == "on", context)
    return context.hand_back()


def _wish(command: str, request: str, context: Context) -> Wish:
    if command == "say":
        return Wish("read", request)
    if command == "aloud" and (on := commands.switch(request)) is not None:
        return Wish("on" if on else "off")
    if command == "aloud":
        context.own_words = f"/aloud {request}"
    system = instructions(context.settings, TASK)
    prompt = Prompt(system, [Said(briefing.request(context))], fast=True, schema=Wish)
    return context.generate(prompt).parsed(Wish)


def _read_last(context: Context) -> Answer:
    meant = subject.of(context, lambda each: each.turn and not any(map(_is_a_repeat, each.results)))
    if not meant:
        return Answer(context.texts("speech.usage"))
    read = script.of(_answers(list(meant.results)), context.quoted or meant.text * (not meant.turn))
    if not read:
        raise StepError("subject.failed")
    if meant.at or context.quoted:
        return _again(read, context)
    return _with_sound(NOTHING, read, context)  # Earlier steps, which the chat gets too.


def _is_a_repeat(result: Result) -> bool:
    outcome = result.outcome
    return result.step.agent == "speech" and isinstance(outcome, Answer) and outcome.outside


def _again(read: Script, context: Context) -> Answer:
    """The text of an earlier answer, with its sound."""
    text = replace(read, warning="").written
    return _with_sound(Answer(text, outside=True, warning=read.warning), read, context)


def _answer_voice_note(context: Context) -> Answer:
    """Read the answers aloud, unless the voice note turned that off or got speech already."""
    answers = _answers(context.results)
    has_sound = any(file.kind == "sound" for answer in answers for file in answer.media)
    if has_sound or not context.overview.aloud:
        return NOTHING
    if any(each.asks and Tap.of(each.asks.resume).action == "reply" for each in answers):
        answers.append(Answer(notes=(context.texts("speech.say_yes"),)))  # Buttons are not heard.
    # The reply adds these, such as that an unsend has changed a dose.
    answers.append(Answer(notes=tuple(e.note for e in context.marks.session.parked if e.note)))
    read = script.of(answers)
    has_words = marks.in_words(read.written, context.texts)
    return _with_sound(NOTHING, read, context, sound.BRIEF) if has_words else NOTHING


def _answers(results: list[Result]) -> list[Answer]:
    """As the chat got them: with the failures, and without those that went on a page instead."""
    answers = {each.key: _as_answer(each) for each in results}
    covered = {key for answer in answers.values() for key in answer.covers}
    return [
        Answer(warning=answer.warning) if key in covered else answer
        for key, answer in answers.items()
    ]


def _as_answer(result: Result) -> Answer:
    if isinstance(result.outcome, Failure):
        return Answer(notes=(result.outcome.cause,))
    if (
        agent := result.step.agent
    ) == "speech":  # Its notes are about that sound, and not the next.
        return replace(result.outcome, notes=())
    unspoken = tuple(note for note in result.outcome.notes if not note.startswith(HEARD))
    answer, function = replace(result.outcome, notes=unspoken), manifest.functions().get(agent)
    is_receipt = function and function.writes and not (answer.markdown or answer.from_outside)
    return script.without_ticks(answer) if is_receipt else answer


def _with_sound(
    answer: Answer, read: Script, context: Context, limit: sound.Limit = sound.FULL
) -> Answer:
    media, notes = sound.of(read, limit, context)
    return replace(answer, media=media, notes=notes)


def _switch(on: bool, context: Context) -> Answer:
    setting = context.records(Aloud)
    if (stored := setting.get(Aloud.ID)) and not on:
        setting.delete(stored)
    elif on and not stored:
        setting.add(Aloud(), Aloud.ID)
    return _switch_shown(on, context)


def _switch_shown(on: bool, context: Context) -> Answer:
    texts = context.texts
    flip = Step("1", context.step.agent, "off" if on else "on", Common("aloud").stored())
    button = Button(texts("button.aloud_off" if on else "button.aloud_on"), (flip,), once=False)
    return Answer(texts("speech.aloud_on" if on else "speech.aloud_off"), buttons=(button,))
