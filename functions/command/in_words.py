"""The bot's controls in plain words. The model reads only what the user wrote."""

from dataclasses import dataclass
from typing import Annotated, Literal

from shared.context import Context
from shared.prompts import Prompt, Said, instructions

TASK = "Say which of your controls the user wants. Do not do it."


@dataclass(frozen=True)
class Wish:
    control: Annotated[
        Literal["clear", "status", "help", "report", "other"],
        "clear: start the conversation over. status: their usage or id. help: what you can do. "
        "report: tell the admin that an answer was wrong.",
    ]


def control(context: Context) -> str:
    system = instructions(context.settings, TASK)
    prompt = Prompt(system, [Said([context.own_words])], fast=True, schema=Wish)
    return context.generate(prompt).parsed(Wish).control
