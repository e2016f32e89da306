"""Exchanging a link for a cookie, and telling whose a cookie is."""

import hmac
import re
import secrets
from dataclasses import replace
from urllib.parse import urlsplit

from flask import Request, Response

from functions.web.kinds import FUNCTION, SignIn, unsigned_url
from shared.conversation import sessions
from shared.protocol.signed_links import MARK, signature
from shared.runtime.services import Services
from shared.turns import digest

SESSION_SECONDS = 3600
_ID_AND_SECRET = r"([0-9a-f]{32})\.([0-9a-f]{32})"


def exchange(services: Services, request: Request) -> tuple[SignIn, str] | None:
    """Use up the link whose fragment was posted. Gives the sign-in and its cookie."""
    if not (key := re.fullmatch(MARK + _ID_AND_SECRET, request.form.get("key", ""))):
        return None
    id, settings, secret = key[1], services.settings, secrets.token_hex(16)
    held = _cookie(services, request)
    if held and held[1] == id and (already := any_user(services, request)):
        return already, held[0]  # The same browser has opened the same link again.
    until = services.clock.now() + SESSION_SECONDS

    def use(stored: SignIn | None) -> SignIn | None:
        if not stored or stored.cookie_hash or _forgotten(services, stored):
            return None
        expected = signature(settings.channel_token, unsigned_url(settings, id), stored.user)
        if not hmac.compare_digest(expected, key[2]):
            return None
        return replace(stored, cookie_hash=digest(secret), expires_at=until)

    # Of two racing taps, the second finds the first one's hash.
    used = services.documents.update(SignIn, id, use).value
    return (used, f"{id}.{secret}") if used and used.cookie_hash == digest(secret) else None


def signed_in(services: Services, request: Request) -> SignIn | None:
    """Who is asking, if they may use the bot in a 1:1 chat."""
    found = any_user(services, request)
    return found if found and services.settings.allows(found.user, found.user) else None


def any_user(services: Services, request: Request) -> SignIn | None:
    """Who is asking. FANLINE_ALLOW may admit them only as a member of a group."""
    held = _cookie(services, request)
    found = services.documents.get(SignIn, held[1]) if held else None
    if not (held and found and hmac.compare_digest(found.cookie_hash, digest(held[2]))):
        return None
    return None if _forgotten(services, found) else found


def same_origin(services: Services, request: Request) -> bool:
    own = urlsplit(services.settings.address_of(FUNCTION))
    host = own.netloc.lower().removesuffix(":443" if own.scheme == "https" else ":80")
    return request.headers.get("Origin") == f"{own.scheme}://{host}"


def set_cookie(services: Services, response: Response, value: str) -> None:
    """An empty value removes it."""
    name, age = _cookie_name(services), SESSION_SECONDS if value else 0
    secure = name.startswith("__Host-")
    response.set_cookie(name, value, age, secure=secure, httponly=True, samesite="Lax")


def sign_out(services: Services, request: Request, response: Response) -> None:
    """For a request that `any_user` has accepted."""
    if held := _cookie(services, request):
        services.documents.delete(SignIn, held[1])
    set_cookie(services, response, "")


def _forgotten(services: Services, sign_in: SignIn) -> bool:
    """The mark is left at the tap on the /forget card, before anything has been erased."""
    return sign_in.at < sessions.read(services, sign_in.user).forgotten_at


def _cookie(services: Services, request: Request) -> re.Match[str] | None:
    return re.fullmatch(_ID_AND_SECRET, request.cookies.get(_cookie_name(services), ""))


def _cookie_name(services: Services) -> str:
    """The playground has no certificate, and Safari would drop a secure cookie there."""
    is_https = services.settings.address_of(FUNCTION).startswith("https:")
    return "__Host-fanline" if is_https else "fanline"
