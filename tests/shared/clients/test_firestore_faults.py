"""The real Firestore client, against a gRPC server on loopback that fails when it is told to."""

from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
from google.cloud.firestore_v1 import types

from shared.clients.firestore import FirestoreStore
from shared.storage.store import IndexFields, RefusedError, UnavailableError

DOCUMENT = types.Document(
    name="projects/p/databases/(default)/documents/turns/a",
    fields={
        "body": types.Value(string_value="{}"),
        "expires_at": types.Value(null_value=0),
        "rank": types.Value(string_value=""),
        "tags": types.Value(array_value={}),
    },
    update_time={"seconds": 1},
)
READS = {
    "get": lambda store: list(store.get("turns", ["a"]).values()),
    "tagged": lambda store: store.tagged("turns", "tag"),
    "ranked": lambda store: store.ranked("turns", "a", "z", 5),
}


class Firestore:
    """Each of `faults` ends one call, after a read has already been given its first document."""

    def __init__(self):
        self.faults, self.calls = [], 0

    def handlers(self):
        query = types.RunQueryResponse(document=DOCUMENT)
        found = types.BatchGetDocumentsResponse(found=DOCUMENT)
        return {
            "RunQuery": grpc.unary_stream_rpc_method_handler(self._streaming(query)),
            "BatchGetDocuments": grpc.unary_stream_rpc_method_handler(self._streaming(found)),
            "Commit": grpc.unary_unary_rpc_method_handler(lambda _, call: self._end(call) or b""),
        }

    def _streaming(self, response):
        def handle(_, call):
            yield type(response).serialize(response)
            self._end(call)

        return handle

    def _end(self, call):
        self.calls += 1
        if self.faults:
            call.abort(self.faults.pop(), "Failed.")


@pytest.fixture
def service():
    return Firestore()


@pytest.fixture
def store(service, monkeypatch):
    name = "google.firestore.v1.Firestore"
    handler = grpc.method_handlers_generic_handler(name, service.handlers())
    server = grpc.server(ThreadPoolExecutor(2), [handler])
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    monkeypatch.setenv("FIRESTORE_EMULATOR_HOST", f"127.0.0.1:{port}")
    yield FirestoreStore("p")
    server.stop(None)


@pytest.mark.parametrize("read", READS.values(), ids=READS)
def test_a_read_that_fails_part_way_is_tried_once_more_and_then_unavailable(service, store, read):
    service.faults = [grpc.StatusCode.UNAVAILABLE]
    assert ([row.id for row in read(store)], service.calls) == (["a"], 2)
    service.faults = [grpc.StatusCode.UNAVAILABLE] * 3
    with pytest.raises(UnavailableError):
        read(store)
    assert service.calls == 4


def test_a_refused_read_and_a_failed_write_are_not_repeated(service, store):
    service.faults = [grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.PERMISSION_DENIED]
    with pytest.raises(UnavailableError):
        store.tagged("turns", "tag")
    with pytest.raises(UnavailableError):
        store.put("turns", "a", "{}", IndexFields(), None)
    assert service.calls == 2


def test_a_write_that_can_never_be_taken_is_no_outage(service, store):
    service.faults = [grpc.StatusCode.INVALID_ARGUMENT]
    with pytest.raises(RefusedError):
        store.put("turns", "a", "{}", IndexFields(), None)
