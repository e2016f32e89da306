"""One seeded world: the real webhook, worker and reply code, among simulated people and clouds."""

import contextlib
import io
import itertools
import random
from collections.abc import Callable, Iterator, Sequence
from random import Random

from flask import Request

from functions import reply, webhook
from infra.standins.events import Event
from infra.standins.line import LineSimulator, signed
from shared.protocol.messages import Message, Opened, RunStep
from shared.runtime import worker
from shared.runtime.services import Services
from shared.settings import Settings
from shared.storage.store import UnavailableError
from tests.simulation.channel import Channel
from tests.simulation.chaos import Chaos, Weather
from tests.simulation.cloud import MemoryQueue, MemoryStore
from tests.simulation.kernel import START, Crash, Kernel, Process
from tests.simulation.ledger import Ledger
from tests.simulation.oracle import Oracle, Tally
from tests.simulation.people import SCENES, People
from tests.simulation.script import Script

SCENES_PER_WORLD = 20
MAX_RETURNS = 30
"""How often a person who is still waiting comes back."""


class World:
    def __init__(
        self, seed: int, weather: Weather | None = None, push: str = "", *, redelivers: bool = True
    ) -> None:
        """With no `weather` it is stormy, and LINE's quota and habits are drawn from the seed."""
        self.seed = seed
        draw = self._random = Random(seed)
        self.kernel, self.ledger, self.script = Kernel(), Ledger(), Script(draw)
        chaos = self.chaos = Chaos(self.kernel, draw, weather or Weather.stormy(draw))
        self.line = LineSimulator("secret", "token", self.kernel.now)
        self._redelivers = redelivers
        if weather is None:
            self.line.quota = draw.choice((0, 4, 200, 200))
            self.line.token_seconds = draw.choice((60, 60, 120))
            self._redelivers = chaos.happens(0.6)
        self.people = People(chaos, self.line, self.script, self.ledger, self._post)
        push = push or draw.choice(("never", "direct", "always", "always"))
        self._oracle = Oracle(self.ledger, push)
        self._heard: set[str] = set()
        """The reply tokens of the events that some function will receive."""
        store, queue = MemoryStore(chaos), MemoryQueue(chaos, self._admit, self._handle)
        channel = Channel(chaos, self.line, self.ledger, self.people.read)
        self.services = Services(
            Settings(channel_secret="secret", push=push, history_messages=4),
            self.kernel,
            store=lambda: store,
            publisher=lambda: queue,
            scheduler=lambda: queue,
            line=lambda: channel,
        )

    def play(self, scenes: Sequence[str] | None = None) -> Tally:
        if scenes is None:
            scenes = self._random.choices(list(SCENES), list(SCENES.values()), k=SCENES_PER_WORLD)
        for scene in scenes:
            self.people.act(scene, START + self._random.uniform(0, 600))
        random.seed(self.seed)  # The product draws its pause after a conflict from here.
        with contextlib.redirect_stdout(io.StringIO()):
            self.kernel.run()
            self._come_back()
        tally = self._oracle.tally(f"seed {self.seed}")
        tally.counts.update(self.chaos.counts)
        return tally

    def _come_back(self) -> None:
        """The storm passes, and whoever is still waiting comes back."""
        self.chaos.weather = Weather()
        for _ in range(MAX_RETURNS):
            if not (waiting := self._oracle.waiting()):
                return
            self.people.come_back(waiting)
            self.kernel.run()

    def _post(self, event: Event, at: float, unheard: Callable[[], object]) -> None:
        """LINE's side of the webhook."""
        chaos, token = self.chaos, self.ledger.tokens[event["replyToken"]]
        source = event["source"]
        copies = 0

        def send(time: float, restarts_minute: bool) -> None:
            nonlocal copies
            copies += 1
            self.kernel.spawn(time, Process("webhook"), lambda: receive(restarts_minute))

        def receive(restarts_minute: bool) -> None:
            nonlocal copies
            now = self.kernel.now()
            token.receipts.append(now)
            if restarts_minute and not token.used:
                self.line.issue_token(source.get("groupId", source["userId"]), event["replyToken"])
            token.killed |= now - token.event_at >= 20 * 60
            if self._call_webhook(event) != 200 and self._redelivers:
                chaos.counts["redelivered event"] += 1
                send(self.kernel.now() + chaos.random.uniform(1, 90), True)
            copies -= 1
            if not copies and event["replyToken"] not in self._heard:
                unheard()

        if chaos.happens(chaos.weather.late_event):
            chaos.counts["late event"] += 1
            at += chaos.random.uniform(60, 2400)
        send(at, True)
        if chaos.happens(chaos.weather.duplicate):
            chaos.counts["duplicate event"] += 1
            send(at + chaos.random.choice((0.01, 1, 5, 40)), chaos.happens(0.5))

    def _call_webhook(self, event: Event) -> int:
        sent = signed([event], self.line.secret)
        environ = {
            "REQUEST_METHOD": "POST",
            "CONTENT_LENGTH": str(len(sent.body)),
            "HTTP_X_LINE_SIGNATURE": sent.headers["x-line-signature"],
            "wsgi.input": io.BytesIO(sent.body),
        }
        try:
            return webhook.receive(self.services, Request(environ))[1]
        except Crash:
            return 502

    def _admit(self, message: Message) -> bool:
        if isinstance(message, RunStep):
            if message.turn.quiet:
                return False  # The timer for learning facts, which owes no answer.
            self.ledger.wish_of(message.turn)
            parts = self.script.parts_of(message.step)
            self.ledger.steps[message.turn.id][message.step.id] = parts
            if any(part.kind == "stuck" for part in parts):
                return False
        if isinstance(message, RunStep | Opened):
            self._heard.add(message.turn.reply_token)
        return True

    def _handle(self, message: Message, delivery_id: str) -> None:
        wish = self.ledger.wish_of(message.turn)
        if isinstance(message, RunStep):
            wish.runs[message.step.id] += 1
            worker.run_step(self.services, self.script.agent, message, delivery_id)
            return
        try:
            reply.handle(self.services, message)
        except (Crash, UnavailableError):
            wish.disturbed = True
            raise


def simulate(turns: int, first_seed: int = 0) -> Iterator[Tally]:
    """Stormy worlds, one seed after another, until there have been this many turns."""
    seeds = itertools.count(first_seed)
    while turns > 0:
        tally = World(next(seeds)).play()
        turns -= tally.turns
        yield tally
