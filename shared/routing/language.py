"""Keeping a tap's answer in the language of the message that got its button."""

from dataclasses import replace
from typing import TypeVar, cast

from shared.arguments import Common
from shared.outcomes import Answer, Button, Delegate, Outcome
from shared.turns import Plan, Step

T = TypeVar("T", bound=Outcome)


def passed_on(step: Step, outcome: T) -> T:
    """The outcome, with the step's language given to every step that it can start."""
    language = Common.of(step).language
    return cast(T, _in_language(outcome, language)) if language else outcome


def _in_language(outcome: Outcome, language: str) -> Outcome:
    def told(steps: Plan) -> Plan:
        given = Common(language=language).stored()
        return tuple(replace(each, args={**given, **each.args}) for each in steps)

    def buttons(offered: tuple[Button, ...]) -> tuple[Button, ...]:
        return tuple(replace(each, steps=told(each.steps)) for each in offered)

    if isinstance(outcome, Delegate):
        return replace(outcome, steps=told(outcome.steps))
    if not isinstance(outcome, Answer):
        return outcome
    cards = tuple(replace(each, buttons=buttons(each.buttons)) for each in outcome.cards)
    return replace(outcome, buttons=buttons(outcome.buttons), cards=cards)
