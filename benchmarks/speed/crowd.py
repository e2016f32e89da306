"""Many users at once, against every function in a process of its own."""

import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.speed.rig import PATIENCE_SECONDS, World
from infra.local.stack import Stack
from infra.loopback import Request
from infra.standins.events import Event, turn_id
from infra.standins.line import signed
from shared.outcomes import Failure
from shared.protocol.fan_in import TurnRecord, load_steps
from shared.turns import digest

PUBLIC_URL = "https://bot.example"
"""Never connected to: the LINE simulator is told what answers there."""


class Crowd:
    def __init__(self, world: World, data: Path) -> None:
        self.world = world
        environment = {
            **world.environment,
            "FANLINE_PUBLIC_URL": PUBLIC_URL,
            "FANLINE_GROUP_MEMORY": "on",
            "FANLINE_MONTHLY_BUDGET": "off",  # A budget would let fewer steps work at once.
        }
        self._stack = Stack(environment, data, log=data / "functions.log")
        world.line.sites[PUBLIC_URL] = self._stack.routed
        self.services = self._stack.services
        self.documents, self.bucket = self.services.documents, self.services.bucket
        self.worked: set[str] = set()
        """The agents that had a step in the last events sent."""

    def send(self, events: Sequence[Event], refusal: str = "") -> None:
        """Each in a request of its own. It returns once all are answered, with no failure but
        the `refusal`, which is a key in the text catalogue."""
        with ThreadPoolExecutor(len(events)) as pool:
            if set(pool.map(self._post, events)) != {200}:
                raise RuntimeError("the webhook refused a message")
        self.worked = set()
        give_up_at = time.monotonic() + PATIENCE_SECONDS
        for event in events:
            while not self._answered(event, refusal and self.services.texts(refusal)):
                if time.monotonic() > give_up_at:
                    raise RuntimeError("a message got no answer")
                time.sleep(0.2)

    def fetch(self, requests: Sequence[Request]) -> None:
        """From the bot's public address, all at once."""
        with ThreadPoolExecutor(len(requests)) as pool:
            responses = pool.map(self._stack.routed, requests)
            if {response.status for response in responses} != {200}:
                raise RuntimeError("a file or page was not served")

    def restarted(self, function: str) -> int:
        """The id of a new process for it."""
        process = self._stack.fleet.processes[function]
        process.kill()
        self._stack.fleet.warm(function)
        assert process.pid
        return process.pid

    def close(self) -> None:
        self._stack.close()

    def _post(self, event: Event) -> int:
        return self._stack.webhook(signed([event], self.world.line.secret)).status

    def _answered(self, event: Event, refusal: str) -> bool:
        record = self.documents.get(TurnRecord, _turn_id(event))
        if not record or not record.closed:
            return False
        for step in load_steps(self.documents, record.turn.id, record.plan).values():
            self.worked.add(step.step.agent)
            if isinstance(step.outcome, Failure) and step.outcome.cause != refusal:
                raise RuntimeError(f"{step.step.agent} failed: {step.outcome.cause}")
        return True


def _turn_id(event: Event) -> str:
    """A set of photos makes one turn."""
    if photo_set := event.get("message", {}).get("imageSet"):
        return digest(event["source"]["userId"], photo_set["id"], "0")
    return turn_id(event)
