"""What every queue must do, seen from the function that it delivers to."""

import contextlib
import time
import uuid

import pytest

from infra import loopback
from infra.local.backends import EMBEDDED, EMULATORS, Backend
from infra.local.dispatcher import Dispatcher, new_bell
from infra.local.sqlite_queue import SqliteQueue
from infra.local.subscriptions import Subscriptions
from shared.clients.pubsub import PubSubPublisher
from shared.protocol.queue import QueueMessage
from shared.settings import Settings
from tests.support.bot import eventually


class Receiver:
    def __init__(self):
        self.deliveries = []
        self.times = []
        self.refusals = 0

    def __call__(self, delivery):
        self.times.append(time.time())
        self.deliveries.append(delivery)
        return len(self.deliveries) > self.refusals

    def parcels(self, count):
        eventually(lambda: len(self.deliveries) >= count)
        return [delivery.parcel for delivery in self.deliveries]


@pytest.fixture
def receiver():
    return Receiver()


@pytest.fixture
def services(backend, receiver, tmp_path):
    settings = Settings(project=f"contract-{uuid.uuid4().hex[:8]}")
    with contextlib.ExitStack() as closing:
        bell = closing.enter_context(new_bell())
        local = Backend(backend, tmp_path, bell.getsockname()[1])
        queue = SqliteQueue(local.queue_path, local.bell_port)
        closing.callback(Dispatcher(queue, bell, receiver).close)
        if backend != EMBEDDED:
            closing.callback(Subscriptions(settings.project, receiver).close)
        yield local.services(settings)


def test_each_parcel_reaches_its_function_under_its_own_id(services, receiver):
    parcels = [
        QueueMessage("chat", "甲".encode()),
        QueueMessage("chat", "甲".encode()),
        QueueMessage("reply", b"\0"),
    ]
    services.publisher.publish(parcels)
    assert sorted(receiver.parcels(3), key=lambda parcel: parcel.function) == parcels
    assert len({delivery.id for delivery in receiver.deliveries}) == 3


def test_a_refused_message_comes_again_with_the_same_id(services, receiver):
    receiver.refusals = 2
    services.publisher.publish([QueueMessage("chat", b"x")])
    assert receiver.parcels(3) == [QueueMessage("chat", b"x")] * 3
    assert len({delivery.id for delivery in receiver.deliveries}) == 1


def test_a_named_delay_is_not_early_and_not_doubled(services, receiver):
    at = time.time() + 1
    services.scheduler.schedule(QueueMessage("reply", b"last"), at + 0.3, "other")
    services.scheduler.schedule(QueueMessage("reply", b"far"), at + 3600, "name")
    services.scheduler.schedule(QueueMessage("reply", b"again"), at, "name")
    assert receiver.parcels(1) == [QueueMessage("reply", b"last")]
    assert receiver.times[0] >= at + 0.3


def test_the_local_queue_keeps_messages_until_a_dispatcher_runs(receiver, tmp_path):
    with new_bell() as bell:
        SqliteQueue(tmp_path / "queue.db", 9).schedule(QueueMessage("chat", b"kept"), 0, "name")
        queue = SqliteQueue(tmp_path / "queue.db", bell.getsockname()[1])
        with contextlib.closing(Dispatcher(queue, bell, receiver)):
            assert receiver.parcels(1) == [QueueMessage("chat", b"kept")]
            eventually(lambda: not queue.due())


def test_a_new_runner_gets_what_the_last_one_had_not_finished(emulator_hosts, receiver, tmp_path):
    settings = Settings(project=f"contract-{uuid.uuid4().hex[:8]}")
    publisher, last = Backend(EMULATORS, tmp_path, 9).services(settings).publisher, Receiver()
    held, new = QueueMessage("chat", b"held"), QueueMessage("reply", b"new")
    with contextlib.closing(Subscriptions(settings.project, lambda each: not last(each))):
        publisher.publish([held])
        last.parcels(1)
    with contextlib.closing(Subscriptions(settings.project, receiver)):
        publisher.publish([new])
        assert set(receiver.parcels(2)) == {held, new}
    assert last.deliveries[0] in receiver.deliveries


def test_more_than_one_request_can_hold_all_arrives(services, receiver):
    """gRPC takes 4 MB by default, and Pub/Sub 10 MB or 1,000 messages."""
    parcels = [QueueMessage("chat", b"%d" % number + b"x" * 250_000) for number in range(50)]
    services.publisher.publish(parcels)
    assert set(receiver.parcels(50)) == set(parcels)


def test_no_publish_request_passes_the_services_limits(monkeypatch):
    """The emulator does not enforce them."""
    requests = []
    monkeypatch.setenv("PUBSUB_EMULATOR_HOST", f"127.0.0.1:{loopback.free_port()}")
    monkeypatch.setattr(PubSubPublisher, "_send", lambda _, *batch: requests.append(batch))
    large, small = QueueMessage("chat", b"x" * 250_000), QueueMessage("reply", b"x")
    PubSubPublisher("p").publish([large] * 50 + [small] * 1100)
    assert sum(len(messages) for _, messages in requests) == 1150
    assert max(len(messages) for _, messages in requests) == 1000
    assert max(sum(len(each.data) for each in messages) for _, messages in requests) < 4_000_000
