"""What is known about a user: /remember, /memory, learning when idle, unsend and /forget."""

from collections.abc import Callable

from functions.memory import erasing, learn
from shared.context import Context
from shared.outcomes import Answer, Button, Card, StepError
from shared.storage.facts import MAX_FACTS, Fact, Facts
from shared.text.folding import fold
from shared.turns import Step

_SWITCH = {
    "on": True,
    "開": True,
    "開啟": True,
    "off": False,
    "關": False,
    "關閉": False,
    "关闭": False,
}


def run(step: Step, context: Context) -> Answer:
    return _COMMANDS[step.args["command"]](step, context)


def _remember(step: Step, context: Context) -> Answer:
    facts, turn, text = _facts(context), context.turn, " ".join(step.request.split())
    if not text:
        return Answer(context.texts("memory.remember_usage"))
    facts.add([Fact(text, turn.at, turn.messages, context.key)])
    return Answer(context.texts("memory.remembered", fact=text))


def _memory(step: Step, context: Context) -> Answer:
    facts, texts = _facts(context), context.texts
    if step.request:
        if (learning := _SWITCH.get(fold(step.request))) is None:
            return Answer(texts("memory.usage"))
        facts.set_learning(learning, context.turn.at)
        return Answer(texts("memory.turned_on" if learning else "memory.turned_off"))
    profile = facts.profile()
    state = texts("memory.is_on" if profile.learning else "memory.is_off")
    if not profile.facts:
        return Answer(texts("memory.none"), notes=(state,))
    cards = tuple(
        Card(fact.text, buttons=(Button(texts("button.delete"), (_step("drop", fact.id),)),))
        for fact in profile.facts
    )
    return Answer(
        texts("memory.title", count=len(cards), limit=MAX_FACTS), notes=(state,), cards=cards
    )


def _drop(step: Step, context: Context) -> Answer:
    _facts(context).remove(lambda fact: fact.id == step.request)
    return Answer(context.texts("memory.dropped"))


def _forget(step: Step, context: Context) -> Answer:
    texts, user = context.texts, context.turn.user
    if not user:
        raise StepError("memory.direct_only")
    buttons = (
        Button(texts("button.forget"), (_step("erase"),), only_for=user),
        Button(texts("button.cancel"), (_step("keep"),), only_for=user),
    )
    return Answer(texts("forget.explain"), cards=(Card(texts("forget.confirm"), buttons=buttons),))


def _keep(step: Step, context: Context) -> Answer:
    return Answer(context.texts("forget.kept"))


def _facts(context: Context) -> Facts:
    if context.lasting.facts is None:
        raise StepError("memory.direct_only")
    return context.lasting.facts


def _step(command: str, request: str = "") -> Step:
    return Step("1", "memory", request, {"command": command})


_COMMANDS: dict[str, Callable[[Step, Context], Answer]] = {
    "remember": _remember,
    "memory": _memory,
    "drop": _drop,
    "learn": learn.run,
    "forget": _forget,
    "keep": _keep,
    "erase": erasing.forget,
    "unsend": erasing.unsend,
    "sweep": erasing.sweep,
}
