"""The store, on SQLite."""

import json
import secrets
from collections.abc import Sequence
from pathlib import Path

from infra.local.database import Database
from shared.storage.store import MAX_BODY_BYTES, ConflictError, IndexFields, Row, UnavailableError

_SCHEMA = """
CREATE TABLE IF NOT EXISTS documents (
    collection TEXT, id TEXT, version TEXT, expires_at REAL, rank TEXT, tags TEXT, body TEXT,
    PRIMARY KEY (collection, id));
CREATE INDEX IF NOT EXISTS by_rank ON documents (collection, rank) WHERE rank != '';
CREATE INDEX IF NOT EXISTS by_expiry ON documents (expires_at);
CREATE TABLE IF NOT EXISTS tags (
    collection TEXT, id TEXT, tag TEXT, PRIMARY KEY (collection, id, tag)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS by_tag ON tags (collection, tag);
CREATE TRIGGER IF NOT EXISTS tag AFTER INSERT ON documents BEGIN
    INSERT INTO tags SELECT DISTINCT new.collection, new.id, value FROM json_each(new.tags);
END;
CREATE TRIGGER IF NOT EXISTS retag AFTER UPDATE ON documents WHEN old.tags != new.tags BEGIN
    DELETE FROM tags WHERE collection = old.collection AND id = old.id;
    INSERT INTO tags SELECT DISTINCT new.collection, new.id, value FROM json_each(new.tags);
END;
CREATE TRIGGER IF NOT EXISTS untag AFTER DELETE ON documents BEGIN
    DELETE FROM tags WHERE collection = old.collection AND id = old.id;
END;
"""
_SELECT = "SELECT id, body, version, expires_at FROM documents WHERE collection = ?1 AND "
_CREATE = "INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING RETURNING 1"
_REPLACE = """
UPDATE documents SET version = ?3, expires_at = ?4, rank = ?5, tags = ?6, body = ?7
WHERE collection = ?1 AND id = ?2 AND version = ?8 RETURNING 1
"""


class SqliteStore:
    def __init__(self, path: Path) -> None:
        self.database = Database(path, _SCHEMA)

    def get(self, collection: str, ids: Sequence[str]) -> dict[str, Row]:
        rows = self._select("id IN (SELECT value FROM json_each(?2))", collection, json.dumps(ids))
        return {row.id: row for row in rows}

    def put(
        self, collection: str, id: str, body: str, filing: IndexFields, version: str | None
    ) -> str:
        if len(body.encode()) > MAX_BODY_BYTES:
            raise UnavailableError("Firestore would refuse a document of this size")
        new_version, tags = secrets.token_hex(8), json.dumps(filing.tags)
        row = (collection, id, new_version, filing.expires_at, filing.rank, tags, body)
        statement = (_CREATE, *row) if version is None else (_REPLACE, *row, version)
        if not self.database.run(*statement):
            raise ConflictError
        return new_version

    def delete(self, collection: str, id: str) -> None:
        self.database.run("DELETE FROM documents WHERE collection = ? AND id = ?", collection, id)

    def tagged(self, collection: str, tag: str) -> list[Row]:
        condition = (
            "id IN (SELECT id FROM tags INDEXED BY by_tag WHERE collection = ?1 AND tag = ?2)"
        )
        return self._select(condition, collection, tag)

    def tagged_ids(self, collection: str, tag: str) -> list[str]:
        query = "SELECT id FROM tags INDEXED BY by_tag WHERE collection = ? AND tag = ?"
        return [id for (id,) in self.database.run(query, collection, tag)]

    def ranked(self, collection: str, low: str, high: str, limit: int) -> list[Row]:
        condition = "rank != '' AND rank >= ?2 AND rank < ?3 ORDER BY rank DESC LIMIT ?4"
        return self._select(condition, collection, low, high, limit)

    def expire(self, now: float) -> None:
        """Delete expired rows, as Firestore's TTL policies do."""
        self.database.run("DELETE FROM documents WHERE expires_at <= ?", now)

    def _select(self, condition: str, *values: object) -> list[Row]:
        return [Row(*row) for row in self.database.run(_SELECT + condition, *values)]
