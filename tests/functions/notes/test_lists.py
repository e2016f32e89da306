"""Lists: rows with ids, changed by a model's reading or by a tap."""

import re

import pytest

from functions.notes.kinds import MAX_ITEMS, MAX_LISTS, MAX_ROWS, Item
from tests.support.kept import add, adding, items, keep, kept, removing, wish

pytestmark = pytest.mark.bot(to="notes")


def say(bot, person, answer, text="清單"):
    bot.model.will(answer)
    bot.wait(1)
    return bot.say(person, f"@小幫手 {text}" if person.group else text)


def change(row, **details):
    return {"action": "change", "row": row, **details}


def test_a_list_from_start_to_finish(bot, person):
    added = say(bot, person, wish(add("牛奶"), add("蛋", quantity=2, unit="盒")))
    assert added.text == "📝 購物清單\n1. 牛奶\n2. 蛋 2 盒\n✅ 已新增以上項目"
    bot.say(person, "/clear")
    assert say(bot, person, wish(show=["購物"])).text == "📝 購物清單\n1. 牛奶\n2. 蛋 2 盒"
    assert "🗑️ 已刪除（購物清單）\n牛奶" in say(bot, person, removing("牛奶")).text
    assert items(bot, person) == {"購物清單": ["蛋"]}


def test_clearing_a_groups_list_names_every_row_asks_first_and_can_be_undone(bot, family):
    mother, son, _ = family
    keep(bot, son, *(Item("購物清單", f"菜{n}") for n in range(40)))
    asked = say(bot, mother, wish(clear=["購物清單"]))
    assert all(f"{n + 1}. 菜{n}\n" in asked.text + "\n" for n in range(40))
    assert len(kept(bot, son, Item)) == 40
    cleared = bot.tap(mother, asked, "好，就這樣")
    assert items(bot, son) == {}
    assert "哥哥 復原了 媽媽 的變更" in bot.tap(son, cleared, "復原").text
    assert items(bot, son) == {"購物清單": [f"菜{n}" for n in range(40)]}


def test_even_a_short_list_is_not_cleared_unasked(bot, person):
    keep(bot, person, Item("購物清單", "蛋"))
    bot.tap(person, say(bot, person, wish(clear=["購物清單"])), "先不要")
    assert items(bot, person) == {"購物清單": ["蛋"]}


def test_two_rows_with_one_name_stay_two_and_a_correction_finds_its_own(bot, person):
    for price in (120, 120, 95):
        say(bot, person, wish(add("午餐", "花費", price=price)))
    corrected = say(bot, person, wish(change("A3", price=105)), "剛剛那筆是105")
    assert "A3. 午餐 $95 | the user, " in bot.model.sent()
    assert "合計 $345\n✏️ 已修改（花費）\n午餐 $95 → 午餐 $105" in corrected.text
    say(bot, person, wish({"action": "remove", "row": "A2"}))
    assert [each.price for each in kept(bot, person, Item)] == [120, 105]


def test_a_tick_removes_one_row_once(bot, person):
    eggs = [add("雞蛋", quantity=5, unit="盒"), add("雞蛋", quantity=6, unit="顆")]
    shown = say(bot, person, wish(*eggs))
    bot.model.will('{"facts": []}')
    bot.wait(4 * 24 * 3600)
    assert "1. 雞蛋 6 顆" in bot.tap(person, shown, "✓ 1. 雞蛋").text
    again = bot.tap(person, shown, "✓ 1. 雞蛋")
    assert (bot.texts("lists.already_gone") in again.text, "復原" in again.labels) == (True, False)
    assert [each.unit for each in kept(bot, person, Item)] == ["顆"]


def test_zero_is_a_quantity_and_code_adds_up_the_prices(bot, person):
    say(
        bot, person, wish(add("奶精", quantity=3, unit="袋", price=65.1), add("牛奶", price=1000.2))
    )
    assert "合計 $1,195.5" in say(bot, person, wish(show=[""])).text
    text = say(bot, person, wish(change("A1", quantity=0))).text
    assert "1. 奶精 0 袋 $0\n2. 牛奶 $1,000.2\n合計 $1,000.2" in text


@pytest.mark.parametrize(
    ("edit", "named"),
    [
        (add("長" * 61), "長" * 61),
        (add("醬油", quantity=-1), "醬油"),
        (add("醬油", "滿的"), "最多 100 項"),
        (add("醬油", "新的"), "最多只能有 20 份"),
        ({"action": "remove", "row": "Z9", "item": "米"}, "找不到「米」"),
    ],
)
def test_what_cannot_be_kept_is_refused_by_name_and_the_rest_is_kept(bot, person, edit, named):
    others = [Item(f"清單{n}", "x") for n in range(MAX_LISTS - 2)]
    keep(bot, person, Item("購物清單", "蛋"), *others, *[Item("滿的", "x")] * MAX_ITEMS)
    text = say(bot, person, wish(edit, add("牛奶"))).text
    assert named in text
    assert text.endswith("✅ 已新增（購物清單）\n牛奶")
    assert len(kept(bot, person, Item)) == MAX_ITEMS + MAX_LISTS


@pytest.mark.parametrize("reading", [wish(), wish(change("A1", item="蛋"))])
def test_a_request_that_changes_nothing_says_so(bot, person, reading):
    keep(bot, person, Item("購物清單", "蛋"))
    reply = say(bot, person, reading)
    assert (reply.text.count("沒有任何變動"), "復原" in reply.labels) == (1, False)


def test_only_the_lists_that_matter_reach_the_model(bot, person):
    keep(bot, person, Item("購物清單", "蛋"), Item("待辦", "繳費"))
    bot.model.will(wish(open=["購物"]))
    say(bot, person, wish({"action": "remove", "row": "A1"}), "蛋買了")
    assert ["A1. 蛋" in str(call.texts) for call in bot.model.calls] == [False, True]
    assert "繳費" not in bot.model.sent()
    assert items(bot, person) == {"待辦": ["繳費"]}


@pytest.mark.parametrize(("unsent", "left"), [(0, 3), (1, 1)])
def test_each_row_says_who_added_it_and_goes_only_with_their_message(bot, family, unsent, left):
    events = []
    for member, quantity in zip(family, (1, 3), strict=False):
        events.append(event := member.text("@小幫手 加醬油"))
        bot.model.will(wish(add("醬油", quantity=quantity, unit="瓶")))
        reply = bot.send(event)
    assert "1. 醬油 4 瓶（媽媽 1、哥哥 3）\n✅" in reply.text
    bot.post(family[unsent].unsend(events[unsent]["message"]["id"]))
    bot.wait(5)
    assert [each.quantity for each in kept(bot, family[0], Item)] == [left]


def test_the_model_sees_a_members_name_only_if_the_user_typed_it(bot, family):
    for member in family[1:]:
        keep(bot, member, Item("購物清單", "可樂"))
    say(bot, family[0], wish(show=[""]), "妹妹加了什麼")
    assert ("| 妹妹," in bot.model.sent(), "哥哥" in bot.model.sent()) == (True, False)


def test_another_chats_button_reaches_nothing(bot, person):
    shown, thief = say(bot, person, adding("鑽戒")), bot.person()
    for label in ("✓ 鑽戒", "復原"):
        assert "鑽戒" not in bot.tap(thief, shown, label).text
    assert items(bot, person) == {"購物清單": ["鑽戒"]}


@pytest.mark.parametrize("quotes", [True, False])
def test_a_groups_own_list_is_changed_with_no_tap_though_it_shows_names(bot, family, quotes):
    mother, brother, _ = family
    listing = say(bot, mother, adding("護照", "雨傘"))
    bot.model.will(removing("雨傘"))
    bot.model.will_hand_over("notes", items=[] if quotes else [1])
    words = "第二個刪掉" if quotes else "小幫手 第二個刪掉"
    bot.say(brother, words, quote=listing.ids[0] if quotes else "")
    assert items(bot, mother) == {"購物清單": ["護照"]}
    assert "2. 雨傘" in bot.model.sent() and "媽媽" not in bot.model.sent()


def test_the_main_model_is_told_who_cast_each_vote(bot, family):
    for member, dish in zip(family, ["燒肉", "拉麵", "燒肉"], strict=True):
        keep(bot, member, Item("晚餐投票", dish))
    bot.model.will("哥哥")
    bot.model.will_hand_over("chat", records_of=["notes"])
    bot.say(family[0], "小幫手 誰投拉麵")
    assert "晚餐投票: 拉麵 (by 哥哥)" in bot.model.sent()


def test_undo_takes_back_the_quoted_change_and_never_another_in_its_place(bot, family):
    mother, brother, _ = family
    his = say(bot, brother, adding("雨傘"))
    say(bot, mother, adding("護照"))
    shown = say(bot, mother, wish(show=["購物清單"]))
    assert "沒有改" in bot.say(mother, "/復原", quote=shown.ids[0]).text
    bot.model.will('{"action": "undo_anothers"}')
    assert "沒有改" in bot.say(mother, "小幫手 把哥哥加的復原", to="memory").text
    assert items(bot, mother) == {"購物清單": ["雨傘", "護照"]}
    bot.say(mother, "/復原", quote=his.ids[0])
    assert items(bot, mother) == {"購物清單": ["護照"]}


def test_every_answer_reaches_the_model_with_its_question(bot, person):
    say(bot, person, wish(question="要換成果醬嗎？"), "花生醬三明治的材料加到清單")
    for answer, read in (("好 換掉", wish(question="哪種果醬？")), ("草莓", adding("草莓果醬"))):
        bot.model.will_hand_over("notes", answers_question=True)
        bot.model.will(read)
        bot.send(person.text(answer))
    assert bot.model.calls[-1].texts[-1].splitlines() == [
        "花生醬三明治的材料加到清單",
        "(You asked: 要換成果醬嗎？)",
        "好 換掉",
        "(You asked: 哪種果醬？)",
        "草莓",
    ]
    assert items(bot, person) == {"購物清單": ["草莓果醬"]}


@pytest.mark.parametrize(
    ("more", "quantities"),
    [
        ({"quantity": 0.1, "unit": "桶"}, [2.3]),
        ({"quantity": 3, "unit": "桶", "price": 50}, [5.2]),
        ({"quantity": 3, "unit": "桶", "price": 60}, [2.2, 3]),
        ({"quantity": 3, "unit": "瓶"}, [2.2, 3]),
        ({"quantity": -1, "unit": "桶"}, [2.2]),
        ({}, [2.2, None]),
    ],
)
def test_more_of_the_same_adds_up(bot, person, more, quantities):
    say(bot, person, wish(add("豆漿", quantity=2.2, unit="桶", price=50)))
    say(bot, person, wish(add("豆漿", **more)))
    lines = re.findall(r"^\d\. 豆漿 ?([\d.]*)", say(bot, person, wish(show=[""])).text, re.M)
    assert [float(each) if each else None for each in lines] == quantities


def add_eggs(bot, person, *quantities):
    """The ids of the messages."""
    ids = []
    for quantity in quantities:
        bot.model.will(wish(add("蛋", quantity=quantity, unit="盒")))
        bot.wait(1)
        bot.send(event := person.text("@小幫手 " * bool(person.group) + "加蛋"))
        ids.append(event["message"]["id"])
    return ids


def quantities_of(bot, person):
    return [each.quantity for each in kept(bot, person, Item)]


@pytest.mark.parametrize(("unsent", "left"), [(0, [3, 4]), (1, [2, 4]), (2, [2, 3])])
def test_unsending_an_addition_takes_off_only_that(bot, person, unsent, left):
    bot.post(person.unsend(add_eggs(bot, person, 2, 3, 4)[unsent]))
    bot.wait(60)
    assert quantities_of(bot, person) == left


@pytest.mark.parametrize(
    ("edit", "left"),
    [
        ({"action": "remove", "row": "A1"}, []),
        (change("A1", quantity=3), [3]),
        (change("A1", item="雞蛋"), [2] * 5),
    ],
)
def test_a_line_is_changed_as_one_however_it_was_added_up(bot, person, edit, left):
    add_eggs(bot, person, *[2] * 5)
    reply = say(bot, person, wish(edit))
    assert "A1. 蛋 10 盒" in bot.model.sent() and "復原" in reply.labels
    assert quantities_of(bot, person) == left


def test_unsending_a_new_total_brings_the_additions_back(bot, person):
    add_eggs(bot, person, 2, 3)
    bot.model.will(wish(change("A1", quantity=1)))
    bot.send(event := person.text("蛋剩一盒"))
    bot.post(person.unsend(event["message"]["id"]))
    bot.wait(60)
    assert quantities_of(bot, person) == [2, 3]


def test_a_members_additions_are_named_once(bot, family):
    add_eggs(bot, family[0], 2, 3)
    assert (
        "1. 蛋 6 盒（媽媽 5、哥哥 1）"
        in say(bot, family[1], wish(add("蛋", quantity=1, unit="盒"))).text
    )


def test_the_rows_of_a_line_add_up_to_its_cost(bot, person):
    for price in (None, 50, None):
        text = say(bot, person, wish(add("蛋", quantity=2, price=price))).text
    assert "合計 $300" in text and sum(each.cost for each in kept(bot, person, Item)) == 300


def test_the_limit_on_items_counts_lines_and_another_counts_additions(bot, person):
    egg = Item("購物清單", "蛋", 1, "盒")
    keep(bot, person, *[egg] * (MAX_ROWS - 1))
    assert "2. 牛奶" in say(bot, person, adding("牛奶")).text
    assert f"累積 {MAX_ROWS} 筆" in say(bot, person, adding("米")).text


def test_one_tick_removes_what_several_members_added_up(bot, family):
    for member in [*family, bot.person(group=family[0].group)]:
        shown = say(bot, member, wish(add("雞排", quantity=1, unit="份")))
    assert "1. 雞排 4 份" in shown.text
    bot.tap(family[0], shown, "✓ 雞排")
    assert items(bot, family[0]) == {}


def test_removing_what_is_not_there_says_so(bot, person):
    keep(bot, person, Item("購物清單", "吐司"))
    assert "找不到「果醬」" in say(bot, person, wish({"action": "remove", "item": "果醬"})).text


def test_a_question_beside_edits_is_shown(bot, person):
    bot.model.will(wish(add("玫瑰"), question="包裝紙只剩 2 捲，要歸零嗎？"))
    assert "要歸零嗎" in bot.say(person, "包裝紙用掉3捲 玫瑰進貨", to="notes").text
