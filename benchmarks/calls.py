"""Ten voice calls at once for a minute, through one `web` process. It needs Linux.

    python -m benchmarks.calls

Each caller speaks without a pause, in the page's 40 ms frames, and the stand-in answers each frame
with 40 ms of sound. A frame carries the time at which it was sent. The same is then done straight
to the stand-in, and the difference is what the relay adds. It fails if a bar is missed.
"""

import argparse
import asyncio
import base64
import json
import ssl
import statistics
import struct
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlencode, urlsplit

import psutil
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.speed.memory import BAR, _cloud_clients
from benchmarks.speed.rig import megabytes
from functions.reply.limits import walk
from functions.web.call import SEATS, SOCKET
from infra.local.sandbox import Sandbox
from infra.loopback import Request
from infra.standins.events import Person, new_id
from infra.standins.live import Session
from shared import manifest

ADDRESS = "https://bot.example"
FRAME_SECONDS, UP_BYTES, DOWN_BYTES = 0.04, 1280, 1920
FRAMES_A_TURN = 125
MAX_ADDED_SECONDS = 0.02
_STAMP = struct.Struct("<qd")
_PATH = "/ws/google.ai.generativelanguage.v1beta.GenerativeService.BidiGenerateContent"
_SETUP = {"model": "models/gemini-3.8-live", "generationConfig": {"responseModalities": ["AUDIO"]}}


@dataclass
class Heard:
    numbers: list[int] = field(default_factory=list)
    delays: list[float] = field(default_factory=list)


def echo(session: Session, kind: str, frame: Any) -> None:
    """A turn ends every five seconds, so that captions, history and charging are part of it."""
    if kind == "frame":
        if _STAMP.unpack_from(frame)[0] % FRAMES_A_TURN == 0:
            session.heard("今天天气怎么样")
            session.say("今天是晴天", seconds=0)
        session.play(frame.ljust(DOWN_BYTES, b"\0"))


async def talk(
    socket: ClientConnection,
    frames: int,
    wrap: Callable[[bytes], Any],
    unwrap: Callable[[Any], bytes | None],
) -> Heard:
    heard = Heard()

    async def listen() -> None:
        async for message in socket:
            if sound := unwrap(message):
                number, sent_at = _STAMP.unpack_from(sound)
                heard.numbers.append(number)
                heard.delays.append(time.perf_counter() - sent_at)
                if number == frames - 1:
                    return

    listening, started = asyncio.create_task(listen()), time.perf_counter()
    for number in range(frames):
        await asyncio.sleep(started + number * FRAME_SECONDS - time.perf_counter())
        await socket.send(wrap(_STAMP.pack(number, time.perf_counter()).ljust(UP_BYTES, b"\0")))
    await asyncio.wait([listening], timeout=10)
    await socket.close()
    return heard


async def relayed(port: int, cookie: str, frames: int) -> Heard:
    headers = {"Origin": ADDRESS, "Cookie": cookie}
    url = f"ws://127.0.0.1:{port}{SOCKET}"
    socket = await connect(url, additional_headers=headers, proxy=None, open_timeout=60)
    assert json.loads(await socket.recv())["type"] == "ready"
    return await talk(socket, frames, bytes, lambda got: got if isinstance(got, bytes) else None)


async def direct(environment: dict[str, str], frames: int) -> Heard:
    def wrap(frame: bytes) -> str:
        audio = {"mimeType": "audio/pcm;rate=16000", "data": base64.b64encode(frame).decode()}
        return json.dumps({"realtimeInput": {"audio": audio}})

    def unwrap(message: bytes) -> bytes | None:
        turn = json.loads(message).get("serverContent", {}).get("modelTurn")
        return base64.b64decode(turn["parts"][0]["inlineData"]["data"]) if turn else None

    url = environment["FANLINE_LIVE_URL"].replace("https", "wss") + _PATH
    trust = ssl.create_default_context(cafile=environment["SSL_CERT_FILE"])
    socket = await connect(url, ssl=trust, additional_headers={"x-goog-api-key": "k"}, proxy=None)
    await socket.send(json.dumps({"setup": _SETUP}))
    await socket.recv()
    return await talk(socket, frames, wrap, unwrap)


async def together(calls: list[Any], meanwhile: Callable[[], None] = lambda: None) -> list[Heard]:
    running = asyncio.gather(*calls)
    while not (await asyncio.wait([running], timeout=2))[0]:
        await asyncio.to_thread(meanwhile)
    return list(running.result())


def signed_in(sandbox: Sandbox) -> str:
    """The cookie of a new user, who has followed the link that /call gave."""
    line, before = sandbox.line, len(sandbox.line.delivered)
    sandbox.post(Person(line, new_id("U")).text("/call"))
    with line.changed:
        line.changed.wait_for(lambda: len(line.delivered) > before, timeout=90)
    link = next(node["uri"] for node in walk(line.delivered[before].messages) if "uri" in node)
    form = urlencode({"key": "#" + urlsplit(link).fragment}).encode()
    headers = {"origin": ADDRESS, "content-type": "application/x-www-form-urlencoded"}
    entered = sandbox.stack.routed(Request("POST", "/my/in", headers, form))
    return entered.headers["Set-Cookie"].partition(";")[0]


def percentile(calls: list[Heard], share: int) -> float:
    return statistics.quantiles([d for each in calls for d in each.delays], n=100)[share - 1]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=10, choices=range(1, SEATS + 1))
    parser.add_argument("--seconds", type=int, default=60)
    asked = parser.parse_args()
    frames, pages = round(asked.seconds / FRAME_SECONDS), list[float]()
    environment = {"FANLINE_PUBLIC_URL": ADDRESS, "FANLINE_MONTHLY_BUDGET": "100000"}
    with tempfile.TemporaryDirectory() as data, Sandbox(environment, Path(data)) as sandbox:
        web, live = sandbox.stack.fleet.processes["web"], sandbox.live
        assert live
        live.respond = echo
        cookies = [signed_in(sandbox) for _ in range(asked.calls)]

        def load_page() -> None:
            started = time.perf_counter()
            assert web.call(Request("GET", "/my/call/", {"cookie": cookies[0]})).status == 200
            pages.append(time.perf_counter() - started)

        asyncio.run(relayed(web._port, cookies[0], 5))  # The first call loads the SDK.
        process = psutil.Process(web.pid)
        (worker,) = process.children()
        before = sum(worker.cpu_times()[:2])
        calls = asyncio.run(together([relayed(web._port, c, frames) for c in cookies], load_page))
        cpu = (sum(worker.cpu_times()[:2]) - before) / asked.seconds
        memory = megabytes(process, peak=True) + _cloud_clients()
        alone = asyncio.run(together([direct(live.environment, frames // 4) for _ in cookies]))

    lost = sum(frames - len(each.numbers) for each in calls)
    in_order = all(each.numbers == list(range(frames)) for each in calls)
    added = percentile(calls, 50) - percentile(alone, 50)
    share = memory / manifest.functions()["web"].memory_mb
    print(
        f"{asked.calls} calls for {asked.seconds} s: {lost} of {frames * asked.calls} frames lost"
    )
    for name, heard in (("through the relay", calls), ("without it", alone)):
        median, worst = (percentile(heard, each) * 1000 for each in (50, 99))
        print(f"Round trip {name}: median {median:.1f} ms, 99th percentile {worst:.0f} ms")
    print(f"The relay adds {added * 1000:.1f} ms, and uses {cpu:.2f} of a CPU")
    print(f"Peak memory: {memory:.0f} MB, {share:.2f} of the function's")
    print(f"The page meanwhile: median {statistics.median(pages) * 1000:.0f} ms")
    return 0 if in_order and added < MAX_ADDED_SECONDS and share < BAR else 1


if __name__ == "__main__":
    sys.exit(main())
