"""Takes over the stack's deliveries, to watch them and to make trouble for them."""

import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from functools import partial

from infra.local.dispatcher import push_request
from infra.local.sqlite_queue import Delivery
from infra.local.stack import Stack
from infra.playground.gate import Gate
from infra.playground.instances import Instance
from infra.playground.trouble import Trouble
from infra.playground.watch import Watch, Watched
from infra.tracing.records import Records
from shared import manifest
from shared.protocol import codec
from shared.protocol.messages import Message, RunStep
from shared.protocol.records import StepRecord, TurnRecord
from shared.turns import step_key

HURRIED_REPLY = "reply (short window)"
"""A second instance of `reply`, for the turns that begin while the model is slowed."""
LIFE_SECONDS = 0.5
"""How long a doomed step is left waiting for the model, so that its attempt can be seen."""


class Courier:
    def __init__(
        self,
        stack: Stack,
        instances: Mapping[str, Instance],
        watch: Watch,
        trouble: Trouble,
        gate: Gate,
    ) -> None:
        self._documents = Records(stack.services.store)
        self._usual_window = stack.settings.reply_window_seconds
        self._deliver_plainly = stack.deliver
        self._instances = instances
        self._watch = watch
        self._trouble = trouble
        self._gate = gate
        self._struck: set[str] = set()
        self._lock = threading.Lock()

    def deliver(self, delivery: Delivery) -> bool:
        try:
            message: Message = codec.loads(Message, delivery.parcel.data)
        except (codec.MalformedError, codec.NewerFormatError):
            return self._deliver_plainly(delivery)
        watched = self._watch.turns.get(message.turn.id)
        if not watched or delivery.parcel.function not in self._instances:
            return self._deliver_plainly(delivery)  # A timer, or left from an earlier run.
        header = TurnRecord(replace(message.turn, reply_token=""), message.plan)
        watched.header = watched.header or header
        row = message.step.id if isinstance(message, RunStep) else manifest.REPLY
        watched.in_flight.append(row)
        try:
            return self._deliver(delivery, message, watched, row)
        finally:
            watched.in_flight.remove(row)

    def window_is_open(self) -> bool:
        """Whether a turn with a step under way has yet to spend its reply token."""
        for id, watched in list(self._watch.turns.items()):
            if watched.in_flight and watched.header and not watched.header.turn.quiet:
                record = self._documents.get(TurnRecord, id)
                if not (record and record.sends):
                    return True
        return False

    def _deliver(self, delivery: Delivery, message: Message, watched: Watched, row: str) -> bool:
        hurried = row == manifest.REPLY and watched.window < self._usual_window
        instance = self._instances[HURRIED_REPLY if hurried else delivery.parcel.function]
        if not started(instance, watched, row):
            return False
        began, call = time.time(), partial(self._call, instance, delivery, watched, row)
        if isinstance(message, RunStep) and self._is_doomed(message):
            return self._call_and_kill(call, instance, message, watched)
        acknowledged = call()
        if message.turn.quiet and isinstance(message, RunStep):
            watched.saw(row, "run", since=began)  # It may leave no record to draw from.
        if self._trouble.twice and acknowledged:
            watched.saw(row, "note", "message delivered twice")
            call()
        return acknowledged

    def _is_doomed(self, order: RunStep) -> bool:
        """One step of each turn, once. Killing every attempt would only show the step fail."""
        with self._lock:
            if not self._trouble.kill or order.turn.quiet or order.turn.id in self._struck:
                return False
            self._struck.add(order.turn.id)
            return True

    def _call_and_kill(
        self, deliver: Callable[[], bool], instance: Instance, order: RunStep, watched: Watched
    ) -> bool:
        """A step is caught while it waits for the model, or else as soon as it is claimed."""
        uses_model = "model" in manifest.functions()[order.step.agent].rights
        key = step_key(order.turn.id, order.step.id)
        with ThreadPoolExecutor(1) as pool, self._gate.held() as model_called:
            call = pool.submit(deliver)
            while not call.done() and not self._documents.get(StepRecord, key):
                time.sleep(0.001)
            if uses_model:
                while not call.done() and not model_called.wait(0.01):
                    pass
                wait([call], LIFE_SECONDS)
            if call.done():
                watched.saw(order.step.id, "note", "finished too soon to be killed")
                self._struck.discard(order.turn.id)
            else:
                instance.stop()
        return call.result()

    def _call(self, instance: Instance, delivery: Delivery, watched: Watched, row: str) -> bool:
        try:
            return instance.process.call(push_request(delivery)).status < 300
        except OSError:
            # Seen from here, the other steps in a killed process are marked too.
            watched.saw(row, "killed", "process killed" if self._trouble.kill else "process died")
            return False


def started(instance: Instance, watched: Watched, row: str) -> bool:
    """Have the instance ready, and note how long the turn waited for that."""
    if instance.is_ready:
        return True
    began = time.time()
    if not instance.start():
        watched.saw(row, "note", f"{instance.name} did not start")
        return False
    watched.saw(row, "cold", since=began)
    return True
