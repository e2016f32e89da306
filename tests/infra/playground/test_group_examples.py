"""The examples for a family, clicked in a real browser."""

from playwright.sync_api import expect


def test_the_scam_catch_up_and_interpreter_examples_play_through(screen):
    for example, shown in (
        ("Scam link", "165 反詐騙專線"),
        ("Catch up", "美玲：小安你可以開車去接阿嬤嗎？"),
        ("Interpreter", "口譯結束了。"),
    ):
        screen.button(example).click()
        expect(screen.page.locator(".phone")).to_contain_text(shown, timeout=60_000)
    expect(screen.page.locator(".phone")).to_contain_text("阿嬤已經吃藥了")
    screen.say("/listen off")


def test_the_sample_invoices_codes_can_be_read(screen):
    screen.button("Invoice").click()
    expect(screen.page.locator(".phone")).to_contain_text("雞腿便當、紅茶 $135", timeout=60_000)
