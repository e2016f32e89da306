"""Seeding and reading a chat's library from outside, and its model's answers."""

import json
from dataclasses import replace

from functions.bookmarks.kinds import Document
from functions.bookmarks.kinds.library import Library
from tests.support.kept import draft


def shelve(bot, person, title="題", text="", url="", at=None, **fields):
    change = draft(bot, person)
    change.turn = replace(change.turn, at=change.turn.at if at is None else at)
    source = "link" if url else "file"
    kept = Library(change).keep(Document(title, url, **{"source": source, **fields}), text)
    change.commit()
    return kept


def documents(bot, person):
    """The newest first."""
    return [each.value for each in Library(draft(bot, person)).documents.between(newest_first=True)]


def texts(bot, person):
    library = Library(draft(bot, person))
    return [library.text_of(each) for each in library.documents]


def wish(action, **fields):
    return json.dumps({"action": action, **fields})


def finding(answer, *documents):
    return json.dumps({"documents": documents, "answer": answer})


def query(select="", pick="SELECT * FROM t1", **fields):
    return json.dumps({"pick": pick if select else "", "select": select, **fields})
