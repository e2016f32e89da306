"""Keeping anything: each kind of thing, asked for in each way."""

import pytest

from functions.bookmarks.kinds import documents as kinds
from functions.bookmarks.kinds import library
from infra.standins.gemini import grounded
from tests.support import media, samples
from tests.support.library import documents, shelve, texts, wish
from tests.support.stored import everything_stored

DAY = 24 * 3600
LEASE = samples.word("租賃契約", "押金新台幣 36,000 元。")


def save(bot, person, how, answer, sent):
    if how == "button":
        return bot.tap(person, answer, "收藏")
    if how == "command":
        return bot.say(person, "/save")
    if how.startswith("quoting"):
        quote = answer.ids[0] if how == "quoting the answer" else sent["message"]["id"]
        return bot.say(person, "/save", quote=quote)
    bot.model.script.appendleft(wish("save"))
    bot.model.will_hand_over("bookmarks", items=[1])
    return bot.say(person, "這份存起來，以後我會問")


WAYS = ["words", "button", "command", "quoting the answer", "quoting it"]


@pytest.mark.parametrize("how", WAYS)
def test_a_file_is_kept_only_when_asked(bot, person, how):
    bot.model.otherwise = "一份租約"
    answer = bot.send(sent := person.file(LEASE, "租約.docx"))
    assert documents(bot, person) == []
    receipt = save(bot, person, how, answer, sent)
    name = "租賃契約" if how == "quoting it" else "租約.docx"
    assert f"已收藏\n{name}" in receipt.text and "原始檔案不會保存" in receipt.text
    assert [text.split() for text in texts(bot, person)] == [
        ["租賃契約", "押金新台幣", "36,000", "元。"]
    ]
    bot.tap(person, receipt, "復原")
    assert documents(bot, person) == [] and "沒有找到" in bot.say(person, "/search 押金").text


@pytest.mark.parametrize("how", WAYS)
def test_what_a_photo_says_is_kept_with_no_further_tap(bot, person, how):
    bot.model.otherwise = lambda asked: (
        "藥袋\n脈優錠 每日一次" if "write out all" in asked.system else "一個藥袋"
    )
    answer = bot.send(sent := person.photo(samples.image()))
    assert "照片本身不會保存" in save(bot, person, how, answer, sent).text
    assert (documents(bot, person)[0].title, texts(bot, person)) == ("藥袋", ["脈優錠 每日一次"])


@pytest.mark.parametrize("quoted", [False, True])
def test_a_voice_note_is_kept_as_its_transcript(bot, person, quoted):
    bot.model.will("鑰匙放在鞋櫃第二層", "好的")
    bot.model.will_hand_over("chat")
    bot.send(sent := person.audio(samples.mp4(b"soun")))
    bot.model.will("一段錄音", "鑰匙\n鑰匙放在鞋櫃第二層")
    receipt = bot.say(person, "/save", quote=sent["message"]["id"] * quoted)
    assert "錄音本身不會保存" in receipt.text and texts(bot, person) == ["鑰匙放在鞋櫃第二層"]


def test_notes_are_kept_word_for_word(bot, person):
    bot.model.will(wish("note", title="Wi-Fi"), "嗯")
    bot.say(person, "幫我存：wifi 密碼 *a_b*  99", to="bookmarks")
    bot.say(person, "/save 車位 B2-17")
    bot.model.will_hand_over("chat")
    bot.send(said := person.text("水電師傅 0912-345-678"))
    bot.say(person, "/save 師傅", quote=said["message"]["id"])
    assert texts(bot, person) == [
        "幫我存：wifi 密碼 *a_b*  99",
        "車位 B2-17",
        "水電師傅 0912-345-678",
    ]
    assert [each.title for each in documents(bot, person)] == ["師傅", "車位 B2-17", "Wi-Fi"]
    assert "已經收藏過了" in bot.say(person, "/save 車位 B2-17").text


def test_an_answer_is_kept_and_a_command_never_is(bot, person):
    assert bot.say(person, "/save").text == bot.texts("bookmarks.save_usage")
    bot.model.will("**第一天** 安平古堡")
    bot.model.will_hand_over("chat", items=[])
    bot.say(person, "排一個台南行程")
    bot.say(person, "/help")
    bot.say(person, "/save")
    assert (documents(bot, person)[0].title, texts(bot, person)) == (
        "排一個台南行程",
        ["第一天 安平古堡"],
    )


def test_a_report_is_kept_with_all_that_its_page_has(bot, person):
    media.research(bot, person)
    bot.say(person, "/save")
    (text,) = texts(bot, person)
    assert text.count("10 公升") >= 1 and text.count("值得買") == 1


def test_a_grounded_answer_is_only_shown_again_and_goes_after_180_days(bot, person):
    bot.tick_seconds = 90 * DAY
    bot.say(person, "/memory off")
    bot.model.will(grounded("台南行程：早上安平古堡", "web", {"旅遊網": "https://a.example/"}))
    bot.say(person, "排一個行程", to="chat")
    assert "180 天" in bot.say(person, "/save").text
    bot.wait(179 * DAY)
    bot.model.will(wish("ask", keyword="台南 行程"))
    shown = bot.say(person, "上次那個台南行程", to="bookmarks")
    assert "台南行程：早上安平古堡" in shown.text and "安平" not in bot.model.sent()
    bot.wait(2 * DAY)
    assert documents(bot, person) == [] and "沒有找到" in bot.say(person, "/search 安平").text


@pytest.mark.parametrize("kind", ["text", "pdf", "page"])
def test_a_long_text_is_kept_whole(bot, person, web, kind):
    lines = [
        f"Clause {n}: the tenant shall keep item{n} in good order at all times." for n in range(900)
    ]
    bot.model.will("摘要")
    if kind == "page":
        bot.say(person, f"/save {web.page('契約', *lines)}")
    else:
        data = samples.pdf(*lines) if kind == "pdf" else "\n".join(lines).encode()
        bot.send(person.file(data, f"契約.{kind}"))
        bot.say(person, "/save")
    (text,) = texts(bot, person)
    assert all(line in text for line in lines)
    found = bot.say(person, "/search clause 600")
    assert "Clause 600:" in found.text
    second = bot.tap(person, bot.tap(person, found, "全文"), "下一頁")
    assert "第 2 頁" in second.text


def test_past_a_limit_nothing_is_kept(bot, person, monkeypatch):
    monkeypatch.setattr(library, "MAX_TEXT_CHARS", 10)
    assert "超過 10 字" in bot.say(person, "/save " + "字" * 11).text
    monkeypatch.setattr(kinds, "MAX_DOCUMENTS", 1)
    shelve(bot, person, "第一份", "內容")
    assert "已經滿了" in bot.say(person, "/save 第二份").text
    assert texts(bot, person) == ["內容"]


@pytest.mark.parametrize("how", ["unsend", "forget"])
def test_erasing_leaves_no_text_and_no_index(bot, person, how):
    bot.model.will("一份銷售表")
    bot.send(person.file("品項,金額\n烏龍茶,10\n".encode(), "a.csv"))
    bot.send(saving := person.text("/save"))
    store = bot.stack.services.store
    assert len(store.scan("records", "", 9)) == 3 and '"entries":{' in everything_stored(bot)
    if how == "unsend":
        bot.post(person.unsend(saving["message"]["id"]))
        bot.wait(5)
    else:
        asked = bot.say(person, "/forget")
        bot.tap(person, asked, asked.labels[0])
        assert "烏龍茶" not in everything_stored(bot)
    assert store.scan("records", "", 1) == []
    assert not any(
        each in everything_stored(bot) for each in ('"entries":{', '"library"', '"tables"')
    )


def test_deleting_everything_asks_goes_on_in_parts_and_can_be_undone(bot, person, monkeypatch):
    monkeypatch.setattr(library, "_MAX_PARTS_DELETED", 4)
    for number in range(6):
        shelve(bot, person, f"第{number}份", f"內容{number}")
    bot.model.will(wish("delete_all"))
    first = bot.tap(person, bot.say(person, "收藏全部刪掉", to="bookmarks"), "刪除")
    assert "已刪除 4 份" in first.text and "的 2 份" in first.text
    bot.tap(person, first, "刪除")
    assert documents(bot, person) == []
    bot.tap(person, first, "復原")
    assert len(bot.say(person, "/search 內容").buttons("全文")) == 4


def test_what_was_just_saved_is_deleted_without_naming_it(bot, person):
    shelve(bot, person, "租約", "押金", at=bot.now - DAY)
    bot.model.will('{"action": "note", "title": "電話"}', wish("delete"), wish("delete"))
    bot.say(person, "幫我存：廠商電話 0912", to="bookmarks")
    assert "電話" in bot.say(person, "剛剛存的那份刪掉", to="bookmarks").text
    assert "要刪哪一份" in bot.say(person, "那份也刪掉", to="bookmarks").text
    assert [each.title for each in documents(bot, person)] == ["租約"]
