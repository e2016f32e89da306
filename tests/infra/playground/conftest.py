"""One playground and one browser serve all of these tests."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from infra.playground.site import Site
from tests.infra.playground.driver import Api, Screen
from tests.support.bot import PATIENCE_SECONDS, clean_environment

SECRET = "playground-test-secret"
CHROMIUM_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-sync",
    "--no-first-run",
    "--use-fake-device-for-media-stream",
    "--use-fake-ui-for-media-stream",
]


@pytest.fixture(scope="package")
def data(tmp_path_factory):
    return tmp_path_factory.mktemp("playground")


@pytest.fixture(scope="package")
def site(data, web):
    with Site(clean_environment(**web.settings, LINE_CHANNEL_SECRET=SECRET), data) as running:
        yield running


@pytest.fixture
def api(site):
    client = Api(site.url)
    yield client
    for name in client.state()["trouble"]:
        client.switch(name, on=False)


@pytest.fixture(scope="module")
def tab():
    """Shared, because a new one loads its fonts again."""
    names = ("chromium", "chromium-browser", "google-chrome")
    if not (path := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("There is no Chromium on PATH.")
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS)
        page = browser.new_page(permissions=["clipboard-read", "clipboard-write"])
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        yield page


@pytest.fixture
def screen(tab, api):
    """Whatever the test does, the page must raise no error and load nothing from elsewhere."""
    errors, fetched = [], []
    listeners = {
        "pageerror": lambda error: errors.append(error),
        "request": lambda request: fetched.append(request.url.removeprefix("blob:")),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)
    tab.set_viewport_size({"width": 1100, "height": 800})
    tab.emulate_media(color_scheme="light", reduced_motion="reduce")
    tab.goto(f"{api.url}/static/icon.svg")
    tab.evaluate("sessionStorage.clear()")  # The last test's draft and chat.
    tab.goto(api.url)
    expect(tab.locator("#examples button").first).to_be_visible()
    yield Screen(tab)
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert not errors
    assert not [url for url in fetched if not url.startswith((f"{api.url}/", "data:"))]
