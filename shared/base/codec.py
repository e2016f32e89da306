"""Dataclasses to JSON and back, for queue messages and stored documents.

Fields at their default are left out, so a field with a default can be added freely. Any other
change raises the `FORMAT` of that one class, which an older release then refuses to read. Pydantic
would do this too, but the webhook cannot afford to import it.
"""

import dataclasses
import json
import types
import typing
from collections.abc import Callable
from enum import Enum
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")
_PLAIN = (str, int, float, type(None))


class MalformedError(ValueError):
    """The data will never decode."""


class NewerFormatError(Exception):
    """A later release wrote the data; during a deploy, a retry reaches that release."""


@dataclasses.dataclass(frozen=True)
class Extensible:
    """Keeps the fields that another release stored, so that rewriting it drops none of them."""

    unknown: dict[str, Any] = dataclasses.field(
        default_factory=dict, kw_only=True, repr=False, hash=False
    )


def stored_as(key: str, default: T) -> T:
    """Declares a field whose stored key differs from its name."""
    return dataclasses.field(default=default, metadata={"key": key})


def dumps(value: object) -> bytes:
    text = json.dumps(
        {"v": _format(type(value)), **encode(value)}, ensure_ascii=False, separators=(",", ":")
    )
    return text.encode(errors="replace")


def loads(kind: type[T] | types.UnionType, data: bytes | str) -> T:
    try:
        fields = json.loads(data)
        if fields["v"] > _format(kind):
            raise NewerFormatError(f"format version {fields['v']}")
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise MalformedError("not a versioned JSON object") from error
    return decode(kind, fields)


def encode(value: Any) -> Any:
    if isinstance(value, _PLAIN):
        return value
    if isinstance(value, (tuple, list)):
        return [encode(item) for item in value]
    if isinstance(value, dict):
        return {key: encode(item) for key, item in value.items()}
    if isinstance(value, Enum):
        return value.value
    kind: Any = type(value)
    fields = {"type": value.TYPE} if hasattr(value, "TYPE") else {}
    for name, key, default in _defaults(kind):
        if (item := getattr(value, name)) != default:
            fields[key] = item if isinstance(item, _PLAIN) else encode(item)
    if isinstance(value, Extensible):
        fields |= fields.pop("unknown", {})
    return fields


def decode(kind: type[T] | types.UnionType, data: object) -> T:
    hint: Any = kind
    try:
        return typing.cast(T, _decoder(hint)(data))
    except (TypeError, KeyError, RecursionError) as error:
        raise MalformedError(f"not a valid {kind}") from error


def _format(kind: Any) -> int:
    return max(getattr(each, "FORMAT", 1) for each in typing.get_args(kind) or [kind])


@cache
def _defaults(kind: Any) -> list[tuple[str, str, object]]:
    """Each field's name, stored key and default."""
    if not dataclasses.is_dataclass(kind):
        raise TypeError(f"A {kind.__name__} cannot be stored. Use JSON's types or a dataclass.")
    return [
        (
            field.name,
            field.metadata.get("key", field.name),
            field.default_factory() if callable(field.default_factory) else field.default,
        )
        for field in dataclasses.fields(kind)
    ]


@cache
def _decoder(hint: Any) -> Callable[[Any], Any]:
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if hint is Any:
        return lambda data: data
    if dataclasses.is_dataclass(hint):
        return _dataclass_decoder(hint)
    if origin in (tuple, list):
        item = _decoder(arguments[0])
        return lambda data: origin(map(item, _expect(list, data)))
    if origin is dict:
        item = _decoder(arguments[1])
        return lambda data: {key: item(each) for key, each in _expect(dict, data).items()}
    if origin is typing.Literal:
        return {value: value for value in arguments}.__getitem__
    if isinstance(hint, type) and issubclass(hint, Enum):
        return {member.value: member for member in hint}.__getitem__
    if origin in (types.UnionType, typing.Union):
        return _union_decoder([each for each in arguments if each is not type(None)])
    return lambda data: _expect((int, float) if hint is float else hint, data)


def _dataclass_decoder(kind: Any) -> Callable[[Any], Any]:
    hints = typing.get_type_hints(kind)
    names = {key: name for name, key, _ in _defaults(kind)}
    decoders = {key: _decoder(hints[name]) for key, name in names.items()}
    # Most values are plain and already of the right type. Sparing them a call halves the time.
    plain = {key: hints[name] for key, name in names.items() if hints[name] in _PLAIN}
    is_extensible = issubclass(kind, Extensible)

    def decoded(data: Any) -> Any:
        values = {
            names[key]: item if type(item) is plain.get(key) else decoders[key](item)
            for key, item in _expect(dict, data).items()
            if key in names
        }
        if is_extensible and len(data) - ("v" in data) > len(values):
            values["unknown"] = {k: item for k, item in data.items() if k not in names and k != "v"}
        return kind(**values)

    return decoded


def _union_decoder(members: list[Any]) -> Callable[[Any], Any]:
    if len(members) == 1:
        only = _decoder(members[0])
        return lambda data: None if data is None else only(data)
    by_type = {member.TYPE: _decoder(member) for member in members}
    return lambda data: None if data is None else by_type[data["type"]](data)


def _expect(kind: Any, data: Any) -> Any:
    if not isinstance(data, kind):
        raise TypeError(f"expected {kind}")
    return data
