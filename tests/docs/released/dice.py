"""Rolls dice."""

import random
import re

from shared.context import Context
from shared.outcomes import Answer, Button, Outcome
from shared.turns import Step


def run(step: Step, context: Context) -> Outcome:
    asked = re.search(r"[1-9]", step.request)
    # Seeded by the step, so a step that runs twice rolls the same.
    dice = random.Random(context.key)
    rolls = [dice.randint(1, 6) for _ in range(int(asked[0]) if asked else 1)]
    text = f"🎲 {' + '.join(map(str, rolls))} = {sum(rolls)}"
    return Answer(text, buttons=(Button("🎲", (Step("1", "dice", step.request),)),))
