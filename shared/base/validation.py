"""Checking a value against its type hints, so that a mistake is named where it was made."""

import dataclasses
import types
import typing
from functools import cache
from typing import Any


def mismatch(hint: Any, value: object, where: str) -> str:
    """What is wrong with `value`, such as "Answer.text must be str, not int"; empty if nothing.

    A list may stand for a tuple, as it does in JSON.
    """
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if hint is Any:
        return ""
    if origin is typing.Literal:
        allowed = ", ".join(map(repr, arguments))
        return "" if value in arguments else f"{where} must be one of {allowed}"
    if origin in (types.UnionType, typing.Union):
        if value is None and type(None) in arguments:
            return ""
        members = [each for each in arguments if each is not type(None)]
        if len(members) > 1:
            members = [each for each in members if isinstance(value, each)]
        return mismatch(members[0], value, where) if members else _wrong(hint, value, where)
    if not isinstance(value, _ACCEPTED.get(origin or hint, origin or hint)):
        return _wrong(hint, value, where)
    parts = _parts(hint, value, where)
    return next(filter(None, (mismatch(*part) for part in parts)), "")


_ACCEPTED: dict[Any, Any] = {tuple: (tuple, list), float: (int, float)}


def _parts(hint: Any, value: Any, where: str) -> list[tuple[Any, object, str]]:
    """The fields or items of a value, each with its own hint and its path."""
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if dataclasses.is_dataclass(value):
        return [(h, getattr(value, name), f"{where}.{name}") for name, h in _fields(hint)]
    if origin is tuple:
        return [(arguments[0], item, f"{where}[{n}]") for n, item in enumerate(value)]
    if origin is dict:
        keys = [(arguments[0], key, f"a key of {where}") for key in value]
        return keys + [(arguments[1], item, f"{where}[{key!r}]") for key, item in value.items()]
    return []


@cache
def _fields(kind: Any) -> list[tuple[str, Any]]:
    hints = typing.get_type_hints(kind)
    return [(field.name, hints[field.name]) for field in dataclasses.fields(kind)]


def _wrong(hint: Any, value: object, where: str) -> str:
    return f"{where} must be {_describe(hint)}, not {type(value).__name__}"


def _describe(hint: Any) -> str:
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if origin is tuple:
        return f"a sequence of {_describe(arguments[0])}"
    if origin in (types.UnionType, typing.Union):
        return " or ".join(map(_describe, arguments))
    return str(getattr(origin or hint, "__name__", hint))
