"""The users as readers: they see what arrives, tap its buttons and answer its questions."""

import json
import re

from infra.standins.events import Person, turn_id
from infra.standins.line import Delivered
from shared.texts import Texts
from tests.simulation.chaos import Chaos
from tests.simulation.hands import Hands
from tests.simulation.ledger import Ledger, Sighting, Wish
from tests.simulation.scenes import Scenes
from tests.simulation.script import Part, Script

MAX_EAGER_TAPS = 4
"""For one wish. A tap's reply can offer more buttons, so tapping them all might never end."""

_ANSWERED = re.compile(r"«(p\d+)»")
_SUBJECT = re.compile(r"(?:根據：|About: ).*")
"""Where a reply names the earlier answer that it is about."""
_FAILED = re.compile(r"(p\d+)\n\n⚠️")
_FAILED_ALONE = re.compile(r"(?<!\d\n\n)⚠️")
_RETRY = re.compile(r"do:([0-9a-f]{32})")
_SHOW = re.compile(r"show:([0-9a-f]{32}):\d(:\d+)?")
_BUTTON = re.compile(r'"label": "([^"]+)", "data": "((?:do|on):[\w: -]+)"')
_DROPPED = re.compile(r"(\d+/\d+ \d\d:\d\d) 那則訊息的回答")
_TAPPED = (("forget", "keep", 1), ("accept", "decline", 0.9), ("undo", "", 0.25), ("redo", "", 0.3))
"""A button, its alternative, and how often it is tapped."""
_NOTICES = (
    "notice.erased",
    "notice.forgotten",
    "notice.button_expired",
    "notice.button_used",
    "notice.dropped",
    "notice.forgotten_but_done",
    "quote.unknown",
    "step.crashed",
    "step.timed_out",
    "change.stale",
    "change.still_changing",
)


class People:
    def __init__(
        self,
        chaos: Chaos,
        script: Script,
        ledger: Ledger,
        hands: Hands,
        scenes: Scenes,
        texts: Texts,
    ) -> None:
        self._chaos = chaos
        self._random = chaos.random
        self._script = script
        self._ledger = ledger
        self._hands = hands
        self._scenes = scenes
        self._texts = texts
        self._notices = {Texts(each)(key): key for key in _NOTICES for each in ("zh-TW", "en")}
        self._done: set[object] = set()
        self._asked_by: dict[str, str] = {}
        """For each tap that shows something, by turn: what to put in its sightings."""
        self._tapped: dict[Wish, str] = {}
        self._untapped: list[tuple[Wish, str]] = []
        """Buttons on the screen that nobody has bothered with yet."""

    def come_back(self, waiting: list[Wish]) -> None:
        """Those who still lack an answer tap its button, or else write again."""
        buttons = {data: wish for wish, data in self._untapped if wish in waiting}
        self._untapped = [each for each in self._untapped if each[0] not in waiting]
        for data, wish in buttons.items():
            self._show(wish, data, None)
        # The reply to a tap can be lost too, and the button is still on the screen.
        for wish in waiting:
            if wish not in buttons.values() and wish in self._tapped and self._chaos.happens(0.3):
                self._show(wish, self._tapped[wish], None)
        idle = {wish.person.chat: wish.person for wish in waiting if wish not in buttons.values()}
        for person in idle.values():
            # Anything at all, which gives the bot a token to offer parked answers with.
            self._hands.command(person, "/status", self._hands.later(1, 10))

    def read(self, delivered: Delivered) -> None:
        """Called as LINE accepts a reply or a push."""
        turn = self._chaos.kernel.process.turn
        wish = self._ledger.wish_of(turn)
        assert turn and delivered.chat == wish.person.chat, "sent to the wrong chat"
        asked_by = self._asked_by.get(turn.id, "")
        token = self._ledger.tokens[delivered.token] if delivered.via == "reply" else None
        text = "\n".join(each.get("text", "") for each in delivered.messages)
        text = _SUBJECT.sub("", text)
        whole = json.dumps(delivered.messages, ensure_ascii=False)
        self._ledger.markers.seen_in(delivered.chat, whole)
        wish.spoke.add(turn.id)
        wish.told.update(key for notice, key in self._notices.items() if notice in text)
        self._ledger.dropped |= {(delivered.chat, each) for each in _DROPPED.findall(text)}
        answered, failed = _ANSWERED.findall(text), _FAILED.findall(text)
        if "⚠️" in text and _FAILED_ALONE.search(text) and (retry := _RETRY.search(whole)):
            failed += [part.name for part in self._ledger.deepest_parts(retry[1])]
        for name in (*answered, *failed):
            sighting = Sighting(name not in answered, delivered.at, token, asked_by, wish)
            self._ledger.sightings[name].append(sighting)
        if turn.id in self._asked_by:
            # A slow tap is told "still working" first, which is not its answer a second time.
            cause = "interim" if f"show:{turn.id}:1" in whole else ""
            self._ledger.sightings[turn.id].append(
                Sighting(False, delivered.at, token, cause, wish)
            )
        for name in answered:
            if name in self._scenes.questions:
                self._answer(wish.person, self._scenes.questions.pop(name))
        self._press_buttons(wish.person, dict(_BUTTON.findall(whole)))
        for button in _SHOW.finditer(whole):
            origin = self._ledger.by_id.setdefault(button[1], wish)
            if button[2]:  # "More" continues whatever it came with.
                if self._first_time((button[0], asked_by)):
                    self._show(origin, button[0], asked_by)
            elif len(origin.taps) < MAX_EAGER_TAPS and self._chaos.happens(0.3):
                self._show(origin, button[0], None)
            else:
                self._untapped.append((origin, button[0]))

    def _answer(self, person: Person, resumes: list[Part]) -> None:
        part = self._script.part(self._ledger.markers.plant(person), "answers")
        self._hands.say(Wish(person, [part], resumes), part.words, self._hands.later(1, 30))

    def _press_buttons(self, person: Person, buttons: dict[str, str]) -> None:
        for label, data in buttons.items():
            if label.startswith("run ") and self._first_time(label):
                part, times = self._script.parts[label[4:]], self._random.choice((1, 2, 2, 3))
                wish = Wish(person, [part], made_from=[self._ledger.markers.said[part.marker]])
                self._chaos.counts["tap to run"] += times
                self._hands.press(wish, [(self._anyone_with(person), data) for _ in range(times)])
            elif label.startswith("peek "):
                self._ledger.keeping.buttons[label[5:]] = data
        by_action = {d.split(":")[2]: d for d in buttons.values() if d.startswith("on:memory")}
        for action, other, rate in _TAPPED:
            if (
                (data := by_action.get(action))
                and self._first_time(data)
                and self._chaos.happens(rate)
            ):
                taps = self._random.choice(
                    ([data], [data, data], [data, by_action.get(other, data)])
                )
                self._chaos.counts[f"tap to {action}"] += len(taps)
                who = self._anyone_with(person) if action == "undo" else person
                self._hands.press(Wish(person, []), [(who, each) for each in taps])

    def try_buttons(self) -> bool:
        """Tap the untried buttons of the records that should be there. False if there are none."""
        keeping, said = self._ledger.keeping, self._ledger.markers.said
        before = len(keeping.tried)
        for part in keeping.expected():
            if part.name not in keeping.tried and (data := keeping.buttons.get(part.name)):
                keeping.tried.add(part.name)
                person = said[part.marker].person
                self._chaos.counts["tap on a record"] += 1
                self._hands.press(Wish(person, []), [(person, data)])
        return len(keeping.tried) > before

    def _show(self, wish: Wish, data: str, continues: str | None) -> None:
        event = self._anyone_with(wish.person).tap(data)
        self._chaos.counts["tap to see" if continues is None else "tap for more"] += 1
        self._ledger.by_id[turn_id(event)] = wish
        self._asked_by[turn_id(event)] = turn_id(event) if continues is None else continues
        wish.taps.append(turn_id(event))
        if continues is None:
            self._tapped.setdefault(wish, data)

        def tap_again() -> None:
            wish.unheard.add(turn_id(event))
            self._show(wish, data, continues)

        self._hands.send(event, self._hands.later(0.5, self._random.choice((5, 300))), tap_again)

    def _anyone_with(self, person: Person) -> Person:
        if person not in self._scenes.regulars:
            return person
        return self._random.choice([p for p in self._scenes.regulars if p.chat == person.chat])

    def _first_time(self, what: object) -> bool:
        first = what not in self._done
        self._done.add(what)
        return first
