"""Typed Python functions as Gemini tools."""

import inspect
import math
from collections.abc import Callable, Sequence
from typing import Any

from shared.prompts import Call

Tool = Callable[..., object]

_TYPES = {str: "STRING", float: "NUMBER"}


class ToolError(Exception):
    """Told to the model, which can try something else or explain it to the user."""


def declaration(function: Tool) -> dict[str, Any]:
    parameters = inspect.signature(function).parameters.values()
    return {
        "name": function.__name__,
        "description": inspect.getdoc(function),
        "parameters": {
            "type": "OBJECT",
            "properties": {each.name: {"type": _TYPES[each.annotation]} for each in parameters},
            "required": [each.name for each in parameters if each.default is each.empty],
        },
    }


def call(functions: Sequence[Tool], wanted: Call) -> dict[str, Any]:
    function = next((each for each in functions if each.__name__ == wanted.name), None)
    try:
        if function is None:
            raise ToolError("There is no such tool.")
        return {"result": function(**_arguments(function, wanted.arguments))}
    except ToolError as error:
        return {"error": str(error)}


def _arguments(function: Tool, given: dict[str, Any]) -> dict[str, Any]:
    """Only the declared parameters get through, each as its declared type."""
    arguments: dict[str, Any] = {}
    for name, parameter in inspect.signature(function).parameters.items():
        value = given.get(name)
        if value is None:
            if parameter.default is parameter.empty:
                raise ToolError(f"{name} is required.")
        elif parameter.annotation is str and isinstance(value, str):
            arguments[name] = " ".join(value.split())
        elif parameter.annotation is float and _is_amount(value):
            arguments[name] = float(value)
        else:
            raise ToolError(f"{name} must be a {_TYPES[parameter.annotation].lower()}.")
    return arguments


def _is_amount(value: object) -> bool:
    return isinstance(value, int | float) and math.isfinite(value) and 0 <= value < 1e12
