"""Asking about what a request left open, so that an answer in words carries on from there."""

from dataclasses import replace
from typing import Any

from functions.reminders.arguments import ReminderArguments
from functions.reminders.kinds import wording
from functions.reminders.kinds.rules import Rule
from functions.reminders.validation import UnusableError
from shared.context import Context
from shared.outcomes import Ask, Button


def ask(
    problem: UnusableError,
    context: Context,
    buttons: tuple[Button, ...] = (),
    about: str = "",
    **arguments: Any,
) -> Ask:
    """`about` names the reminder, if the request had several."""
    values = dict(problem.values)
    if isinstance(at := values.pop("at", None), int | float):
        values["when"] = wording.moment(at, Rule("once"), context.reader)
    question = context.texts(problem.key, **values)
    if about:
        question = context.texts("reminders.about_one", text=about, question=question)
    return resumable(question, context, buttons, **arguments)


def resumable(
    question: str, context: Context, buttons: tuple[Button, ...] = (), **arguments: Any
) -> Ask:
    asked = ReminderArguments.of(context.step)
    words = "\n".join(filter(None, [context.own_words, asked.answer]))
    resumed = replace(
        asked, **{"command": "", "action": "", "answer": None, "words": words, **arguments}
    )
    request = context.step.request or resumed.words
    step = replace(context.step, request=request, args=resumed.stored())
    return Ask(question, step, buttons=buttons)
