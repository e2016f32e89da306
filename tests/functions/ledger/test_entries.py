"""Entering, correcting and undoing, in one person's ledger."""

import pytest

from functions.ledger.kinds.money import Cost
from functions.ledger.kinds.totals import Latest, Month
from infra.loopback import HANG_UP, Response, json_response
from infra.standins.gemini import failed
from tests.support.family import forget, stored
from tests.support.kept import draft
from tests.support.ledger import ask, change, entries, entry, reading, tell


def test_several_entries_get_one_receipt_and_one_undo(bot, person):
    receipt = tell(
        bot,
        person,
        "午餐120，昨天咖啡3杯各50，薪水四萬五，退貨 80",
        entry("午餐", 120, category="food"),
        entry("咖啡", "3*50", category="food", day="2026-12-14"),
        entry("薪水", "四萬五", type="income", category="salary"),
        entry("退貨", 80, type="refund", category="shopping"),
    )
    assert receipt.text.splitlines() == [
        "✅ 已記帳",
        "12/15 午餐 $120・餐飲",
        "12/14 咖啡 $150・餐飲",
        "12/15 [收入] 薪水 $45,000・薪水",
        "12/15 [退款] 退貨 $80・購物",
        "",
        "12 月支出 $190",
    ]
    bot.tap(person, receipt, "復原")
    assert entries(bot, person) == []
    assert bot.say(person, "/帳本").text.startswith("這裡的帳本沒有 12 月的紀錄。")


def test_the_last_entry_is_the_one_added_last_whatever_its_day(bot, person):
    bot.say(person, "/spend 120 午餐")
    tell(bot, person, "上週計程車150", entry("計程車", 150, day="2026-12-08"))
    receipt = tell(bot, person, "剛剛那筆是105", change(amount=105))
    assert "12/8 計程車 $150・其他\n→ 12/8 計程車 $105・其他" in receipt.text
    assert [each.cost.amount for each in entries(bot, person)] == [105, 120]
    bot.say(person, "/undo")
    assert [each.cost.amount for each in entries(bot, person)] == [150, 120]


def test_an_older_entry_is_searched_for_and_asked_about_if_several_match(bot, person):
    bot.say(person, "/spend 120 午餐\n95 昨天午餐")
    asked = tell(bot, person, "刪掉午餐", {"action": "delete", "search": {"word": "午餐"}})
    assert asked.text.endswith("是哪一筆？\n12/15 午餐 $120・其他\n12/14 午餐 $95・其他")
    tell(bot, person, "95那筆", {"action": "delete", "search": {"word": "午餐", "amount": "95"}})
    assert "刪掉午餐" in bot.model.sent()
    assert [each.cost.amount for each in entries(bot, person)] == [120]


def test_a_corrected_category_is_used_from_then_on(bot, person):
    receipt = bot.say(person, "/記帳 全聯 500")
    assert "全聯 $500・買菜日用" in bot.tap(person, receipt, "買菜日用").text
    assert "$60・買菜日用" in bot.say(person, "/記帳 60 全聯").text
    assert "$70・買菜日用" in tell(bot, person, "全聯70", entry("全聯", 70, category="food")).text
    tell(bot, person, "那筆算寵物", change(own_category="寵物", category_stated=True))
    assert ask(bot, person, own_category="寵物").text.startswith("12 月「寵物」支出 $70")


def test_a_voice_note_is_entered_without_a_tap(bot, person):
    bot.model.will("午餐一百二", reading(entry("午餐", "一百二")))
    bot.model.will_hand_over("ledger")
    assert "午餐 $120" in bot.send(person.audio(b"sound")).text
    assert len(entries(bot, person)) == 1


def test_a_doubtful_amount_holds_the_whole_message_until_it_is_answered(bot, person):
    asked = tell(bot, person, "午餐120 飲料1,2", entry("午餐", 120), entry("飲料", "1,2"))
    assert "「1,2」" in asked.text
    assert "還沒記" in asked.text
    assert entries(bot, person) == []
    again = tell(bot, person, "嗯", doubt="amount")
    assert again.text == f"{bot.texts('ledger.nothing_kept')}\n金額是多少？"
    tell(bot, person, "12", entry("午餐", 120), entry("飲料", 12))
    assert "午餐120 飲料1,2" in bot.model.sent()
    assert [each.cost.amount for each in entries(bot, person)] == [120, 12]


@pytest.mark.parametrize(
    ("wrong", "said"),
    [
        ({"amount": "0"}, "金額是多少"),
        ({"amount": "5-8"}, "「5-8」"),
        ({"amount": "1/0"}, "「1/0」"),
        ({"amount": "99億"}, "一筆最多"),
        ({"day": "2026-02-30"}, "哪一天"),
        ({"day": "0115-12-01"}, "哪一天"),
        ({"currency": "../x"}, "哪一種貨幣"),
        ({"text": "長" * 101}, "最多 100 個字"),
        ({"action": "change", "number": 7}, "哪一筆"),
        ({"type": "repayment"}, "誰給誰"),
    ],
)
def test_a_reading_that_cannot_be_right_keeps_nothing(bot, person, wrong, said):
    assert said in tell(bot, person, "記", entry("茶", 5), entry("午餐", 120) | wrong).text
    assert entries(bot, person) == []


def test_an_amount_and_any_text_are_entered_though_the_model_is_down(bot, person):
    bot.model.otherwise = failed(403, "No.")
    assert "iPhone 17 保護殼 $1,290" in bot.say(person, "/spend 1290 iPhone 17 保護殼").text
    bot.say(person, "/spend 午餐120晚餐200")
    assert len(entries(bot, person)) == 1


def test_words_that_are_not_for_the_ledger_are_handed_back(bot, person):
    bot.model.will(reading(), "台積電今天收盤……")
    assert bot.say(person, "台積電多少錢", to="ledger").text == "台積電今天收盤……"


def test_a_limit_warns_in_the_receipt(bot, person):
    tell(bot, person, "餐飲每月一千", limits=[{"amount": "一千", "category": "food"}])
    lunch = entry("午餐", 400, category="food")
    assert "⚠️" not in (first := tell(bot, person, "午餐400", lunch).text)
    assert "每月餐飲預算 $1,000，還剩 $600" in first
    assert "⚠️ 每月餐飲預算 $1,000，還剩 $200" in tell(bot, person, "午餐400", lunch).text
    assert "⚠️ 每月餐飲預算 $1,000，已超出 $200" in tell(bot, person, "午餐400", lunch).text
    assert "預算" not in bot.say(person, "/spend 30 公車").text
    tell(bot, person, "取消預算", limits=[{"amount": "0", "category": "food"}])
    assert "預算" not in bot.say(person, "/spent").text


def test_unsend_and_forget_leave_nothing(bot, person):
    bot.say(person, "/spend 120 牛肉麵")
    bot.send(sent := person.text("/spend 999 祕密禮物"))
    bot.post(person.unsend(sent["message"]["id"]))
    bot.wait(5)
    assert bot.say(person, "/spent").text.startswith("12 月支出 $120")
    assert "祕密禮物" not in stored(bot)
    forget(bot, person)
    bot.wait(5)
    assert "牛肉麵" not in stored(bot)
    books = draft(bot, person).archive
    assert (books.derived(Month, "2026-12"), books.derived(Latest)) == (Month(), Latest())


def test_a_rate_is_fixed_at_entry_and_the_real_charge_replaces_it(bot, person, feeds):
    ramen = entry("拉麵", 1200, currency="JPY", day="2026-12-13")
    receipt = tell(bot, person, "前天拉麵1200円", ramen)
    assert "拉麵 $246・其他・JPY 1,200 × 0.2051" in receipt.text
    assert "Frankfurter 12/11" in receipt.text
    feeds.rates["JPY"] = 0.3
    tell(bot, person, "是1300", change(amount=1300))
    assert entries(bot, person)[0].cost == Cost(267, "JPY", "1300", "0.2051", "2026-12-11")
    tell(bot, person, "刷了271", change(charged="271"))
    assert entries(bot, person)[0].cost == Cost(271, "JPY", "1300")
    assert len(feeds.requests) == 1


def rate(**wrong):
    return json_response({"date": "2026-12-15", "base": "USD", "quote": "TWD", "rate": 31, **wrong})


@pytest.mark.parametrize(
    "failure",
    [
        *(Response(status) for status in (404, 422, 503)),
        HANG_UP,
        Response(200, b"<html>"),
        json_response([]),
        *(rate(rate=each) for each in (0, -1, None, "NaN", float("inf"))),
        rate(quote="EUR"),
        rate(date="2021-01-01"),
    ],
)
def test_a_missing_rate_is_asked_about(bot, person, feeds, failure):
    feeds.broken = failure
    assert "查不到 USD 4.50 的匯率" in bot.say(person, "/spend 4.5 USD coffee").text
    assert entries(bot, person) == []


def test_only_a_held_entry_is_said_to_be_waiting(bot, person):
    assert "虱目魚 $120" in tell(bot, person, "虱目魚百二", entry("虱目魚", "百二")).text
    assert "還沒記" in tell(bot, person, "魚兩三百", entry("魚", "兩三百")).text
    assert ask(bot, bot.person(), first="某天").text == "要查哪一段時間？"
