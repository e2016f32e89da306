"""Pictures, speech, a report and the rich menu, in a real browser against the real functions."""

import re

from playwright.sync_api import expect

from infra.checks import probe
from infra.checks.targets import Local
from shared.texts import Texts
from tests.infra.playground.driver import picture
from tests.support.bot import eventually


def unsend(screen, api, message, path):
    assert api.request("GET", path).status_code == 200
    screen.from_menu(message, "Unsend")
    eventually(lambda: api.request("GET", path).status_code == 404, "the file to go")


def shown_picture(screen, width):
    image = screen.answers.get_by_alt_text("Picture")
    expect(image).to_have_js_property("naturalWidth", width)
    return image.get_attribute("src")


def test_a_tile_of_the_menu_sends_its_message(screen):
    screen.button("Show the rich menu").click()
    assert screen.do(screen.button("所有功能").click)["text"] == "/說明"
    expect(screen.answers.first).to_contain_text(Texts("zh-TW")("can.reminders"))


def test_a_bare_command_leads_to_a_picture(screen, api):
    screen.say("/畫")
    screen.do(screen.button(Texts("zh-TW")("button.draw_example")).click)
    path = shown_picture(screen, 768)
    unsend(screen, api, screen.page.locator(".person", has_text="/畫").last, path)


def test_a_photo_is_changed_and_unsending_the_request_deletes_the_result(screen, api):
    screen.choose("Send photos or a video", ("a.png", "image/png", picture("red", (300, 600))))
    screen.say("改成水彩畫")
    path = shown_picture(screen, 384)
    unsend(screen, api, screen.asked, path)


def test_speech_plays_for_as_long_as_its_message_says(screen, api):
    screen.do(screen.button("Speak").click)
    player = screen.answers.get_by_label("Speech")
    expect(player).to_have_js_property("readyState", 4)
    message = api.state()["chats"]["direct"]["entries"][-1]["message"]
    assert abs(player.evaluate("audio => audio.duration * 1000") - message["duration"]) < 100
    path = player.get_attribute("src")
    assert api.request("HEAD", path).headers["Content-Type"] == "audio/mpeg"
    unsend(screen, api, screen.asked, path)


def test_a_report_opens_as_a_page_that_fits_a_phone_in_light_and_dark(screen, api):
    screen.do(screen.button("Research").click)
    expect(screen.answers).to_have_count(2)
    with screen.page.expect_popup() as opened:
        screen.answers.get_by_role("link").click()
    with opened.value as report:
        report.set_viewport_size({"width": 320, "height": 640})
        expect(report.locator("h1")).to_contain_text("洗碗機")
        expect(report.locator("html")).to_have_js_property("scrollWidth", 320)
        for scheme, colour in [("light", r"rgb\(2\d\d,"), ("dark", r"rgb\(\d\d,")]:
            report.emulate_media(color_scheme=scheme)
            expect(report.locator("body")).to_have_css("background-color", re.compile(colour))
        path = report.url.removeprefix(api.url)
    unsend(screen, api, screen.asked, path)


def test_doctor_fetches_a_file_through_the_public_address(site):
    findings = probe.check(Local(site.playground.sandbox.stack.services), ["reply", "media"])
    assert [(each.check, each.status) for each in findings] == [
        ("function reply", "ok"),
        ("function media", "ok"),
    ]
