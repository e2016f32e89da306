"""Splitting, settling, and who is who."""

import pytest

from functions.ledger import in_words, roster
from functions.ledger.kinds import Entry
from functions.ledger.kinds.money import Cost
from functions.ledger.kinds.people import Person, Share
from shared.records import Reader
from tests.support.family import forget, stored
from tests.support.kept import keep
from tests.support.ledger import ask, balances, change, entries, entry, reading, tell

ALL = ["me", "哥哥", "阿公"]


def dinner(bot, person, amount=900, **details):
    return tell(bot, person, "晚餐", entry("晚餐", amount, **{"shares": ALL, **details}))


def test_a_split_its_balances_and_settling_up(bot, family):
    mum, brother, _ = family
    receipt = dinner(bot, mum)
    assert "晚餐 $900・其他・媽媽 付\n分攤：媽媽 $300、哥哥 $300、阿公 $300" in receipt.text
    assert "第一次出現：哥哥、阿公" in receipt.text
    owed = bot.say(brother, "/結算")
    assert owed.text.splitlines() == [
        "轉 2 筆就能結清：",
        "1. 哥哥 給 媽媽 $300",
        "2. 阿公 給 媽媽 $300",
        "每個人的結餘",
        "媽媽：應收 $600",
        "哥哥：應付 $300",
        "阿公：應付 $300",
    ]
    bot.tap(brother, owed, "第 1 筆已還")
    assert "已經還過了" in bot.tap(mum, owed, "第 1 筆已還").text
    tell(bot, mum, "阿公還清了", entry(type="repayment", payers=["阿公"], shares=["me"]))
    assert bot.say(mum, "/balance").text == "都結清了，沒有人欠錢。"


def test_two_who_tap_at_once_repay_once(bot, family):
    dinner(bot, family[0])
    paid = bot.say(family[0], "/balance").button("第 1 筆已還")
    bot.post(family[0].tap(paid), family[1].tap(paid))
    bot.wait(10)
    assert balances(bot, family[0]) == {"哥哥": 0, "媽媽": 300, "阿公": -300}


def test_repayments_are_not_spending(bot, family):
    dinner(bot, family[0])
    tell(
        bot, family[0], "阿公還我", entry("", 300, type="repayment", payers=["阿公"], shares=["me"])
    )
    assert bot.say(family[0], "/spent").text.startswith("12 月支出 $900")


def test_weights_extras_and_several_payers(bot, family):
    payers = [{"name": "me", "exact": "700"}, {"name": "哥哥", "exact": "三百"}]
    shares = [
        {"name": "me", "weight": 2},
        {"name": "哥哥", "exact": "300", "weight": 1},
        {"name": "阿公", "weight": 0.5},
    ]
    dinner(bot, family[0], "", payers=payers, shares=shares)
    assert balances(bot, family[0]) == {"媽媽": 300, "哥哥": -200, "阿公": -100}
    assert ask(bot, family[0], person="哥哥").text.startswith("12 月「哥哥」支出 $500")
    assert ask(bot, family[0], "paid", person="me").text.startswith("12 月「媽媽」付了 $700")


def test_exact_shares_that_miss_the_total_are_told_the_gap(bot, family):
    shares = [{"name": "me", "exact": "500"}, {"name": "哥哥", "exact": "350"}]
    assert "加起來是 $850，比總額 $900 少了 $50" in dinner(bot, family[0], shares=shares).text
    dinner(bot, family[0], 850, shares=shares)
    assert "比總額 $800 多了 $50" in tell(bot, family[0], "是800", change(amount=800)).text
    assert balances(bot, family[0]) == {"媽媽": 350, "哥哥": -350}


def test_yen_are_converted_once_and_then_shared_in_whole_dollars(bot, family):
    dinner(bot, family[0], 1000, currency="JPY")
    (kept,) = entries(bot, family[0])
    assert sorted(amount for _, amount in kept.shared) == [68, 68, 69]
    assert (kept.cost.amount, kept.cost.foreign) == (205, "1000")


def test_a_shared_refund_gives_back_to_all(bot, family):
    dinner(bot, family[0])
    dinner(bot, family[0], 300, type="refund")
    assert balances(bot, family[0]) == {"媽媽": 400, "哥哥": -200, "阿公": -200}


def test_everyone_is_asked_about_until_it_is_known(bot, family):
    mum, brother, _ = family
    assert "要跟哪些人分" in dinner(bot, mum, shares=[], everyone=True).text
    dinner(bot, mum)
    assert "哪 4 個人" in dinner(bot, brother, shares=[], everyone=True, heads=4).text
    but_grandpa = dinner(bot, brother, 200, shares=[{"name": "阿公", "weight": 0}], everyone=True)
    assert "分攤：哥哥 $100、媽媽 $100\n" in but_grandpa.text
    tell(bot, mum, "這趟是我和阿姨", party=["me", "阿姨"])
    assert "分攤：媽媽 $50、阿姨 $50\n" in dinner(bot, mum, 100, shares=[], everyone=True).text


def test_alone_only_ones_own_share_is_spending(bot, person):
    assert "12 月支出 $300" in dinner(bot, person).text
    row = entries(bot, person)[0].row(Reader(bot.texts, bot.stack.services.settings, bot.now))
    assert (row["amount"], row["spent"]) == (900, 300)
    assert "哥哥 給 我 $300" in bot.say(person, "/balance").text


def test_a_mention_finds_a_member_who_goes_by_another_name(bot, family):
    mum, _, sister = family
    dinner(bot, mum, shares=["me", "小美"])
    tell(bot, sister, "我是小美", namings=[{"name": "小美", "same_as": "me"}])
    event = mum.text("@小幫手 幫 @妹妹 付了50", mention="@小幫手")
    mention = {"index": 7, "length": 3, "type": "user", "userId": sister.user, "isSelf": False}
    event["message"]["mention"]["mentionees"].append(mention)
    bot.model.will_hand_over("ledger")
    bot.model.will(reading(entry("", 50, shares=["@妹妹"])))
    bot.send(event)
    assert balances(bot, mum) == {"媽媽": 500, "小美": -500}


def test_a_proposal_cannot_bring_back_a_member_who_has_sent_forget(bot, family):
    mum, _, sister = family
    bot.model.will("好。")
    bot.model.will_hand_over("chat")
    bot.send(said := mum.text("@小幫手 門票1000"))
    event = mum.text("/記帳 跟 @妹妹 平分", quote=said["message"]["id"])
    event["message"]["mention"] = {"mentionees": [{"index": 6, "length": 3, "userId": sister.user}]}
    bot.model.will(reading(entry("門票", 1000, shares=["me", "@妹妹"])))
    proposed = bot.send(event)
    forget(bot, sister)
    bot.wait(5)
    assert bot.texts("proposal.gone") in bot.tap(mum, proposed, "好，就這樣").text
    assert not entries(bot, mum)


def test_a_mentioned_member_who_never_speaks_can_be_forgotten(bot, family):
    mum, _, sister = family
    event = mum.text("/記帳 幫 @妹妹 付了50元的車票")
    event["message"]["mention"] = {"mentionees": [{"index": 6, "length": 3, "userId": sister.user}]}
    bot.model.will(reading(entry("車票", 50, shares=["@妹妹"])))
    bot.send(event)
    forget(bot, sister)
    bot.wait(5)
    assert "妹妹" not in bot.say(mum, "/balance").text


def test_two_members_with_one_display_name_stay_two(bot, family):
    bot.line.names[family[2].user] = "哥哥"
    for each in family[1:]:
        dinner(bot, each, 100, shares=["me", "阿公"])
    assert sorted(balances(bot, family[0]).values()) == [-100, 50, 50]


def test_two_names_are_merged_and_that_can_be_undone(bot, family):
    dinner(bot, family[0])
    dinner(bot, family[0], 100, shares=["爺爺"])
    merged = tell(bot, family[0], "爺爺就是阿公", namings=[{"name": "爺爺", "same_as": "阿公"}])
    assert balances(bot, family[0]) == {"媽媽": 700, "哥哥": -300, "阿公": -400}
    bot.tap(family[0], merged, "復原")
    assert balances(bot, family[0])["爺爺"] == -100
    bot.say(family[1], "/spend 10 糖")
    both = [{"name": "媽媽", "same_as": "me"}]
    assert "兩個不同的成員" in tell(bot, family[1], "我是媽媽", namings=both).text


def test_a_long_history_is_renamed_in_parts(bot, family, monkeypatch):
    monkeypatch.setattr(roster, "MAX_RENAMED", 2)
    sides = {"payers": (Share(Person("阿公")),), "shares": (Share(Person("小美")),)}
    keep(bot, family[0], *[Entry("2025-03-01", Cost(10), **sides)] * 3)
    claim = [{"name": "小美", "same_as": "me"}]
    assert "先改了 2 筆" in tell(bot, family[2], "我是小美", namings=claim).text
    assert balances(bot, family[0]) == {"小美": -30, "阿公": 30}
    tell(bot, family[2], "我是小美", namings=claim)
    assert {each.shares[0].person.user for each in entries(bot, family[0])} == {family[2].user}


def test_forget_takes_a_members_identity_and_words_and_leaves_the_balances(bot, family):
    mum, brother, _ = family
    dinner(bot, mum)  # He is only a name so far.
    tell(bot, brother, "啤酒", entry("私藏啤酒", 300, shares=["me", "媽媽"], own_category="酒錢"))
    dinner(bot, mum, 60, shares=["哥哥"])
    tell(bot, mum, "那筆是阿公的", change(shares=["阿公"]))
    before = balances(bot, mum)
    assert "群組帳本" in bot.say(bot.person(brother.user), "/forget").text
    forget(bot, brother)
    bot.wait(5)
    assert sorted(balances(bot, mum).values()) == sorted(before.values())
    shown = bot.say(mum, "/balance").text
    assert "前成員" in shown
    assert "其他人的帳不受影響" in shown
    bot.wait(4 * 24 * 3600)  # The others' own messages to the bot expire.
    assert [
        each for each in (brother.user, "哥哥", "私藏啤酒", "酒錢") if each in stored(bot)
    ] == []


def test_unsending_one_correction_of_two_leaves_the_books_balanced(bot, family):
    mum = family[0]
    dinner(bot, mum)
    bot.model.will(reading(change(amount=1000)))
    bot.model.will_hand_over("ledger")
    bot.send(sent := mum.text("@小幫手 是1000"))
    exact = [{"name": "me", "exact": "600"}, {"name": "哥哥", "exact": "400"}]
    tell(bot, mum, "我600哥哥400", change(shares=exact))
    bot.post(mum.unsend(sent["message"]["id"]))
    bot.wait(5)
    assert balances(bot, mum) == {"媽媽": 360, "哥哥": -360}


def test_a_member_whom_line_does_not_identify_is_not_taken_for_anyone(bot, family):
    unknown = bot.person("", family[0].group)
    assert "沒有告訴我你是誰" in dinner(bot, unknown).text
    assert "$80" in bot.say(unknown, "/spend 80 水果").text
    assert balances(bot, family[0]) == {}


def test_a_typed_entry_is_split_by_a_tap(bot, family):
    bot.say(family[1], "/spend 10 糖")
    receipt = bot.say(family[0], "/spend 900 晚餐")
    assert "分攤：媽媽 $450、哥哥 $450" in bot.tap(family[0], receipt, "大家平分").text
    assert "已經分過了" in bot.tap(family[2], receipt, "大家平分").text


def test_a_newcomer_can_give_their_name_with_their_first_entry(bot, family):
    taxi = entry("車", 100, payers=["小美"], shares=["me", "阿公"])
    tell(bot, family[2], "我是小美，車100", taxi, namings=[{"name": "小美", "same_as": "me"}])
    assert entries(bot, family[2])[0].payers[0].person == Person("小美", family[2].user)


def test_a_member_who_is_only_a_name_so_far_can_ask_and_repay(bot, family):
    mum, brother, _ = family
    dinner(bot, mum)
    assert ask(bot, brother, person="me").text.startswith("12 月「哥哥」支出 $300")
    tell(bot, brother, "我還媽媽了", entry(type="repayment", shares=["媽媽"]))
    assert balances(bot, mum) == {"媽媽": 300, "哥哥": 0, "阿公": -300}


def test_a_correction_of_who_shares_leaves_the_others_as_they_were(bot, family):
    mum = family[0]
    extra = {"name": "哥哥", "exact": "100", "weight": 1}
    dinner(bot, mum, shares=["me", extra, "阿公", "阿姨"])
    for name in ("阿公", "阿姨"):
        out = change(keeps_others=True, everyone=True, shares=[{"name": name, "weight": 0}])
        tell(bot, mum, f"{name}沒吃", out)
    assert balances(bot, mum) == {"媽媽": 500, "哥哥": -500}


def test_someone_joins_an_entry_that_was_not_split(bot, family, person):
    for payer, name in ((family[0], "媽媽"), (person, "我")):
        dinner(bot, payer, shares=[])
        tell(bot, payer, "阿公也要分", change(keeps_others=True, shares=["阿公"]))
        assert balances(bot, payer) == {name: 450, "阿公": -450}


def test_a_debt_is_paid_off_in_dollars_whatever_the_trips_currency(bot, family):
    mum, brother, _ = family
    dinner(bot, mum)
    tell(bot, brother, "我用日幣還清了", entry(type="repayment", currency="JPY", shares=["媽媽"]))
    assert "哥哥 owes 媽媽" in bot.model.sent() and "阿公 owes 媽媽" in bot.model.sent()
    assert balances(bot, mum) == {"媽媽": 300, "哥哥": 0, "阿公": -300}


def test_the_i_of_a_quoted_message_is_not_taken_for_the_user(bot, family):
    mum, brother, _ = family
    bot.model.will("好。")
    bot.model.will_hand_over("chat")
    bot.send(said := brother.text("@小幫手 晚餐我付了900"))
    bot.model.will(reading(doubt="people"))
    asked = bot.say(mum, "/記帳", quote=said["message"]["id"])
    assert in_words.UNKNOWN_WRITER in bot.model.calls[-1].texts
    bot.model.will_hand_over("ledger", answers_question=True)
    bot.model.will(reading(entry("晚餐", 900, payers=["哥哥"], shares=ALL)))
    proposed = bot.say(mum, "哥哥付的，我跟他和阿公分", quote=asked.ids[0])
    assert "晚餐我付了900" in bot.model.sent()
    receipt = bot.tap(mum, proposed, "好，就這樣")
    assert balances(bot, mum) == {"哥哥": 600, "媽媽": -300, "阿公": -300}
    bot.model.will(reading(change(amount=600)))
    bot.say(mum, "是600", to="ledger", quote=receipt.ids[0])
    assert in_words.UNKNOWN_WRITER not in bot.model.calls[-1].texts


def test_forget_warns_that_a_name_goes_only_once_it_is_claimed(bot, family):
    mum, _, sister = family
    dinner(bot, mum, shares=["me", "小美"])
    assert "帳本裡的某某就是我" in bot.say(bot.person(sister.user), "/forget").text
    forget(bot, sister)
    bot.wait(5)
    assert balances(bot, mum) == {"媽媽": 450, "小美": -450}
    tell(bot, sister, "帳本裡的小美就是我", namings=[{"name": "小美", "same_as": "me"}])
    forget(bot, sister)
    bot.wait(5)
    left = {name.split()[0]: amount for name, amount in balances(bot, mum).items()}
    assert left == {"媽媽": 450, "前成員": -450}


@pytest.mark.parametrize("party", [[], ["me", "哥哥", "妹妹"]])
def test_everyone_leaves_out_a_member_who_has_left_unless_named(bot, family, party):
    mum, _, sister = family
    for each in family:
        bot.say(each, "/spend 10 糖")
    tell(bot, mum, "大家是我們三個", entry("茶", 5), party=party)
    bot.line.outside.add((sister.group, sister.user))
    split = dinner(bot, mum, shares=[], everyone=True).text
    assert "妹妹 已經退出群組" in split
    assert balances(bot, mum) == {"媽媽": 450, "哥哥": -450, "妹妹": 0}
    assert "退出" not in dinner(bot, mum, shares=["妹妹"], everyone=True).text
    assert balances(bot, mum)["妹妹"] == -300


def test_only_a_former_member_can_claim_their_amounts(bot, family):
    mum, brother, _ = family
    dinner(bot, brother, shares=["me", "阿公"])
    forget(bot, brother)
    bot.wait(5)
    former = next(name for name in balances(bot, mum) if "前成員" in name)
    for name, same_as in ((former, "哥哥"), ("哥哥", former)):
        refused = tell(bot, mum, "合併", namings=[{"name": name, "same_as": same_as}])
        assert f"「{former} 就是我」" in refused.text
    tell(bot, brother, "我就是他", namings=[{"name": "me", "same_as": former}])
    assert balances(bot, mum) == {"哥哥": 450, "阿公": -450}


@pytest.mark.parametrize(
    ("noted", "said"),
    [
        (entry("私房菜", 777, shares=ALL), "那筆分帳（12/15）已經刪除"),
        (entry("私房菜", 777, type="repayment", shares=["阿公"]), "那筆借還款（12/15）已經刪除"),
        (change(amount=777), "它做的更正也取消了"),
    ],
)
def test_the_notice_of_an_unsend_says_what_went_without_its_words(bot, family, noted, said):
    mum = family[0]
    dinner(bot, mum)
    bot.model.will(reading(noted))
    bot.model.will_hand_over("ledger")
    bot.send(sent := mum.text("@小幫手 私房菜777"))
    bot.post(mum.unsend(sent["message"]["id"]))
    bot.wait(5)
    shown = bot.say(mum, "/balance").text
    assert said in shown
    assert "私房菜" not in shown and "777" not in shown


def test_only_the_unknown_side_is_asked_about_and_the_model_sees_what_is_owed(bot, family):
    dinner(bot, family[0])
    assert "誰付" not in tell(bot, family[0], "我刷了5400 四個人分", doubt="sharers").text
    assert "阿公 owes 媽媽 NT$300" in bot.model.sent()
