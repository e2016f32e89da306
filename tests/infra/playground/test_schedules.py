"""LINE's time picker and the jump to the next firing, in the page."""

from playwright.sync_api import expect


def test_a_reminder_is_moved_with_the_picker_and_jumped_to(screen):
    page = screen.page
    screen.say("/remind 2d 看牙醫")
    screen.button("改時間").click()
    picker = page.get_by_label("Time", exact=True)
    picker.fill(f"{int(picker.input_value()[:4]) + 1}-03-04T05:06")
    screen.do(screen.button("Send time").click)
    expect(screen.answers.last).to_contain_text("05:06")

    page.set_viewport_size({"width": 400, "height": 700})
    screen.button("Group").click()
    screen.box.focus()
    for _ in range(7):
        page.keyboard.press("Tab")
    expect(screen.button("Jump to the next firing")).to_be_focused()
    screen.do(lambda: page.keyboard.press("Enter"))

    expect(screen.answers.last).to_be_in_viewport()
    expect(screen.answers).to_contain_text(["⏰ 看牙醫"])
    expect(screen.answers).to_contain_text(["05:06"])
    expect(screen.rows.locator("b")).to_have_text(["schedule", "reminders", "reply"])
    screen.button("Jump to the next firing").click()
    expect(page.locator("#refusal")).to_contain_text("Nothing is scheduled")
