"""Running the function calls that a model asks for, after checking their arguments."""

import inspect
import math
import types
import typing
from collections.abc import Callable, Sequence
from typing import Any

from shared.prompts import Call

Tool = Callable[..., object]
"""Its docstring and type hints are all that the model is told about it."""


class ToolError(Exception):
    """Told to the model, which can try something else or explain it to the user."""


def run(tools: Sequence[Tool], call: Call) -> Any:
    """The tool's result. Raises ToolError for an unknown tool or a bad argument."""
    tool = next((each for each in tools if each.__name__ == call.name), None)
    if tool is None:
        raise ToolError("There is no such tool.")
    arguments = {}
    # Only the declared parameters get through, so a model cannot name another chat or user.
    for name, parameter in inspect.signature(tool, eval_str=True).parameters.items():
        if (value := call.arguments.get(name)) is not None:
            arguments[name] = _checked(name, parameter.annotation, value)
        elif parameter.default is parameter.empty:
            raise ToolError(f"{name} is required.")
    return tool(**arguments)


def response(tools: Sequence[Tool], call: Call) -> dict[str, Any]:
    """What to tell the model about one of its calls."""
    try:
        return {"result": run(tools, call)}
    except ToolError as error:
        return {"error": str(error)}


def _checked(name: str, hint: Any, value: Any) -> Any:
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if origin in (types.UnionType, typing.Union):  # `X | None`, and the value is not None.
        return _checked(name, arguments[0], value)
    if origin is list and isinstance(value, list):
        return [_checked(name, arguments[0], item) for item in value]
    if origin is typing.Literal and value in arguments:
        return value
    if hint is str and isinstance(value, str):
        return value.strip()
    if hint is bool and isinstance(value, bool):
        return value
    # JSON has one kind of number, so a whole one may arrive as 2.0.
    if hint in (int, float) and _is_amount(value) and hint(value) == value:
        return hint(value)
    raise ToolError(f"{name} does not match its declaration. A number cannot be negative.")


def _is_amount(value: object) -> bool:
    return isinstance(value, int | float) and 0 <= value < 1e12 and math.isfinite(value)
