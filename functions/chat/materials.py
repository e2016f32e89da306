"""Bringing back the pages, files and photos that earlier answers were made from."""

from itertools import zip_longest

from shared.capacity import shares
from shared.context import Context, Result
from shared.conversation.view import Conversation
from shared.media import attachments
from shared.outcomes import Answer, Material, StepError
from shared.prompts import Part, data
from shared.text.truncation import fair_share, keep_ends

MAX_MATERIALS = 8
MAX_CHARS = 100_000
MAX_PHOTOS = 20
HEAVY_FOR_ENTRIES = 3
"""For how many turns a video, recording or scan is sent again unasked, since it is costly."""


def available(conversation: Conversation) -> dict[str, str]:
    """The conversation's latest materials, oldest first: each one's short name, by its key."""
    pairs = [
        (key, title or "item")
        for entry in conversation.earlier
        for key, title in zip_longest(entry.materials, entry.titles)
        if entry.said and key
    ]
    return dict(pairs[-MAX_MATERIALS:])


def recall(
    context: Context, conversation: Conversation, wanted: tuple[str, ...] | None = None
) -> tuple[list[Part], list[str], str]:
    """Parts for the prompt, oldest first, notes for the user, and the pages' scam warnings.

    `wanted` has the keys of those that the request concerns, or is None if that is not known.
    """
    entries = [entry for entry in conversation.earlier if entry.said]
    keys = [key for key in available(conversation) if wanted is None or key in wanted]
    fresh = wanted or {key for entry in entries[-HEAVY_FOR_ENTRIES:] for key in entry.materials}
    earlier = context.results_of(tuple(keys))
    results = [*sorted(earlier, key=lambda result: keys.index(result.key)), *context.results]
    everything = _materials(results)
    recent = _materials([r for r in results if r.key in fresh or r in context.results])

    heavy = [each for each in recent if each.kind not in ("text", "photos")]
    # Vertex AI takes one recording or YouTube video a request.
    attached = [*_latest_photos(everything), *heavy[-1:]]
    # A PDF with scanned pages that is not attached again still gives whatever text it has.
    parts: list[Part] = [
        *_texts([each for each in everything if each.text and each not in attached])
    ]
    notes = []
    for each in (each for each in everything if each in attached):
        try:
            parts += [f"Sent earlier: {each.kind}", *attachments.again(context, each)]
        except shares.CrowdedError:
            raise  # The file is still there, so a retry can use it.
        except StepError:
            notes = [context.texts("media.from_memory")]
    # This turn's own results are in the same reply, with their warnings.
    concerned = [*(earlier if wanted else ()), *(context.results if context.quoted else ())]
    warnings = (each.outcome.warning for each in concerned if isinstance(each.outcome, Answer))
    return parts, notes, "\n\n".join(dict.fromkeys(filter(None, warnings)))


def _materials(results: list[Result]) -> list[Material]:
    """The results' materials without repeats, ordered by when each was last sent."""
    answers = [each.outcome for each in reversed(results) if isinstance(each.outcome, Answer)]
    return list(dict.fromkeys(each.material for each in answers if each.material))[::-1]


def _latest_photos(materials: list[Material]) -> list[Material]:
    sets = [each for each in materials if each.kind == "photos"]
    while sum(len(each.media) for each in sets) > MAX_PHOTOS:
        del sets[0]
    return sets


def _texts(pages: list[Material]) -> list[str]:
    limit = fair_share([len(page.text) for page in pages], MAX_CHARS)
    return [
        data(f"Read earlier: {page.title} {page.url}", keep_ends(page.text, limit))
        for page in pages
    ]
