"""Typed access to `Step.args`, which is stored and queued as a dictionary of strings.

An agent declares its own arguments as a frozen dataclass that extends `Arguments`. The classes
here are the ones that generic code fills in.
"""

import math
import re
import types
import typing
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from functools import cache
from typing import Any, Self

from shared.base.codec import stored_as
from shared.settings import LANGUAGES
from shared.turns import Place, Step

_Key = tuple[str, str, object, Callable[[str], Any]]
_COORDINATES = re.compile(r"(-?\d+(\.\d+)?(e-\d+)?),(-?\d+(\.\d+)?(e-\d+)?)")


@dataclass(frozen=True)
class Arguments:
    """A field needs a default, and is a str, int, float, bool, Place or tuple of single words."""

    @classmethod
    def of(cls, step: Step) -> Self:
        """Keys that this class does not declare are ignored."""
        return cls(
            **{
                name: parse(step.args[key])
                for name, key, _, parse in _keys(cls)
                if key in step.args
            }
        )

    def stored(self) -> dict[str, str]:
        """The value for `Step.args`. Fields at their default are left out."""
        values = (
            (key, getattr(self, name), default) for name, key, default, _ in _keys(type(self))
        )
        return {key: _written(value) for key, value, default in values if value != default}

    def added_to(self, step: Step) -> Step:
        return replace(step, args={**step.args, **self.stored()})


@dataclass(frozen=True)
class Common(Arguments):
    """What any step may carry, whichever agent it is for."""

    command: str = ""
    """A command's main spelling without its sign, or an action that only buttons start."""
    answer: str | None = None
    """The user's answer, when the step resumes after an `Ask`. Empty for a shared location."""
    quoted: str = ""
    """The text of the message that the user replied to."""
    corrects: bool = False
    """`quoted` is instead the lines of a proposal, which the user is correcting."""
    position: Place | None = None
    """A location that the user quoted, or that a button carries."""
    words: str = ""
    """What the user really wrote, when a model has reworded it as the step's request."""
    language: str = ""
    """The catalogue language that suits the sender, when it is not the bot's own."""
    about: tuple[str, ...] | None = stored_as("materials", None)
    """The earlier turns or steps that triage points at, for `shared.subject`. None if unknown."""
    shared_with: tuple[str, ...] = ()
    """The other agents that work on the same message."""
    asked_in: tuple[str, ...] = ()
    """The ids of the messages that made the request, when the step resumes after a question."""
    outside: bool = False
    """A model that had read outside text wrote the step, so it may only propose changes."""

    @classmethod
    def of(cls, step: Step) -> Self:
        """An agent may have its own use for `language` or `position`. Its values read as absent."""
        args = dict(step.args)
        if args.get("language") not in LANGUAGES:
            args.pop("language", None)
        if not _COORDINATES.fullmatch(args.get("position", "")):
            args.pop("position", None)
        return super().of(step if len(args) == len(step.args) else replace(step, args=args))


@dataclass(frozen=True)
class Tap(Common):
    """For a button that holds only ids. It works for as long as the records with those ids last."""

    action: str = ""
    ids: tuple[str, ...] = ()

    def step(self, agent: str) -> Step:
        return Step("1", agent, args=replace(self, command="tap").stored())


@dataclass(frozen=True)
class Planned(Arguments):
    name: str = ""
    """What the planner called the step. Empty for a step that was not planned."""

    @classmethod
    def of(cls, step: Step) -> Self:
        # Release 1.0 stored a file's name under the same key. A planned step never has a file.
        return cls() if MediaArguments.of(step).media else super().of(step)


@dataclass(frozen=True)
class TextArguments(Arguments):
    """For the agent that receives `text`."""

    triage: bool = False
    """The request is a message as the user sent it, and nothing has decided whom it is for."""
    unseen_quote: str = ""
    """What to say unless the request stands alone, since the message that it quotes is gone."""
    quoted_file: tuple[str, ...] = ()
    """The agent that can read the file or recording that it quotes, and LINE's id for that."""
    not_a_sum: bool = False
    """It is about a spreadsheet, but has turned out to need nothing computed."""


@dataclass(frozen=True)
class LinkArguments(Arguments):
    """For the agent that receives `link`."""

    url: str = ""
    other_reading: str = ""
    """The link's other possible ending, tried after a 404. See `shared.text.links.Link`."""
    length: str = ""
    """The summary length that was asked for."""


@dataclass(frozen=True)
class MediaArguments(Arguments):
    """For the agents that receive `image`, `audio`, `video` and `file`."""

    media: tuple[str, ...] = ()
    """LINE message ids, or addresses. Only a photo set has several."""
    kind: str = ""
    """LINE's type for the message, or `link`. Empty for a message that was quoted."""
    file_name: str = stored_as("name", "")
    size: int = stored_as("bytes", 0)
    seconds: int = 0
    expected_photos: int = stored_as("expected", 0)
    length: str = ""


@dataclass(frozen=True)
class Forecast(Arguments):
    """For the agent that receives `forecast`. It answers only if the place that the request names
    is to have this weather (rain, cold or hot, at this level) on the day of `at`."""

    weather: str = ""
    level: int = 0
    english: str = ""
    country_code: str = ""
    at: float = 0


@dataclass(frozen=True)
class QuoteArguments(Arguments):
    """For the agent that receives `quote`."""

    message_id: str = stored_as("quoted", "")


@dataclass(frozen=True)
class OverheardArguments(Common):
    """For the agent that receives `overheard`. A voice note has `MediaArguments` too."""

    replies_to: str = ""
    """The id of the message that it quotes."""
    edited: bool = False
    """The request is the new wording of an earlier message."""


@dataclass(frozen=True)
class UnsendArguments(Common):
    """For the agent that receives `unsend`."""

    message_id: str = stored_as("message", "")
    before: float = math.inf
    """For an edit, its time. The wording from then on stays."""


def _describe_fields(kind: Any) -> list[_Key]:
    """Each field's name, stored key, default and parser."""
    hints = typing.get_type_hints(kind)
    return [
        (each.name, each.metadata.get("key", each.name), each.default, _parser(hints[each.name]))
        for each in fields(kind)
    ]


_keys: Callable[[Any], list[_Key]] = cache(_describe_fields)


def _parser(hint: Any) -> Callable[[str], Any]:
    if isinstance(hint, types.UnionType):  # `X | None`, where None means absent.
        hint = typing.get_args(hint)[0]
    if typing.get_origin(hint) is tuple:
        return lambda text: tuple(text.split())
    if hint is Place:
        return lambda text: Place(*map(float, text.split(",")))  # type: ignore[arg-type]
    return hint if hint in (int, float, bool) else str


def _written(value: object) -> str:
    if isinstance(value, Place):
        return f"{value.latitude},{value.longitude}"
    if isinstance(value, tuple):
        return " ".join(value)
    return ("yes" if value else "") if isinstance(value, bool) else str(value)
