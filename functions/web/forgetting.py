"""Deleting everything, as the /forget card does."""

from flask import Response

from functions.web import pages, sessions
from functions.web.visit import NotFoundError, Visit
from shared import manifest
from shared.conversation import sessions as conversations
from shared.conversation.parts import epoch_tag
from shared.conversation.sessions import Session
from shared.runtime import timers
from shared.turns import Turn, digest


def show(visit: Visit, error: str = "") -> Response:
    if visit.turn.in_group:
        raise NotFoundError
    texts = visit.texts
    own = [texts(key) for agent in manifest.functions() if (key := f"forgets.{agent}") in texts]
    explained = [*texts("forget.explain").split("\n\n"), *own, *_about_backups(visit)]
    title, status = texts("forget.confirm"), 422 if error else 200
    return visit.page("forget.html", status, title=title, explained=explained, error=error)


def confirm(visit: Visit) -> Response:
    """The later sweep is set first, so the erasure finishes even if this request does not."""
    services, turn, texts = visit.services, visit.turn, visit.texts
    if turn.in_group or not visit.form.get("sure"):
        return show(visit, texts("web.forget_unsure"))

    def marked(session: Session) -> Session:
        tag = epoch_tag(turn.user)
        return session.forgotten(turn.at).with_epoch(tag, 0, turn.at, turn.id, True)

    erasure = {"tag": turn.user, "before": repr(turn.at)}
    timers.sweep(services, turn, **erasure)
    conversations.update(services, turn.user, marked)
    at_once = Turn(digest(turn.id, "now"), turn.chat, turn.user, turn.at, turn.at)
    timers.later(services, at_once, services.clock.now(), "sweep", **erasure)
    said = " ".join([texts("web.forgetting"), *_about_backups(visit)])
    response = pages.notice(services, texts, said, 200)
    sessions.set_cookie(services, response, "")
    return response


def _about_backups(visit: Visit) -> list[str]:
    days = visit.services.settings.backup_days
    return [visit.texts("forget.in_backups", days=days)] if days else []
