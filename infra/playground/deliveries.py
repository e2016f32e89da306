"""Delivers queue messages in the stack's place, to time them and to inject faults."""

import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from functools import partial

from infra.local.dispatcher import push_request
from infra.local.sqlite_queue import Delivery
from infra.local.stack import Stack
from infra.playground.instances import Instance
from infra.playground.model_proxy import ModelProxy
from infra.playground.trouble import Trouble
from infra.playground.watch import Watch, Watched
from infra.tracing.records import Records
from shared import manifest
from shared.base import codec
from shared.protocol.fan_in import StepRecord, TurnRecord
from shared.protocol.messages import Message, RunStep
from shared.turns import Turn, step_key

SHORT_WINDOW_REPLY = "reply (short window)"
"""A second instance of `reply`, for the turns that begin while the model is slowed."""
KILL_AFTER_SECONDS = 0.5
"""How long a step waits for the model before it is killed, so that its attempt can be seen."""


class Deliveries:
    def __init__(
        self,
        stack: Stack,
        instances: Mapping[str, Instance],
        watch: Watch,
        trouble: Trouble,
        proxy: ModelProxy,
    ) -> None:
        self.on_unprompted: Callable[[Turn], None] = lambda turn: None
        """Called for a firing or a `fanline send`, which no action on the page announces."""
        self._documents = Records(stack.services.store)
        self._usual_window = stack.settings.reply_window_seconds
        self._deliver_unwatched = stack.deliver
        self._instances = instances
        self._watch = watch
        self._trouble = trouble
        self._proxy = proxy
        self._killed_turns: set[str] = set()
        self._lock = threading.Lock()

    def deliver(self, delivery: Delivery) -> bool:
        try:
            message: Message = codec.loads(Message, delivery.parcel.data)
        except (codec.MalformedError, codec.NewerFormatError):
            return self._deliver_unwatched(delivery)
        if isinstance(message, RunStep) and message.turn.unprompted:
            self.on_unprompted(message.turn)
        watched = self._watch.turns.get(message.turn.id)
        if not watched or delivery.parcel.function not in self._instances:
            return self._deliver_unwatched(delivery)  # A timer, or left from an earlier run.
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
            turn, rows = watched.header and watched.header.turn, list(watched.in_flight)
            if turn and any(_owes_an_answer(turn, row) for row in rows):
                record = self._documents.get(TurnRecord, id)
                if not (record and record.sends):
                    return True
        return False

    def _deliver(self, delivery: Delivery, message: Message, watched: Watched, row: str) -> bool:
        short_window = row == manifest.REPLY and watched.window < self._usual_window
        instance = self._instances[SHORT_WINDOW_REPLY if short_window else delivery.parcel.function]
        if not ensure_started(instance, watched, row):
            return False
        began, call = time.time(), partial(self._call, instance, delivery, watched, row)
        if isinstance(message, RunStep) and self._should_kill(message):
            return self._call_and_kill(call, instance, message, watched)
        acknowledged = call()
        if isinstance(message, RunStep) and not _owes_an_answer(message.turn, row):
            # A quiet turn may store no record for the trace to be drawn from.
            watched.saw(row, "run", since=began)
        if self._trouble.twice and acknowledged:
            watched.saw(row, "note", "message delivered twice")
            call()
        return acknowledged

    def _should_kill(self, order: RunStep) -> bool:
        """One step of each turn, once. Killing every attempt would only show the step fail."""
        wanted = self._trouble.kill and _owes_an_answer(order.turn, order.step.id)
        with self._lock:
            if not wanted or order.turn.id in self._killed_turns:
                return False
            self._killed_turns.add(order.turn.id)
            return True

    def _call_and_kill(
        self, deliver: Callable[[], bool], instance: Instance, order: RunStep, watched: Watched
    ) -> bool:
        """Kills the step while it waits for the model or, if it uses none, once it is claimed."""
        uses_model = "model" in manifest.functions()[order.step.agent].rights
        key = step_key(order.turn.id, order.step.id)
        with ThreadPoolExecutor(1) as pool, self._proxy.held() as model_called:
            call = pool.submit(deliver)
            while not call.done() and not self._documents.get(StepRecord, key):
                time.sleep(0.001)
            if uses_model:
                while not call.done() and not model_called.wait(0.01):
                    pass
                wait([call], KILL_AFTER_SECONDS)
            if call.done():
                watched.saw(order.step.id, "note", "finished too soon to be killed")
                self._killed_turns.discard(order.turn.id)
            else:
                instance.stop()
        return call.result()

    def _call(self, instance: Instance, delivery: Delivery, watched: Watched, row: str) -> bool:
        try:
            return instance.process.call(push_request(delivery)).status < 300
        except OSError:
            # Every step that the process was running fails here, not only the chosen one.
            watched.saw(row, "killed", "process killed" if self._trouble.kill else "process died")
            return False


def _owes_an_answer(turn: Turn, row: str) -> bool:
    """An overheard message gets one only once it is handed on, as it is to the interpreter."""
    return not turn.quiet or "." in row


def ensure_started(instance: Instance, watched: Watched, row: str) -> bool:
    """Start the instance if necessary, and record how long the turn waited for that."""
    if instance.is_ready:
        return True
    began = time.time()
    if not instance.start():
        watched.saw(row, "note", f"{instance.name} did not start")
        return False
    watched.saw(row, "cold", since=began)
    return True
