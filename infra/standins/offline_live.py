"""The offline model on a call. It cannot hear, so it passes on what is typed, and hums."""

from typing import Any

from infra.standins.live import Session
from shared.texts import Texts


def respond(session: Session, kind: str, value: Any) -> None:
    texts = Texts("en" if "Speak English" in session.system else "zh-TW")
    if kind == "speech":
        session.heard(texts("call.offline_heard", seconds=len(value) / 32_000))
        session.say(texts("call.offline_answer"), seconds=1)
    elif kind == "text" and not value.startswith("<data"):
        session.call("act", value)
    elif kind == "result":
        session.say(value.get("result", value["status"]))
