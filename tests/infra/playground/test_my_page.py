"""The signed-in page in a browser as wide as a phone, served by real processes."""

import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from functions.notes.kinds import Item
from functions.reminders.kinds import Reminder
from infra.checks import page, probe
from infra.checks.targets import Local
from infra.standins.events import Person, new_id
from tests.support.bot import Reply, eventually
from tests.support.household import furnish
from tests.support.kept import keep, kept

FAULTS = Path(__file__).with_name("page_faults.js").read_text()


@pytest.fixture(scope="module")
def signed_in(site, tab):
    sandbox, problems = site.playground.sandbox, []
    person = Person(sandbox.line, new_id("U"))

    def say(text):
        sandbox.post(event := person.text(text))
        delivered, token = sandbox.line.delivered, event["replyToken"]
        return Reply(eventually(lambda: [each for each in delivered if each.token == token]))

    furnish(sandbox, person)
    keep(sandbox, person, Item("購物清單", "W" * 60))
    say("/畫 一隻貓")
    tab.on("console", lambda each: "Policy" in each.text and problems.append(each.text))
    tab.on("request", lambda each: each.url.startswith(site.url) or problems.append(each.url))
    tab.set_viewport_size({"width": 375, "height": 700})
    tab.goto(say("給我看我的資料").links[0])
    assert tab.evaluate(FAULTS) == []
    tab.get_by_role("button", name="登入").click()
    tab.wait_for_url(f"{site.url}/my/")
    yield
    # This also keeps its reminders away from the playground's other tests.
    tab.goto(f"{site.url}/my/forget")
    tab.get_by_role("checkbox").check()
    tab.get_by_role("button", name="刪除我的所有資料").click()
    eventually(lambda: not kept(sandbox, person, Reminder), "the erasure")
    assert problems == []


@pytest.fixture
def phone(site, tab, signed_in):
    tab.goto(f"{site.url}/my/")
    return tab


def follow(phone, *names):
    for name in names:
        with phone.expect_navigation():
            phone.get_by_role("main").get_by_role("link", name=name).first.click()


def assert_usable(phone):
    for scheme in ("light", "dark"):
        phone.emulate_media(color_scheme=scheme)
        assert phone.evaluate(FAULTS) == [], scheme


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ((), "本月支出"),
        (("提醒",), "吃血壓藥"),
        (("清單",), "牛奶"),
        (("帳本", "餐飲"), "家庭聚餐"),
        (("收藏", "房屋租約"), "押金"),
        (("量測紀錄",), "128/82"),
        (("我記得的事",), "花生"),
        (("設定",), "每月預算"),
        (("刪除我的所有資料",), "無法復原"),
    ],
)
def test_each_section_fits_and_is_readable_in_light_and_dark(phone, path, words):
    follow(phone, *path)
    expect(phone.get_by_role("main")).to_contain_text(words)
    assert_usable(phone)


def test_a_picture_is_shown(phone):
    follow(phone, "圖片和網頁")
    expect(phone.get_by_role("img")).to_have_js_property("naturalWidth", 768)
    assert_usable(phone)


def test_the_library_is_searched(phone):
    follow(phone, "收藏")
    phone.get_by_role("searchbox").fill("五花肉")
    phone.keyboard.press("Enter")
    expect(phone.get_by_role("listitem")).to_have_count(1)
    assert_usable(phone)


def test_an_entry_is_edited_and_that_is_undone_by_keyboard(phone):
    follow(phone, "帳本", "午餐")
    phone.get_by_label("金額").fill("一百多")
    phone.keyboard.press("Enter")
    expect(phone.get_by_role("alert")).to_be_focused()
    assert_usable(phone)
    phone.get_by_label("金額").fill("150")
    phone.keyboard.press("Enter")
    expect(phone.get_by_role("status")).to_be_focused()
    expect(phone.locator(".total")).to_contain_text("$12,490")
    assert_usable(phone)
    phone.keyboard.press("Tab")
    phone.keyboard.press("Enter")
    expect(phone.locator(".total")).to_contain_text("$12,460")


def test_everything_is_downloaded(phone):
    follow(phone, "下載資料")
    assert_usable(phone)
    with phone.expect_download() as started:
        phone.get_by_role("link", name="全部資料").click()
    assert "全聯" in zipfile.ZipFile(started.value.path()).read("ledger.csv").decode()


def test_doctor_tries_the_page_and_notices_an_address_that_leads_elsewhere(site):
    findings = probe.check(Local(site.playground.sandbox.stack.services), ["web"])
    statuses = {each.check: each.status for each in findings}
    assert statuses["signed-in page"] == statuses["function web"] == "ok"
    assert page.check(f"{site.url}/elsewhere").status == "FAIL"
