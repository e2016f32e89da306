"""One call: sound both ways between the browser and Gemini, and the limits that end it.

The page sends sound as binary messages, and JSON of the types `press`, `release`, `text` and `tap`.
It gets sound, and `ready`, `caption`, `interrupted`, `working`, `result` and `ended`.
"""

import asyncio
import contextlib
import json
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import replace
from datetime import datetime
from typing import Any, NoReturn

from google.genai import types
from google.genai.live import AsyncSession
from websockets.asyncio.connection import Connection
from websockets.exceptions import ConnectionClosed

from functions.web.call import captions, live
from functions.web.call.bill import Bill
from functions.web.call.caller import Caller
from functions.web.call.errands import MAX_REQUEST_CHARS, Errands, Exchange
from functions.web.call.results import Result
from shared.base import logs
from shared.outcomes import StepError
from shared.prompts import data
from shared.turns import digest

HEARD_BYTES, SPOKEN_BYTES = 32_000, 48_000
"""A second of 16-bit sound: 16 kHz from the microphone, and 24 kHz from the model."""
SILENCE_SECONDS = 45
CHECK_SECONDS = 2
"""How often the store is asked whether the call may go on."""
TRANSCRIPT_SECONDS = 1
MAX_UNDER_WAY = 10
"""Unanswered taps and requests. No finger makes more."""
AHEAD_SECONDS = 10
"""Sound that comes faster than it can be spoken is not from a microphone."""


class HungUp(Exception):
    """The browser has gone."""


async def run(
    browser: Connection, caller: Caller, is_signed_in: Callable[[], object], hold_to_talk: bool
) -> StepError | None:
    """Returns why the call ended, unless the browser ended it."""
    settings, relay, why = caller.services.settings, None, None
    try:
        known = await asyncio.to_thread(caller.begin)
        now = datetime.fromtimestamp(caller.began, settings.zone)
        config = live.config(settings, caller.language, now, known, hold_to_talk)
        async with live.connect(settings, config) as model, asyncio.TaskGroup() as tasks:
            relay = Relay(browser, model, caller, tasks, hold_to_talk)
            await relay.start(is_signed_in)
    except* HungUp:
        pass
    except* StepError as errors:
        why = next(each for each in errors.exceptions if isinstance(each, StepError))
    except* Exception as errors:
        logs.error("call failed", errors.exceptions[0])
        why = StepError("call.dropped")
    seconds = caller.services.clock.now() - caller.began
    await asyncio.to_thread(caller.end, relay.bill.rest(seconds) if relay else None)
    if relay:
        await relay.remember(relay.exchange)
    logs.info("call ended", seconds=round(seconds), cause=why.key if why else "hung up")
    return why


class Relay:
    def __init__(
        self,
        browser: Connection,
        model: AsyncSession,
        caller: Caller,
        tasks: asyncio.TaskGroup,
        hold_to_talk: bool,
    ) -> None:
        self.bill = Bill()
        self._browser, self._model, self._caller, self._tasks = browser, model, caller, tasks
        self._hold_to_talk, self._is_pressed = hold_to_talk, False
        self._now = caller.services.clock.now
        self._errands = Errands(caller, tasks, self._show)
        self._number = 0
        self.exchange = self._new_exchange()
        self._quiet_since = self._now()
        self._ends_at = caller.began + caller.services.settings.call_minutes * 60

    async def start(self, is_signed_in: Callable[[], object]) -> None:
        await self._tell(type="ready", seconds=round(self._ends_at - self._now()))
        for work in (self._from_browser(), self._from_model(), self._watch(is_signed_in)):
            self._beside(work)

    async def remember(self, exchange: Exchange) -> None:
        """An exchange that became a turn is in the conversation already."""
        if (heard := captions.written(exchange.heard)) and not exchange.errands:
            turn = replace(exchange.turn, text=heard)
            spoken, outside = captions.written(exchange.spoken), self._errands.tainted
            await asyncio.to_thread(self._caller.remember, turn, spoken, outside)

    async def _from_browser(self) -> NoReturn:
        seconds = 0.0
        with contextlib.suppress(ConnectionClosed):
            async for message in self._browser:
                if isinstance(message, str):
                    await self._control(message)
                elif len(message) % 2 == 0 and (self._is_pressed or not self._hold_to_talk):
                    seconds += len(message) / HEARD_BYTES
                    if seconds > self._now() - self._caller.began + AHEAD_SECONDS:
                        raise StepError("call.dropped")
                    self.bill.heard(len(message) / HEARD_BYTES)
                    await self._send(audio=types.Blob(data=message, mime_type=live.MICROPHONE))
        raise HungUp

    async def _control(self, message: str) -> None:
        try:
            asked = json.loads(message)
        except (ValueError, RecursionError):
            return
        match asked:
            case {"type": "press"} if self._hold_to_talk and not self._is_pressed:
                self._is_pressed, self._quiet_since = True, self._now()
                await self._send(activity_start=types.ActivityStart())
            case {"type": "release"} if self._is_pressed:
                self._is_pressed = False
                await self._send(activity_end=types.ActivityEnd())
            case {"type": "text", "text": str(text)} if 0 < len(text) <= MAX_REQUEST_CHARS:
                self.exchange.answered |= bool(self.exchange.heard)
                await self._heard(text)
                await self._send(text=captions.written(text))
            case {"type": "tap", "data": str(tap)} if self._caller.is_tap(tap):
                self._quiet_since = self._now()
                if self._errands.under_way >= MAX_UNDER_WAY:
                    raise StepError("call.dropped")
                self._beside(self._tap(tap))

    async def _from_model(self) -> NoReturn:
        while True:  # The SDK's iterator ends with each turn.
            try:
                async for message in self._model.receive():
                    await self._pass_on(message)
            except live.ERRORS as error:
                raise live.refusal(error, "call.dropped") from error

    async def _pass_on(self, message: types.LiveServerMessage) -> None:
        content = message.server_content or types.LiveServerContent()
        if content.interrupted:
            self._quiet_since, self.exchange.answered = self._now(), True
            await self._tell(type="interrupted")
        if content.input_transcription and content.input_transcription.text:
            await self._heard(content.input_transcription.text)
        for part in (content.model_turn and content.model_turn.parts) or ():
            if part.inline_data and (sound := part.inline_data.data):
                # Sound arrives faster than it is played, and silence begins once it has been.
                self._quiet_since = max(self._quiet_since, self._now()) + len(sound) / SPOKEN_BYTES
                self.bill.spoke(len(sound) / SPOKEN_BYTES)
                await self._to_browser(sound)
        if content.output_transcription and content.output_transcription.text:
            self.exchange.spoken += content.output_transcription.text
            await self._caption("bot", self.exchange.spoken)
        if message.tool_call_cancellation:  # The turn goes on, and its result is still shown.
            self._errands.cancelled.update(message.tool_call_cancellation.ids or ())
        calls = (message.tool_call and message.tool_call.function_calls) or []
        for name in dict.fromkeys(each.name or "" for each in calls):
            self._beside(self._answer(name, [e for e in calls if e.name == name], self.exchange))
        if message.usage_metadata:
            self.bill.report(message.usage_metadata)
            self._beside(self._charge())
        if content.turn_complete and self.exchange.spoken:
            self.exchange.answered = True
            self._beside(self.remember(self.exchange))

    async def _heard(self, text: str) -> None:
        if self.exchange.answered or not (self.exchange.heard or self.exchange.errands):
            self._beside(self.remember(self.exchange))
            self.exchange.followed.set()
            self.exchange = self._new_exchange()
        self._quiet_since = max(self._quiet_since, self._now())
        self.exchange.heard += text
        await self._caption("user", self.exchange.heard)

    async def _answer(self, name: str, calls: list[types.FunctionCall], exchange: Exchange) -> None:
        await self._tell(type="working")
        if exchange.answered or not exchange.heard:  # A transcript can come after its call.
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(exchange.followed.wait(), TRANSCRIPT_SECONDS)
            exchange = self.exchange
        response = await self._errands.answer(name, calls, exchange)
        wanted = [each for each in calls if each.id not in self._errands.cancelled]
        if answers := [
            types.FunctionResponse(id=e.id, name=name, response=response) for e in wanted
        ]:
            await _sent(self._model.send_tool_response(function_responses=answers))

    async def _tap(self, tap: str) -> None:
        heading = "The user tapped a button, with this result. Say it briefly, and call nothing."
        result = await self._errands.tap(tap)
        await self._send(text=data(heading, result))

    async def _charge(self) -> None:
        """Past a limit the call ends, and the page plays out the answer that it has."""
        await asyncio.to_thread(lambda: self._caller.charge(self.bill.take()))

    async def _watch(self, is_signed_in: Callable[[], object]) -> NoReturn:
        checked_at = self._now()
        while True:
            await asyncio.sleep(0.1)
            now = self._now()
            if self._errands.under_way:
                self._quiet_since = max(self._quiet_since, now)
            if now >= self._ends_at:
                minutes = self._caller.services.settings.call_minutes
                raise StepError("call.time_up", minutes=f"{minutes:g}")
            if now - checked_at >= CHECK_SECONDS:
                checked_at = now
                await asyncio.to_thread(self._caller.check, is_signed_in)
            if now - self._quiet_since >= SILENCE_SECONDS:
                raise StepError("call.silence")

    def _new_exchange(self) -> Exchange:
        self._number += 1
        return Exchange(self._caller.turn(digest(self._caller.id, "said", str(self._number))))

    def _beside(self, work: Coroutine[Any, Any, None]) -> None:
        self._tasks.create_task(work)

    async def _send(self, **realtime_input: Any) -> None:
        await _sent(self._model.send_realtime_input(**realtime_input))

    async def _show(self, result: Result) -> None:
        """Sending succeeds for a while after a phone has lost its network, so wait for a pong."""
        await self._tell(**result.for_page())
        try:
            await (await self._browser.ping())
        except ConnectionClosed:
            raise HungUp from None

    async def _caption(self, who: str, text: str) -> None:
        """The whole line each time, since a character's traditional form depends on the next."""
        await self._tell(type="caption", who=who, number=self._number, text=captions.written(text))

    async def _tell(self, **message: object) -> None:
        await self._to_browser(json.dumps(message))

    async def _to_browser(self, message: str | bytes) -> None:
        try:
            await self._browser.send(message)
        except ConnectionClosed:
            raise HungUp from None


async def _sent(sending: Awaitable[None]) -> None:
    """If Gemini has closed the connection, the task that reads from it says why."""
    with contextlib.suppress(ConnectionClosed):
        await sending
