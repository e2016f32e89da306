"""The page, in a real browser, against the real functions."""

import base64
import io
import re
import wave

from playwright.sync_api import expect

from shared.outcomes import Answer, Failure
from shared.texts import Texts
from shared.turns import digest
from tests.infra.playground.driver import picture
from tests.infra.playground.test_trace import keep_turn

OFFLINE_MARK = Texts("zh-TW")("offline.mark")
HTML = '<img src=x onerror="window.hacked=1"><script>window.hacked=1</script><b>粗體</b>'


def test_two_links_are_two_steps_and_one_reply(screen):
    page = screen.page
    expect(page.locator("#model")).to_contain_text("The offline model is answering")

    screen.do(screen.button("Two links").click)

    expect(screen.answers).to_contain_text(["冷泡茶", "手沖咖啡"])
    expect(screen.rows.locator("b")).to_have_text(
        ["webhook", "chat", "content", "content", "reply"]
    )
    expect(screen.rows.nth(2)).to_contain_text(re.compile(r"\d+ tokens · \$0\.\d{4}"))
    expect(screen.rows.last).to_contain_text("sent with the reply token")
    screen.rows.nth(3).click()
    expect(page.get_by_role("group", name="Input")).to_contain_text("/samples/coffee.html")
    expect(page.get_by_role("group", name="Outcome")).to_contain_text("手沖咖啡")


def test_a_quick_reply_is_a_turn_of_its_own(screen, web):
    screen.say(web.page("陽台種菜", "九層塔要曬足六小時。"))

    screen.do(screen.page.locator("#quick").get_by_role("button", name="簡短版").click)

    expect(screen.asked).to_contain_text("簡短版")
    expect(screen.answers.first).to_contain_text("陽台種菜")


def test_a_turn_is_drawn_while_it_runs(screen, site):
    loading = screen.page.get_by_role("status", name="The bot is working")

    with site.playground.proxy.held():
        screen.begin(screen.button("Question").click)
        expect(loading).to_be_visible()
        expect(screen.rows.nth(1)).to_contain_text("running")

    expect(screen.delivery).to_have_text("Replied")
    expect(loading).to_be_hidden()


def test_a_late_answer_with_no_quota_waits_behind_a_cards_button(screen):
    page = screen.page
    screen.switch("Slow the model")
    screen.switch("Empty the push quota")

    screen.say("慢慢想沒關係")

    expect(screen.delivery).to_have_text("Parked")
    expect(page.locator("#axis")).to_contain_text("reply window")
    screen.do(screen.answers.locator(".flex-bubble").get_by_role("button", name="查看結果").click)
    expect(screen.delivery).to_have_text("Replied")
    expect(screen.answers.locator(".bubble").first).to_contain_text(OFFLINE_MARK)


def test_photos_sent_together_get_one_answer(screen):
    screen.choose(
        "Send photos or a video",
        ("red.png", "image/png", picture("red")),
        ("blue.png", "image/png", picture("blue")),
    )

    expect(screen.asked.get_by_alt_text("Photo")).to_have_count(2)
    expect(screen.asked.get_by_alt_text("Photo").first).to_have_js_property("naturalWidth", 64)
    expect(screen.answers).to_contain_text([re.compile("#ff0000.*#0000ff", re.DOTALL)])


def test_the_sample_photo_and_file_are_read(screen):
    screen.do(screen.button("Photo").click)
    expect(screen.answers.first).to_contain_text("720")

    screen.do(screen.button("File").click)
    expect(screen.answers.first).to_contain_text("管委會")


def test_in_a_group_only_a_mention_is_answered_and_the_answer_quotes_it(screen):
    page = screen.page
    screen.button("Group").click()
    page.get_by_label("Send as").select_option("美玲")
    screen.box.fill("大家週六有空嗎")
    screen.begin(screen.button("Send").click)
    expect(page.locator("#trace")).to_contain_text("No reply owed")
    expect(page.locator("#turns")).to_contain_text("[overheard] 大家週六有空嗎")

    screen.button("Mention the bot").click()
    page.keyboard.insert_text("講個笑話")
    screen.do(screen.button("Send").click)

    expect(screen.asked.locator(".mention")).to_have_text("@小幫手")
    expect(screen.answers.locator("blockquote")).to_have_text("美玲@小幫手 講個笑話")
    screen.button("1:1").click()
    expect(page.locator("#messages")).not_to_contain_text("講個笑話")


def test_a_killed_agent_still_answers_once(screen):
    screen.switch("Kill an agent")

    screen.say("你還在嗎")

    expect(screen.answers).to_have_count(1)
    expect(screen.answers).to_contain_text(OFFLINE_MARK)
    for mark in ("2 attempts", "process killed", "cold start"):
        expect(screen.rows.nth(1)).to_contain_text(mark)


def test_html_stays_text_everywhere(screen):
    page = screen.page
    screen.say(HTML)
    screen.rows.nth(1).click()
    expect(screen.asked.locator(".bubble")).to_have_text(HTML)
    expect(page.get_by_role("group", name="Input")).to_contain_text(HTML)
    expect(page.locator("#turns")).to_contain_text(HTML)

    screen.choose("Send a file", (f"{HTML}.txt", "text/plain", HTML.encode()))

    expect(screen.asked).to_contain_text(HTML)
    expect(screen.answers.first).to_contain_text(HTML)
    assert page.locator("main script, main img[src=x], main b:text-is('粗體')").count() == 0
    assert page.evaluate("window.hacked") is None


def test_a_quoted_message_can_be_unsent_and_its_turn_is_erased(screen, web):
    page = screen.page
    screen.say(web.page("傳錯的連結", "這不該被留下。"))
    turn = page.locator("#trace").get_attribute("data-turn")
    first = page.locator(f'.entry[data-id="{screen.asked.locator("..").get_attribute("data-id")}"]')
    screen.from_menu(first, "Quote")
    screen.say("重點是什麼")
    expect(screen.asked.locator("blockquote")).to_contain_text(web.url)

    screen.do(lambda: screen.from_menu(first, "Unsend"))

    expect(first).to_have_text("小安 unsent a message")
    expect(page.locator(".person blockquote").last).to_have_text("This message is unavailable.")
    page.get_by_label("Turn", exact=True).select_option(turn)
    expect(page.locator("#no-trace")).to_contain_text("erased")


def test_a_group_message_is_edited_in_its_place_and_the_draft_comes_back(screen):
    screen.button("Group").click()
    screen.say("週六十點集合")
    screen.box.fill("寫到一半")
    screen.from_menu(screen.asked, "Edit")
    expect(screen.box).to_have_value("週六十點集合")

    assert screen.say("週日九點集合")["kind"] == "edit"

    expect(screen.asked).to_contain_text(re.compile("週日九點集合.*edited"))
    expect(screen.page.locator("body")).not_to_contain_text("週六十點集合")
    expect(screen.box).to_have_value("寫到一半")


def test_a_slow_double_click_does_not_press_the_button_that_takes_the_first_ones_place(screen):
    page = screen.page
    screen.say("/aloud off")
    # The page's clock must not depend on how fast this machine answers.
    page.evaluate("Object.defineProperty(MouseEvent.prototype, 'timeStamp', {value: 0})")
    screen.do(page.locator("#quick").get_by_role("button", name="開啟語音回覆").click)
    next_one = page.locator("#quick").get_by_role("button", name="關閉語音回覆")
    next_one.click()

    screen.say("/aloud")
    expect(screen.answers).to_contain_text("語音回覆開著")
    screen.do(lambda: next_one.press("Enter"))


def test_text_that_is_pasted_with_a_picture_is_kept(screen):
    paste = """async ([text, bytes]) => {
      const image = new Blob([Uint8Array.from(bytes)], { type: "image/png" });
      const both = new ClipboardItem({ "text/plain": text, "image/png": image });
      await navigator.clipboard.write([both]);
    }"""
    screen.page.evaluate(paste, ["這是什麼", list(picture("red"))])

    assert screen.do(lambda: screen.box.press("ControlOrMeta+v"))["kind"] == "photos"
    expect(screen.box).to_have_value("這是什麼")


def test_a_stopped_server_is_named_and_the_message_stays_in_the_box(screen):
    screen.page.route("**/api/act", lambda route: route.abort(), times=1)
    screen.box.fill("還在嗎")
    screen.box.press("Enter")

    expect(screen.page.locator("#refusal")).to_contain_text("the playground has stopped")
    expect(screen.box).to_have_value("還在嗎")


def test_a_location_answers_the_bots_question_with_cards(screen):
    screen.do(screen.button("Nearby").click)
    screen.page.locator("#quick").get_by_role("button", name="分享位置").click()
    screen.button("赤崁樓").click()

    screen.do(screen.button("Send location").click)

    expect(screen.asked).to_contain_text("22.9975, 120.2025")
    link = screen.answers.locator(".flex-bubble a").first
    expect(link).to_have_attribute("href", re.compile("^https://www.google.com/maps/"))


def test_a_voice_note_is_recorded_as_wav(screen):
    screen.button("Send a voice note").click()
    screen.button("Record").click()
    expect(screen.page.locator("#voice-status")).to_have_text(re.compile(r"Recording… \d+ s"))

    sent = screen.do(screen.button("Stop and send").click)

    with wave.open(io.BytesIO(base64.b64decode(sent["uploads"][0]["data"]))) as note:
        assert note.getnframes() > 0
    expect(screen.asked.locator("audio")).to_be_visible()
    expect(screen.rows.nth(1).locator("b")).to_have_text("voice")


def test_the_keyboard_alone_sends_and_opens_a_step(screen):
    page, keyboard = screen.page, screen.page.keyboard
    expect(screen.box).to_be_focused()
    keyboard.type("one")
    keyboard.press("Shift+Enter")
    keyboard.type("two")
    # An input method's Enter only picks a character.
    screen.box.dispatch_event("keydown", {"key": "Enter", "isComposing": True})

    assert screen.do(lambda: keyboard.press("Enter"))["text"] == "one\ntwo"

    for _ in range(50):
        keyboard.press("Tab")
        if page.evaluate("document.activeElement.matches('.row[data-id=\"1\"]')"):
            break
    keyboard.press("Enter")
    expect(page.get_by_role("group", name="Input")).to_contain_text("one")


def test_tab_passes_a_long_chat_and_the_arrows_reach_each_message(screen, api):
    page, keyboard = screen.page, screen.page.keyboard
    for n in range(12):
        api.act("text", chat="group", text=f"第{n}則 https://a.test/{n}")
    screen.button("Group").click()
    expect(page.locator(".entry").last).to_contain_text("第11則")

    page.get_by_role("region", name="Messages").focus()
    for _ in range(6):  # The newest message's link and four buttons, and then the box.
        keyboard.press("Tab")
    expect(screen.box).to_be_focused()

    for key in ("Shift+Tab", "ArrowUp", "ArrowUp", "Tab"):
        keyboard.press(key)
    expect(page.get_by_role("link", name="https://a.test/9")).to_be_focused()
    keyboard.press("Escape")
    expect(screen.box).to_be_focused()


def test_a_draft_and_its_chat_survive_a_reload(screen):
    page = screen.page
    screen.button("Group").click()
    page.get_by_label("Send as").select_option("美玲")
    screen.button("Mention the bot").click()
    page.keyboard.insert_text("/help")

    page.reload()

    expect(screen.button("Group")).to_have_attribute("aria-pressed", "true")
    sent = screen.do(lambda: screen.box.press("Enter"))
    assert (sent["text"], sent["member"], sent["mention"]) == ("@小幫手 /help", "美玲", True)


def test_a_link_keeps_its_chinese_and_its_brackets(screen, api):
    urls = ["https://a.test/wiki/臺北_(消歧義)", "https://a.test/Go_(game)", "https://a.test/x"]
    text = f"😀{urls[0]}，{urls[1]} (見 {urls[2]})"
    api.act("text", chat="group", text=text)

    screen.button("Group").click()

    bubble = screen.page.locator(".person .bubble").last
    expect(bubble).to_have_text(text)
    assert [link.get_attribute("href") for link in bubble.locator("a").all()] == urls


def test_older_turns_are_listed_and_show_why_they_failed(screen, site):
    page, store = screen.page, site.playground.records.store
    keep_turn(store, digest("raised"), outcome=Failure("出錯了", detail="KeyError: 'sides'"))
    keep_turn(store, digest("unreadable"), outcome=Answer(7))
    for n in range(25):
        keep_turn(store, digest("newer", str(n)))
    turns = page.get_by_label("Turn", exact=True)

    screen.button("List older turns").click()

    why = page.get_by_role("group", name="Why step 1 (chat) failed")
    turns.select_option(digest("raised"))
    expect(why).to_have_text("KeyError: 'sides'")
    turns.select_option(digest("unreadable"))
    expect(why).to_contain_text('"text": 7')
    expect(page.locator("#connection")).to_be_hidden()
    expect(turns.locator("option").first).to_contain_text("GMT+8")


def test_a_narrow_dark_window_needs_no_sideways_scrolling(screen):
    page = screen.page
    background = "getComputedStyle(document.body).backgroundColor"
    light = page.evaluate(background)
    page.set_viewport_size({"width": 340, "height": 700})
    page.emulate_media(color_scheme="dark")

    screen.say("W" * 300)
    screen.rows.nth(1).click()

    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    assert page.evaluate(background) != light
