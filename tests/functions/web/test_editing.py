from datetime import datetime, timedelta

import pytest

from functions.ledger.kinds import Entry
from functions.ledger.kinds.money import Cost
from functions.ledger.kinds.people import Person, Share
from functions.notes.kinds import Item
from functions.readings.kinds import Reading
from functions.reminders.kinds import Dose, Reminder
from functions.reminders.kinds.rules import Rule
from tests.support import library
from tests.support.family import stored
from tests.support.household import DAY, furnish, today
from tests.support.kept import facts, items, keep, kept
from tests.support.signed_in import Visitor


@pytest.fixture
def visitor(bot, person):
    furnish(bot, person)
    return Visitor(bot, person)


def form_for(visitor, section, words):
    return visitor.get(visitor.get(visitor.home.link(section)).link(words))


def test_a_tick_is_undone_and_redone_on_the_page_or_in_the_chat(bot, person, visitor):
    lists = visitor.get("/my/lists")
    ticked = visitor.press(lists, "勾掉 雞蛋")
    assert "已刪除（購物清單） 雞蛋" in ticked.text
    assert visitor.press(lists, "勾掉 雞蛋").text == ticked.text  # A double tap.
    undone = visitor.press(ticked, "復原")
    assert items(bot, person)["購物清單"] == ["牛奶", "雞蛋"] and "已復原" in undone.text
    visitor.press(undone, "取消復原")
    assert items(bot, person)["購物清單"] == ["牛奶"]
    bot.wait(1)
    assert "雞蛋" in bot.say(person, "/undo").text
    assert items(bot, person)["購物清單"] == ["牛奶", "雞蛋"]


@pytest.mark.parametrize("amount", ["1200", "1,200", "１２００", " $1200 元", "一千二"])
def test_an_edit_reaches_the_sums_that_the_chat_reads(bot, person, visitor, amount):
    saved = visitor.press(form_for(visitor, "帳本", "午餐"), "儲存", new_amount=amount)
    assert "$13,540" in saved.text and "$13,540" in bot.say(person, "/spent").text


@pytest.mark.parametrize(
    ("section", "words", "field", "typed", "why"),
    [
        ("帳本", "午餐", "amount", "1,2", "看不懂"),
        ("帳本", "午餐", "amount", "-5", "整數"),
        ("帳本", "午餐", "day", "0026-01-01", "日期"),
        ("帳本", "午餐", "text", "長" * 101, "100"),
        ("清單", "牛奶", "name", " ", "不能是空的"),
        ("清單", "牛奶", "price", "nan", "看不懂"),
        ("提醒", "回診", "at", "2020-01-01T08:00", "現在之後"),
        ("提醒", "吃血壓藥", "times", "08:00 08:05", "10 分鐘"),
        ("提醒", "吃血壓藥", "times", "八點", "24 小時制"),
        ("量測紀錄", "128/82", "values", "82/128", "不太像"),
    ],
)
def test_a_bad_value_is_refused_and_stays_in_the_form(visitor, section, words, field, typed, why):
    before = visitor.get(visitor.home.link(section)).text
    page = visitor.press(form_for(visitor, section, words), "儲存", **{f"new_{field}": typed})
    assert page.status == 422 and why in page.tree.xpath('string(//*[@role="alert"])')
    assert page.form("儲存")[1][f"new_{field}"] == typed
    assert visitor.get(visitor.home.link(section)).text == before


def test_a_stale_edit_is_refused_and_keeps_what_was_typed(bot, person, visitor):
    stale = form_for(visitor, "帳本", "午餐")
    visitor.press(form_for(visitor, "帳本", "午餐"), "儲存", new_amount="150")
    refused = visitor.press(stale, "儲存", new_text="牛肉麵")
    assert refused.status == 409 and "午餐 $150" in refused.text
    assert visitor.press(stale, "刪除").status == 409
    assert "牛肉麵 $150" in visitor.press(refused, "儲存").text  # Neither edit is lost.

    stale = form_for(visitor, "帳本", "牛肉麵")
    visitor.press(stale, "刪除")
    assert "排骨飯" in visitor.press(stale, "儲存", new_text="排骨飯").text
    assert len(kept(bot, person, Entry)) == 5


def test_an_amount_cannot_part_from_its_exact_shares(bot, person):
    shares = tuple(Share(Person(name), 0, exact) for name, exact in (("甲", "70"), ("乙", "30")))
    payers = (Share(Person("甲")),)
    keep(bot, person, Entry(str(today(bot)), Cost(100), "茶", payers=payers, shares=shares))
    visitor = Visitor(bot, person)
    assert visitor.press(form_for(visitor, "帳本", "茶"), "儲存", new_amount="90").status == 422


def test_another_chats_record_or_change_gets_nothing(bot, person, visitor):
    address = visitor.get("/my/lists").link("牛奶")
    form, other = visitor.get(address), Visitor(bot, bot.person())
    ticked = visitor.press(visitor.get("/my/lists"), "勾掉 雞蛋")
    tried = [
        other.get(address),
        other.get(visitor.get("/my/library").link("租約")),
        other.press(form, "儲存", new_name="豆漿"),
        other.press(form, "刪除"),
        other.press(ticked, "復原"),
    ]
    assert [each.status for each in tried] == [404, 404, 404, 409, 422]
    assert "雞蛋" not in other.get(f"/my/lists?change={ticked.form('復原')[1]['change']}").text
    assert items(bot, person)["購物清單"] == ["牛奶"]


@pytest.mark.parametrize(
    "origin", ["https://other.example", "https://bot.example.other.example", ""]
)
def test_another_origin_changes_nothing(bot, person, visitor, origin):
    assert visitor.post(*visitor.get("/my/lists").form("勾掉 雞蛋"), origin).status == 403
    assert visitor.post("/my/forget", {"sure": "1"}, origin).status == 403
    assert "雞蛋" in visitor.get("/my/lists").text


def test_a_form_leads_back_only_to_this_page(visitor):
    assert (
        "帳本" in visitor.press(visitor.get("/my/lists"), "勾掉 雞蛋", back="//other.example").text
    )


def test_a_moved_reminder_fires_at_its_new_time_only_and_a_deleted_one_never(bot, person):
    start = bot.now // 60 * 60
    keep(bot, person, *(Reminder(each, Rule("once", start + 600), bot.now) for each in "甲乙"))
    visitor = Visitor(bot, person)
    form = form_for(visitor, "提醒", "甲")
    later = datetime.fromisoformat(form.form("儲存")[1]["new_at"]) + timedelta(minutes=20)
    visitor.press(form, "儲存", new_at=f"{later:%Y-%m-%dT%H:%M}", new_text="丙")
    visitor.press(form_for(visitor, "提醒", "乙"), "刪除")
    bot.wait(1500)
    assert not {*"甲乙丙"} & {*bot.received(person).text}
    bot.wait(400)
    assert {*"甲乙丙"} & {*bot.received(person).text} == {"丙"}


def test_a_dose_is_marked_once_and_its_log_outlasts_changes_to_its_reminder(bot, person, visitor):
    def mark(page, button):
        return visitor.press(page, page.tree.xpath(f'//button[.="{button}"]/@aria-label')[0])

    shown = visitor.get("/my/reminders")
    assert "標記完成" in mark(shown, "完成").text
    assert mark(shown, "跳過").status == 409
    visitor.press(form_for(visitor, "提醒", "吃血壓藥"), "儲存", new_times="２１：３０、9:00")
    assert "09:00、21:30" in visitor.get("/my/reminders").text
    visitor.press(form_for(visitor, "提醒", "吃血壓藥"), "刪除")
    assert [each.state for each in kept(bot, person, Dose)] == ["done"]
    assert "完成 1 次" in bot.say(person, "/doses").text


def test_a_document_goes_and_comes_back_with_its_text(bot, person, visitor):
    before, document = library.texts(bot, person), form_for(visitor, "收藏", "房屋租約")
    deleted = visitor.press(visitor.get(document.link("修改或刪除")), "刪除")
    assert (
        "已刪除 房屋租約" in deleted.text and "返還" not in visitor.get("/my/library?q=押金").text
    )
    visitor.press(deleted, "復原")
    assert library.texts(bot, person) == before


def test_a_fact_and_a_reading_are_corrected(bot, person, visitor):
    visitor.press(form_for(visitor, "我記得的事", "花生"), "儲存", new_text="對蝦過敏")
    visitor.press(form_for(visitor, "量測紀錄", "128"), "儲存", new_values="１１８／８２")
    assert facts(bot, person) == ["對蝦過敏"] and kept(bot, person, Reading)[0].values == (118, 82)


def test_deleting_everything_erases_as_forget_does(bot, person, visitor, family):
    keep(bot, family[0], Item("購物清單", "別人的"))
    second, page = Visitor(bot, person), visitor.get(visitor.home.link("刪除我的所有資料"))
    assert visitor.press(page, "刪除我的所有資料").status == 422 and facts(bot, person)
    bot.wait(1)
    sent = len(bot.line.delivered)
    assert "正在刪除" in visitor.press(page, "刪除我的所有資料", sure="1").text
    assert visitor.get("/my/").status == second.get("/my/").status == 401
    bot.wait(30)
    left = stored(bot)
    assert [each for each in ("花生", "牛奶", "全聯", "血壓藥", "押金") if each in left] == []
    assert "別人的" in left and len(bot.stack.services.bucket.marks()) == 1
    bot.wait(2 * DAY)
    assert len(bot.line.delivered) == sent


def test_signing_out_ends_the_session_and_a_form_sent_later_shows_what_was_typed(visitor):
    cookie, form = visitor.cookie, form_for(visitor, "帳本", "午餐")
    visitor.press(visitor.home, "登出")
    visitor.cookie = cookie
    late = visitor.press(form, "儲存", new_text="牛肉麵")
    assert late.status == 401 and "牛肉麵" in late.text
