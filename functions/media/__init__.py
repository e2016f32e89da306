"""Serves the files that the bot has made, to anyone who has a file's unguessable name."""

from flask import Request, Response
from markupsafe import Markup
from werkzeug.exceptions import RequestedRangeNotSatisfiable

from shared.base import logs
from shared.runtime.services import Services
from shared.storage import bucket
from shared.storage.store import UnavailableError
from shared.turns import digest

HEADERS = {
    # Asked for again on every use, so that no browser shows a file after it is erased.
    "Cache-Control": "private, no-cache",
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'"
    ),
    # A page's address is its only key, so the sites that it links to must not learn it.
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex, nofollow, noarchive",
}
_NOTICE = Markup(
    """<!doctype html>
<html lang="{language}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>{text}</title>
<p style="max-width: 28rem; margin: 30vh auto 0; padding: 0 1rem; text-align: center;
  font: 1.25rem/1.75 system-ui, sans-serif; text-wrap: balance">{text}</p>
"""
)


def serve(services: Services, request: Request) -> Response:
    name = request.path.removeprefix(bucket.ROUTE)
    wanted = request.method in ("GET", "HEAD") and bucket.is_current(name, services.clock.now())
    try:
        data = services.bucket.read(name) if wanted else None
    except UnavailableError as error:
        logs.error("bucket unavailable", error)
        return _notice(services, "media.try_later", 503)
    if data is None:
        return _notice(services, "media.not_found", 404)
    response = Response(data, content_type=bucket.content_type(name), headers=HEADERS)
    response.set_etag(digest(name))  # A file never changes.
    response.accept_ranges = "bytes"
    try:
        response.make_conditional(request, accept_ranges=True, complete_length=len(data))
    except RequestedRangeNotSatisfiable:
        return Response(status=416, headers={**HEADERS, "Content-Range": f"bytes */{len(data)}"})
    return response


def _notice(services: Services, key: str, status: int) -> Response:
    """As a page, since a phone shows plain text too small to read."""
    html = _NOTICE.format(language=services.settings.language, text=services.texts(key))
    return Response(html, status, HEADERS, content_type="text/html; charset=utf-8")
