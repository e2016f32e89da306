"""What every store must do."""

import uuid
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import ClassVar

import pytest

from infra.local.backends import EMBEDDED
from infra.local.sqlite_store import SqliteStore
from shared.base.clock import Clock
from shared.clients.firestore import FirestoreStore
from shared.storage.documents import ABSENT, Documents
from shared.storage.store import (
    LAST_RANK,
    MAX_BODY_BYTES,
    MAX_COMMIT_WRITES,
    MAX_TAGS_ASKED,
    ConflictError,
    IndexFields,
    RefusedError,
    Row,
    Write,
)


@pytest.fixture
def store(backend, tmp_path):
    if backend == EMBEDDED:
        return SqliteStore(tmp_path / "store.db")
    return FirestoreStore(f"contract-{uuid.uuid4().hex[:8]}")


@dataclass(frozen=True)
class Counter:
    COLLECTION: ClassVar[str] = "counters"
    count: int = 0
    note: str = ""
    expires_at: float | None = None

    def filing(self):
        return IndexFields(self.expires_at)


def test_a_row_comes_back_as_written(store):
    version = store.put("c", "a:1.2", '𠮷 "body"', IndexFields(expires_at=2e9), None)
    assert store.get("c", ["a:1.2", "missing"]) == {
        "a:1.2": Row("a:1.2", '𠮷 "body"', version, IndexFields(2e9))
    }
    assert store.get("other", ["a:1.2"]) == {}


def test_a_commit_puts_deletes_and_checks_together(store):
    seen = {id: store.put("c", id, "old", IndexFields(), None) for id in ("put", "gone", "held")}
    filing = IndexFields(2e9, "rank", ("tag",))
    store.commit(
        [
            Write("c", "put", seen["put"], "put", "new", filing),
            Write("other", "made", None, "put", "new"),
            Write("c", "gone", seen["gone"], "delete"),
            Write("c", "held", seen["held"], "check"),
            Write("c", "absent", None, "check"),
        ]
    )
    rows = store.get("c", [*seen, "absent"])
    assert {id: row.body for id, row in rows.items()} == {"put": "new", "held": "old"}
    assert (rows["put"].filing, rows["held"].version) == (filing, seen["held"])
    assert store.get("other", ["made"])["made"].body == "new"


@pytest.mark.parametrize("action", ["put", "delete", "check"])
def test_one_failed_precondition_stops_the_whole_commit(store, action):
    old = store.put("c", "a", "1", IndexFields(), None)
    store.put("c", "a", "2", IndexFields(), old)
    for id, version in [("a", old), ("a", None), ("missing", old)]:
        with pytest.raises(ConflictError):
            store.commit([Write("c", "new", None, "put", "x"), Write("c", id, version, action)])
    assert [(row.id, row.body) for row in store.scan("c", "", 10)] == [("a", "2")]


def test_the_largest_commit_is_read_back_in_pages_both_ways(store):
    ids = [f"{number:04}" for number in range(MAX_COMMIT_WRITES)]
    store.commit([Write("c", id, None, "put", id, IndexFields(None, id, (id,))) for id in ids])
    assert [row.id for row in store.scan("c", "0997", 4)] == ids[998:1002]
    assert [row.id for row in store.ranked("c", "0010", "0020", 2, rising=True)] == ids[10:12]
    assert sorted(store.tagged_ids("c", *ids[:MAX_TAGS_ASKED])) == ids[:MAX_TAGS_ASKED]


def test_create_fails_on_an_existing_row(store):
    store.put("c", "a", "first", IndexFields(), None)
    with pytest.raises(ConflictError):
        store.put("c", "a", "second", IndexFields(), None)
    assert store.get("c", ["a"])["a"].body == "first"


def test_a_write_needs_the_current_version(store):
    old = store.put("c", "a", "1", IndexFields(), None)
    new = store.put("c", "a", "2", IndexFields(), old)
    with pytest.raises(ConflictError):
        store.put("c", "a", "3", IndexFields(), old)
    store.delete("c", "a")
    store.delete("c", "a")
    with pytest.raises(ConflictError):
        store.put("c", "a", "4", IndexFields(), new)
    assert store.get("c", ["a"]) == {}


def test_a_write_replaces_the_whole_filing(store):
    version = store.put("c", "a", "1", IndexFields(2e9, "r", ("x", "y")), None)
    assert [row.id for row in store.tagged("c", "y")] == ["a"]
    store.put("c", "a", "2", IndexFields(tags=("z",)), version)
    assert store.tagged("c", "y") == []
    assert store.ranked("c", "a", LAST_RANK, 5) == []
    assert [row.filing.expires_at for row in store.tagged("c", "z")] == [None]


def test_ranked_gives_a_half_open_range_highest_first(store):
    for rank in ("a/1", "b/1", "b/2", "b/3", "b/4", "c/1"):
        store.put("c", rank.replace("/", ""), "", IndexFields(rank=rank), None)
    assert [row.id for row in store.ranked("c", "b/1", "b/4", 9)] == ["b3", "b2", "b1"]
    assert [row.id for row in store.ranked("c", "b/", f"b/{LAST_RANK}", 2)] == ["b4", "b3"]


def test_the_size_limit_is_firestores(store):
    store.put("c", "a", "x" * MAX_BODY_BYTES, IndexFields(), None)
    with pytest.raises(RefusedError):
        store.put("c", "b", "x" * 1_100_000, IndexFields(), None)


def test_contended_updates_all_land(store):
    documents = Documents(store, Clock())

    def add(_):
        documents.update(Counter, "n", lambda held: Counter((held.count if held else 0) + 1))

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(add, range(24)))
    assert documents.get(Counter, "n").count == 24


def test_an_expired_document_reads_as_empty_and_can_be_replaced(store):
    documents = Documents(store, Clock())
    documents.update(Counter, "n", lambda _: Counter(5, "old", expires_at=1000))
    assert documents.get(Counter, "n") is None
    documents.update(Counter, "n", lambda held: held or Counter(1), known=ABSENT)
    assert documents.get(Counter, "n") == Counter(1)


def test_the_embedded_store_deletes_what_has_expired(tmp_path):
    store = SqliteStore(tmp_path / "store.db")
    for id, expires_at in {"old": 10, "new": 30, "lasting": None}.items():
        store.put("c", id, "", IndexFields(expires_at, tags=("t",)), None)
    store.expire(now=20)
    assert {row.id for row in store.tagged("c", "t")} == {"new", "lasting"}


def test_sums_lose_nothing_that_is_added_at_once(store):
    assert store.sums("sums", "a") == {}
    amounts = [{"all": 0.25, f"odd.name {n % 2}": 1e-7} for n in range(12)]
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda each: store.add("sums", "a", each, 2e9), amounts))
    wanted = {"all": 3, "odd.name 0": 6e-7, "odd.name 1": 6e-7}
    assert store.sums("sums", "a") == pytest.approx(wanted)
    assert store.get("sums", ["a"])["a"].filing == IndexFields(2e9)
