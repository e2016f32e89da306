"""/check, and the warning on a bare link."""

import io
from urllib.parse import quote, unquote

import pytest
from PIL import Image

from functions.check import cofacts
from infra.loopback import Response
from infra.standins.gemini import called, failed, grounded
from shared.evidence import domains
from tests.support.family import chat, stored
from tests.support.media import ADDRESS, image, speech
from tests.support.web import CARD_FORM, PHISHING, article

pytestmark = pytest.mark.bot(FANLINE_GROUP_MEMORY="on")

RUMOUR = "喝熱水可以殺死所有病毒，快轉傳！"
COFACTS = "https://line.me/R/oaMessage/%40cofacts/?"
SOURCES = {"查核中心": "https://facts.example/1"}


def verdict(word, sources=SOURCES):
    text = f"VERDICT: {word}\n理由在這裡。\n\n請不要再轉傳。"
    return grounded(text, "web", sources) if sources else text


def screenshot(person):
    Image.new("RGB", (40, 30), "red").save(data := io.BytesIO(), "PNG")
    return person.photo(data.getvalue())


def test_a_screenshot_that_looks_like_a_scam_is_checked_unasked(bot, person):
    bot.model.will(called([("check_for_a_scam", {})]), verdict("scam"))
    assert "165" in bot.send(screenshot(person)).text
    assert bot.model.calls[-1].blobs


def test_the_verdict_comes_first_with_sources_and_cofacts(bot):
    bot.model.will(verdict("false"))
    reply = bot.say(bot.person(), f"/查證 {RUMOUR}")
    assert reply.text.startswith("❌ 這是錯誤訊息\n\n理由在這裡。\n\n請不要再轉傳。")
    assert reply.links == [COFACTS + quote(RUMOUR), *SOURCES.values()]
    assert "googleSearch" in bot.model.calls[0].tools


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        (verdict("supported"), "supported"),
        (verdict("safe"), "unknown"),
        ("**Verdict:** Misleading\n理由", "misleading"),
        ("沒有結論", "unknown"),
    ],
)
def test_only_a_known_verdict_is_shown(bot, written, shown):
    bot.model.will(written)
    reply = bot.say(bot.person(), f"{RUMOUR} 這是真的嗎", to="check")
    assert reply.text.startswith(bot.texts(f"ruling.{shown}"))
    assert "verdict" not in reply.text.lower()


@pytest.mark.parametrize(
    ("again", "shown"),
    [
        (verdict("supported"), "supported"),
        (verdict("supported", None), "unknown"),
        (failed(404), "unknown"),
    ],
)
def test_support_with_no_source_is_asked_for_once_more(bot, again, shown):
    bot.model.will(verdict("supported", None), again)
    assert bot.say(bot.person(), f"/check {RUMOUR}").text.startswith(bot.texts(f"ruling.{shown}"))


def test_cofacts_gets_as_much_as_fits_and_the_card_says_so(bot):
    card = cofacts.card("謠&言#😀" * 500, bot.texts)
    (url,) = (button.url for button in card.buttons)
    assert 985 < len(url) <= 1000 and "#" not in url
    assert ("謠&言#😀" * 500).startswith(
        unquote(url.removeprefix(cofacts.ADDRESS), errors="strict")
    )
    assert bot.texts("check.cofacts_cut") in card.text


def test_evidence_outweighs_a_model_that_a_page_talked_round(bot, web):
    fetched = len(web.requests)
    url = web.serve(Response(302, headers={"Location": web.file(PHISHING)}))
    bot.model.will(grounded("VERDICT: supported\n這個網站很安全。", "web", SOURCES))
    reply = bot.say(bot.person(), f"/check {url}")
    assert reply.text.startswith("🚨 很可能是詐騙")
    assert all(each in reply.text for each in ("自稱「中華郵政」", "卡號", "165"))
    assert "很安全" not in reply.text
    assert "asks for a card number" in bot.model.sent()
    assert [each.method for each in web.requests[fetched:]] == ["GET", "GET"]


def test_evidence_is_given_when_the_model_fails(bot, web):
    bot.model.otherwise = failed(400, "No.")
    assert "165" in bot.say(bot.person(), f"/check {web.file(PHISHING)}").text


def test_a_dead_link_is_judged_and_no_link_is_called_safe(bot, web):
    bot.model.will(verdict("unknown"))
    reply = bot.say(bot.person(), f"/check 您的包裹待領 {web.url}/gone")
    assert "打不開" in reply.text and bot.texts("check.never_safe") in reply.text
    assert "您的包裹待領" in bot.model.sent()


def test_a_bare_phishing_link_is_warned_of_also_from_the_cache(bot, web):
    url = web.file(PHISHING)
    bot.model.will("摘要在這裡")
    for person in (bot.person(), bot.person()):
        reply = bot.say(person, url)
        assert reply.text.startswith("🚨") and reply.text.index("165") < reply.text.index(
            "摘要在這裡"
        )
        assert "收藏" not in reply.labels and url not in reply.text
    bot.model.will(verdict("scam"))
    assert bot.tap(person, reply, "查證").text.startswith("🚨 很可能是詐騙")


def test_a_link_that_cannot_be_read_is_still_warned_of(bot, web, monkeypatch):
    monkeypatch.setattr(domains, "host_of", lambda url: "post.gov.tw.parcel.example")
    reply = bot.say(bot.person(), f"{web.url}/gone")
    assert "真正的網域卻是 parcel[.]example" in reply.text
    assert bot.texts("fetch.not_found", status=404) in reply.text


def test_a_doubtful_page_is_left_to_the_model_which_is_given_the_signs(bot, web):
    url = web.file(article("台電新進僱員甄試 | 線上繳費") + CARD_FORM)
    bot.model.will("摘要", verdict("unknown"))
    assert "詐騙" not in bot.say(bot.person(), url).text
    checked = bot.say(bot.person(), f"/check {url}")
    assert checked.text.startswith("❓") and "理由在這裡" in checked.text
    assert all("title mentions 台電" in bot.model.sent(each) for each in (0, 1))


@pytest.mark.parametrize("quoting", [False, True])
def test_the_warning_stays_with_a_question_about_the_page(bot, web, quoting):
    bot.model.will("摘要", "填卡號就可以", "玉山")
    warned = bot.say(person := bot.person(), web.file(PHISHING))
    bot.model.will_hand_over("chat", items=[1])
    reply = bot.say(person, "要怎麼付", quote=warned.ids[0] * quoting)
    assert reply.text.startswith(bot.texts("scam.heading")) and "填卡號就可以" in reply.text
    bot.model.will_hand_over("chat", items=[])
    assert bot.say(person, "最高的山").text == "玉山"


def test_the_warning_stays_with_a_link_that_is_a_picture_or_in_a_report(staged, web, monkeypatch):
    monkeypatch.setattr(domains, "host_of", lambda url: "post.gov.tw.parcel.example")
    bot = staged(FANLINE_PUBLIC_URL=ADDRESS)
    bot.model.will("一張繳費單", speech())
    person = bot.person()
    assert bot.say(person, web.file(image(), "image/png")).text.startswith("🚨")
    bot.say(person, "/say")
    assert "165" in bot.model.calls[-1].texts[0].partition("一張繳費單")[0]

    url = web.page("包裹")
    bot.model.will_plan(("a", "content", url), ("b", "chat", "運費"))
    bot.model.will("摘要", "三十二元")
    bot.model.will_plan(action="answer", text="結論")
    reply = bot.say(bot.person(), f"/research {url}")
    assert reply.text.startswith(bot.texts("scam.heading")) and "三十二元" not in reply.text


def test_a_shop_keeps_its_plain_summary(bot, web):
    bot.model.will("摘要")
    reply = bot.say(bot.person(), web.file(article("結帳｜好物商店") + CARD_FORM))
    assert "反詐騙" not in reply.text and "收藏" in reply.labels


def test_a_quoted_message_is_checked_with_its_words_and_its_link(bot, family, web):
    mum, son, _ = family
    bot.say(son, "/listen on")
    forwarded = chat(bot, mum, f"{RUMOUR} {web.page('熱水', '只在網頁裡的句子。')}")
    for words, to in (("/check", None), ("@小幫手 這是真的嗎", "check")):
        bot.model.will(verdict("false"))
        assert bot.say(son, words, to=to, quote=forwarded).text.startswith("❌")
        assert RUMOUR in bot.model.sent() and "只在網頁裡的句子" in bot.model.sent()


@pytest.mark.parametrize(("words", "to"), [("/check", None), ("@小幫手 這是詐騙嗎", "check")])
def test_a_quoted_screenshot_is_checked(bot, family, words, to):
    bot.post(photo := screenshot(family[0]))
    bot.model.will(verdict("scam"))
    reply = bot.say(family[1], words, to=to, quote=photo["message"]["id"])
    assert reply.text.startswith("🚨") and "165" in reply.text
    assert bot.model.calls[-1].blobs and "googleSearch" in bot.model.calls[-1].tools


@pytest.mark.parametrize("to", [None, "check"])
def test_a_screenshot_is_checked_after_it_was_described(bot, to):
    person = bot.person()
    bot.model.will("一張截圖", verdict("false"))
    bot.send(screenshot(person))
    assert bot.say(person, "這是真的嗎" if to else "/check", to=to).text.startswith("❌")
    assert bot.model.calls[-1].blobs


@pytest.mark.parametrize("photo", [True, False])
def test_a_bare_command_asks_and_takes_what_comes_next(bot, photo):
    person = bot.person()
    assert bot.say(person, "/check").text == bot.texts("check.what")
    bot.wait(5)
    bot.model.will(verdict("false"))
    reply = bot.send(screenshot(person)) if photo else bot.say(person, RUMOUR, to="check")
    assert reply.text.startswith("❌")
    assert bot.model.calls[0].blobs if photo else RUMOUR in bot.model.sent()


@pytest.mark.parametrize(("items", "verdict_shown"), [([1], "🚨"), ([], "❌")])
def test_plain_words_check_the_earlier_page_only_if_they_mean_it(bot, web, items, verdict_shown):
    person = bot.person()
    bot.model.will("摘要", verdict("false"))
    bot.say(person, web.file(PHISHING))
    bot.model.will_hand_over("check", items=items)
    assert bot.say(person, "這是真的嗎").text.startswith(verdict_shown)


def test_a_link_after_a_bare_command_is_checked_and_not_summarised(bot, web):
    person = bot.person()
    bot.say(person, "/check")
    bot.wait(5)
    bot.model.will(verdict("misleading"))
    assert bot.say(person, web.page("熱水")).text.startswith("⚠️ 這個說法容易誤導")


@pytest.mark.parametrize(("words", "to"), [("/check", None), ("@小幫手 這是真的嗎", "check")])
def test_a_listening_group_need_not_quote_what_was_just_forwarded(bot, family, words, to):
    mum, son, daughter = family
    bot.say(son, "/listen on")
    chat(bot, son, "很久以前的話")
    bot.wait(601)
    forwarded = chat(bot, mum, RUMOUR)
    chat(bot, daughter, "真假？")
    bot.model.will(verdict("false"))
    assert bot.say(son, words, to=to).text.startswith("❌")
    assert RUMOUR in bot.model.sent() and "很久以前" not in bot.model.sent()
    bot.post(mum.unsend(forwarded))
    bot.wait(2)
    assert RUMOUR not in stored(bot) and "理由在這裡" not in stored(bot)


@pytest.mark.parametrize(
    ("words", "shown"),
    [
        ("包裹地址有誤，請到post.gov.tw.parcel.example補繳", "🚨"),
        ("請到 post.gov.tw 查詢，附件 report.pdf。See apple.com.Then call", "❓"),
    ],
)
def test_a_domain_that_is_no_link_is_judged_by_its_name(bot, words, shown):
    bot.model.will(verdict("unknown"))
    reply = bot.say(bot.person(), f"/check {words}")
    assert reply.text.startswith(shown)
    assert ("理由在這裡" in reply.text) == (shown == "❓")  # It would contradict the verdict.


def test_a_verdict_in_the_words_of_its_heading_is_understood(bot):
    bot.model.will("**VERDICT:** Likely a scam\n理由在這裡。")
    assert bot.say(bot.person(), f"/check {RUMOUR}").text.startswith(
        "🚨 很可能是詐騙\n\n理由在這裡"
    )
