"""What people set out to do."""

from infra.standins.events import Person, new_id
from infra.standins.line import LineSimulator
from tests.simulation.chaos import Chaos
from tests.simulation.hands import Hands
from tests.simulation.ledger import Ledger, Wish
from tests.simulation.script import Kind, Part, Script

SCENES = {
    "chat": 35,
    "keep": 6,
    "links": 10,
    "plan": 7,
    "review": 3,
    "ask": 5,
    "photos": 5,
    "photo": 3,
    "fragments": 8,
    "quote": 6,
    "rework": 5,
    "undo": 2,
    "chatter": 4,
    "edit": 3,
    "unsend": 5,
    "forget": 2,
}
"""What people do, and how often."""
ERASING = {"chat": 4, "keep": 4, "plan": 1, "photos": 1, "fragments": 3, "quote": 3, "chatter": 2}
ERASING |= {"rework": 4, "undo": 1, "edit": 2, "unsend": 4, "forget": 2}
"""A mix in which erasures meet everything else far more often."""
FRAGMENT_GAPS = (0.01, 0.3, 1, 2, 4, 7.5, 7.9, 8.1, 12)


class Scenes:
    def __init__(
        self, chaos: Chaos, line: LineSimulator, script: Script, ledger: Ledger, hands: Hands
    ) -> None:
        self._chaos = chaos
        self._random = chaos.random
        self._line = line
        self._script = script
        self._ledger = ledger
        self._hands = hands
        self.questions: dict[str, list[Part]] = {}
        """By asking part: those that its answer resumes."""
        first, second, third = (self._new_user() for _ in range(3))
        seats = [(first, ""), (second, ""), (first, "a"), (third, "a"), (second, "b")]
        self.regulars = [self._person(*seat) for seat in seats]

    def act(self, scene: str, at: float) -> None:
        script, person = self._script, self._random.choice(self.regulars)
        plant = self._ledger.markers.plant
        self._chaos.counts[f"scene {scene}"] += 1
        if scene == "chat":
            self._chat(person, at)
        elif scene == "links":
            marker = plant(person)
            parts = [script.part(marker) for _ in range(self._random.randint(2, 4))]
            links = " ".join(f"https://a.test/{marker}/{part.name}" for part in parts)
            self._hands.say(Wish(person, parts), links, at)
        elif scene in ("plan", "review"):
            part = script.plan(plant(person), 1 if scene == "plan" else self._random.randint(2, 3))
            self._hands.say(Wish(person, [part]), f"/plan {part.words}", at)
        elif scene == "ask":
            # Someone new, since any other message of theirs could be taken as the answer.
            person = self._person(self._new_user(), self._random.choice(["", "a"]))
            part = script.plan_that_asks(plant(person))
            _, asking, later = part.children
            assert asking.sequel
            self.questions[asking.name] = [asking.sequel, later]
            self._hands.say(Wish(person, [part]), f"/plan {part.words}", at)
        elif scene in ("photos", "photo"):
            count = self._random.randint(2, 4) if scene == "photos" else 1
            self._photos(self._random.choice(self.regulars[:2]), count, at)
        elif scene == "fragments":
            self._fragments(person, at)
        elif scene == "keep":
            part = self._chat(person, at, "answers")
            part.stores = part.stores or self._random.choice(("note", "row"))
        elif scene == "undo":
            self._hands.command(person, "/undo", at)
        elif scene == "chatter":
            member = self._random.choice(self.regulars[2:])
            said = self._ledger.markers.said[plant(member)]
            self._hands.overheard(
                said, member.text(f"{said.marker} https://a.test/{said.marker}"), at
            )
        elif scene == "forget":
            self._hands.command(person, "/forget", at)
            self._afterwards(person, at)
        else:  # These concern an earlier message, so they choose it when their time comes.
            act = getattr(self, f"_{scene}")
            self._chaos.kernel.at(at, lambda: act(at))

    def _chat(self, person: Person, at: float, kind: Kind | None = None, quote: str = "") -> Part:
        part = self._script.part(self._ledger.markers.plant(person), kind)
        self._hands.say(Wish(person, [part]), part.words, at, quote)
        return part

    def _photos(self, person: Person, count: int, at: float) -> None:
        plant = self._ledger.markers.plant
        wish = Wish(person, [self._script.part(plant(person), "answers") for _ in range(count)])
        self._ledger.wishes.append(wish)
        for part, event in zip(wish.parts, person.photos([b""] * count), strict=True):
            lag = self._random.choice((0, 0, 0, 1, 9.9, 20)) + self._random.random() / 5
            self._hands.message(wish, [part], event, at + lag)

    def _fragments(self, person: Person, at: float) -> None:
        """Send fragments, followed by words, by a photo or by nothing."""
        for _ in range(self._random.randint(1, 3)):
            self._chat(person, at, "begins")
            at += self._random.choice(FRAGMENT_GAPS)
        if self._chaos.happens(0.7):
            self._chat(person, at)
        elif not person.group and self._chaos.happens(0.6):
            self._photos(person, 1, at)

    def _quote(self, at: float) -> None:
        """Quote anyone's words in the chat, or one of the bot's bubbles."""
        person = self._random.choice(self.regulars)
        bubbles = [
            id for each in self._line.delivered if each.chat == person.chat for id in each.ids
        ]
        words = [
            said.id
            for said in self._ledger.markers.said.values()
            if said.person.chat == person.chat and said.at < at and said.typed
        ]
        quotable = (words if self._chaos.happens(0.5) else bubbles)[-3:]
        self._chat(person, at, quote=self._random.choice(quotable) if quotable else "")

    def _rework(self, at: float) -> None:
        """Reword or delete a record that anyone in the chat has asked for."""
        person, said = self._random.choice(self.regulars), self._ledger.markers.said
        added = [
            each
            for each in self._script.parts.values()
            if each.stores in ("note", "row")
            and said[each.marker].person.chat == person.chat
            and said[each.marker].at < at
            and said[each.marker].typed
            and each.kind == "answers"
        ]
        if added:
            part = self._chat(person, at, "answers")
            part.target, part.proposes = self._random.choice(added[-3:]), False
            # What a member does to another's record outlives the member's /forget.
            may_reword = not person.group or part.target.stores == "row"
            part.stores = "rewording" if may_reword and self._chaos.happens(0.6) else "deletion"

    def _edit(self, at: float) -> None:
        """Edit one of a group's latest messages, into a request or into chatter."""
        markers = self._ledger.markers
        sent = (each for each in markers.said.values() if each.person in self.regulars[2:])
        if not (earlier := sorted((e for e in sent if e.at < at - 0.01), key=lambda e: e.at)[-3:]):
            return
        old = self._random.choice(earlier)
        person, marker = old.person, markers.plant(old.person)
        if self._chaos.happens(0.3):
            self._hands.overheard(markers.said[marker], person.edit(old.id, marker), at)
        else:
            wish = Wish(person, [self._script.part(marker, "answers")])
            self._ledger.wishes.append(wish)
            event = person.edit(old.id, f"@小幫手 {wish.parts[0].words}")
            self._hands.message(wish, wish.parts, event, at)
        self._afterwards(person, at)

    def _unsend(self, at: float) -> None:
        """Unsend one of the latest messages, or the next one while it is still being answered."""
        mine = [each for each in self._ledger.markers.said.values() if each.person in self.regulars]
        earlier = sorted((each for each in mine if each.at < at), key=lambda each: each.at)[-5:]
        coming = sorted((each for each in mine if each.at >= at), key=lambda each: each.at)[:3]
        if not earlier + coming:
            return
        said = self._random.choice(earlier + coming)
        at = max(at, said.at + self._random.choice((0.05, 1, 3, 6, 30, 50)))
        self._hands.send(said.person.unsend(said.id), at, lambda: None)
        self._afterwards(said.person, at)

    def _afterwards(self, person: Person, at: float) -> None:
        """A message after the sweep, whose prompt shows what is left."""
        self._chat(person, at + self._random.uniform(1000, 1400), "answers")

    def _new_user(self) -> str:
        return new_id("U", str(self._random.random()))

    def _person(self, user: str, group: str) -> Person:
        return Person(self._line, user, group and new_id("C", group))
