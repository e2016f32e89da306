"""A call in Chromium, through the real functions. Its microphone plays a tone again and again."""

import itertools
import math
import shutil
import wave
from array import array

import pytest
from playwright.sync_api import expect, sync_playwright

from infra.checks import call
from infra.standins import offline_live
from shared.texts import Texts
from tests.infra.playground.conftest import CHROMIUM_FLAGS
from tests.support.bot import PATIENCE_SECONDS, Reply, eventually

TEXTS, HERTZ = Texts("zh-TW"), 500
WATCH_THE_SPEAKER = """
window.speaker = { loudest: 0, stopped: 0 };
const { start, stop } = AudioBufferSourceNode.prototype;
AudioBufferSourceNode.prototype.start = function (at) {
  speaker.loudest = Math.max(speaker.loudest, ...this.buffer.getChannelData(0));
  start.call(this, at);
};
AudioBufferSourceNode.prototype.stop = function () { speaker.stopped += 1; stop.call(this); };
"""
REFUSE_THE_MICROPHONE = """() => {
  const refusal = new DOMException("", "NotAllowedError");
  navigator.mediaDevices.getUserMedia = () => Promise.reject(refusal);
}"""


def test_the_framework_still_lets_a_websocket_through(site):
    """functions-framework does not promise it. See functions/web/call/upgrade.py."""
    finding = call.upgrade(site.url)
    assert finding.status == "ok", finding.seen


@pytest.fixture
def phone(tmp_path):
    names = ("chromium", "chromium-browser", "google-chrome")
    if not (path := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("There is no Chromium on PATH.")
    tone = (round(16_000 * math.sin(n * HERTZ * math.tau / 48_000)) for n in range(14_400))
    with wave.open(str(tmp_path / "voice.wav"), "wb") as voice:
        voice.setparams((1, 2, 48_000, 0, "NONE", ""))
        voice.writeframes(array("h", tone).tobytes() + bytes(96_000))
    flags = [*CHROMIUM_FLAGS, f"--use-file-for-fake-audio-capture={tmp_path / 'voice.wav'}"]
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=flags)
        page, errors = browser.new_page(viewport={"width": 375, "height": 700}), []
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        page.add_init_script(WATCH_THE_SPEAKER)
        page.on("pageerror", lambda error: errors.append(error))
        yield page
        assert not errors


def pitch(sound):
    """From the usual distance between upward crossings of a level, in samples at 16 kHz."""
    pairs = enumerate(itertools.pairwise(array("h", sound)))
    ups = [n for n, (before, after) in pairs if before < 500 <= after]
    gaps = sorted(b - a for a, b in itertools.pairwise(ups))
    return 16_000 / gaps[len(gaps) // 2]


def test_speak_hear_interrupt_set_a_reminder_and_find_it_in_the_chat(site, api, phone, monkeypatch):
    sandbox, spoken = site.playground.sandbox, []

    def respond(session, kind, value):
        if kind != "speech":
            offline_live.respond(session, kind, value)
            return
        spoken.append(value)
        if len(spoken) == 1:
            session.heard("讲个故事")
            session.say("从前有一座山", seconds=30, complete=False)
        elif len(spoken) == 2:
            session.heard("等等，90分钟后提醒我吃胃药")
            session.call("act", "90分钟后提醒我吃胃药")

    def button(key):
        return phone.get_by_role("button", name=TEXTS(key), exact=True)

    monkeypatch.setattr(sandbox.live, "respond", respond)
    api.say("我想跟你通話")
    phone.goto(Reply(sandbox.line.delivered[-1:]).links[0])
    button("web.enter").click()
    pushes_left = api.state()["pushes_left"]
    button("call.start").click()

    expect(phone.locator(".bot").first).to_have_text("從前有一座山")
    expect(phone.locator(".user").first).to_have_text("講個故事")
    expect(phone.locator(".result")).to_contain_text("吃胃藥")
    expect(phone.locator(".bot").last).to_contain_text("吃胃藥")
    expect(button("button.undo")).to_be_visible()
    speaker = phone.evaluate("speaker")
    assert speaker["loudest"] == pytest.approx(3000 / 32768, rel=0.01)
    assert speaker["stopped"] > 0
    assert pitch(spoken[0] + spoken[1]) == pytest.approx(HERTZ, rel=0.05)
    button("call.hang_up").click()
    expect(phone.get_by_role("status")).to_have_text(TEXTS("call.over"))
    assert api.state()["pushes_left"] == pushes_left
    api.say("/reminders")
    assert "吃胃藥" in Reply(sandbox.line.delivered[-1:]).text

    button("button.undo").click()  # Other tests share this chat.
    expect(phone.locator(".result").last).to_contain_text(TEXTS("undo.undone"))

    phone.get_by_role("checkbox").check()
    button("call.again").click()
    expect(button("call.hold")).to_be_visible()
    before = len(spoken)
    button("call.hold").click(delay=200)
    eventually(lambda: len(spoken) > before)
    sandbox.stack.fleet.processes["web"].kill()
    expect(phone.get_by_role("status")).to_have_text(TEXTS("call.dropped"))

    phone.evaluate(REFUSE_THE_MICROPHONE)
    button("call.again").click()
    expect(phone.get_by_role("status")).to_have_text(TEXTS("call.refused"))
    phone.evaluate("Object.defineProperty(navigator, 'userAgent', { value: 'Safari Line/15.1' })")
    button("call.again").click()
    expect(phone.get_by_role("status")).to_have_text(TEXTS("call.in_line"))
