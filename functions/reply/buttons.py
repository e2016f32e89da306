"""Buttons as LINE actions. What a button does stays in the turn's record, unless it is only ids."""

from collections import Counter
from dataclasses import replace

from functions.reply import flex, limits
from shared.arguments import Tap
from shared.outcomes import Button
from shared.protocol.fan_in import Postback
from shared.turns import Step


class ButtonStore:
    def __init__(self, turn_id: str, send_number: int) -> None:
        self._turn_id = turn_id
        self._send_number = send_number
        self.stored: dict[str, Button] = {}

    def postback(self, button: Button) -> Postback:
        if data := _self_contained(button):
            return Postback(button.label, data)
        key = f"{self._send_number}-{len(self.stored)}"
        self.stored[key] = button
        return Postback(button.label, f"do:{self._turn_id}:{key}")

    def action(self, button: Button) -> flex.Json | None:
        if button.steps and button.picker:
            return flex.time_picker(button.label, self.postback(button).data, button.picker)
        if button.steps:
            return flex.postback(button.label, self.postback(button).data)
        if button.url:
            return flex.link(button.label, button.url)
        return flex.location_picker(button.label)


def _self_contained(button: Button) -> str:
    """The data of a button that holds only ids, and so needs nothing from the turn's record."""
    step, tap = button.steps[0], Tap.of(button.steps[0])
    restricted = button.only_for or button.once or button.choice or button.expires_at
    bare = Tap(action=tap.action, ids=tap.ids, language=tap.language).step(step.agent)
    data = f"on:{step.agent}:{tap.action}:{tap.language}:{' '.join(tap.ids)}"
    return data if button.steps == (bare,) and not restricted and len(data) <= limits.DATA else ""


def gathered(by_part: list[tuple[str, Button]]) -> list[Button]:
    """Several parts' buttons as one row: shared ones joined, the rest marked with their part."""
    shared: dict[str, Button] = {}
    own: list[tuple[str, Button]] = []
    for mark, button in by_part:
        if button.shared and button.steps:
            earlier = shared.get(button.label)
            shared[button.label] = _joined(earlier, button) if earlier else button
        elif all(button != other for _, other in own):
            own.append((mark, button))
    labels = Counter(button.label for _, button in own)
    marked = (
        replace(button, label=f"{button.label} {mark}") if labels[button.label] > 1 else button
        for mark, button in own
    )
    return [*shared.values(), *marked]


def _joined(first: Button, second: Button) -> Button:
    """The steps are numbered afresh, since both buttons may use the same ids."""
    steps: list[Step] = []
    for plan in (first.steps, second.steps):
        ids = {step.id: str(number) for number, step in enumerate(plan, len(steps) + 1)}
        steps += [
            replace(step, id=ids[step.id], after=tuple(ids[n] for n in step.after if n in ids))
            for step in plan
        ]
    return replace(first, steps=tuple(steps))
