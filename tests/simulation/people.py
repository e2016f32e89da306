"""The users: they send things, read what arrives, tap its buttons and answer its questions."""

import json
import re
from collections.abc import Callable

from infra.standins.events import Event, Person, new_id, turn_id
from infra.standins.line import Delivered, LineSimulator
from tests.simulation.chaos import Chaos
from tests.simulation.ledger import Ledger, Sighting, Token, Wish
from tests.simulation.script import Part, Script

SCENES = {"chat": 62, "links": 12, "plan": 8, "review": 3, "ask": 5, "photos": 6, "photo": 4}
"""What people do, and how often."""

_ANSWERED = re.compile(r"«(p\d+)»")
_FAILED = re.compile(r"(p\d+)\n\n⚠️")
_FAILED_ALONE = re.compile(r"(?<!\d\n\n)⚠️")
_RETRY = re.compile(r"do:([0-9a-f]{32})")
_SHOW = re.compile(r"show:([0-9a-f]{32}):\d(:\d+)?")
_OFFER = re.compile(r'"run (p\d+)", "data": "(do:[\w:-]+)"')

Post = Callable[[Event, float, Callable[[], object]], None]
"""Sends an event at a time, and calls back if no function ever hears of it."""


class People:
    def __init__(
        self, chaos: Chaos, line: LineSimulator, script: Script, ledger: Ledger, post: Post
    ) -> None:
        self._chaos = chaos
        self._random = chaos.random
        self._line = line
        self._script = script
        self._ledger = ledger
        self._post = post
        self._done: set[object] = set()
        self._asked_by: dict[str, str] = {}
        """For each tap that shows something, by turn: what to put in its sightings."""
        self._untapped: list[tuple[Wish, str]] = []
        """Buttons on the screen that nobody has bothered with yet."""
        self._questions: dict[str, list[Part]] = {}
        """By asking part: those that its answer resumes."""
        self._regulars = [self._person(""), self._person(""), *map(self._person, ["a", "a", "b"])]

    def act(self, scene: str, at: float) -> None:
        script, person = self._script, self._random.choice(self._regulars)
        self._chaos.counts[f"scene {scene}"] += 1
        if scene == "chat":
            part = script.part()
            self._say(Wish(person, [part]), part.name, at)
        elif scene == "links":
            parts = [script.part() for _ in range(self._random.randint(2, 4))]
            self._say(Wish(person, parts), " ".join(f"https://a.test/{p.name}" for p in parts), at)
        elif scene in ("plan", "review"):
            part = script.plan(rounds=1 if scene == "plan" else self._random.randint(2, 3))
            self._say(Wish(person, [part]), f"/plan {part.name}", at)
        elif scene == "ask":
            # Someone new, since any other message of theirs could be taken as the answer.
            part, person = script.plan_that_asks(), self._person(self._random.choice(["", "a"]))
            _, asking, later = part.children
            assert asking.sequel
            self._questions[asking.name] = [asking.sequel, later]
            self._say(Wish(person, [part]), f"/plan {part.name}", at)
        else:
            self._photos(self._random.randint(2, 4) if scene == "photos" else 1, at)

    def come_back(self, waiting: list[Wish]) -> None:
        """Those who still lack an answer tap its button, or else write again."""
        buttons = {data: wish for wish, data in self._untapped if wish in waiting}
        self._untapped = []
        for data, wish in buttons.items():
            self._show(wish, data, None)
        idle = {wish.person.chat: wish.person for wish in waiting if wish not in buttons.values()}
        for person in idle.values():
            self._write_again(person, self._later(1, 10))

    def read(self, delivered: Delivered) -> None:
        """Called as LINE accepts a reply or a push."""
        turn = self._chaos.kernel.process.turn
        wish = self._ledger.wish_of(turn)
        assert turn and delivered.chat == wish.person.chat, "sent to the wrong chat"
        asked_by = self._asked_by.get(turn.id, "")
        token = self._ledger.tokens[delivered.token] if delivered.via == "reply" else None
        text = "\n".join(each.get("text", "") for each in delivered.messages)
        whole = json.dumps(delivered.messages)
        answered, failed = _ANSWERED.findall(text), _FAILED.findall(text)
        if _FAILED_ALONE.search(text) and (retry := _RETRY.search(whole)):
            failed += [part.name for part in self._ledger.deepest_parts(retry[1])]
        for name in (*answered, *failed):
            sighting = Sighting(name not in answered, delivered.at, token, asked_by)
            self._ledger.sightings[name].append(sighting)
        if turn.id in self._asked_by:
            self._ledger.sightings[turn.id].append(Sighting(False, delivered.at, token, ""))
        for name in answered:
            if name in self._questions:
                self._answer(wish.person, self._questions.pop(name))
        for name, data in _OFFER.findall(whole):
            if self._first_time(name):
                self._run(wish.person, self._script.parts[name], data)
        for button in _SHOW.finditer(whole):
            origin = self._ledger.by_id.setdefault(button[1], wish)
            if button[2]:  # "More" continues whatever it came with.
                if self._first_time((button[0], asked_by)):
                    self._show(origin, button[0], asked_by)
            elif self._chaos.happens(0.3):
                self._show(origin, button[0], None)
            else:
                self._untapped.append((origin, button[0]))

    def _write_again(self, person: Person, at: float) -> None:
        """Anything at all, which gives the bot a token to offer parked answers with."""
        event = person.text("/status")
        self._ledger.by_id[turn_id(event)] = Wish(person, [])
        self._send(event, at, lambda: None)

    def _photos(self, count: int, at: float) -> None:
        wish = Wish(self._random.choice(self._regulars[:2]), [])
        wish.parts = [self._script.part("answers") for _ in range(count)]
        self._ledger.wishes.append(wish)
        for part, event in zip(wish.parts, wish.person.photos([b""] * count), strict=True):
            lag = self._random.choice((0, 0, 0, 1, 9.9, 20)) + self._random.random() / 5
            self._send_parts(wish, [part], event, at + lag)

    def _say(self, wish: Wish, text: str, at: float) -> None:
        self._ledger.wishes.append(wish)
        event = wish.person.text(f"@小幫手 {text}" if wish.person.group else text)
        self._send_parts(wish, wish.parts, event, at)

    def _answer(self, person: Person, resumes: list[Part]) -> None:
        part = self._script.part("answers")
        self._say(Wish(person, [part], resumes), part.name, self._later(1, 30))

    def _run(self, person: Person, part: Part, data: str) -> None:
        wish = Wish(person, [part])
        self._chaos.counts["tap to run"] += 1
        self._ledger.wishes.append(wish)
        self._send_parts(wish, wish.parts, person.tap(data), self._later(1, 30))

    def _show(self, wish: Wish, data: str, continues: str | None) -> None:
        event = wish.person.tap(data)
        self._chaos.counts["tap to see" if continues is None else "tap for more"] += 1
        self._ledger.by_id[turn_id(event)] = wish
        self._asked_by[turn_id(event)] = turn_id(event) if continues is None else continues
        wish.taps.append(turn_id(event))

        def tap_again() -> None:
            wish.unheard.add(turn_id(event))
            self._show(wish, data, continues)

        self._send(event, self._later(0.5, self._random.choice((5, 300))), tap_again)

    def _send_parts(self, wish: Wish, parts: list[Part], event: Event, at: float) -> None:
        if "message" in event:
            event["message"]["id"] = parts[0].name
        self._ledger.by_id |= {turn_id(event): wish, parts[0].name: wish}
        self._send(event, at, lambda: wish.unheard.update(part.name for part in parts))

    def _send(self, event: Event, at: float, unheard: Callable[[], object]) -> None:
        event["timestamp"] = int(at * 1000)
        self._ledger.tokens[event["replyToken"]] = Token(event["timestamp"] / 1000)
        self._post(event, at, unheard)

    def _person(self, group: str) -> Person:
        user = new_id("U", str(self._random.random()))
        return Person(self._line, user, group and new_id("C", group))

    def _first_time(self, what: object) -> bool:
        first = what not in self._done
        self._done.add(what)
        return first

    def _later(self, low: float, high: float) -> float:
        return self._chaos.kernel.now() + self._random.uniform(low, high)
