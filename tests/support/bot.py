"""The bot as a test sees it: signed webhooks in, what the LINE simulator accepted out."""

import json
import os
import time
from dataclasses import dataclass
from pathlib import Path

from functions.reply.limits import walk
from functions.reply.sends import retry_key
from infra.local.sandbox import Sandbox
from infra.standins.events import Person, new_id, turn_id
from shared.settings import variable_names
from tests.support.model import Model

PATIENCE_SECONDS = 90
"""Only a failing test waits this long."""
BOTS = []
"""The running test's bots, which conftest.py checks for unscripted model calls."""


def clean_environment(**settings):
    """This machine's variables, without any that could point a test at a real service."""
    ours = ("FANLINE_", "GOOGLE_", "FIRESTORE_", "PUBSUB_")
    kept = {
        name: value
        for name, value in os.environ.items()
        if name not in variable_names() and not name.startswith(ours)
    }
    paths = [str(Path(__file__).with_name("loopback_only")), settings.get("PYTHONPATH", "")]
    return {**kept, **settings, "PYTHONPATH": os.pathsep.join(filter(None, paths))}


def eventually(look, what="the condition"):
    """Wait until `look` returns something true, and return that."""
    started = time.monotonic()
    while not (found := look()):
        waited = time.monotonic() - started
        assert waited < PATIENCE_SECONDS, f"gave up waiting for {what}"
        # Polling takes CPU from the processes that are waited for.
        time.sleep(min(0.02 + waited / 5, 0.25))
    return found


@dataclass
class Reply:
    """Everything that LINE accepted for one turn."""

    deliveries: list

    @property
    def messages(self):
        return [message for each in self.deliveries for message in each.messages]

    @property
    def ids(self):
        return [id for each in self.deliveries for id in each.ids]

    @property
    def text(self):
        """Of text messages and cards alike."""
        return "\n".join(n["text"] for n in walk(self.messages) if n.get("type") == "text")

    @property
    def links(self):
        return [node["uri"] for node in walk(self.messages) if node.get("type") == "uri"]

    @property
    def labels(self):
        return [node["label"] for node in walk(self.messages) if "label" in node]

    def buttons(self, label):
        """The data of each postback button with this label."""
        return [n["data"] for n in walk(self.messages) if n.get("label") == label and "data" in n]

    def button(self, label):
        assert self.buttons(label), f"no {label} button among {self.labels}"
        return self.buttons(label)[0]


class Bot:
    def __init__(self, sandbox: Sandbox):
        self.sandbox = sandbox
        self.line = sandbox.line
        self.stack = sandbox.stack
        self.documents = sandbox.stack.services.documents
        self.texts = sandbox.stack.services.texts
        self.model = sandbox.model.respond = Model()
        BOTS.append(self)
        sandbox.model.delay_seconds = 0
        self.line.quota, self.line.quota_used, self.line.token_seconds = 200, 0, 60
        for faults in self.line.faults.values():
            faults.clear()

    def person(self, user=None):
        return Person(self.line, user or new_id("U"))

    def group(self, size=2):
        """The members of a new group."""
        group = new_id("C")
        return [Person(self.line, new_id("U"), group) for _ in range(size)]

    def post(self, *events):
        assert self.sandbox.post(*events) == 200

    def tick(self):
        """The scheduler's tick, which real processes get in a test only from here."""
        self.stack.tick()

    def until(self, look, what="the condition"):
        """Let the bot work until `look` returns something true, and return that."""
        return eventually(look, what)

    def answer_to(self, event):
        """Wait for the event's turn to close."""
        record = self.until(
            lambda: (found := self.sandbox.record(turn_id(event))) and found.closed and found,
            "the turn to close",
        )
        tokens = {event["replyToken"], retry_key(record.turn, 0), retry_key(record.turn, 1)}
        return Reply([each for each in self.line.delivered if each.token in tokens])

    def send(self, event):
        self.post(event)
        return self.answer_to(event)

    def say(self, person, text, *, to=None, **details):
        """`to` scripts triage: it hands the words to that agent."""
        if to:
            self.model.will_hand_over(to)
        return self.send(person.text(text, **details))

    def tap(self, person, reply, label):
        return self.send(person.tap(reply.button(label)))

    def received(self, person):
        """All that the person's chat has been sent."""
        return Reply([each for each in self.line.delivered if each.chat == person.chat])

    @property
    def logs(self):
        return [json.loads(line) for line in self.sandbox.log_path.read_text().splitlines()]
