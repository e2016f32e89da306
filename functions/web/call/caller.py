"""A call's dealings with the store and the queue. Run the plain methods on a thread."""

import asyncio
import contextlib
import secrets
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import ClassVar

from functions.web.call import results
from functions.web.call.results import Block, Result
from functions.web.kinds import SignIn
from shared import manifest
from shared.base import logs
from shared.conversation import sessions
from shared.conversation.parts import Entry
from shared.conversation.sessions import Session
from shared.conversation.view import Conversation
from shared.outcomes import StepError
from shared.protocol.fan_in import TurnRecord, load_steps, outcomes_of, show_data
from shared.protocol.messages import Opened, RunStep
from shared.records import upgrades
from shared.runtime.services import Services
from shared.runtime.spending import Meter
from shared.storage.store import IndexFields, UnavailableError
from shared.text.truncation import bounded, clip
from shared.texts import Texts
from shared.turns import Plan, Turn, digest

DIAL_SECONDS = 1
"""What placing a call counts as in a person's daily work."""
EARLIER_MESSAGES, EARLIER_CHARS = 6, 200
MAX_TAP_CHARS = 300


@dataclass(frozen=True)
class LatestCall:
    """One for each user. A new call ends the one before, so a dropped one blocks nothing."""

    COLLECTION: ClassVar[str] = "calls"
    id: str
    expires_at: float

    def filing(self) -> IndexFields:
        return IndexFields(self.expires_at)


class Caller:
    def __init__(self, services: Services, sign_in: SignIn) -> None:
        self.services, self.language = services, sign_in.language
        self.texts = Texts(sign_in.language)
        self.id, self.began = secrets.token_hex(16), services.clock.now()
        self._user = sign_in.user
        self._meter = Meter(services, self.turn(self.id), "call")

    def turn(self, id: str, text: str = "", tap: str = "") -> Turn:
        now = self.services.clock.now()
        return Turn(id, self._user, self._user, now, now, text=text, tap=tap, call=self.id)

    def begin(self) -> list[str]:
        """Returns what the model may know: the user's facts and own words, and no outside text."""
        services, turn = self.services, self.turn(self.id)
        self._meter.check()
        self._meter.work(DIAL_SECONDS)
        latest = LatestCall(self.id, self.began + services.settings.call_minutes * 60 + 60)
        services.documents.update(LatestCall, digest(self._user), lambda _: latest)
        conversation = Conversation(turn, sessions.read(services, self._user))
        said = [words for each in conversation.earlier if (words := conversation.own_words(each))]
        return [
            *(f"- {fact}" for fact in upgrades.overview(services, self._user).facts.values()),
            *(f"- Said earlier: {clip(each, EARLIER_CHARS)}" for each in said[-EARLIER_MESSAGES:]),
        ]

    def check(self, is_signed_in: Callable[[], object]) -> None:
        """Raises if the call must end."""
        sign_in = is_signed_in()  # First, since /forget also signs the user out.
        if self._is_erased(sessions.read(self.services, self._user)):
            raise StepError("call.erased")
        if not sign_in:
            raise StepError("call.signed_out")
        latest = self.services.documents.get(LatestCall, digest(self._user))
        if latest and latest.id != self.id:
            raise StepError("call.replaced")

    def charge(self, dollars: float) -> None:
        """Raises if a limit has now been reached."""
        self._meter.charge(dollars)
        self._meter.check()

    def end(self, dollars: float | None) -> None:
        """`dollars` is None if the model was never reached."""
        if dollars is None:
            self._meter.save()
        else:
            self._meter.charge(dollars)

    def remember(self, turn: Turn, answer: str, outside: bool) -> None:
        """Add an exchange to the chat's conversation."""
        settings, now = self.services.settings, self.services.clock.now()
        entry = Entry(
            turn.id,
            turn.user,
            turn.at,
            turn.received_at,
            said=bounded(turn.text, sessions.MAX_SAID_CHARS),
            agent=manifest.receiver("text"),
            done=True,
            answer=bounded(answer, sessions.MAX_ANSWER_CHARS),
            outside=outside,
            answered_at=now,
        )

        def add(session: Session) -> Session:
            if self._is_erased(session):
                return session
            added = session.with_entry(entry, settings.history_messages)
            return replace(added, idle_at=now + settings.session_minutes * 60)

        try:
            sessions.update(self.services, self._user, add)
        except UnavailableError as error:  # The call is worth more than this line of its history.
            logs.error("exchange not saved", error)

    @staticmethod
    def is_tap(data: str) -> bool:
        """Whether LINE could have sent it. `reply` checks it as it does any tap in this chat."""
        return data.isascii() and 0 < len(data) <= MAX_TAP_CHARS

    async def finished(self, turn: Turn, plan: Plan) -> Result:
        """Start a turn, and wait for its answer."""
        orders = [RunStep(turn, plan, step) for step in plan]
        try:
            await asyncio.to_thread(lambda: self.services.publish(*orders, Opened(turn, plan)))
        except UnavailableError:  # It may have been published even so.
            return Result((Block(self.texts("call.unsure")),))
        pause = 0.1
        while True:
            await asyncio.sleep(pause)
            pause = min(pause * 1.2, 1)
            with contextlib.suppress(UnavailableError):
                if result := await asyncio.to_thread(self._result, turn):
                    return result

    def _result(self, turn: Turn) -> Result | None:
        documents = self.services.documents
        record = documents.get(TurnRecord, turn.id)
        if not record or not record.closed:
            return None
        outcomes = outcomes_of(load_steps(documents, turn.id, record.plan))
        if self._is_erased(sessions.read(self.services, self._user)):
            raise StepError("call.erased")
        return results.of(record, outcomes, self.services.settings)

    def shown(self, turn: Turn) -> None:
        """`reply` parks every answer of a call, so one that is never shown goes to the chat."""
        offers = (show_data(turn.id, 0), show_data(turn.id, 1))
        with contextlib.suppress(UnavailableError):  # The chat then offers it as well.
            sessions.update(self.services, self._user, lambda s: s.without_parked(offers))

    def _is_erased(self, session: Session) -> bool:
        """The model cannot forget what it was told, so any erasure ends the call."""
        return max(session.forgotten_at, session.erased_at) > self.began
