"""One request by a signed-in user, about one chat's records."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import parse_qsl, urlencode

from flask import Response

from functions.web import pages
from functions.web.kinds import HOME
from shared import manifest
from shared.outcomes import StepError
from shared.records import Kind, Reader
from shared.records.access import Records
from shared.records.draft import Draft
from shared.records.kinds import K, kind_named
from shared.runtime.services import Services
from shared.runtime.spending import Meter
from shared.texts import Texts
from shared.turns import Turn


class NotFoundError(Exception):
    """The address names nothing in this chat."""


@dataclass
class Visit:
    """It can reach no other chat than its turn's."""

    services: Services
    turn: Turn
    texts: Texts
    view: str
    """The last part of the path."""
    query: Mapping[str, str]
    form: Mapping[str, str]

    @cached_property
    def draft(self) -> Draft:
        return self.new_draft()

    def new_draft(self) -> Draft:
        return Draft(self.services, self.turn, self.turn.id)

    @cached_property
    def reader(self) -> Reader:
        return Reader(self.texts, self.services.settings, self.turn.at)

    @cached_property
    def meter(self) -> Meter:
        return Meter(self.services, self.turn, "web")

    def records(self, kind: type[K]) -> Records[K]:
        return Records(self.draft, kind)

    def may_see(self, kind: type[Kind]) -> bool:
        return not (kind.PERSONAL and self.turn.in_group)

    def kind(self, name: str) -> type[Kind]:
        kind = kind_named(name) if name.partition(".")[0] in manifest.functions() else None
        if not (kind and self.may_see(kind)):
            raise NotFoundError
        return kind

    def number(self, name: str) -> int:
        return whole(self.query.get(name, ""))

    def href(self, view: str = "", /, **query: object) -> str:
        base = f"{HOME}{self.turn.chat}/" if self.turn.in_group else HOME
        return pages.address(self.services, base + _relative(view, query))

    @property
    def here(self) -> str:
        """For a form's `back`: this view as it is, without the receipt of an earlier change."""
        return _relative(self.view, {**self.query, "change": ""})

    def back(self, change: str = "") -> str:
        """The view that the user came from, which can only be one of this chat's."""
        view, _, query = (self.form or self.query).get("back", "").partition("?")
        view = view if view.isascii() and view.isalpha() else ""
        return self.href(view, **{**dict(parse_qsl(query)), "change": change})

    def why(self, error: StepError) -> str:
        return self.texts(error.key, **error.values)

    def refusal(self, text: str, status: int, typed: Sequence[str] = ()) -> Response:
        """`typed` is shown, so that it can be copied."""
        return self.page("refusal.html", status, title=text, unplaced=typed)

    def page(self, template: str, status: int = 200, **values: Any) -> Response:
        values = {"visit": self, "once": secrets.token_hex(8), "receipt": None, **values}
        return pages.page(self.services, self.texts, template, status, **values)


def whole(text: str) -> int:
    """Anything but a count reads as zero."""
    return int(text) if text.isdecimal() and len(text) < 12 else 0


def redirect(address: str) -> Response:
    return Response(status=303, headers={"Location": address})


def _relative(view: str, query: Mapping[str, object]) -> str:
    given = urlencode({name: value for name, value in query.items() if value})
    return f"{view}?{given}" if given else view
