"""What a request for a picture asks for, as the fast model reads it."""

from dataclasses import dataclass
from typing import Annotated, Literal

from functions.draw.pictures import Picture
from shared import briefing
from shared.context import Context
from shared.prompts import Prompt, Said, data, instructions

TASK = "Say what the user wants of the part of you that draws. Do not do it."


@dataclass(frozen=True)
class Wish:
    action: Annotated[
        Literal["make", "change", "mark", "chart", "other"],
        """`make` a new picture; `change` a photo or an earlier picture, or make something out
        of it; `mark` things on one by circling or pointing them out; `chart` for any chart or
        graph of figures; `other` if no picture is wanted.""",
    ]
    pictures: Annotated[
        tuple[int, ...],
        """For `change` and `mark`, the numbers of the listed ones that are meant, if the user
        says which. Empty means the latest.""",
    ] = ()
    lettering: Annotated[
        str,
        """The exact words to be written in the picture, or nothing. Keep the user's own words,
        in traditional characters. A greeting picture (早安圖, 長輩圖, a festival card) always
        has some: if none are given, write the greeting and one blessing of up to ten
        characters, on two lines.""",
    ] = ""
    shape: Annotated[
        Literal["unchanged", "square", "portrait", "landscape", "phone"],
        """`unchanged`, unless the user asks for one or the use needs one, as a wallpaper does.""",
    ] = "unchanged"


def wish(at_hand: list[Picture], context: Context) -> Wish:
    listed = "\n".join(f"{number}. {each.description}" for number, each in enumerate(at_hand, 1))
    parts = [
        data("Pictures at hand, the latest first", listed or "None."),
        *briefing.request(context),
    ]
    system = instructions(context.settings, TASK, context.local_time())
    return context.generate(Prompt(system, [Said(parts)], fast=True, schema=Wish)).parsed(Wish)
