"""LINE under chaos: the simulator's own `handle`, reached with no socket."""

import json
from collections.abc import Callable, Sequence
from typing import Any

from infra.loopback import Request
from infra.standins.line import Delivered, Fault, LineSimulator
from shared.clients.line_receipts import Receipt, Verdict, read_receipt
from shared.protocol.fan_in import LineMessage
from tests.simulation.chaos import Chaos
from tests.simulation.ledger import Ledger, Token

_FAULTS: dict[Fault, int] = {
    "500": 8,
    "accept then 500": 3,
    "accept then hang up": 3,
    "429": 3,
    "malformed": 1,
}
_PASSING = (Verdict.UNKNOWN, Verdict.THROTTLED, Verdict.MALFORMED)


class Channel:
    """Takes the place of `shared.clients.line.Line`."""

    def __init__(
        self, chaos: Chaos, line: LineSimulator, ledger: Ledger, show: Callable[[Delivered], None]
    ) -> None:
        self._chaos = chaos
        self._kernel = chaos.kernel
        self._line = line
        self._ledger = ledger
        self._show = show
        self._headers = {"authorization": f"Bearer {line.access_token}"}

    def reply(self, token: str, messages: Sequence[LineMessage]) -> Receipt:
        known, process = self._ledger.tokens[token], self._kernel.process
        wish = self._ledger.wish_of(process.turn)
        with self._chaos.call("reply", can_fail=False):
            if not known.used and self._chaos.happens(self._chaos.weather.dead_token):
                known.killed = True
            body = {"replyToken": token, "messages": messages}
            receipt = self._post("reply", body, {}, "bad token" if known.killed else None)
            wish.replies += 1
            wish.disturbed |= receipt.verdict is Verdict.UNKNOWN
            if receipt.verdict is Verdict.BAD_TOKEN and not known.used:
                young = self._kernel.now() < known.young_until(max(known.receipts))
                wish.young_token_refused |= young
            if receipt.verdict is Verdict.DELIVERED:
                process.on_write = lambda: self._note(known)
        return receipt

    def push(self, chat: str, messages: Sequence[LineMessage], retry_key: str) -> Receipt:
        wish = self._ledger.wish_of(self._kernel.process.turn)
        with self._chaos.call("push", can_fail=False):
            body = {"to": chat, "messages": messages}
            receipt = self._post("push", body, {"x-line-retry-key": retry_key}, None)
            wish.push_refused |= receipt.verdict in (Verdict.REFUSED, Verdict.MALFORMED)
            wish.push_failures += receipt.verdict in _PASSING
        return receipt

    def show_loading(self, user: str) -> None:
        with self._chaos.call("loading", can_fail=False):
            body = json.dumps({"chatId": user}).encode()
            self._line.handle(Request("POST", "/v2/bot/chat/loading/start", self._headers, body))

    def _note(self, token: Token) -> None:
        token.known_at = self._kernel.now()

    def _post(
        self, via: str, body: dict[str, Any], headers: dict[str, str], fault: Fault | None
    ) -> Receipt:
        chaos, line = self._chaos, self._line
        if chaos.happens(chaos.weather.line_fault):
            drawn = chaos.random.choices(list(_FAULTS), list(_FAULTS.values()))[0]
            fault = fault if fault and drawn.startswith("accept") else drawn
        if fault:
            chaos.counts[f"LINE {fault}"] += 1
            line.faults[via].append(fault)
        before = len(line.delivered)
        path, data = f"/v2/bot/message/{via}", json.dumps(body).encode()
        response = line.handle(Request("POST", path, {**self._headers, **headers}, data))
        for delivered in line.delivered[before:]:
            chaos.counts[f"delivered by {via}"] += 1
            if via == "reply":
                self._ledger.tokens[delivered.token].used = True
            self._show(delivered)
        assert isinstance(response.body, bytes)
        receipt = read_receipt(response.status, response.body)
        assert fault or receipt.verdict is not Verdict.MALFORMED, line.refused[-1]
        chaos.counts["quota refusal"] += receipt.verdict is Verdict.REFUSED
        return receipt
