"""From a signed-in request to the view that answers it."""

import re
import secrets
from collections.abc import Callable

from flask import Request, Response

from functions.web import editing, export, forgetting, pages, sessions
from functions.web.sections import home, ledger, library, lists, made, plain, reminders
from functions.web.visit import NotFoundError, Visit
from shared import members
from shared.outcomes import StepError
from shared.records.draft import StaleError
from shared.runtime.services import Services
from shared.texts import Texts
from shared.turns import Turn, digest

View = Callable[[Visit], Response]
_READING: dict[str, View] = {
    "": home.show,
    "reminders": reminders.show,
    "lists": lists.show,
    "ledger": ledger.show,
    "library": library.show,
    "document": library.document,
    "records": plain.show,
    "settings": plain.settings,
    "made": made.show,
    "edit": editing.show,
    "export": export.show,
    "download": export.download,
    "forget": forgetting.show,
}
_CHANGING: dict[str, View] = {
    "save": editing.save,
    "delete": editing.delete,
    "mark": editing.mark,
    "undo": editing.undo,
    "forget": forgetting.confirm,
}


def answer(services: Services, request: Request, path: str) -> Response:
    """A path that begins with a group's id is about that group, and any other about the user."""
    now = services.clock.now()  # Before the sign-in is checked, so that a later /forget covers it.
    form = request.form.to_dict()
    typed = list(editing.typed_in(form).values())
    if not (sign_in := sessions.any_user(services, request)):
        return pages.signed_out(services, typed)
    texts, user, posted = Texts(sign_in.language), sign_in.user, request.method == "POST"
    if posted and path == "out":
        response = pages.notice(services, texts, texts("web.left"), 200)
        sessions.sign_out(services, request, response)
        return response
    group, _, name = path.rpartition("/")
    view = (_CHANGING if posted else _READING).get(name)
    if not view or not re.fullmatch("([CR][0-9a-f]{32})?", group):
        return pages.notice(services, texts, texts("web.not_found"), 404)
    chat = group or user
    asked = repr(sorted(form.items())) if form.get("once") else secrets.token_hex()
    turn = Turn(digest(user, chat, name, asked), chat, user, now, now)
    visit = Visit(services, turn, texts, name, request.args.to_dict(), form)
    try:
        if not services.settings.allows(user, chat):
            return pages.notice(services, texts, texts("notice.not_allowed", id=chat), 403)
        if group and not members.is_member(services.settings, group, user):
            return pages.notice(services, texts, texts("web.not_member"), 403)
        return view(visit)
    except NotFoundError:
        return visit.refusal(texts("web.not_found"), 404)
    except StepError as error:
        status = 409 if isinstance(error, StaleError) else 503 if error.retry else 422
        return visit.refusal(visit.why(error), status, typed)
