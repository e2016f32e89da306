"""`fanline serve` in a process of its own, with everything outside it stood in for."""

import contextlib
import os
import re
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Self

import psutil

from infra import loopback
from infra.local.fleet import ROOT
from infra.loopback import Request, Response, Server, json_response
from infra.standins import offline_media, offline_model
from infra.standins.events import Event, Person, new_id
from infra.standins.gemini import Asked, GeminiStandIn, Json, Responder, called, made, said
from infra.standins.line import LineSimulator, signed
from shared.settings import Settings, variable_names

MAIN_SECONDS, FAST_SECONDS = 1.0, 0.2
PATIENCE_SECONDS = 240
QUESTION, THANKS = "台灣最高的山是哪一座？有多高？", "謝謝你！"
NEWS = "明天放颱風假嗎？"
"""A question that the model cannot answer without a search."""
ANSWER = "這是模型替身的回答，長度和一般的聊天回覆差不多。" * 12
_PARAGRAPH = (
    "<p>颱風過後，中南部的蔬菜產區陸續復耕，批發市場的到貨量正逐日回升，第 {} 批已經上架。</p>"
)


def page(paragraphs: int) -> bytes:
    menu = "".join(f"<li><a href='/section/{n}'>分類 {n}</a></li>" for n in range(200))
    body = "".join(_PARAGRAPH.format(n) for n in range(paragraphs))
    head = "<head><meta charset='utf-8'><title>菜價回穩</title></head>"
    content = f"<nav><ul>{menu}</ul></nav><article>{body}</article>"
    return f"<html>{head}<body>{content}</body></html>".encode()


class World:
    """LINE, Gemini and the web, on loopback."""

    def __init__(self, respond: Responder | None = None) -> None:
        self.line = LineSimulator("secret", "token")
        self._main, self._fast = (GeminiStandIn(respond or _respond) for _ in range(2))
        self.delay_models(True)
        self.model_seconds = 0.0
        """The delays of all calls so far."""
        self._pages = {"article": page(60), "long": page(1000), "huge": page(75_000)}
        self._servers = [Server(h) for h in (self.line.handle, self._model, self._web)]
        line, model, web = self._servers
        self.web_url = web.url
        inherited = {k: v for k, v in os.environ.items() if k not in variable_names()}
        self.environment = {
            **inherited,
            "LINE_CHANNEL_SECRET": self.line.secret,
            "LINE_CHANNEL_ACCESS_TOKEN": self.line.access_token,
            "LINE_API_URL": line.url,
            "GEMINI_API_KEY": "stand-in",
            "GOOGLE_GEMINI_BASE_URL": model.url,
            "GITHUB_API_URL": web.url,
            "FANLINE_WEATHER_URL": web.url,
            "FANLINE_FETCH_ALLOW": f"{loopback.HOST}:{web.port}",
        }

    def delay_models(self, delayed: bool) -> None:
        self._main.delay_seconds = MAIN_SECONDS * delayed
        self._fast.delay_seconds = FAST_SECONDS * delayed

    def person(self) -> Person:
        return Person(self.line, new_id("U"))

    def link(self, kind: str = "article") -> str:
        """Always a new one, so that no summary is cached."""
        return f"{self.web_url}/{kind}/{self.line.new_id()}"

    def close(self) -> None:
        for server in self._servers:
            server.close()

    def _model(self, request: Request) -> Response:
        model = self._fast if Settings.fast_model in request.path else self._main
        self.model_seconds += model.delay_seconds
        return model.handle(request)

    def _web(self, request: Request) -> Response:
        if request.path == "/v1/forecast":
            return json_response(_forecast(request))
        if request.path.startswith("/repos/"):
            return json_response(
                [{"number": n, "title": "A bug", "body": ANSWER} for n in range(100)]
            )
        return Response(200, self._pages[request.path.split("/")[1]], {"Content-Type": "text/html"})


def _forecast(request: Request) -> Json:
    midnight = datetime.fromisoformat(str(date.today()))
    hours = [(midnight + timedelta(hours=n)).isoformat() for n in range(16 * 24)]
    body: Json = {"utc_offset_seconds": 0}
    for table, times in (("daily", [each[:10] for each in hours[::24]]), ("hourly", hours)):
        columns = {name: [3] * len(times) for name in request.query.get(table, "").split(",")}
        body[table] = {"time": times, **columns}
    return body


def _respond(asked: Asked) -> Json:
    """A fixed text where any will do, so that the stand-in takes none of the CPU."""
    if "hand_over" in asked.functions:
        if asked.texts[-1] == THANKS:
            return said("不客氣！")
        if asked.texts[-1] in (QUESTION, NEWS):
            return called([("hand_over", {"agent": "chat", "request": asked.texts[-1]})])
    if "search_the_web" in asked.functions:
        return called([("search_the_web", {})]) if asked.texts[-1] == NEWS else said(ANSWER)
    if asked.makes == "AUDIO":  # Four characters a second, which is about how people read aloud.
        return made(offline_media.chime(len(asked.texts[-1]) / 4), "audio/wav")
    shaped = asked.schema_fields or asked.tools & {"functionDeclarations", "googleMaps"}
    return offline_model.respond(asked) if shaped or asked.makes else said(ANSWER)


def megabytes(master: psutil.Process, *, peak: bool) -> float:
    """What a function's worker and parser hold, and what only gunicorn's master does."""
    resident = sum(_resident(each.pid, peak) for each in master.children(recursive=True))
    return float(resident + master.memory_full_info().uss) / 2**20


def _resident(pid: int, peak: bool) -> int:
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.split("VmHWM:" if peak else "VmRSS:")[1].split()[0]) * 1024


class Served:
    def __init__(self, world: World, data: Path, *options: str, release: Path = ROOT) -> None:
        self.world = world
        self._arrived: dict[str, float] = {}
        # It picks its own port: one chosen here could be taken while the functions start.
        command = [sys.executable, "-m", "infra", "serve", "--port", "0", "--data", str(data)]
        data.mkdir(exist_ok=True)
        with (log := data / "served.log").open("wb") as output:
            self._process = subprocess.Popen(
                [*command, *options],
                cwd=release,
                env={**world.environment, "PYTHONPATH": str(release)},
                stdout=output,
            )
        while not (listening := re.search(rb":(\d+)/webhook", log.read_bytes())):
            if self._process.poll() is not None:
                raise RuntimeError("fanline serve did not start")
            time.sleep(0.02)
        self._port = int(listening[1])

    def seconds(self, event: Event) -> float:
        """From posting the webhook until LINE has accepted the reply."""
        started = time.time()
        self._post(event)
        return self._reply_time(event) - started

    def seconds_to_last(self, events: Sequence[Event]) -> float:
        """Each event in a request of its own, all at once."""
        started = time.time()
        with ThreadPoolExecutor(len(events)) as pool:
            list(pool.map(self._post, events))
        return max(map(self._reply_time, events)) - started

    def megabytes(self, *, peak: bool) -> dict[str, float]:
        """By function."""
        return {name: megabytes(master, peak=peak) for name, master in self._masters().items()}

    def stop(self, *functions: str) -> None:
        """So that their next messages find them cold."""
        for name, master in self._masters().items():
            if name in functions:
                os.killpg(master.pid, signal.SIGKILL)
        time.sleep(0.2)  # For the system to take their memory back.

    def _masters(self) -> dict[str, psutil.Process]:
        masters = {}
        for child in psutil.Process(self._process.pid).children():
            with contextlib.suppress(psutil.NoSuchProcess):
                if "--target" in (command := child.cmdline()):
                    masters[command[command.index("--target") + 1]] = child
        return masters

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.send_signal(signal.SIGINT)
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(30)

    def _post(self, event: Event) -> None:
        request = signed([event], self.world.line.secret)
        if (status := loopback.call(self._port, request, PATIENCE_SECONDS).status) != 200:
            raise RuntimeError(f"the webhook answered {status}")

    def _reply_time(self, event: Event) -> float:
        line, token = self.world.line, event["replyToken"]

        def arrived() -> bool:
            while line.delivered:
                delivered = line.delivered.pop()
                if "⚠️" in str(delivered.messages):
                    raise RuntimeError(f"a step failed: {delivered.messages}")
                self._arrived[delivered.token] = delivered.at
            return token in self._arrived

        with line.changed:
            if not line.changed.wait_for(arrived, PATIENCE_SECONDS):
                raise RuntimeError("a message got no reply")
            return self._arrived.pop(token)
