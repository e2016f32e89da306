"""The scripted agent's records and files, kept through the real core."""

import sys
from contextlib import contextmanager
from dataclasses import dataclass, replace
from types import ModuleType
from typing import ClassVar
from unittest.mock import patch

from shared.arguments import Tap
from shared.context import Context
from shared.media import publishing
from shared.outcomes import Answer, Button
from shared.records import Kind, kinds
from tests.simulation.keeping import Act, Keeping
from tests.simulation.markers import groups_copy
from tests.simulation.script import Part

MODULE = "functions.github.kinds"
"""That agent has no kinds of its own, so the simulation's stand there."""


@dataclass(frozen=True)
class Note(Kind):
    __module__ = MODULE
    text: str


@dataclass(frozen=True)
class Row(Kind):
    __module__ = MODULE
    GROUP_KEEPS: ClassVar = True
    text: str


@contextmanager
def its_kinds():
    module = ModuleType(MODULE)
    vars(module).update(Note=Note, Row=Row)
    with patch.dict(sys.modules, {MODULE: module}):
        kinds.kinds_of.cache_clear()
        yield
    kinds.kinds_of.cache_clear()


def everything(context: Context) -> list[str]:
    return [each.value.text for kind in (Note, Row) for each in context.records(kind)]


def keep(part: Part, context: Context, keeping: Keeping) -> tuple[Button, ...]:
    """Stage the part's change. Returns the button for a record that it adds."""
    turn, target = context.turn, part.target or part
    if part.stores == "file" and not (turn.tap and turn.in_group):
        keeping.published.add(part)
        publishing.publish(context, "mp3", f"{turn.chat} {part.words}".encode())
        return ()
    # A member's tap on another's button must not keep the other's words past their /forget.
    kind = Row if target.stores == "row" or (turn.tap and turn.in_group) else Note
    group_keeps, records = kind is Row and turn.in_group, context.records(kind)
    text = f"{groups_copy(part.marker) if group_keeps else part.marker} {target.name}"
    act = Act(part, target, None if part.stores == "deletion" else text, group_keeps)
    keeping.staged[context.draft.id] = act
    if part is target:
        context.tainted = part.proposes
        step = Tap(action=kind.__name__, ids=(records.add(kind(text)).id,)).step("notes")
        return (Button(f"peek {part.name}", (step,)),)
    for found in [each for each in records if each.value.text.endswith(f" {target.name}")]:
        if part.stores == "deletion":
            records.delete(found)
        else:
            records.edit(found, replace(found.value, text=text))
    return ()


def peek(context: Context, keeping: Keeping) -> Answer:
    tap = Tap.of(context.step)
    for found in context.records({"Note": Note, "Row": Row}[tap.action]).get_all(tap.ids):
        keeping.worked.add(found.value.text.split()[-1])
    return Answer("peeked")
