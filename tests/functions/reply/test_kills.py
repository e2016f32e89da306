"""Real processes under load, killed outright: nothing is lost, and nothing doubled."""

import contextlib
import json
import os
import re
import signal
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import psutil
import pytest

from infra import loopback
from infra.local.backends import Backend
from infra.local.fleet import ROOT
from infra.loopback import Server
from infra.standins.events import Person, new_id, turn_id
from infra.standins.gemini import GeminiStandIn, said
from infra.standins.line import LineSimulator, signed
from shared.protocol.fan_in import TurnRecord
from shared.settings import Settings
from shared.turns import digest
from tests.support.bot import PATIENCE_SECONDS, Reply, clean_environment, eventually
from tests.support.model import handing_over

YOUNG_SECONDS = 60


def echo(asked):
    if "hand_over" in asked.functions:
        return handing_over("chat")(asked)
    return said(f"«{asked.texts[-1]}»")


def questions(line, count):
    """From as many people, by what their answer will hold."""
    line.quota = line.token_seconds = 10_000
    return {f"«q{n}»": Person(line, new_id("U")).text(f"q{n}") for n in range(count)}


def answers(line, events):
    """Each delivery of an answer to one of `events`, to the person who asked."""
    return [
        (name, each)
        for each in list(line.delivered)
        for name in re.findall(r"«q\d+»", Reply([each]).text)
        if name in events and events[name]["source"]["userId"] == each.chat
    ]


def assert_each_answered_once(line, events):
    """Call once their turns have closed, when nothing more can be sent."""
    assert dict(answers(line, events)).keys() == events.keys()
    # A machine so slow that tokens grow old meets a stated limit: a push may repeat a reply.
    counted = [
        name
        for name, each in answers(line, events)
        if each.via == "reply" or each.at - events[name]["timestamp"] / 1000 < YOUNG_SECONDS
    ]
    pushes = [name for name, each in answers(line, events) if each.via == "push"]
    assert [name for name, n in (Counter(counted) | Counter(pushes)).items() if n > 1] == []


def test_functions_killed_under_load_answer_each_message_once(real_bot, monkeypatch):
    """Kills are set off by the traffic itself, so they land mid-work at any machine speed."""
    events, fleet = questions(real_bot.line, 40), real_bot.stack.fleet.processes
    accept, killed = real_bot.line._accept, []

    def kill(function):
        killed.append(function)
        fleet[function].kill()

    def respond(asked):
        if asked.texts[-1] in doomed:
            doomed.remove(asked.texts[-1])
            kill("chat")
        return echo(asked)

    def accept_then_kill(*arguments):
        """LINE has the reply, and the reply function never learns it."""
        delivered = accept(*arguments)
        if len(answers(real_bot.line, events)) in (5, 25):
            kill("reply")
        return delivered

    def post(numbered):
        if numbered[0] == 20:
            kill("webhook")
        eventually(
            lambda: real_bot.sandbox.post(numbered[1]) == 200, "LINE's redelivery to succeed"
        )

    doomed = {"q3", "q30"}
    real_bot.model.triage_otherwise, real_bot.model.otherwise = echo, respond
    monkeypatch.setattr(real_bot.line, "_accept", accept_then_kill)
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(post, enumerate(events.values())))
    for event in events.values():
        real_bot.answer_to(event)

    assert_each_answered_once(real_bot.line, events)
    assert Counter(killed) >= Counter(chat=2, reply=2, webhook=1)


class Served:
    """`fanline serve` as an operator runs it, against stand-ins that outlive it."""

    def __init__(self, data, backend, environment):
        self.port, self.data = loopback.free_port(), data
        self.command = [sys.executable, "-m", "infra", "serve", "--port", str(self.port)]
        self.command += ["--data", str(data), "--backend", backend]
        self.environment = environment
        self.process = None
        project = Settings(project=f"fanline-{digest(str(data.resolve()))[:8]}")
        self._services = Backend(backend, data, 0).services(project)

    def start(self):
        with (self.data / "serve.log").open("ab") as log:
            # In the data folder, so that a developer's .env is not read.
            self.process = subprocess.Popen(
                self.command, env=self.environment, cwd=self.data, stdout=log, stderr=log
            )
        eventually(lambda: loopback.is_listening(self.port), "the port to open")

    def emulators(self):
        """The process id and port of each that it started, by environment variable."""
        state = self.data / "emulators.json"
        return json.loads(state.read_text()) if state.exists() else {}

    def has_closed(self, event):
        record = self._services.documents.get(TurnRecord, turn_id(event))
        return record and record.closed

    def stop(self, how):
        """Its functions must go with it, however it ends. Its emulators outlive a kill."""
        emulators = {each["pid"] for each in self.emulators().values()}
        children = psutil.Process(self.process.pid).children(recursive=True)
        functions = [child for child in children if child.pid not in emulators]
        os.kill(self.process.pid, how)
        self.process.wait(PATIENCE_SECONDS)
        self.process = None
        eventually(lambda: not any(map(is_alive, functions)), "its functions to exit")


def is_alive(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


@pytest.fixture
def served(backend, tmp_path):
    line, model = LineSimulator("secret", "token"), GeminiStandIn(echo)
    with Server(line.handle) as line_server, Server(model.handle) as model_server:
        environment = clean_environment(
            LINE_CHANNEL_SECRET=line.secret,
            LINE_CHANNEL_ACCESS_TOKEN=line.access_token,
            LINE_API_URL=line_server.url,
            GEMINI_API_KEY="offline",
            GOOGLE_GEMINI_BASE_URL=model_server.url,
            no_proxy=loopback.HOST,
            PYTHONPATH=str(ROOT),
        )
        serve = Served(tmp_path, backend, environment)
        yield serve, line, model
        if serve.process:
            serve.stop(signal.SIGTERM)
        for left in serve.emulators().values():  # Only if the test failed between the two runs.
            os.kill(left["pid"], signal.SIGKILL)


def test_serve_killed_and_started_again_answers_each_message_once(served, hold, monkeypatch):
    serve, line, model = served
    events = questions(line, 20)
    slow = {f"q{n}" for n in range(0, 20, 2)}

    def respond(asked):
        return hold.then(echo(asked))(asked) if asked.texts[-1] in slow else echo(asked)

    def post(batch):
        assert loopback.call(serve.port, signed(batch, line.secret), PATIENCE_SECONDS).status == 200

    model.respond = respond
    serve.start()
    post(list(events.values())[:15])
    eventually(lambda: hold.reached.is_set() and answers(line, events), "work to be under way")
    post(list(events.values())[15:])
    serve.stop(signal.SIGKILL)
    unanswered = len(events) - len(answers(line, events))
    hold.released.set()
    serve.start()
    for variable, emulator in serve.emulators().items():
        monkeypatch.setenv(variable, f"{loopback.HOST}:{emulator['port']}")
    for event in events.values():
        eventually(partial(serve.has_closed, event), "the turn to close")

    assert_each_answered_once(line, events)
    assert unanswered >= len(slow)
