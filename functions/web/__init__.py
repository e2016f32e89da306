"""The signed-in page, where people see, edit and take away what they keep."""

from flask import Request, Response
from werkzeug.exceptions import RequestEntityTooLarge

from functions.web import call, pages, sessions, views
from functions.web.kinds import HOME
from shared.base import logs
from shared.runtime.services import Services
from shared.storage.store import UnavailableError

MAX_FORM_BYTES = 200_000


def serve(services: Services, request: Request) -> Response:
    request.max_content_length = MAX_FORM_BYTES
    try:
        response = _route(services, request, request.path.removeprefix(HOME))
    except UnavailableError as error:
        logs.error("store or queue unavailable", error)
        response = pages.notice(services, services.texts, services.texts("web.try_later"), 503)
    except RequestEntityTooLarge:
        response = pages.notice(services, services.texts, services.texts("change.too_large"), 413)
    for name, value in pages.HEADERS.items():
        response.headers.setdefault(name, value)
    return response


def _route(services: Services, request: Request, path: str) -> Response:
    texts, reads = services.texts, request.method in ("GET", "HEAD")
    if not reads and not sessions.same_origin(services, request):
        return pages.notice(services, texts, texts("web.other_origin"), 403)
    if reads and (file := pages.static(path.removeprefix("static/"))):
        return file
    if path == "in":
        # Previews and scanners fetch links, so only the tap that posts the form uses one up.
        return pages.page(services, texts, "enter.html") if reads else _enter(services, request)
    if path.startswith("call/"):
        return call.serve(services, request, path.removeprefix("call/"))
    return views.answer(services, request, path)


def _enter(services: Services, request: Request) -> Response:
    if not (exchanged := sessions.exchange(services, request)):
        return pages.signed_out(services)
    sign_in, cookie = exchanged
    response = Response(status=303, headers={"Location": pages.address(services, sign_in.path)})
    sessions.set_cookie(services, response, cookie)
    return response
