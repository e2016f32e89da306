"""Terraform is slow, so every test of what it deploys shares two mocked applies."""

import os

import pytest

from infra import cli, loopback
from infra.standins.gemini import GeminiStandIn
from infra.standins.line import LineSimulator
from tests.deploy.inputs import EVERY_VARIABLE, GROWN_MANIFEST, STRAY_FILES
from tests.deploy.scene import KEY, SECRET, TOKEN, Scene, capable
from tests.deploy.workspace import REQUIRED, Workspace
from tests.support.bot import clean_environment


@pytest.fixture(scope="session")
def deployed(tmp_path_factory):
    """The project as it is, in an untidy working copy, given only the three required values."""
    workspace = Workspace(tmp_path_factory.mktemp("deployed"))
    for name in STRAY_FILES:
        (workspace.root / name).parent.mkdir(parents=True, exist_ok=True)
        (workspace.root / name).write_text("not for the cloud")
    return workspace.apply(REQUIRED)


@pytest.fixture(scope="session")
def grown(tmp_path_factory):
    """With agents and a collection added to the manifest alone, and every variable set."""
    return Workspace(tmp_path_factory.mktemp("grown"), GROWN_MANIFEST).apply(EVERY_VARIABLE)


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
    ):
        made.url = f"https://127.0.0.1:{webhook.port}/webhook"
        settings = {
            "LINE_CHANNEL_SECRET": SECRET,
            "LINE_CHANNEL_ACCESS_TOKEN": TOKEN,
            "GEMINI_API_KEY": KEY,
            "LINE_API_URL": line.url,
            "GOOGLE_GEMINI_BASE_URL": gemini.url,
        }
        monkeypatch.setattr(os, "environ", clean_environment(**settings))
        monkeypatch.chdir(tmp_path)  # Away from any .env.
        monkeypatch.setattr("google.auth.default", made.find_credentials)
        monkeypatch.setattr("signal.signal", lambda *_: None)
        monkeypatch.setattr("shared.runtime.clock.Clock.sleep", lambda *_: None)
        monkeypatch.setattr("infra.checks.webhook.PAUSE_SECONDS", 0)
        yield made
