"""The model's function calls, as ordinary turns. However it repeats one, nothing changes twice.

A live model calls again when a call is cancelled or slow, under a new id and often in new words.
"""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field

from google.genai import types

from functions.web.call import captions, live
from functions.web.call.caller import Caller
from functions.web.call.results import Result
from shared import manifest, routing
from shared.arguments import Common, TextArguments
from shared.routing import commands
from shared.text import links
from shared.text.folding import fold
from shared.text.truncation import bounded, clip
from shared.turns import Plan, Step, Turn, digest

WAIT_SECONDS = 45
MAX_REQUEST_CHARS, MAX_RESULT_CHARS = 1000, 1500
MAX_SEARCHES = 2
"""For one thing that the user says."""

_REPEAT = (
    "Nothing new was done. Tell the user what the earlier request gave, which is this result. If "
    "they want more, or the same once more, have them say so, and pass on those new words."
)
_PENDING = "Not finished. Tell the user that the result will be shown on screen or in the chat."
_REFUSED = "Nothing was done. Ask the user to say it again, or to send it in the chat."

Response = dict[str, str]


@dataclass
class Exchange:
    """One thing that the user said, and what came of it."""

    turn: Turn
    heard: str = ""
    spoken: str = ""
    answered: bool = False
    """Whether the model has ended a turn since. The user's next words then begin another."""
    followed: asyncio.Event = field(default_factory=asyncio.Event)
    errands: list["Errand"] = field(default_factory=list)


@dataclass(eq=False)
class Errand:
    name: str
    words: str
    result: "asyncio.Task[Result]"
    told: bool = False
    """Whether the model has been given its result."""

    @property
    def made_a_change(self) -> bool:
        return self.result.done() and self.result.result().offers("undo")


class Errands:
    def __init__(
        self, caller: Caller, tasks: asyncio.TaskGroup, show: Callable[[Result], Awaitable[None]]
    ) -> None:
        self.tainted = False
        """Whether the model has been given outside text. It keeps that to the end of the call."""
        self.under_way = 0
        self.cancelled: set[str | None] = set()
        self._caller, self._tasks, self._show = caller, tasks, show
        self._by_call: dict[str | None, Errand] = {}
        self._acts: list[Errand] = []
        """Those since the last Undo or tap."""
        self._started = 0
        self._is_asked = False

    async def answer(
        self, name: str, calls: Sequence[types.FunctionCall], exchange: Exchange
    ) -> Response:
        """Calls of one function that came together are one request, as in one message."""
        asked = (captions.written(str((each.args or {}).get("request") or "")) for each in calls)
        request = "\n".join(dict.fromkeys(filter(None, asked)))
        words = "".join(filter(str.isalnum, fold(request)))
        known = next((self._by_call[e.id] for e in calls if e.id and e.id in self._by_call), None)
        earlier = known or (self._repeated(words, exchange) if name == live.ACT else None)
        if not earlier and not self._is_allowed(name, request, exchange):
            return {"status": _REFUSED}
        errand = earlier or self._start(name, request, words, exchange)
        self._by_call |= {each.id: errand for each in calls}
        done, _ = await asyncio.wait([errand.result], timeout=WAIT_SECONDS)
        if not done:
            return {"status": _PENDING}
        errand.told |= not all(each.id in self.cancelled for each in calls)
        result = self._for_model(errand.result.result())
        return {"status": _REPEAT if earlier else "Finished.", "result": result}

    async def tap(self, data: str) -> str:
        """A button on the page. Returns what to tell the model."""
        result = await self._run(self._caller.turn(self._next_id(), tap=data), ())
        self._forget_told()
        return self._for_model(result)

    def _repeated(self, words: str, exchange: Exchange) -> Errand | None:
        """The user's words get one turn. So does a change that was asked for in the same words."""
        for each in (*reversed(exchange.errands), *reversed(self._acts)):
            is_same = each.words == words and each.made_a_change and not self._is_asked
            if each.name == live.ACT and (each in exchange.errands or not each.told or is_same):
                return each
        return None

    def _is_allowed(self, name: str, request: str, exchange: Exchange) -> bool:
        """Nothing that a model writes runs as a command, or is fetched as a link."""
        searches = sum(each.name == live.SEARCH for each in exchange.errands)
        may_search = self._caller.services.settings.search and searches < MAX_SEARCHES
        return (
            (name == live.ACT or (name == live.SEARCH and may_search))
            and 0 < len(request) <= MAX_REQUEST_CHARS
            and not commands.parse(request)
            and not (self.tainted and links.split(request)[0])
        )

    def _start(self, name: str, request: str, words: str, exchange: Exchange) -> Errand:
        # Later models take a turn's text for the user's own words, unless it is in brackets.
        heard = "" if exchange.errands else captions.written(exchange.heard)
        text = heard or (f"[📞] {request}" if self.tainted else request)
        arguments = {
            **TextArguments(triage=name == live.ACT).stored(),
            **Common(language=self._caller.language, outside=self.tainted).stored(),
        }
        label = clip(request, routing.LABEL_CHARS)
        step = Step("1", manifest.receiver("text"), request, arguments, label=label)
        running = self._run(self._caller.turn(self._next_id(), text), (step,))
        errand = Errand(name, words, self._tasks.create_task(running))
        exchange.errands.append(errand)
        self._acts.append(errand)
        return errand

    async def _run(self, turn: Turn, plan: Plan) -> Result:
        self.under_way += 1
        try:
            result = await self._caller.finished(turn, plan)
        finally:
            self.under_way -= 1
        self._is_asked = result.asks
        if result.offers("redo"):
            self._forget_told()
        await self._show(result)
        await asyncio.to_thread(self._caller.shown, turn)
        return result

    def _forget_told(self) -> None:
        """A change may have been taken back, so the same words are a new request."""
        self._acts = [each for each in self._acts if not each.told]

    def _for_model(self, result: Result) -> str:
        self.tainted |= result.outside
        return bounded(result.text, MAX_RESULT_CHARS)

    def _next_id(self) -> str:
        self._started += 1
        return digest(self._caller.id, str(self._started))
