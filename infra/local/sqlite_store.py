"""The store, on SQLite."""

import json
import secrets
from collections.abc import Sequence
from pathlib import Path

from infra.local.database import Database
from shared.storage.store import (
    MAX_BODY_BYTES,
    MAX_COMMIT_BYTES,
    IndexFields,
    RefusedError,
    Row,
    Write,
)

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
-- Inserting rows into this view makes the writes that they describe, so a commit is one statement.
CREATE TEMP VIEW writes (collection, id, version, expires_at, rank, tags, body, seen, action)
    AS SELECT 0, 0, 0, 0, 0, 0, 0, 0, 0;
CREATE TEMP TRIGGER write INSTEAD OF INSERT ON writes BEGIN
    SELECT RAISE(ABORT, 'conflict') WHERE new.seen IS NOT (
        SELECT version FROM documents WHERE collection = new.collection AND id = new.id);
    DELETE FROM documents
        WHERE new.action = 'delete' AND collection = new.collection AND id = new.id;
    UPDATE documents SET version = new.version, expires_at = new.expires_at, rank = new.rank,
        tags = new.tags, body = new.body
        WHERE new.action = 'put' AND collection = new.collection AND id = new.id;
    INSERT INTO documents
        SELECT new.collection, new.id, new.version, new.expires_at, new.rank, new.tags, new.body
        WHERE new.action = 'put' AND new.seen IS NULL;
END;
"""
_ADD = """
INSERT INTO documents VALUES (?, ?, ?, ?, '', '[]', ?) ON CONFLICT DO UPDATE
SET version = excluded.version, expires_at = excluded.expires_at, body = (
    SELECT json_object('v', 1, 'sums', json_group_object(key, amount)) FROM (
        SELECT key, total(value) AS amount FROM (
            SELECT key, value FROM json_each(documents.body, '$.sums')
            UNION ALL SELECT key, value FROM json_each(excluded.body, '$.sums'))
        GROUP BY key))
"""
_SELECT = "SELECT id, body, version, expires_at, rank, tags FROM documents WHERE collection = ?1"


class SqliteStore:
    def __init__(self, path: Path) -> None:
        self.database = Database(path, _SCHEMA)

    def get(self, collection: str, ids: Sequence[str]) -> dict[str, Row]:
        rows = self._select("id IN (SELECT value FROM json_each(?2))", collection, json.dumps(ids))
        return {row.id: row for row in rows}

    def put(
        self, collection: str, id: str, body: str, filing: IndexFields, version: str | None
    ) -> str:
        return self._write([Write(collection, id, version, "put", body, filing)])

    def commit(self, writes: Sequence[Write]) -> None:
        self._write(writes)

    def delete(self, collection: str, id: str) -> None:
        self.database.run("DELETE FROM documents WHERE collection = ? AND id = ?", collection, id)

    def add(self, collection: str, id: str, amounts: dict[str, float], expires_at: float) -> None:
        body = json.dumps({"v": 1, "sums": amounts})
        self.database.run(_ADD, collection, id, secrets.token_hex(8), expires_at, body)

    def sums(self, collection: str, id: str) -> dict[str, float]:
        row = self.get(collection, [id]).get(id)
        return dict(json.loads(row.body).get("sums", {})) if row else {}

    def tagged(self, collection: str, tag: str) -> list[Row]:
        condition = (
            "id IN (SELECT id FROM tags INDEXED BY by_tag WHERE collection = ?1 AND tag = ?2)"
        )
        return self._select(condition, collection, tag)

    def tagged_ids(self, collection: str, *tags: str) -> list[str]:
        query = """SELECT DISTINCT id FROM tags INDEXED BY by_tag
            WHERE collection = ? AND tag IN (SELECT value FROM json_each(?))"""
        return [id for (id,) in self.database.run(query, collection, json.dumps(tags))]

    def ranked(
        self, collection: str, low: str, high: str, limit: int, rising: bool = False
    ) -> list[Row]:
        order = "ASC" if rising else "DESC"
        condition = f"rank != '' AND rank >= ?2 AND rank < ?3 ORDER BY rank {order} LIMIT ?4"
        return self._select(condition, collection, low, high, limit)

    def scan(self, collection: str, after: str, limit: int) -> list[Row]:
        return self._select("id > ?2 ORDER BY id LIMIT ?3", collection, after, limit)

    def expire(self, now: float) -> None:
        """Delete expired rows, as Firestore's TTL policies do."""
        self.database.run("DELETE FROM documents WHERE expires_at <= ?", now)

    def _write(self, writes: Sequence[Write]) -> str:
        """Returns the version that the written rows now have."""
        sizes = [len(write.body.encode()) for write in writes]
        if max(sizes) > MAX_BODY_BYTES or sum(sizes) > MAX_COMMIT_BYTES:
            raise RefusedError("Firestore would refuse a write of this size")
        version = secrets.token_hex(8)
        values: list[object] = []
        for each in writes:
            filing = (each.filing.expires_at, each.filing.rank, json.dumps(each.filing.tags))
            values += (each.collection, each.id, version, *filing)
            values += (each.body, each.version, each.action)
        rows = ", ".join(["(?, ?, ?, ?, ?, ?, ?, ?, ?)"] * len(writes))
        self.database.run(f"INSERT INTO writes VALUES {rows}", *values)
        return version

    def _select(self, condition: str, *values: object) -> list[Row]:
        rows = self.database.run(f"{_SELECT} AND {condition}", *values)
        return [
            Row(id, body, version, IndexFields(expires_at, rank, tuple(json.loads(tags))))
            for id, body, version, expires_at, rank, tags in rows
        ]
