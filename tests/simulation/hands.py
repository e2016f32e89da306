"""Sending one message or tap, and entering it in the ledger."""

from collections.abc import Callable

from infra.standins.events import Event, Person, turn_id
from tests.simulation.chaos import Chaos
from tests.simulation.ledger import Ledger, Token, Wish
from tests.simulation.markers import Said
from tests.simulation.script import Part

Post = Callable[[Event, float, Callable[[], object]], None]
"""Sends an event at a time, and calls back if no function ever hears of it."""


class Hands:
    def __init__(self, chaos: Chaos, ledger: Ledger, post: Post) -> None:
        self._chaos = chaos
        self._ledger = ledger
        self._post = post

    def say(self, wish: Wish, text: str, at: float, quote: str = "") -> None:
        self._ledger.wishes.append(wish)
        event = wish.person.text(f"@小幫手 {text}" if wish.person.group else text, quote=quote)
        said = self._ledger.markers.said
        said[wish.parts[0].marker].typed = "://" not in text
        wish.made_from += [each for each in said.values() if quote and each.id == quote]
        self.message(wish, wish.parts, event, at)

    def message(self, wish: Wish, parts: list[Part], event: Event, at: float) -> None:
        said = self._ledger.markers.said[parts[0].marker]
        if event["type"] == "message":
            event["message"]["id"] = parts[0].name
        said.id = event["message"]["id"]
        said.at = int(at * 1000) / 1000
        wish.made_from.append(said)
        wish.at = min(wish.at, said.at)
        self._ledger.by_id |= {turn_id(event): wish, said.id: wish}
        self.send(event, at, lambda: wish.unheard.update(part.name for part in parts))

    def overheard(self, said: Said, event: Event, at: float) -> None:
        """Words that do not call the bot. Nothing is owed, but an edit may get a notice."""
        said.id, said.at = event["message"]["id"], int(at * 1000) / 1000
        self._ledger.by_id[turn_id(event)] = Wish(said.person, [])
        self.send(event, at, lambda: None)

    def command(self, person: Person, text: str, at: float) -> None:
        """Its answer is not checked."""
        event = person.text(text)
        self._ledger.by_id[turn_id(event)] = Wish(person, [])
        self.send(event, at, lambda: None)

    def press(self, wish: Wish, taps: list[tuple[Person, str]]) -> None:
        """Taps of which only one may act. They come in any order, and some at the same moment."""
        self._ledger.wishes.append(wish)
        first = wish.at = self.later(1, 30)
        for person, data in taps:
            event = person.tap(data)
            self._ledger.by_id[turn_id(event)] = wish
            wish.presses.append(turn_id(event))
            lag = self._chaos.random.choice((0, 0.02, 0.3, 20))
            wish.pressed_at.append(first + lag)

            def unheard(tap: str = turn_id(event)) -> None:
                wish.unheard.add(tap)

            self.send(event, first + lag, unheard)

    def send(self, event: Event, at: float, unheard: Callable[[], object]) -> None:
        event["timestamp"] = int(at * 1000)
        source, user = event["source"], event["source"]["userId"]
        self._ledger.markers.took_part.add((user, source.get("groupId", user)))
        if "replyToken" in event:
            self._ledger.tokens[event["replyToken"]] = Token(event["timestamp"] / 1000)
        self._post(event, at, unheard)

    def later(self, low: float, high: float) -> float:
        return self._chaos.kernel.now() + self._chaos.random.uniform(low, high)
