"""Answering a crowd within the budget.

A call with Search can cost eight times as much as a short one without, and the budget has room for
few of those at once. Most questions need neither, so in a crowd the model is first asked that way.
"""

from dataclasses import replace

from shared.context import Context
from shared.outcomes import StepError
from shared.prompts import Generated, Prompt

SHORT_TOKENS = 1400
_SEARCH = {
    "name": "search_the_web",
    "description": "Call this, and write nothing, if you would search the web before answering.",
}
_answering: set[str] = set()
"""The keys of this instance's steps that are in `generate`."""


def generate(prompt: Prompt, context: Context) -> Generated:
    others = len(_answering)
    _answering.add(context.key)
    try:
        return _generate(prompt, context, others)
    finally:
        _answering.discard(context.key)


def _generate(prompt: Prompt, context: Context, others: int) -> Generated:
    """If the model asks for a search, or runs out of room, it gets the prompt as it is."""
    is_light = not (prompt.attached_bytes or prompt.has_video)
    if is_light and context.meter.is_crowded(others):
        functions = [_SEARCH] if prompt.tool else []
        short = replace(prompt, tool=None, functions=functions, output_tokens=SHORT_TOKENS)
        try:
            generated = context.generate(short)
            if not (generated.calls or generated.cut_off):
                return generated
        except StepError as error:
            if error.key != "model.cut_short":
                raise
    return context.generate(prompt)
