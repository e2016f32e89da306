"""One seeded year: every function's real entry point, on the simulation's kernel and cloud."""

import contextlib
import io
import json
import random
import re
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
from infra.standins.events import new_id
from infra.standins.line import LineSimulator, signed
from shared.clients.line_receipts import read_receipt
from shared.hosting import entry
from shared.prompts import Generated
from shared.protocol.messages import RunStep
from shared.protocol.queue import parcel
from shared.runtime.services import Services
from shared.settings import Settings
from shared.storage.store import UnavailableError
from tests.functions.reminders.year import wishes
from tests.functions.reminders.year.oracle import Tally, judge
from tests.simulation.chaos import Chaos, Weather
from tests.simulation.cloud import MemoryQueue, MemoryStore
from tests.simulation.kernel import START, Crash, Kernel, Process
from tests.support.bot import Reply
from tests.support.reminders import DAY, reading
from tests.support.staged import StagedPerson

WEATHER = Weather(crash=0.015, outage=0.005, stall=0.01, duplicate=0.1, line_fault=0.05)
LOST_TASKS = 0.04
OUTAGE_DAYS = 2.5
"""Once in each world, every task is lost for this long."""
ACTIONS = {"add": 10, "edit": 4, "cancel": 3, "unsend": 1, "block": 1, "forget": 1}


class Tasks(MemoryQueue):
    """With Cloud Tasks' two limits: how far it reaches, and that a name works once."""

    def schedule(self, parcel, at, name):
        assert at - self._kernel.now() <= 30 * DAY
        self._names_last = True
        super().schedule(parcel, at, name)


class Store(MemoryStore):
    def expire(self):
        """Firestore's TTL policies, run once a day."""
        now = self._chaos.kernel.now()
        for key in [key for key, row in self._rows.items() if (row.filing.expires_at or now) < now]:
            del self._rows[key]


class World:
    """It also plays LINE and the model, for the functions."""

    def __init__(self, seed: int, days: float = 365, people: int = 2, actions: int = 24) -> None:
        self.seed, self.random, self.kernel = seed, Random(seed), Kernel()
        # Chaos draws apart, so that what people do stays the same when the product changes.
        self.chaos = Chaos(self.kernel, Random(f"chaos {seed}"), WEATHER)
        self.line = LineSimulator("secret", "token", self.kernel.now)
        self.line.quota = 10**9
        self.end = START + days * DAY
        self.wishes, self.lost = {}, set()
        self._asked, self._messages = {}, {}
        self._outage = START + self.random.uniform(0.4, 0.6) * days * DAY
        store, queue = Store(self.chaos), Tasks(self.chaos, self._admit, self._handle)
        for day in range(int(days)):
            self.kernel.at(START + day * DAY, store.expire)
        services = Services(
            Settings(channel_secret="secret"),
            self.kernel,
            store=lambda: store,
            publisher=lambda: queue,
            scheduler=lambda: queue,
            line=lambda: self,
            gemini=lambda: self,
        )
        self._function = cache(lambda name: entry.http_function(name, services))
        users = [new_id("U", f"{seed} {number}") for number in range(people)]
        for hour in self.random.sample(range(int(days * 24)), actions):
            person = StagedPerson(self.line, self.random.choice(users), "", self.kernel)
            self.kernel.spawn(START + hour * 3600, Process("webhook"), partial(self._act, person))

    def play(self) -> Tally:
        random.seed(self.seed)  # The product draws its pause after a conflict from here.
        # `wake` only adds a thread lock to `handle`, and here everything is one thread.
        with (
            contextlib.redirect_stdout(io.StringIO()),
            mock.patch.object(reply, "wake", reply.handle),
        ):
            self.kernel.run(until=self.end)
        for delivered in self.line.delivered:
            for card in (each for each in walk(delivered.messages) if each.get("type") == "bubble"):
                if any(each.get("label") == "完成" for each in walk(card)):
                    title, text = (line["text"] for line in card["body"]["contents"])
                    self.wishes[title.split()[-1]].fired.append((text, delivered.at))
        tally, happened = Tally(), self.chaos.counts
        for wish in self.wishes.values():
            judge(wish, self.lost, self.end, tally)
        tally.counts["crashes"] = sum(n for name, n in happened.items() if "crash" in name)
        kept = ("lost tasks", "duplicate message", *ACTIONS)
        tally.counts.update({name: happened[name] for name in kept})
        return tally

    def _act(self, person) -> None:
        now, name = self.kernel.now(), f"s{self.seed}r{len(self._asked)}"
        live = [w for w in self.wishes.values() if w.chat == person.chat and w.ended_at > now]
        soon = datetime.fromtimestamp(now + 3600, UTC)
        pending = [each for each in live if each.times.after(soon)]
        action = self.random.choices(list(ACTIONS), list(ACTIONS.values()))[0] if pending else "add"
        self.chaos.counts[action] += 1
        old = self.random.choice(pending) if action != "add" else None
        for wish in live if action in ("block", "forget") else filter(None, [old]):
            wish.ended_at = now
        if action == "block":
            self._post(person.departure())
        elif action == "unsend":
            self._post(person.unsend(self._messages[old.name]))
        elif action == "forget":
            self._forget(person)
        else:
            change = {"action": "change" if action == "edit" else action}
            if action != "cancel":
                wish = self.wishes[name] = wishes.draw(self.random, name, person.chat, now)
                change |= {"text": name, "when": {**wish.when, "recount": True}}
            self._asked[name] = (change, old)
            event = person.text(f"/remind {name}")
            self._messages[name] = event["message"]["id"]
            self._insist(person, event)

    def _insist(self, person, event) -> None:
        """Whoever is told that their request kept failing taps to try again."""
        before = len(self.line.delivered)
        self._post(event)
        self.kernel.sleep(120)
        if again := self._sent_since(before, person).buttons("再試一次"):
            self._insist(person, person.tap(again[0]))

    def _forget(self, person) -> None:
        before, data = len(self.line.delivered), []
        self._post(person.text("/forget"))
        while not data:
            self.kernel.sleep(1)
            data = self._sent_since(before, person).buttons("確定刪除")
        self._post(person.tap(data[0]))

    def _sent_since(self, before, person) -> Reply:
        return Reply([each for each in self.line.delivered[before:] if each.chat == person.chat])

    def _post(self, event) -> None:
        """LINE delivers it again until it is accepted."""
        while True:
            with contextlib.suppress(Crash):
                if self._call("webhook", signed([event], self.line.secret)) == 200:
                    return

    def _admit(self, message) -> bool:
        if not (isinstance(message, RunStep) and message.turn.quiet):
            return True
        if message.step.args.get("command") not in ("fire", "sweep"):
            return message.step.args.get("command") != "learn"
        if 0 < self.kernel.now() - self._outage < OUTAGE_DAYS * DAY or self.chaos.happens(
            LOST_TASKS
        ):
            self.chaos.counts["lost tasks"] += 1
            self.lost.add((message.turn.chat, message.turn.at))
            return False
        return True

    def _handle(self, message, delivery_id) -> None:
        addressed = parcel(message)
        status = self._call(addressed.function, push_request(Delivery(delivery_id, addressed)))
        assert status in (204, 503)
        if status == 503:
            raise UnavailableError

    def _call(self, function, request) -> int:
        environ = {
            "REQUEST_METHOD": "POST",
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

    def pushes_left(self):
        return self.line.quota - self.line.quota_used

    def push_cost(self, chat):
        return 1

    def _send(self, via, body, headers):
        with self.chaos.call(via, can_fail=False):
            if self.chaos.happens(WEATHER.line_fault):
                self.line.faults[via].append(
                    self.chaos.random.choice(("500", "accept then 500", "429"))
                )
            headers = {**headers, "authorization": f"Bearer {self.line.access_token}"}
            sent = Request("POST", f"/v2/bot/message/{via}", headers, json.dumps(body).encode())
            response = self.line.handle(sent)
        return read_receipt(response.status, response.body)
