"""One seeded world: the real webhook, worker and reply code, among simulated people and clouds."""

import contextlib
import io
import itertools
import random
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from random import Random
from unittest.mock import patch

from flask import Request

from functions import reply, webhook
from functions.webhook.recent import RecentTurns
from infra.standins.events import Event
from infra.standins.line import LineSimulator, signed
from shared.base import codec
from shared.conversation.groups import Group
from shared.hosting import worker
from shared.media import downloads
from shared.outcomes import StepError
from shared.protocol.messages import Message, Opened, RunStep
from shared.records.stored import Stored, merged
from shared.runtime.services import Services
from shared.settings import Settings
from shared.storage.store import UnavailableError
from shared.texts import Texts
from tests.simulation import keeper
from tests.simulation.agents import Agents, erasing_of
from tests.simulation.channel import Channel
from tests.simulation.chaos import Chaos, Weather
from tests.simulation.cloud import MemoryBucket, MemoryQueue, MemoryStore
from tests.simulation.hands import Hands
from tests.simulation.kernel import START, Crash, Kernel, Process
from tests.simulation.ledger import Ledger, Token
from tests.simulation.model import Model
from tests.simulation.oracle import Oracle, Tally
from tests.simulation.people import People
from tests.simulation.scenes import ERASING, SCENES, Scenes
from tests.simulation.script import Script

SCENES_PER_WORLD = 20
MAX_RETURNS = 30
"""How often a person who is still waiting comes back."""
_JOINED = re.compile(r'"joined_to":"(\w+)"')


class World:
    def __init__(
        self, seed: int, weather: Weather | None = None, push: str = "", *, redelivers: bool = True
    ) -> None:
        """With no `weather`, the seed decides the fault rates and LINE's quota and habits."""
        self.seed = seed
        self.log = io.StringIO()
        draw = self._random = Random(seed)
        self.kernel, self.ledger, self.script = Kernel(), Ledger(), Script(draw)
        chaos = self.chaos = Chaos(self.kernel, draw, weather or Weather.stormy(draw))
        self.line = LineSimulator("secret", "token", self.kernel.now)
        self._redelivers = redelivers
        if weather is None:
            self.line.quota = draw.choice((0, 4, 200, 200))
            self.line.token_seconds = draw.choice((60, 60, 120))
            self._redelivers = chaos.happens(0.6)
        push = push or draw.choice(("never", "direct", "always", "always"))
        settings = Settings(
            channel_secret="secret", push=push, history_messages=4, group_memory=True
        )
        script, ledger = self.script, self.ledger
        hands = Hands(chaos, ledger, self._post)
        self._scenes = Scenes(chaos, self.line, script, ledger, hands)
        self.people = People(chaos, script, ledger, hands, self._scenes, Texts(settings.language))
        self._agents = Agents(script, ledger)
        self._oracle = Oracle(self.ledger, push)
        self._heard: set[str] = set()
        """The reply tokens of the events that some function will receive."""
        self.store, queue = MemoryStore(chaos), MemoryQueue(chaos, self._admit, self._handle)
        self.store.watch, self.bucket = self._watch, MemoryBucket(chaos)
        channel = Channel(chaos, self.line, self.ledger, self.people.read)
        self.services = Services(
            settings,
            self.kernel,
            store=lambda: self.store,
            bucket=lambda: self.bucket,
            publisher=lambda: queue,
            scheduler=lambda: queue,
            line=lambda: channel,
            gemini=lambda: Model(chaos, script, ledger.markers),
        )

    def play(self, scenes: Sequence[str] | Mapping[str, int] | None = None) -> Tally:
        """`scenes` are those to play, or how often to draw each."""
        scenes = scenes or (ERASING if self.chaos.happens(0.2) else SCENES)
        if isinstance(scenes, Mapping):
            scenes = self._random.choices(list(scenes), list(scenes.values()), k=SCENES_PER_WORLD)
        listening = Group(listening=True, changed_at=START - 1, listening_id="listening")
        self.store.plant(self._scenes.regulars[2].chat, listening)
        for scene in scenes:
            self._scenes.act(scene, START + self._random.uniform(0, 600))
        random.seed(self.seed)  # The product draws its pause after a conflict from here.
        with (
            contextlib.redirect_stdout(self.log),
            keeper.its_kinds(),
            patch.object(webhook, "_recent", RecentTurns()),
            patch.object(downloads, "load", _no_file),
            # Steps that wait read the same session again and again. Records are frozen.
            patch.object(codec, "loads", lru_cache(256)(codec.loads)),
        ):
            self.kernel.run()
            self._come_back()
            while self.people.try_buttons():
                self.kernel.run()
        assert "agent raised" not in self.log.getvalue(), f"an agent raised in seed {self.seed}"
        assert "a kind failed" not in self.log.getvalue()
        stored, files = (
            self.store.contents(),
            [each.decode() for each in self.bucket.files.values()],
        )
        records = (codec.loads(Stored, body) for name, _, body in stored if name == "records")
        living = (merged(each.edits) for each in records if each.kind.startswith("github."))
        texts = [each.fields["text"] for each in living if each]
        tally = self._oracle.tally(f"seed {self.seed}", stored, texts, files)
        tally.counts.update(self.chaos.counts)
        return tally

    def _come_back(self) -> None:
        """Stop injecting faults, and have whoever is still waiting come back."""
        self.chaos.weather = Weather()
        for _ in range(MAX_RETURNS):
            if not (waiting := self._oracle.waiting()):
                return
            self.people.come_back(waiting)
            self.kernel.run()

    def _post(self, event: Event, at: float, unheard: Callable[[], object]) -> None:
        """LINE's side of the webhook."""
        chaos, source, reply_token = self.chaos, event["source"], event.get("replyToken", "")
        token = self.ledger.tokens[reply_token] if reply_token else Token(at, used=True)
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
                self.line.issue_token(source.get("groupId", source["userId"]), reply_token)
            token.killed |= now - token.event_at >= 20 * 60
            if self._call_webhook(event) != 200 and self._redelivers:
                chaos.counts["redelivered event"] += 1
                send(self.kernel.now() + chaos.random.uniform(1, 90), True)
            copies -= 1
            if not copies and reply_token not in self._heard:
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
        step, markers = getattr(message, "step", None), self.ledger.markers
        if step and (erasing := erasing_of(step, message.turn, markers)):
            erasing.asked_at = min(erasing.asked_at, self.kernel.now())
        if isinstance(message, RunStep) and not message.turn.quiet:
            self.ledger.wish_of(message.turn)
            parts = self.script.parts_of(message.step)
            self.ledger.steps[message.turn.id][message.step.id] = parts
            if any(part.kind == "stuck" for part in parts):
                return False
        if isinstance(message, RunStep | Opened):
            self._heard.add(message.turn.reply_token)
        return True

    def _handle(self, message: Message, delivery_id: str) -> None:
        try:
            self._run(message, delivery_id)
        finally:
            for id in message.turn.messages:
                self.ledger.markers.handled_at[id] = self.kernel.now()

    def _run(self, message: Message, delivery_id: str) -> None:
        if isinstance(message, RunStep):
            if not message.turn.quiet:
                self.ledger.wish_of(message.turn).runs[message.step.id] += 1
            stalls = self.kernel.process.stalls
            try:
                worker.run_step(self.services, self._agents.run, message, delivery_id)
            finally:
                if sum(stalls) > 20 and not message.turn.quiet:
                    self.ledger.wish_of(message.turn).held_up = True
            return
        wish = self.ledger.wish_of(message.turn)
        try:
            reply.handle(self.services, message)
        except (Crash, UnavailableError):
            wish.disturbed = True
            raise

    def _watch(self, collection: str, id: str, body: str) -> None:
        self.ledger.keeping.watch(collection, id, body)
        if collection == "turns" and (later := _JOINED.search(body)):
            self.ledger.by_id[id].joined_to = self.ledger.by_id[later[1]]


def _no_file(*_: object, **__: object) -> None:
    """LINE's answer when a quoted message is looked for among its files."""
    raise StepError("media.gone")


def simulate(turns: int, first_seed: int = 0) -> Iterator[Tally]:
    """Stormy worlds, one seed after another, until there have been this many turns."""
    seeds = itertools.count(first_seed)
    while turns > 0:
        tally = World(next(seeds)).play()
        turns -= tally.turns
        yield tally
