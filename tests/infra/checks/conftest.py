import os

import pytest

from infra import cli, loopback
from infra.standins.gemini import GeminiStandIn
from infra.standins.line import LineSimulator
from infra.standins.live import LiveStandIn
from tests.infra.checks.admin import Google
from tests.infra.checks.scene import KEY, SECRET, TOKEN, Scene, capable
from tests.support.bot import clean_environment


@pytest.fixture
def scene(monkeypatch, tmp_path, capsys):
    """The operator's terminal, with settings that name stand-ins for LINE and Gemini."""

    def fanline(*arguments):
        status = cli.main(arguments)
        printed = capsys.readouterr()
        return status, printed.out + printed.err

    made = Scene(LineSimulator(SECRET, TOKEN), GeminiStandIn(capable), fanline)
    with (
        loopback.Server(made.handle_line) as line,
        loopback.Server(made.handle_gemini) as gemini,
        loopback.Server(made.handle_webhook) as webhook,
        loopback.Server(made.feeds.handle) as feeds,
        LiveStandIn(lambda session, kind, _: kind == "text" and session.say("Hello.")) as live,
    ):
        made.url = f"https://127.0.0.1:{webhook.port}/webhook"
        settings = {
            "LINE_CHANNEL_SECRET": SECRET,
            "LINE_CHANNEL_ACCESS_TOKEN": TOKEN,
            "GEMINI_API_KEY": KEY,
            "LINE_API_URL": line.url,
            "GOOGLE_GEMINI_BASE_URL": gemini.url,
            "FANLINE_MONEY_URL": feeds.url,
            **live.environment,
        }
        monkeypatch.setattr(os, "environ", clean_environment(**settings))
        monkeypatch.chdir(tmp_path)  # Away from any .env.
        monkeypatch.setattr("google.auth.default", made.find_credentials)
        monkeypatch.setattr("signal.signal", lambda *_: None)
        monkeypatch.setattr("shared.base.clock.Clock.sleep", lambda *_: None)
        monkeypatch.setattr("infra.checks.webhook.PAUSE_SECONDS", 0)
        yield made


@pytest.fixture
def google(monkeypatch):
    """The APIs that `doctor` reads a project's configuration from."""
    made = Google()
    with loopback.Server(made.handle) as server:
        monkeypatch.setattr("infra.checks.cloud.ADDRESS", server.url + "/{api}")
        yield made
