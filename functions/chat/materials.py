"""Bringing back the pages, files and photos that earlier answers were made from."""

from shared import attachments
from shared.budget import fair_share
from shared.context import Context
from shared.conversation import Conversation
from shared.outcomes import Answer, Material, StepError
from shared.prompts import Part, data

MAX_MATERIALS = 8
MAX_CHARS = 100_000
MAX_PHOTOS = 20
HEAVY_FOR_ENTRIES = 3
"""A video, recording or scan is costly to send, so it goes along only with the next few turns."""


def recall(context: Context, conversation: Conversation) -> tuple[list[Part], list[str]]:
    """Parts for the prompt, and notes for the user. What the step was given comes first."""
    entries = [entry for entry in conversation.earlier if entry.said]
    fresh = tuple(key for entry in entries[-HEAVY_FOR_ENTRIES:][::-1] for key in entry.materials)
    older = tuple(key for entry in entries[:-HEAVY_FOR_ENTRIES][::-1] for key in entry.materials)
    results = context.results + context.results_of(fresh[:MAX_MATERIALS])
    recent = _materials([result.outcome for result in results])
    spare = max(MAX_MATERIALS - len(recent), 0)
    everything = _materials([*(r.outcome for r in results + context.results_of(older[:spare]))])

    parts: list[Part] = [*_texts([each for each in everything if each.kind == "text"])]
    # Vertex AI takes one recording or YouTube video a request.
    attached = [each for each in recent if each.kind not in ("text", "photos")][:1]
    photos = 0
    for each in everything:
        if each.kind == "photos" and (photos := photos + len(each.media)) <= MAX_PHOTOS:
            attached.append(each)
    notes = []
    for each in reversed(attached):
        try:
            parts += [f"Sent earlier: {each.kind}", *attachments.again(context, each)]
        except StepError:
            notes = [context.texts("media.from_memory")]
    return parts, notes


def _materials(outcomes: list[object]) -> list[Material]:
    found = (each.material for each in outcomes if isinstance(each, Answer) and each.material)
    return list(dict.fromkeys(found))


def _texts(pages: list[Material]) -> list[str]:
    limit = fair_share([len(page.text) for page in pages], MAX_CHARS)
    return [
        data(
            f"Read earlier: {page.title} {page.url}"
            + (
                " (only its start; say so if the answer may lie further on)"
                * (len(page.text) > limit)
            ),
            page.text[:limit],
        )
        for page in pages
    ]
