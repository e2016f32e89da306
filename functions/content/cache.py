"""Plain summaries, kept for a day so that a second reader costs no model call.

Other chats see them, so each is made from its key and nothing else. An address as one reader
sent it can hold their name or a token, in a tracking parameter or a fragment.
"""

from dataclasses import astuple, dataclass, replace
from typing import ClassVar

from functions.content import answers
from shared.arguments import LinkArguments
from shared.context import Context
from shared.outcomes import Answer, Outcome
from shared.storage.documents import ABSENT
from shared.storage.store import IndexFields
from shared.text import addresses
from shared.texts import Texts
from shared.turns import Step, digest

KEPT_SECONDS = 24 * 3600


@dataclass(frozen=True)
class Key:
    url: str
    length: str
    language: str
    writer: str
    """`gemini` or `stand-in`, so that a stand-in's summary is not served once Gemini is set up."""


@dataclass(frozen=True)
class CachedSummary:
    COLLECTION: ClassVar[str] = "summaries"
    answer: Answer
    expires_at: float

    def filing(self) -> IndexFields:
        return IndexFields(self.expires_at)


def summary(context: Context, url: str, length: str) -> Outcome:
    """From the cache, or else made now and kept."""
    key = _key(context, url, length)
    id, documents = digest(*astuple(key)), context.services.documents
    if cached := documents.get(CachedSummary, id):
        return cached.answer
    context.texts = Texts(key.language)
    step = Step("1", context.step.agent, args=LinkArguments(key.url, length=key.length).stored())
    outcome = answers.of_link(replace(step, label=key.url), context)
    # Not cached: an answer that was cut off, or one whose page Gemini fetched for us.
    if isinstance(outcome, Answer) and outcome.material and not outcome.cut_off:
        new = CachedSummary(outcome, context.services.clock.now() + KEPT_SECONDS)
        documents.update(CachedSummary, id, lambda stored: stored or new, known=ABSENT)
    return outcome


def _key(context: Context, url: str, length: str) -> Key:
    settings = context.settings
    writer = "stand-in" if settings.gemini_url else "gemini"
    return Key(addresses.shareable(url), length, settings.language, writer)
