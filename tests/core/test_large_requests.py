import threading
import time
from concurrent.futures import ThreadPoolExecutor

from infra.loopback import Server
from infra.standins.gemini import GeminiStandIn, said
from shared.clients import gemini
from shared.prompts import Blob, Prompt, Said
from shared.runtime.clock import Clock
from shared.settings import Settings
from tests.support.bot import eventually


def test_large_attachments_take_turns_and_hold_up_nothing_else(monkeypatch):
    monkeypatch.setattr(gemini, "LARGE_REQUEST_BYTES", 3)
    arrived, release = [], threading.Event()

    def respond(asked):
        if asked.blobs:
            arrived.append(asked)
            release.wait(60)
        return said("ok")

    with Server(GeminiStandIn(respond).handle) as server, ThreadPoolExecutor(5) as pool:
        client = gemini.Gemini(Settings(gemini_key="key", gemini_url=server.url), Clock())

        def ask(part):
            return client.generate(Prompt("task", [Said([part])]), time.time() + 90, id).text

        large = [pool.submit(ask, Blob(b"%PDF-", "application/pdf")) for _ in range(5)]
        eventually(lambda: len(arrived) >= gemini.LARGE_REQUESTS_AT_ONCE)
        assert (ask("hi"), len(arrived)) == ("ok", gemini.LARGE_REQUESTS_AT_ONCE)
        release.set()
        assert [each.result() for each in large] == ["ok"] * 5
