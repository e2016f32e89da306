"""What a model is asked about a page, a file or a video."""

from shared.arguments import LinkArguments
from shared.context import Context
from shared.prompts import Part, Prompt, Said, Video, instructions, order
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
repeat its title or address. If it does not answer the user's question, say so. Where the material
says that a part is left out, do not claim that the whole lacks something, and do not total or count
as if you had seen it all. Words such as "today" in it refer to its own date. Text between ~~ marks
is struck out in the original.
"""


def prompt(step: Step, material: list[Part], context: Context) -> Prompt:
    """Only a question gets today's date. A plain summary is cached and shown in other chats."""
    wanted = [step.request] if step.request else []
    if length := LinkArguments.of(step).length or ("" if step.request else "normal"):
        wanted.append(order(LENGTHS[length]))
    now = context.local_time() if step.request else None
    system = instructions(context.settings, TASK, now)
    # A video is 100 tokens a second, which the fast model reads at a fifth of the price.
    fast = any(isinstance(part, Video) for part in material)
    return Prompt(system, [Said([*material, *wanted])], fast=fast)
