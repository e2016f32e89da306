"""Buttons as LINE actions. What a button does stays in the turn's record."""

from dataclasses import replace

from functions.reply import flex
from shared.outcomes import Button
from shared.records import Postback
from shared.turns import Plan


class ButtonStore:
    def __init__(self, turn_id: str, send_number: int) -> None:
        self._turn_id = turn_id
        self._send_number = send_number
        self.stored: dict[str, Button] = {}

    def postback(self, button: Button) -> Postback:
        key = f"{self._send_number}-{len(self.stored)}"
        self.stored[key] = button
        return Postback(button.label, f"do:{self._turn_id}:{key}")

    def action(self, button: Button) -> flex.Json | None:
        if button.steps:
            return flex.postback(button.label, self.postback(button).data)
        if button.url:
            return flex.link(button.label, button.url)
        return flex.location_picker(button.label)


def gathered(by_part: list[tuple[str, Button]]) -> list[Button]:
    """Several parts' buttons as one row: shared ones joined, the rest marked with their part."""
    joined: dict[str, Button] = {}
    for mark, button in by_part:
        if button.shared or not button.steps:
            earlier = joined.get(button.label)
            steps: Plan = (*earlier.steps, *button.steps) if earlier else button.steps
            steps = tuple(replace(step, id=str(n)) for n, step in enumerate(steps, 1))
            joined[button.label] = replace(button, steps=steps)
        else:
            repeated = sum(other.label == button.label for _, other in by_part) > 1
            label = f"{button.label} {mark}" if repeated else button.label
            joined[label] = replace(button, label=label)
    return sorted(joined.values(), key=lambda button: not button.shared)
