"""End-to-end tests share one running bot per back end, and keep apart by using new users."""

import contextlib
import math
import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

from functions.reminders.kinds import agenda
from infra.errors import OperatorError
from infra.local import emulators
from infra.local.backends import EMBEDDED, EMULATORS
from infra.local.sandbox import Sandbox
from infra.standins.events import new_id
from tests.support.bot import BOTS, Bot, clean_environment
from tests.support.family import NAMES
from tests.support.github import GITHUB_TOKEN, GitHub
from tests.support.loopback_only import sitecustomize  # noqa: F401 - guards this process too
from tests.support.meteo import Meteo
from tests.support.model import handing_over
from tests.support.reminders import at, is_learning
from tests.support.staged import START, Stage, StagedBot
from tests.support.web import Web

ADMIN = new_id("U", "admin")

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        item.add_marker(pytest.mark.xdist_group(worker_group(item)))


def worker_group(item):
    """Tests that share a slow fixture go to one worker, so that it is started only once."""
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    if "emulator_hosts" in item.fixturenames or parameters.get("backend") == EMULATORS:
        return EMULATORS
    return EMBEDDED if "sandboxes" in item.fixturenames else str(item.path.parent)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI has everything that the tests need, so there a skip is a failure."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"Skipped in CI: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def emulator_hosts(tmp_path_factory):
    try:
        emulators.find_jars()
    except OperatorError as missing:
        pytest.skip(str(missing))
    with contextlib.closing(emulators.Emulators(tmp_path_factory.mktemp("emulators"))) as running:
        os.environ.update(running.environment)
        yield running.environment


@pytest.fixture(params=[EMBEDDED, EMULATORS])
def backend(request):
    if request.param == EMULATORS:
        request.getfixturevalue("emulator_hosts")
    return request.param


@pytest.fixture(scope="session")
def web():
    served = Web()
    yield served
    served.server.close()


@pytest.fixture(scope="session")
def sandboxes(request, web):
    """Running bots by back end and settings, each started on first use."""
    running = {}
    with contextlib.ExitStack() as closing:

        def sandbox(kind, **overrides):
            key = (kind, *sorted(overrides.items()))
            if key not in running:
                hosts = request.getfixturevalue("emulator_hosts") if kind == EMULATORS else {}
                defaults = {"FANLINE_ADMINS": ADMIN, "GITHUB_TOKEN": GITHUB_TOKEN}
                environment = clean_environment(
                    **{**web.settings, **hosts, **defaults, **overrides}
                )
                data = Path(closing.enter_context(tempfile.TemporaryDirectory()))
                running[key] = closing.enter_context(Sandbox(environment, data, kind))
            return running[key]

        yield sandbox


@pytest.fixture
def bot(staged, request):
    """The staged bot. A `bot` mark on the test or its module gives `staged` its arguments."""
    mark = request.node.get_closest_marker("bot")
    return staged(**mark.kwargs if mark else {})


@pytest.fixture
def person(bot):
    return bot.person()


@pytest.fixture
def real_bot(sandboxes, backend):
    """The bot as real processes, once on each back end."""
    return Bot(sandboxes(backend))


@pytest.fixture
def bot_with(sandboxes):
    """The bot on the embedded back end. Each new set of settings costs a few seconds to start."""
    return lambda **overrides: Bot(sandboxes(EMBEDDED, **overrides))


@pytest.fixture
def staged(web, tmp_path_factory, monkeypatch):
    """Makes the bot in this process, on a simulated clock. Settings are free, and so is waiting.

    `start` is the simulated time to begin at, as a timestamp. With `to`, triage hands that agent
    every message for which the test has no other script.
    """
    with contextlib.ExitStack() as closing:

        def make(start=START, to=None, **overrides):
            defaults = {"FANLINE_ADMINS": ADMIN, "GITHUB_TOKEN": GITHUB_TOKEN}
            environment = {**web.settings, **defaults, **overrides}
            stage = Stage(environment, tmp_path_factory.mktemp("staged"), closing, start)
            made = StagedBot(stage, monkeypatch)
            monkeypatch.setattr(web.meteo, "now", stage.kernel.now)
            made.model.triage_otherwise = handing_over(to) if to else None
            return made

        yield make


@pytest.fixture(autouse=True)
def every_model_call_is_scripted():
    BOTS.clear()
    yield
    assert [call for bot in BOTS for call in bot.model.unscripted] == []


@pytest.fixture
def family(bot):
    """A group whose members have display names."""
    members = bot.group(len(NAMES))
    bot.line.names = {member.user: name for member, name in zip(members, NAMES, strict=True)}
    return members


@pytest.fixture
def meteo(web, monkeypatch):
    served = Meteo()
    served.now = web.meteo.now  # The staged bot's clock, if that was made first.
    monkeypatch.setattr(web, "meteo", served)
    for path, handle in served.routes.items():
        monkeypatch.setitem(web.routes, path, handle)
    return served


@pytest.fixture
def github(web):
    return GitHub(web)


@pytest.fixture
def monday(staged, monkeypatch):
    """Makes the bot at 10:00 on Monday 4 January 2027, with no admins.

    Ticks come twice a day and look that far ahead, so that days pass quickly, unless `real_ticks`.
    """

    def make(real_ticks=False, **settings):
        bot = staged(start=at("2027-01-04 10:00"), **{"FANLINE_ADMINS": "", **settings})
        if not real_ticks:
            bot.tick_seconds = 12 * 3600
            monkeypatch.setattr(agenda, "AHEAD_SECONDS", 13 * 3600)
        # Facts are learned from idle conversations, which would use up the scripted answers.
        bot.queue.delay = lambda message: math.inf if is_learning(message) else 0.01
        return bot

    return make
