"""A dataclass as a response schema.

The model may skip an optional field, so all are required, and one with a default may be null. It
writes them in the schema's order, and a prompt that lists them in another order confuses it. So a
field is described in the schema, as `Annotated[str, "what it means"]`, and not in the prompt.
"""

from dataclasses import MISSING, fields, is_dataclass
from enum import Enum
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

_TYPES = {str: "STRING", int: "INTEGER", float: "NUMBER", bool: "BOOLEAN"}


def of(hint: Any) -> dict[str, Any]:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Annotated:
        return of(arguments[0]) | {"description": " ".join(arguments[1].split())}
    if origin in (Union, UnionType):
        (kind,) = set(arguments) - {NoneType}
        return of(kind) | {"nullable": True}
    if origin in (tuple, list):
        return {"type": "ARRAY", "items": of(arguments[0])}
    if origin is Literal or issubclass(hint, Enum):
        values = list(arguments) or [member.value for member in hint]
        kind = type(values[0])  # Gemini can list only strings.
        return of(kind) | ({"enum": values} if kind is str else {})
    if not is_dataclass(hint):
        return {"type": _TYPES[hint]}
    hints = get_type_hints(hint, include_extras=True)
    properties = {each.name: of(hints[each.name]) for each in fields(hint)}
    for each in fields(hint):
        if each.default is not MISSING or each.default_factory is not MISSING:
            properties[each.name]["nullable"] = True
    names, about = list(properties), hint.__doc__ or ""
    found = {"properties": properties, "required": names, "propertyOrdering": names}
    # A dataclass with no docstring is given its signature as one.
    return {"type": "OBJECT", **found} | ({} if about.endswith(")") else {"description": about})
