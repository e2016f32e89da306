"""Particular mishaps, staged on the simulation's clock because they take minutes or luck."""

import json
from dataclasses import replace
from random import Random

import pytest

from functions import reply
from functions.reply.plain import words
from infra.local.sqlite_store import SqliteStore
from infra.loopback import Request
from infra.standins.events import new_id
from infra.standins.line import LineSimulator
from shared import manifest
from shared.clients.line_receipts import read_receipt
from shared.hosting import worker
from shared.outcomes import Answer, Delegate, Failure
from shared.prompts import Generated
from shared.protocol.messages import Finished, Opened, RunStep
from shared.runtime.services import Services
from shared.settings import Settings
from shared.storage.store import UnavailableError
from shared.turns import Step, Turn, digest
from tests.simulation.chaos import Chaos, Weather
from tests.simulation.cloud import MemoryQueue, MemoryStore
from tests.simulation.kernel import START, Kernel, Process

STEP = Step("1", "chat", "hello")


class Stage:
    """The worker and the reply function, on a day when only what a test arranges goes wrong."""

    def __init__(self, agent):
        self.kernel, self.agent = Kernel(), agent
        self.chaos = Chaos(self.kernel, Random(0), Weather())
        self.line = LineSimulator("secret", "token", self.kernel.now)
        self.admit = lambda message: True
        store = MemoryStore(self.chaos)
        queue = MemoryQueue(self.chaos, lambda message: self.admit(message), self._handle)
        self.services = Services(
            Settings(language="en"),
            self.kernel,
            store=lambda: store,
            publisher=lambda: queue,
            scheduler=lambda: queue,
            line=lambda: self,
            gemini=lambda: self,
        )
        self.texts = self.services.texts
        user = new_id("U")
        self.turn = Turn(
            digest("turn"), user, user, START, START, self.line.issue_token(user), "hi"
        )

    def publish(self, *messages, after=0):
        self.kernel.spawn(START + after, Process("test"), lambda: self.services.publish(*messages))

    def open(self, plan=(STEP,)):
        self.publish(*(RunStep(self.turn, plan, s) for s in plan), Opened(self.turn, plan))

    def play(self):
        """Each delivery's means, whole seconds from the start, and words."""
        self.kernel.run()
        return [
            (each.via, int(each.at - START + 0.5), "\n".join(map(words, each.messages)))
            for each in self.line.delivered
        ]

    def reply(self, token, messages):
        return self._post("reply", {"replyToken": token, "messages": messages})

    def push(self, chat, messages, key):
        return self._post("push", {"to": chat, "messages": messages}, {"x-line-retry-key": key})

    def show_loading(self, user):
        self.line.loading.append((user, self.kernel.now()))

    def generate(self, prompt, deadline, count_usage):
        self.kernel.sleep(1)
        return Generated("The answer")

    def _post(self, via, body, headers=()):
        headers = {"authorization": "Bearer token", **dict(headers)}
        request = Request("POST", f"/v2/bot/message/{via}", headers, json.dumps(body).encode())
        response = self.line.handle(request)
        return read_receipt(response.status, response.body)

    def _handle(self, message, delivery_id):
        if isinstance(message, RunStep):
            worker.run_step(self.services, self.agent, message, delivery_id)
        else:
            reply.handle(self.services, message)


def echo(step, context):
    return Answer(step.request)


def test_parts_come_in_one_reply_in_the_order_asked_and_take_as_long_as_the_slowest():
    def slow(step, context):
        context.services.clock.sleep(int(step.request))
        return Answer(step.request)

    stage = Stage(slow)
    stage.open(tuple(Step(seconds, "chat", seconds) for seconds in ("30", "10", "20")))

    ((via, seconds, text),) = stage.play()

    assert (via, text) == ("reply", "30\n10\n20")
    assert seconds < 32


def test_an_agent_is_stopped_at_its_own_deadline():
    stage = Stage(lambda step, context: context.services.clock.sleep(10_000))
    stage.open()

    _, (via, seconds, text) = stage.play()

    assert (via, seconds) == ("push", manifest.functions()["chat"].deadline_seconds)
    assert stage.texts("step.timed_out") in text
    assert stage.texts("button.retry") in text


def test_the_real_clock_abandons_an_agent_that_never_returns(monkeypatch, hold, tmp_path):
    hasty = replace(manifest.functions()["chat"], deadline_seconds=0.01)
    monkeypatch.setitem(manifest.functions(), "chat", hasty)
    store = SqliteStore(tmp_path / "store.db")
    services, turn = Services(Settings(), store=lambda: store), Turn("t", "U1", "U1", 0, 0)

    outcome, _ = worker.perform(services, lambda *_: hold.released.wait(), turn, STEP)

    assert outcome == Failure(services.texts("step.timed_out"), retry=True)


def test_a_step_that_never_starts_is_named_at_the_final_deadline():
    stage, lost = Stage(echo), Step("2", "weather", label="the forecast")
    stage.admit = lambda message: getattr(message, "step", None) != lost
    stage.open((STEP, lost))

    (_, _, first), (_, _, last) = stage.play()

    assert "hello" in first
    assert last.startswith(f"the forecast\n\n⚠️ {stage.texts('step.timed_out')}")


def test_a_step_that_the_webhook_failed_to_publish_runs_when_the_window_closes():
    stage = Stage(echo)
    stage.publish(Opened(stage.turn, (STEP,)))

    _, (via, seconds, text) = stage.play()

    assert (via, text) == ("push", "hello")
    assert seconds < 55


def test_two_copies_of_an_event_received_apart_still_close_the_window():
    stage = Stage(echo)
    stage.admit = lambda message: not isinstance(message, RunStep)
    stage.publish(Opened(stage.turn, (STEP,)))
    stage.publish(Finished(replace(stage.turn, received_at=START + 5), (STEP,)), after=5)

    assert [via for via, _, _ in stage.play()] == ["reply", "push"]


def test_a_topic_that_keeps_failing_does_not_silence_the_turn():
    def admit(message):
        broken = isinstance(message, RunStep) and message.step.agent == "weather"
        if broken:
            raise UnavailableError
        return True

    stage = Stage(lambda step, context: Delegate((Step("x", "weather"),)))
    stage.admit = admit
    stage.open()

    (via, _, _), (_, _, last) = stage.play()

    assert via == "reply"
    assert stage.texts("step.timed_out") in last


@pytest.mark.parametrize(
    "steps",
    [
        (Step("x", "nobody"),),
        (Step("x", "reply"),),
        (Step("x", "chat", after=("x",)),),
        (Step("x", "chat", after=("y",)), Step("y", "chat", after=("x",))),
        (Step("x", "chat"), Step("x", "weather")),
    ],
    ids=["unknown agent", "not an agent", "waits for itself", "cycle", "one id twice"],
)
def test_delegating_what_cannot_run_is_a_failure(steps):
    stage = Stage(lambda step, context: Delegate(steps))
    stage.open()

    ((via, _, text),) = stage.play()

    assert via == "reply"
    assert stage.texts("step.unexpected") in text


def test_endless_delegation_is_ended():
    stage = Stage(lambda step, context: Delegate((STEP,)))
    stage.open()

    assert stage.texts("step.too_deep") in stage.play()[-1][2]


def test_line_failing_every_reply_ends_in_a_push_once_the_token_is_old():
    stage = Stage(echo)
    stage.line.faults["reply"].extend(["500"] * 100)
    stage.open()

    ((via, seconds, text),) = stage.play()

    assert (via, text) == ("push", "hello")
    assert 60 <= seconds < 80
