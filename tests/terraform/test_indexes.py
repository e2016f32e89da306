"""No query needs a composite index. The emulator would answer one that did, so it is read here."""

import ast

from google.cloud.firestore_v1.query import Query
from google.cloud.firestore_v1.types import StructuredQuery

from infra import loopback
from shared.clients.firestore import FirestoreStore
from tests.terraform import needs


def fields_of(query):
    sent = StructuredQuery.to_dict(query)

    def paths(value):
        if isinstance(value, dict):
            own = {value["field_path"]} if "field_path" in value else set()
            return own | paths(list(value.values()))
        return set().union(*map(paths, value)) if isinstance(value, list) else set()

    assert not any(each["all_descendants"] for each in sent["from_"])
    return paths([sent.get("where"), sent["order_by"]])


def test_each_query_uses_one_field_that_keeps_its_automatic_index(deployed, monkeypatch):
    queries = []
    monkeypatch.setattr(
        Query, "stream", lambda self, **_: queries.append(self._to_protobuf()) or []
    )
    # No call is made. The variable only keeps the client from looking for credentials.
    monkeypatch.setenv("FIRESTORE_EMULATOR_HOST", f"{loopback.HOST}:{loopback.free_port()}")
    store = FirestoreStore("project")
    store.tagged("turns", "tag")
    store.tagged_ids("turns", "tag")
    store.ranked("turns", "a", "b", 5)
    store.ranked("turns", "a", "b", 5, rising=True)
    store.scan("turns", "a", 5)

    assert list(map(fields_of, queries)) == [{"tags"}] * 2 + [{"rank"}] * 2 + [{"__name__"}]
    exempt = {each["field"] for each in deployed.all("google_firestore_field")}
    assert exempt == {"body", "expires_at"}


def test_those_are_the_only_queries():
    methods = (
        n
        for n in ast.walk(needs.modules()["shared.clients.firestore"])
        if isinstance(n, ast.FunctionDef)
    )
    querying = {each.name for each in methods if needs.calls(each, "stream")}
    assert querying - {"_read"} == {"tagged", "tagged_ids", "ranked", "scan"}
    importers = {
        name
        for name, tree in needs.modules().items()
        for node in ast.walk(tree)
        if isinstance(node, ast.Import | ast.ImportFrom)
        and "google" in (statement := ast.unparse(node))
        and "firestore" in statement
    }
    assert importers == {"shared.clients.firestore"}
