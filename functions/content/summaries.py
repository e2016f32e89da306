"""What a model is asked about a page, a file or a video."""

from shared.arguments import LinkArguments
from shared.context import Context
from shared.prompts import Part, Prompt, Said, instructions
from shared.turns import Step

LENGTHS = {
    "short": "Summarise it in one or two sentences.",
    "normal": "Summarise it: one sentence with the main point, then three to five bullet points.",
    "detail": (
        "Summarise it in detail: the main point, then short sections with headings that cover "
        "its arguments, figures and conclusions."
    ),
    "post": (
        "Write a short social media post that recommends it: a line that catches attention, two "
        "or three sentences, and up to three hashtags."
    ),
}
TASK = """
Work only from the material that you are given, and keep its names and figures exact. Do not
repeat its title or address. If it does not answer the user's question, say so. Material
that ends in "[shortened]" goes on further: do not claim that the rest lacks something.
"""


def prompt(step: Step, material: list[Part], context: Context) -> Prompt:
    """It holds nothing about the user or the date, because a plain summary is shared."""
    wanted = [step.request] if step.request else []
    if length := LinkArguments.of(step).length or ("" if step.request else "normal"):
        wanted.append(LENGTHS[length])
    return Prompt(instructions(context.settings, TASK), [Said([*material, *wanted])])
