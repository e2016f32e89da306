"""Serves the files that the bot has made, to anyone who has a file's unguessable name."""

from flask import Request, Response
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


def serve(services: Services, request: Request) -> Response:
    name = request.path.removeprefix(bucket.ROUTE)
    wanted = request.method in ("GET", "HEAD") and bucket.is_current(name, services.clock.now())
    try:
        data = services.bucket.read(name) if wanted else None
    except UnavailableError as error:
        logs.error("bucket unavailable", error)
        return _in_words(services.texts("media.try_later"), 503)
    if data is None:
        return _in_words(services.texts("media.not_found"), 404)
    response = Response(data, content_type=bucket.content_type(name), headers=HEADERS)
    response.set_etag(digest(name))  # A file never changes.
    response.accept_ranges = "bytes"
    try:
        response.make_conditional(request, accept_ranges=True, complete_length=len(data))
    except RequestedRangeNotSatisfiable:
        return Response(status=416, headers={**HEADERS, "Content-Range": f"bytes */{len(data)}"})
    return response


def _in_words(text: str, status: int) -> Response:
    return Response(text, status, HEADERS, content_type="text/plain; charset=utf-8")
