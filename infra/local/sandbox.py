"""The stack with a simulated LINE, and the offline model unless there is a Gemini key."""

import contextlib
import secrets
from collections.abc import Mapping
from pathlib import Path
from typing import Self

from infra.local.backends import EMBEDDED
from infra.local.stack import Stack
from infra.loopback import HOST, Server
from infra.standins import offline_live, offline_model
from infra.standins.events import Event
from infra.standins.gemini import GeminiStandIn
from infra.standins.line import LineSimulator, signed
from infra.standins.live import LiveStandIn
from shared.protocol.fan_in import TurnRecord


class Sandbox:
    """Runs from construction until `close`. It never reaches the real LINE."""

    def __init__(self, environment: Mapping[str, str], data: Path, kind: str = EMBEDDED) -> None:
        self.line = LineSimulator(secrets.token_hex(16), secrets.token_hex(16))
        self.model: GeminiStandIn | None = None
        """None when Gemini is answering."""
        self.log_path = data / "functions.log"
        with contextlib.ExitStack() as closing:
            local = {
                "LINE_CHANNEL_SECRET": self.line.secret,
                "LINE_CHANNEL_ACCESS_TOKEN": self.line.access_token,
                "LINE_API_URL": closing.enter_context(Server(self.line.handle)).url,
                "no_proxy": ",".join(filter(None, [environment.get("no_proxy"), HOST])),
            }
            if not environment.get("GEMINI_API_KEY", "").strip():
                self.model = GeminiStandIn(offline_model.respond)
                url = closing.enter_context(Server(self.model.handle)).url
                local |= {"GEMINI_API_KEY": "offline", "GOOGLE_GEMINI_BASE_URL": url}
            self.live: LiveStandIn | None = None
            """None when Gemini takes calls, or there is no address to call."""
            is_offline = local.get("GEMINI_API_KEY", environment.get("GEMINI_API_KEY")) == "offline"
            if is_offline and environment.get("FANLINE_PUBLIC_URL"):
                self.live = closing.enter_context(LiveStandIn(offline_live.respond))
                local |= self.live.environment
            self.stack = closing.enter_context(
                Stack({**environment, **local}, data, kind, self.log_path)
            )
            self.line.sites[self.stack.settings.public_url] = self.stack.routed
            self._closing = closing.pop_all()

    def post(self, *events: Event) -> int:
        """Send one signed webhook, and return its status."""
        return self.stack.webhook(signed(list(events), self.line.secret)).status

    def record(self, turn_id: str) -> TurnRecord | None:
        return self.stack.services.documents.get(TurnRecord, turn_id)

    def close(self) -> None:
        self._closing.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
