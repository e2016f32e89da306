"""Editing, deleting, marking and undoing. Each is one change, like a message's in the chat."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from flask import Response

from functions.bookmarks.kinds import Document
from functions.bookmarks.kinds.library import Library
from functions.reminders.kinds import Dose, Reminder, second_dose
from functions.reminders.kinds.reminder import LOG_SECONDS, State
from functions.web import forms, rows
from functions.web.forms import Field
from functions.web.visit import NotFoundError, Visit, redirect, whole
from shared.outcomes import StepError
from shared.records import Record, changes
from shared.records.changes import Change
from shared.records.draft import StaleError

_STATES: dict[str, State] = {"done": "done", "skipped": "skipped"}


def show(visit: Visit) -> Response:
    if not (record := _named(visit, visit.query.get("kind", ""), visit.query.get("id", ""))):
        raise NotFoundError
    return _form(visit, record, {})


def typed_in(form: Mapping[str, str]) -> dict[str, str]:
    """Only what the user changed, so that a refused form can be shown over a newer record."""
    sent = {key: text.replace("\r\n", "\n") for key, text in form.items()}
    new = {key.removeprefix("new_"): text for key, text in sent.items() if key.startswith("new_")}
    return {name: text for name, text in new.items() if text != sent.get(f"was_{name}")}


def save(visit: Visit) -> Response:
    form, typed = visit.form, typed_in(visit.form)

    def edit() -> None:
        record = _as_shown(visit)
        fields, read = forms.of(record.value, visit.reader)
        if typed.keys() - {each.name for each in fields}:
            raise StaleError
        if typed:
            value = read(typed)
            if isinstance(value, Reminder):
                value = second_dose.skipped(record, value, visit.records(Dose), visit.reader)
            visit.records(type(value)).edit(record, value)

    try:
        return _changed(visit, edit)
    except StepError as error:
        del visit.draft  # What was staged is no part of what is shown.
        status, why = 409 if isinstance(error, StaleError) else 422, visit.why(error)
        if record := _named(visit, form.get("kind", ""), form.get("id", "")):
            why = visit.texts("web.stale") if status == 409 else why
            return _form(visit, record, typed, why, status)
        return visit.refusal(visit.texts("web.gone"), 404, list(typed.values()))


def delete(visit: Visit) -> Response:
    def remove() -> None:
        record = _as_shown(visit)
        records = visit.records(type(record.value))
        if isinstance(record.value, Document):
            Library(visit.draft).delete(record)
        elif isinstance(record.value, Reminder) and (ended := record.value.ended(visit.reader)):
            records.edit(record, ended)
        else:
            records.delete(record)

    return _changed(visit, remove)


def mark(visit: Visit) -> Response:
    """Answer one firing of a reminder."""

    def answer() -> None:
        form, now, doses = visit.form, visit.turn.at, visit.records(Dose)
        reminder = visit.records(Reminder).get(form.get("id", ""))
        due, state = whole(form.get("due", "")), _STATES.get(form.get("state", ""))
        if not (reminder and state and now - LOG_SECONDS < due <= now + 1):
            raise NotFoundError
        if not reminder.value.firings(due - 0.5, due + 0.5, visit.services.settings.zone):
            raise StaleError
        dose, old = Dose(reminder.id, due, state, now), doses.get(Dose.id_of(reminder.id, due))
        if (old.stamp if old else "") != form.get("stamp"):
            raise StaleError
        if old:
            doses.edit(old, dose)
        else:
            doses.add(dose, Dose.id_of(reminder.id, due))

    return _changed(visit, answer)


def undo(visit: Visit) -> Response:
    id = visit.form.get("change", "")
    if not rows.is_id(id):
        raise NotFoundError
    changes.undo(visit.draft, id, visit.reader, undone=not visit.form.get("redo"))
    visit.draft.commit()
    return redirect(visit.back(id))


def _changed(visit: Visit, stage: Callable[[], None]) -> Response:
    """A form that is sent twice has the same id both times, and makes its change once."""
    draft, documents = visit.draft, visit.services.documents
    try:
        stage()
        if draft.operations:
            changes.note(draft)
            draft.commit()
    except StaleError:
        if not documents.get(Change, draft.id):
            raise
    return redirect(visit.back(draft.id))


def _named(visit: Visit, kind: str, id: str) -> Record[Any] | None:
    """A record with no line, such as a document's part, is not the user's to change."""
    record = visit.records(visit.kind(kind)).get(id)
    is_shown = record and (isinstance(record.value, Document) or record.value.line(visit.reader))
    return record if is_shown else None


def _as_shown(visit: Visit) -> Record[Any]:
    record = _named(visit, visit.form.get("kind", ""), visit.form.get("id", ""))
    if not record or record.stamp != visit.form.get("stamp"):
        raise StaleError
    return record


def _form(
    visit: Visit, record: Record[Any], typed: dict[str, str], error: str = "", status: int = 200
) -> Response:
    fields: list[Field] = forms.of(record.value, visit.reader)[0]
    return visit.page(
        "edit.html",
        status,
        title=visit.texts("web.edit" if fields else "web.record"),
        line=record.value.line(visit.reader),
        fields=[(e.value, replace(e, value=typed.get(e.name, e.value))) for e in fields],
        unplaced=[text for name, text in typed.items() if name not in (e.name for e in fields)],
        naming={**rows.naming(record), "back": (visit.form or visit.query).get("back", "")},
        cancel=visit.back(),
        error=error,
    )
