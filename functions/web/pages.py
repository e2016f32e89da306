"""Turning a template into a response. Every value is escaped, so users' text stays text."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from flask import Response
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from functions.web.kinds import FUNCTION, HOME
from shared.runtime.services import Services
from shared.texts import Texts

HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    # With no-referrer, a browser would not name the origin of our own forms.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex, nofollow, noarchive",
}
_STATIC = {each.name: each for each in Path(__file__).with_name("static").iterdir()}
_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_templates = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def address(services: Services, path: str) -> str:
    """A path as the browser must ask for it, since the public address may have one of its own."""
    return urlsplit(services.settings.address_of(FUNCTION)).path + path


def page(
    services: Services, texts: Texts, template: str, status: int = 200, **values: Any
) -> Response:
    html = _templates.get_template(template).render(
        texts=texts, root=address(services, HOME), bot_name=services.settings.bot_name, **values
    )
    return Response(html, status, content_type="text/html; charset=utf-8")


def notice(services: Services, texts: Texts, text: str, status: int) -> Response:
    return page(services, texts, "notice.html", status, text=text)


def signed_out(services: Services, typed: Sequence[str] = ()) -> Response:
    """Nobody is known, so it has both languages. `typed` is shown, so that it can be copied."""
    return page(
        services,
        services.texts,
        "signed_out.html",
        401,
        typed=typed,
        both=(Texts("zh-TW"), Texts("en")),
    )


def static(name: str) -> Response | None:
    if not (file := _STATIC.get(name)):
        return None
    headers = {"Cache-Control": "max-age=600"}
    return Response(file.read_bytes(), 200, headers, _TYPES.get(file.suffix, "text/plain"))
