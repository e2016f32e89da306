"""A sign-in: first a link that works once, then the session that it was exchanged for.

It is here because every function ships this file, and any agent may hand out a link.
"""

from dataclasses import dataclass
from typing import ClassVar
from urllib.parse import quote

from shared.context import Context
from shared.outcomes import StepError
from shared.protocol.signed_links import MARK
from shared.runtime.services import Services
from shared.settings import Settings
from shared.storage.store import IndexFields
from shared.turns import digest

FUNCTION = "web"
HOME = "/my/"
LINK_SECONDS = 10 * 60


@dataclass(frozen=True)
class SignIn:
    """Nothing in it is enough to sign in with."""

    COLLECTION: ClassVar[str] = "sign_ins"
    user: str
    at: float
    """When the link was asked for."""
    path: str
    """Where the link leads."""
    language: str
    expires_at: float
    cookie_hash: str = ""
    """Set when the link is used."""

    def filing(self) -> IndexFields:
        return IndexFields(self.expires_at, tags=(self.user,))


def sign_in_url(context: Context, path: str = HOME) -> str:
    """For a button in a 1:1 chat. A step that runs twice gives the same link."""
    _require_address(context.settings)
    if context.turn.in_group:
        raise StepError("change.direct_only")
    id, now = digest(context.key, path), context.services.clock.now()
    language = context.texts("web.language")
    new = SignIn(context.turn.user, context.turn.at, path, language, now + LINK_SECONDS)
    context.services.documents.update(SignIn, id, lambda stored: stored or new)
    return unsigned_url(context.settings, id)


def unsigned_url(settings: Settings, id: str) -> str:
    """The key is in the fragment, which no server is sent. LINE's own browser cannot download."""
    return f"{settings.address_of(FUNCTION)}{HOME}in?openExternalBrowser=1{MARK}{id}"


def to_direct_chat(context: Context, words: str) -> str:
    """For a button in a group: it opens the 1:1 chat, with these words ready to send."""
    _require_address(context.settings)
    if not (bot := context.services.line.basic_id()):
        raise StepError("web.no_answer", retry=True)
    return f"https://line.me/R/oaMessage/{quote(bot)}/?{quote(words, safe='')}"


def end_sign_ins(services: Services, user: str, before: float) -> None:
    for id, each in services.documents.each_tagged(SignIn, user):
        if each.at < before:
            services.documents.delete(SignIn, id)


def _require_address(settings: Settings) -> None:
    if not settings.address_of(FUNCTION):
        raise StepError("web.no_address")
