"""What a family asks for over time: being remembered, catching up, and an interpreter."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from functions.family import catching_up, interpreter, listening
from shared import briefing
from shared.arguments import Common
from shared.context import Context
from shared.outcomes import Answer, Outcome
from shared.prompts import Prompt, Said, instructions
from shared.routing import commands
from shared.turns import Step

TASK = """
Read what the user wants.
- interpret: have all later messages translated. `/translate` with only a language means this.
  `language` is the language they name, and `other_language` the second one if they name two; write
  both as they would be called in your own language. `greeting` is one sentence in `language` that
  says that messages in this chat will now be translated both ways.
- stop_interpreting: also `/translate` with a word for stopping, in any language.
- catch_up: hear what the group has said or decided, or ask anything about its messages.
- listen, stop_listening: start or stop keeping the group's messages.
- other: anything else, such as translating one given text.
"""


@dataclass(frozen=True)
class Wish:
    """What the user wants."""

    action: Literal[
        "interpret", "stop_interpreting", "catch_up", "listen", "stop_listening", "other"
    ]
    language: str = ""
    other_language: str = ""
    greeting: str = ""


def run(step: Step, context: Context) -> Outcome:
    return _COMMANDS.get(Common.of(step).command, _in_words)(step, context)


def _listen(step: Step, context: Context) -> Outcome:
    wanted = commands.switch(step.request)
    if wanted is None:
        return listening.status(context)
    return listening.start(context) if wanted else listening.stop(context)


def _translate(step: Step, context: Context) -> Outcome:
    if commands.switch(step.request) is False:
        return interpreter.stop(context)
    if not step.request or commands.switch(step.request):
        return Answer(context.texts("interpreter.usage"))
    context.own_words = f"/translate {step.request}"
    return _in_words(step, context)


def _in_words(step: Step, context: Context) -> Outcome:
    system = instructions(context.settings, TASK)
    prompt = Prompt(system, [Said(briefing.request(context))], fast=True, schema=Wish)
    wish = context.generate(prompt).parsed(Wish)
    match wish.action:
        case "interpret":
            return interpreter.start(wish.language, wish.other_language, wish.greeting, context)
        case "stop_interpreting":
            return interpreter.stop(context)
        case "catch_up":
            return catching_up.run(step, context)
        case "listen":  # A model's reading is not consent, so this gives the terms and a button.
            return listening.status(context)
        case "stop_listening":
            return listening.stop(context)
    return context.hand_back()


_COMMANDS: dict[str, Callable[[Step, Context], Outcome]] = {
    "listen": _listen,
    "catchup": catching_up.run,
    "translate": _translate,
    "interpret": interpreter.interpret,
    "left": listening.left,
}
