"""Runs the bot locally for the page: sends its actions, injects faults and applies edits."""

import contextlib
import json
import threading
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from functions.content.cache import CachedSummary
from functions.webhook.events import read_event
from functions.webhook.fields import MalformedEventError, events_in
from infra.local.fleet import ROOT, Fleet
from infra.local.sandbox import Sandbox
from infra.local.sqlite_store import SqliteStore
from infra.loopback import Server
from infra.playground import actions, connection, jump, people
from infra.playground.actions import Action, RefusedError
from infra.playground.deliveries import SHORT_WINDOW_REPLY, Deliveries, ensure_started
from infra.playground.edits import EVERY_FUNCTION, Edits
from infra.playground.instances import Instance
from infra.playground.model_proxy import GEMINI_URL, ModelProxy, relay_to
from infra.playground.transcript import Transcript
from infra.playground.trouble import SHORT_WINDOW_SECONDS, Trouble
from infra.playground.turn_logs import TurnLogs
from infra.playground.watch import Watch, Watched
from infra.standins import offline_model
from infra.standins.events import Event, turn_id
from infra.standins.gemini import GeminiStandIn
from infra.tracing.records import Records
from shared import manifest
from shared.settings import Settings
from shared.turns import Turn

MAX_CHECKED = 3
"""With more edited functions than this, as after a change of branch, each restarts on demand."""


@dataclass(frozen=True)
class Sent:
    turn: str
    message: str
    in_group: bool


class Playground:
    """Runs from construction until `close`. Links may reach `address`, which has the samples."""

    def __init__(self, environment: Mapping[str, str], data: Path, address: str) -> None:
        given = Settings.read(environment)
        self.offline = not given.gemini_key
        self.trouble = Trouble()
        self.watch = Watch()
        self._editing = threading.Lock()
        self._quota_used = 0
        with contextlib.ExitStack() as closing:
            model = relay_to(given.gemini_url or GEMINI_URL)
            if self.offline:
                model = GeminiStandIn(offline_model.respond).handle
            self.proxy = proxy = ModelProxy(model, self.trouble)
            local = {
                **environment,
                "GEMINI_API_KEY": given.gemini_key or "offline",
                "GOOGLE_GEMINI_BASE_URL": closing.enter_context(Server(proxy.handle)).url,
                "FANLINE_LIVE_URL": given.live_url or given.gemini_url or GEMINI_URL,
                "FANLINE_FETCH_ALLOW": ",".join([*given.fetch_allow, address]),
                "FANLINE_ADMINS": ",".join([*given.admins, people.MEMBERS[people.OPERATOR]]),
                "FANLINE_PUBLIC_URL": f"http://{address}",
                "FANLINE_GROUP_MEMORY": "on",
                "FANLINE_ALLOW": "",  # Nobody here has a real LINE id.
            }
            self._edits = Edits(ROOT, manifest.functions())
            self.sandbox = closing.enter_context(Sandbox(local, data))
            self.settings = self.sandbox.stack.settings
            self.records = Records(self.sandbox.stack.services.store)
            self.short_window = min(SHORT_WINDOW_SECONDS, self.settings.reply_window_seconds)
            self.sandbox.line.as_if_https = self.settings.public_url
            self.sandbox.line.group_size = len(people.MEMBERS)
            self.sandbox.line.names = {id: name for name, id in people.MEMBERS.items()}
            self.transcript = Transcript(self.sandbox.line)
            self.logs = TurnLogs(self.sandbox.log_path)
            self.instances = self._instances(local, closing)
            deliveries = Deliveries(
                self.sandbox.stack, self.instances, self.watch, self.trouble, proxy
            )
            deliveries.on_unprompted = self._follow
            proxy.window_is_open = deliveries.window_is_open
            self.sandbox.stack.deliver = deliveries.deliver  # type: ignore[method-assign]
            closing.enter_context(connection.published(data, self.settings))
            # The last run may have used the other model, and the cache cannot tell them apart.
            self._drop_summaries()
            self._closing = closing.pop_all()
        routed = (name for name, each in manifest.functions().items() if each.route)
        self._start_soon(manifest.WEBHOOK, manifest.REPLY, *routed)

    def act(self, action: Action) -> Sent:
        self._apply_edits()
        if action.kind == "jump":
            fired = jump.to_next_firing(self.sandbox.stack)
            return Sent(fired.id, "", fired.in_group)
        if action.kind in ("unsend", "edit"):
            self.transcript.take_back(action)
            self.watch.forget(action.target)
        made = actions.events_for(action, self.sandbox.line, self.settings.bot_name)
        turns = [self._turn_of(each.event) for each in made]
        watched = [self._begin(turn) for turn in turns]
        for each, turn in zip(made, turns, strict=True):
            self.transcript.add(action, each, turn)
        if (status := self._post([each.event for each in made], watched)) != 200:
            raise RefusedError(f"The webhook answered {status}; see {self.sandbox.log_path}.")
        message = made[-1].event.get("message", {}).get("id", "")
        return Sent(turns[-1].id, message, action.chat == "group")

    def receive(self, events: Sequence[Event]) -> int:
        """Events from `POST /webhook`. The simulator is told to accept their reply tokens."""
        self._apply_edits()
        turns = self._turns_in(events)
        for turn in turns:
            if turn.reply_token and turn.id not in self.watch.turns:
                self.sandbox.line.issue_token(turn.chat, turn.reply_token)
        return self._post(events, [self._begin(turn) for turn in turns])

    def switch(self, name: str, on: bool) -> None:
        if name not in vars(self.trouble):
            raise RefusedError("There is no such switch.")
        line = self.sandbox.line
        if name == "no_quota" and on != self.trouble.no_quota:
            self._quota_used, line.quota_used = (
                line.quota_used,
                line.quota if on else self._quota_used,
            )
        setattr(self.trouble, name, on)
        if name == "slow" and on:
            self._start_soon(SHORT_WINDOW_REPLY)

    def close(self) -> None:
        self.trouble.slow = False  # Releases the model calls that the proxy is delaying.
        for instance in self.instances.values():
            instance.retire()
        self._closing.close()

    def _instances(
        self, environment: Mapping[str, str], closing: contextlib.ExitStack
    ) -> dict[str, Instance]:
        sandbox = self.sandbox
        short_window = {
            **environment,
            "LINE_API_URL": self.settings.line_url,
            "LINE_CHANNEL_ACCESS_TOKEN": self.settings.channel_token,
            "FANLINE_REPLY_WINDOW_SECONDS": str(self.short_window),
        }
        log = closing.enter_context(sandbox.log_path.open("ab"))
        second = Fleet(sandbox.stack.backend, short_window, log)
        closing.callback(second.close)
        processes = {
            **sandbox.stack.fleet.processes,
            SHORT_WINDOW_REPLY: second.processes[manifest.REPLY],
        }
        return {name: Instance(name, each, sandbox.log_path) for name, each in processes.items()}

    def _start_soon(self, *names: str) -> None:
        for name in names:
            threading.Thread(target=self.instances[name].start, daemon=True).start()

    def _apply_edits(self) -> None:
        """Restart what was edited, and refuse to go on while any of it does not start."""
        try:
            listed = manifest.read_functions()
        except manifest.ManifestError as error:
            raise RefusedError(f"Not sent. {error}") from None
        with self._editing:
            edited = self._edits.take()
            everything = EVERY_FUNCTION in edited or len(edited) > MAX_CHECKED
            for name, instance in self.instances.items():
                if everything or (manifest.REPLY if name == SHORT_WINDOW_REPLY else name) in edited:
                    instance.stop()
            # A cached summary skips the agent's work, which would hide an edit or a fault.
            if edited or self.trouble.kill or self.trouble.slow or self.trouble.busy:
                self._drop_summaries()
            checked = {manifest.WEBHOOK, manifest.REPLY} if everything else edited
            checked |= {name for name, instance in self.instances.items() if instance.problem}
            for name in self.instances.keys() - {*listed, SHORT_WINDOW_REPLY}:
                # Its entry has been removed, so no message goes to it any more.
                self.instances[name].problem = ""
                checked.discard(name)
            if self.trouble.slow:
                # Start it now, or its cold start could take up the whole short window.
                checked.add(SHORT_WINDOW_REPLY)
            with ThreadPoolExecutor() as pool:
                results = list(pool.map(lambda name: self.instances[name].start(), checked))
        if not all(results):
            raise RefusedError("Not sent, because a function does not start. Mend it and resend.")
        if listed.keys() - self.instances.keys():
            raise RefusedError("The manifest has a new function. Restart `fanline dev` to run it.")

    def _drop_summaries(self) -> None:
        store = self.sandbox.stack.services.store
        assert isinstance(store, SqliteStore)
        store.database.run("DELETE FROM documents WHERE collection = ?", CachedSummary.COLLECTION)

    def _turn_of(self, event: Event) -> Turn:
        """Predicts the id that the webhook will give the turn. A photo set has one id."""
        read = self._turns_in([event])
        return read[0] if read else Turn(turn_id(event), "", "", 0, 0)

    def _turns_in(self, events: Sequence[Event]) -> list[Turn]:
        turns = []
        for event in events_in(json.dumps({"events": events}).encode()) or ():
            with contextlib.suppress(MalformedEventError):
                if read := read_event(event, self.settings, time.time()):
                    turns.append(read.turn)
        return turns

    def _begin(self, turn: Turn) -> Watched:
        usual = self.settings.reply_window_seconds
        return self.watch.begin(turn.id, self.short_window if self.trouble.slow else usual)

    def _follow(self, turn: Turn) -> None:
        self.transcript.expect(turn)
        self._begin(turn).posted_at = time.time()

    def _post(self, events: Sequence[Event], watched: Sequence[Watched]) -> int:
        for each in watched:
            ensure_started(self.instances[manifest.WEBHOOK], each, manifest.WEBHOOK)
        began = time.time()
        status = self.sandbox.post(*events)
        for each in watched:
            each.saw(manifest.WEBHOOK, "run", f"answered {status}", since=began)
            each.posted_at = time.time()
        if self.trouble.twice:
            again = {"deliveryContext": {"isRedelivery": True}}
            self.sandbox.post(*({**e, **again} for e in events if isinstance(e, dict)))
            for each in watched:
                each.saw(manifest.WEBHOOK, "note", "event delivered twice")
        return status
