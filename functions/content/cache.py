"""Plain summaries, kept for a day so that a second reader costs no model call."""

from dataclasses import dataclass
from typing import ClassVar

from shared.context import Context
from shared.outcomes import Answer
from shared.storage.documents import ABSENT
from shared.storage.store import IndexFields
from shared.text.links import canonical
from shared.turns import digest

KEPT_SECONDS = 24 * 3600


@dataclass(frozen=True)
class CachedSummary:
    COLLECTION: ClassVar[str] = "summaries"
    answer: Answer
    expires_at: float

    def filing(self) -> IndexFields:
        return IndexFields(self.expires_at)


def find(context: Context, url: str, length: str) -> Answer | None:
    cached = context.services.documents.get(CachedSummary, _id(context, url, length))
    return cached.answer if cached else None


def keep(context: Context, url: str, length: str, answer: Answer) -> None:
    new = CachedSummary(answer, context.services.clock.now() + KEPT_SECONDS)
    context.services.documents.update(
        CachedSummary, _id(context, url, length), lambda stored: stored or new, known=ABSENT
    )


def _id(context: Context, url: str, length: str) -> str:
    """A stand-in's summary must not be served once the real model is set up."""
    settings = context.settings
    writer = "stand-in" if settings.gemini_url else "gemini"
    return digest(canonical(url), length, settings.language, writer)
