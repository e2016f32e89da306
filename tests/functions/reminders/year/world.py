"""One seeded year: every function's real entry point, on the simulation's kernel and cloud."""

import contextlib
import io
import json
import random
import re
from collections import defaultdict
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache, partial
from random import Random
from unittest import mock

from flask import Request as FlaskRequest

from functions import reply
from functions.reply.limits import walk
from infra.local.dispatcher import push_request
from infra.local.sqlite_queue import Delivery
from infra.loopback import Request
from infra.standins.events import new_id, turn_id
from infra.standins.line import LineSimulator, signed
from shared.clients.line_receipts import read_receipt
from shared.hosting import entry, ticks
from shared.prompts import Generated
from shared.protocol.messages import RunStep
from shared.protocol.queue import parcel
from shared.runtime.pushes import DUE, Quota
from shared.runtime.services import Services
from shared.settings import Settings
from shared.storage.store import UnavailableError, time_rank
from tests.functions.reminders.year import wishes
from tests.functions.reminders.year.oracle import MARGIN, Tally, judge
from tests.simulation.chaos import Chaos, Weather
from tests.simulation.cloud import MemoryBucket, MemoryQueue, MemoryStore
from tests.simulation.kernel import START, Crash, Kernel, Process
from tests.support.bot import Reply
from tests.support.reminders import DAY, TAIPEI, reading
from tests.support.staged import StagedPerson

WEATHER = Weather(crash=0.01, outage=0.005, stall=0.01, duplicate=0.1, line_fault=0.05)
LOST_TASKS = 0.04
OUTAGE_HOURS = 6
"""The longest. In one, LINE fails every call, or the task queue loses all that it holds."""
ACTIONS = {"add": 12, "edit": 4, "cancel": 3, "undo": 4, "unsend": 1, "block": 0.3, "forget": 0.3}


class Tasks(MemoryQueue):
    """With Cloud Tasks' two limits: how far it reaches, and that a name works once."""

    def schedule(self, parcel, at, name):
        assert at - self._kernel.now() <= 30 * DAY
        self._names_last = True
        super().schedule(replace(parcel, function=f"task {parcel.function}"), at, name)

    def _enqueue(self, parcel):
        function = parcel.function.removeprefix("task ")
        if function == parcel.function or not self.loses():
            super()._enqueue(replace(parcel, function=function))


class Store(MemoryStore):
    def expire(self):
        """Firestore's TTL policies, run once a day."""
        now = self._chaos.kernel.now()
        for key in [key for key, row in self._rows.items() if (row.filing.expires_at or now) < now]:
            del self._rows[key]


class World:
    """It also plays LINE, the scheduler and the model. The household are admins."""

    def __init__(self, seed: int, days: float = 365, people: int = 2, actions: int = 24) -> None:
        self.seed, self.random, self.kernel = seed, Random(seed), Kernel()
        # Chaos draws apart, so that what people do stays the same when the product changes.
        self.chaos = Chaos(self.kernel, Random(f"chaos {seed}"), WEATHER)
        self.line = LineSimulator("secret", "token", self.kernel.now)
        self.end = START + days * DAY
        self.wishes, self._asked, self._messages, self._outcomes, self._undo = {}, {}, {}, {}, {}
        self._store, queue = Store(self.chaos), Tasks(self.chaos, self._admit, self._handle)
        self._store.watch, queue.loses = self._written, self._loses_task
        users = [new_id("U", f"{seed} {number}") for number in range(people + 3)]
        self._lost = defaultdict(list)
        self._strangers = users[people:]
        services = Services(
            Settings(channel_secret="secret", admins=tuple(users[:people])),
            self.kernel,
            store=lambda: self._store,
            bucket=lambda: MemoryBucket(self.chaos),
            publisher=lambda: queue,
            scheduler=lambda: queue,
            line=lambda: self,
            gemini=lambda: self,
        )
        self._function = cache(lambda name: entry.http_function(name, services))
        # Each event has eight hours to itself, so that nobody asks for anything during an outage.
        troubles, self.outages = int(days / 6), {"LINE": [], "tasks": []}
        slots = self.random.sample(range(int(days * 3) - 1), actions + troubles)
        for at in (
            START + slot * 8 * 3600 + self.random.uniform(0, 3600) for slot in slots[:actions]
        ):
            user = self.random.choice(
                users[:people] if self.random.random() < 0.8 else self._strangers
            )
            person = StagedPerson(self.line, user, "", self.kernel)
            self.kernel.spawn(at, Process("webhook"), partial(self._act, person))
        for at in (START + slot * 8 * 3600 for slot in slots[actions:]):
            trouble = self.random.choice(("LINE", "LINE", "tasks", "tasks", "console"))
            if trouble == "console":
                self.kernel.at(at, partial(self._send_from_the_console, self.random.random()))
            else:
                self.outages[trouble].append((at, at + self.random.uniform(0, OUTAGE_HOURS * 3600)))
        for day in range(int(days)):
            self.kernel.at(START + day * DAY, self._store.expire)
        self._month = datetime.fromtimestamp(START, TAIPEI).month
        self.kernel.at(START, self._tick)

    def play(self) -> Tally:
        random.seed(self.seed)  # The product draws its pause after a conflict from here.
        # `wake` only adds a thread lock to `handle`, and here everything is one thread.
        with (
            contextlib.redirect_stdout(io.StringIO()),
            mock.patch.object(reply, "wake", reply.handle),
        ):
            self.kernel.run(until=self.end)
        warnings, tally, happened = defaultdict(list), Tally(), self.chaos.counts
        for each in self.line.delivered:
            for card in (node for node in walk(each.messages) if node.get("type") == "bubble"):
                title, text, *_ = (*(n["text"] for n in walk(card["body"]) if "text" in n), "")
                if "會送不完" in title and each.via == "push":
                    warnings[each.chat].append((each.at, text))
                if any(node.get("label") == "完成" for node in walk(card)):
                    marked = "遲到" in text or "遲到" in each.messages[0].get("text", "")
                    self.wishes[title.split()[-1]].fired.append((text, each.at, marked))
        outages = [*self.outages["LINE"], *self.outages["tasks"]]
        for wish in self.wishes.values():
            judge(
                wish,
                outages + self._lost[wish.chat] + self._lost[""],
                warnings[wish.chat],
                self.end,
                tally,
            )
        tally.counts["crashes"] = sum(n for name, n in happened.items() if "crash" in name)
        kept = ("lost tasks", "duplicate message", "refused for want of pushes", *ACTIONS)
        tally.counts.update({name: happened[name] for name in kept}, outages=len(outages))
        return tally

    def _tick(self) -> None:
        """One that would find nothing to do is left out, which saves most of the time."""
        now = self.kernel.now()
        if (month := datetime.fromtimestamp(now, TAIPEI).month) != self._month:
            self._month, self.line.quota_used = month, 0
        ranks = (row.filing.rank for row in self._store._all(Quota.COLLECTION))
        if any(DUE < rank < DUE + time_rank(now + 1) for rank in ranks):
            self.kernel.spawn(now, Process("reminders"), self._send_tick)
        self.kernel.at(now + ticks.SECONDS, self._tick)

    def _send_tick(self) -> None:
        """A tick that crashes, or whose store or queue fails it, is a short outage for everyone."""
        self._lost[""].append(span := (self.kernel.now() - MARGIN, self.kernel.now()))
        failures = self._failures()
        with contextlib.suppress(Crash):
            self._call("reminders", Request("POST", ticks.PATH))
            if self._failures() == failures:
                self._lost[""].remove(span)

    def _failures(self) -> int:
        return sum(n for name, n in self.chaos.counts.items() if name.startswith("failure"))

    def _send_from_the_console(self, part: float) -> None:
        """It leaves enough to warn with: no bot could do anything about less."""
        self.line.quota_used += int(max(self.line.quota - self.line.quota_used - 30, 0) * part)

    def _act(self, person) -> None:
        if person.user in self._strangers:
            for _ in range(4):
                self._change(person, "add", None, wishes.greedy)
            return
        now = self.kernel.now()
        live = [w for w in self.wishes.values() if w.chat == person.chat and w.stands]
        pending = [
            each for each in live if each.times.after(datetime.fromtimestamp(now + 3600, UTC))
        ]
        action = self.random.choices(list(ACTIONS), list(ACTIONS.values()))[0] if pending else "add"
        old = self.random.choice(pending) if action != "add" else None
        if action == "unsend" and self._messages.get(old.name, ("", 0))[1] < now - 7 * DAY:
            action = "cancel"  # Its message is too old to unsend, or was not the one that set it.
        self.chaos.counts[action] += 1
        if action in ("add", "edit", "cancel"):
            self._change(person, action, old, wishes.draw)
        elif action == "undo":
            switched = self._change(
                person, self.random.choice(("edit", "cancel")), old, wishes.draw
            )
            if switched and "已復原" in self._outcome(person.text("/undo")):
                for wish in switched:
                    wish.switch(self.kernel.now())
        else:
            for wish in [old] if action == "unsend" else live:
                wish.switch(now)
            if action == "forget":
                self._forget(person)
            elif action == "block":
                self._post(person.departure())
            else:
                self._post(person.unsend(self._messages[old.name][0]))

    def _change(self, person, action, old, draw) -> list:
        """The wishes that it ended or began, going by what the user was told."""
        name, now = f"s{self.seed}r{len(self._asked)}", self.kernel.now()
        change, switched = {"action": "change" if action == "edit" else action}, [old] * bool(old)
        if action != "cancel":
            wish = self.wishes[name] = draw(self.random, name, person.chat, now)
            change |= {"text": name, "when": {**wish.when, "recount": True}}
            switched.append(wish)
        self._asked[name] = (change, old)
        outcome = self._outcome(event := person.text(f"/remind {name}"))
        self.chaos.counts["refused for want of pushes"] += "額度不夠" in outcome
        if not re.search("設定好了|改好了|已取消", outcome):
            return []
        if action == "add":
            self._messages[name] = (event["message"]["id"], now)
        for wish in switched:
            wish.switch(self.kernel.now())
        return switched

    def _outcome(self, event) -> str:
        self._post(event)
        while turn_id(event) not in self._outcomes:
            self.kernel.sleep(1)
        return self._outcomes[turn_id(event)]

    def _written(self, collection, id, body) -> None:
        if collection == "steps" and (outcome := json.loads(body).get("outcome")):
            self._outcomes[id.split(":")[0]] = json.dumps(outcome, ensure_ascii=False)

    def _forget(self, person) -> None:
        before, data = len(self.line.delivered), []
        self._post(person.text("/forget"))
        while not data:
            self.kernel.sleep(1)
            sent = [each for each in self.line.delivered[before:] if each.chat == person.chat]
            data = Reply(sent).buttons("確定刪除")
        self._post(person.tap(data[0]))

    def _post(self, event) -> None:
        """LINE delivers it again until it is accepted."""
        while True:
            with contextlib.suppress(Crash):
                if self._call("webhook", signed([event], self.line.secret)) == 200:
                    return

    def _is_out(self, what) -> bool:
        return any(start <= self.kernel.now() < end for start, end in self.outages[what])

    def _loses_task(self) -> bool:
        lost = self._is_out("tasks")
        self.chaos.counts["lost tasks"] += lost
        return lost

    def _admit(self, message) -> bool:
        command = message.step.args.get("command") if isinstance(message, RunStep) else ""
        lost = command == "fire" and self.chaos.happens(LOST_TASKS)
        if lost:  # To its chat, that is a short outage.
            self.chaos.counts["lost tasks"] += 1
            self._lost[message.turn.chat].append((self.kernel.now() - MARGIN, self.kernel.now()))
        return command != "learn" and not lost

    def _handle(self, message, delivery_id) -> None:
        addressed = parcel(message)
        status = self._call(addressed.function, push_request(Delivery(delivery_id, addressed)))
        assert status in (204, 503)
        if status == 503:
            raise UnavailableError

    def _call(self, function, request) -> int:
        environ = {
            "REQUEST_METHOD": "POST",
            "PATH_INFO": request.path,
            "CONTENT_LENGTH": str(len(request.body)),
            "HTTP_X_LINE_SIGNATURE": request.headers.get("x-line-signature", ""),
            "wsgi.input": io.BytesIO(request.body),
        }
        return self._function(function)(FlaskRequest(environ))[1]

    def generate(self, prompt, deadline, on_usage) -> Generated:
        parts = prompt.contents[0].parts
        change, old = self._asked[parts[-1]]
        listed = re.findall(r"^(\d+)\. \(.*?\) (\w+) \|", "\n".join(parts), re.MULTILINE)
        numbers = [int(number) for number, name in listed if old and name == old.name]
        return Generated(reading({**change, "numbers": numbers}))

    def reply(self, token, messages):
        return self._send("reply", {"replyToken": token, "messages": messages}, {})

    def push(self, chat, messages, retry_key):
        body = {"to": chat, "messages": messages}
        return self._send("push", body, {"x-line-retry-key": retry_key})

    def show_loading(self, user):
        pass

    def quota(self):
        return None if self._is_out("LINE") else (self.line.quota, self.line.quota_used)

    def push_cost(self, chat):
        return 1

    def _send(self, via, body, headers):
        with self.chaos.call(via, can_fail=False):
            if self._is_out("LINE"):
                self.line.faults[via].append(self.chaos.random.choice(("500", "429")))
            elif self.chaos.happens(WEATHER.line_fault):
                self.line.faults[via].append(
                    self.chaos.random.choice(("500", "accept then 500", "429"))
                )
            headers = {**headers, "authorization": f"Bearer {self.line.access_token}"}
            sent = Request("POST", f"/v2/bot/message/{via}", headers, json.dumps(body).encode())
            response = self.line.handle(sent)
        return read_receipt(response.status, response.body)
