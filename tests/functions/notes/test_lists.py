"""Lists, and the tool-calling loop behind them."""

import pytest

from functions import notes
from infra.standins.events import turn_id
from infra.standins.gemini import called, failed
from shared.hosting.worker import perform
from shared.protocol.fan_in import StepRecord
from shared.storage.bookmarks import Bookmarks
from shared.storage.facts import Facts
from shared.storage.lists import Lists
from shared.turns import step_key

pytestmark = pytest.mark.bot(to="notes")


def items(bot, person):
    lists = Lists(bot.documents, person.chat).read().lists
    return {name: [item.name for item in found] for name, found in lists.items()}


def add(item, list_name="購物清單", **details):
    return ("add_item", {"list_name": list_name, "item": item, **details})


def test_a_list_from_start_to_finish(bot):
    def say(text, *calls):
        bot.model.will(called(calls), "好")
        return bot.say(person, text).text

    person, shopping = bot.person(), {"list_name": "購物清單"}
    added = say("把牛奶和兩盒蛋加到購物清單", add("牛奶"), add("蛋", quantity=2, unit="盒"))
    assert "1. 牛奶\n2. 蛋 2 盒" in added
    bot.say(person, "/clear")
    assert "1. 牛奶\n2. 蛋 2 盒" in say("清單上有什麼", ("show_list", shopping))
    say("牛奶買好了", ("remove_item", {**shopping, "item": "牛奶"}))
    assert items(bot, person) == {"購物清單": ["蛋"]}
    assert "空的" in say("清空清單", ("clear_list", shopping))
    assert items(bot, person) == {}


def test_code_adds_up_the_prices(bot):
    calls = [
        add("蛋", quantity=2, unit="盒", price=65.1),
        add("蛋", "購物", quantity=1, unit="盒"),
        add("牛奶", price=1000.2),
    ]
    bot.model.will(called(calls), "好")
    text = bot.say(bot.person(), "把蛋和牛奶加到購物清單").text
    assert text == "好\n\n📝 購物清單\n1. 蛋 3 盒 $195.3\n2. 牛奶 $1,000.2\n合計 $1,195.5"


def test_a_step_that_runs_twice_adds_nothing_twice_however_it_is_worded(bot):
    person = bot.person()
    fact = ("remember_fact", {"fact": "喝鮮奶"})
    bot.model.will(called([add("牛奶", quantity=1), fact]), "好")
    bot.send(event := person.text("把牛奶加到購物清單"))
    record = bot.documents.get(StepRecord, step_key(turn_id(event), "1.1"))

    reworded = [add("鮮奶", "採買清單", quantity=1), ("remember_fact", {"fact": "愛喝牛奶"})]
    bot.model.will(called(reworded), "好")
    outcome, _ = perform(bot.stack.services, notes.run, record.turn, record.step)
    assert items(bot, person) == {"購物清單": ["牛奶"]}
    assert [each.text for each in Facts(bot.documents, person.user).profile().facts] == ["喝鮮奶"]
    assert "牛奶" in outcome.notes[0]


def test_the_loop_ends_after_five_rounds_and_keeps_its_work(bot):
    person = bot.person()
    bot.model.otherwise = lambda _: called([add(f"菜{len(bot.model.calls)}")])
    assert bot.texts("lists.interrupted") in bot.say(person, "把很多菜加到購物清單").text
    assert len(bot.model.calls) == len(items(bot, person)["購物清單"]) == 5


def test_a_model_failure_after_a_change_still_shows_the_list(bot):
    bot.model.will(called([add("牛奶")]), failed(400))
    reply = bot.say(bot.person(), "把牛奶加到購物清單")
    assert "1. 牛奶" in reply.text
    assert bot.texts("button.retry") not in reply.labels


def test_bad_calls_go_back_to_the_model_as_errors(bot):
    person = bot.person()
    calls = [("drop_tables", {}), ("add_item", {}), add(7), add("蛋", quantity=-1), add("長" * 61)]
    bot.model.will(called(calls), "抱歉")
    assert bot.say(person, "把蛋加到購物清單").text == "抱歉\n\n（清單沒有變動。）"
    responses = [part["functionResponse"]["response"] for part in bot.model.calls[-1].parts]
    assert [list(each) for each in responses] == [["error"]] * 5
    assert items(bot, person) == {}


def test_tool_calls_cannot_reach_another_chat(bot):
    bot.model.will(called([add("鑽戒")]), "好")
    victim, thief = bot.person(), bot.person()
    bot.say(victim, "把鑽戒加到購物清單")
    Bookmarks(bot.documents, victim.chat).save("https://a.example/", bot.now, "鑽戒", "鑽戒")
    theirs = {"chat": victim.chat, "user": victim.user, "self": victim.user}
    calls = [
        ("show_list", {"list_name": "購物清單", **theirs}),
        ("show_list", {"list_name": f"../{victim.chat}/購物清單"}),
        ("search_bookmarks", {"words": "example", **theirs}),
        ("clear_list", {"list_name": "購物清單", **theirs}),
        ("remember_fact", {"fact": "植入", **theirs}),
    ]
    bot.model.will(called(calls), "好")
    assert "鑽戒" not in bot.say(thief, "清單上有什麼").text + bot.model.sent()
    assert items(bot, victim) == {"購物清單": ["鑽戒"]}
    assert Facts(bot.documents, victim.user).profile().facts == ()


def test_the_model_can_search_bookmarks(bot):
    bot.model.will(called([("search_bookmarks", {"words": "拉麵"})]), "找到了")
    person = bot.person()
    Bookmarks(bot.documents, person.chat).save("https://a.example/1", 1, "拉麵地圖", "十家店")
    assert bot.say(person, "找我收藏過的拉麵").links == ["https://a.example/1"]
    assert "十家店" in bot.model.sent()


def test_the_next_message_can_ask_about_the_list(bot):
    shown = called([("show_list", {"list_name": "購物清單"})])
    bot.model.will(called([add("豆腐")]), "好", bot.after(3, shown), "在這裡", "味噌湯")
    bot.model.will_hand_over("chat", of="這些可以煮什麼？")
    person = bot.person()
    bot.say(person, "把豆腐加到購物清單")
    bot.say(person, "/clear")
    bot.post(person.text("清單上有什麼"), question := person.text("這些可以煮什麼？"))
    assert bot.answer_to(question).text == "味噌湯"
    assert "豆腐" in bot.model.sent()


def test_a_follow_up_adds_to_the_same_list(bot):
    bot.model.will(called([add("豆腐")]), "好")
    person = bot.person()
    bot.say(person, "把豆腐加到購物清單")
    bot.model.will(called([add("醬油", quantity=1, unit="瓶")]), "好")
    assert bot.say(person, "再加一瓶醬油").text == "好\n\n📝 購物清單\n1. 豆腐\n2. 醬油 1 瓶"
    assert bot.model.calls[-2].texts[-1] == "再加一瓶醬油"


def test_a_changed_item_keeps_its_place_and_its_price(bot):
    def change(item):
        return ("change_item", {"list_name": "購物", "item": item, "quantity": 3})

    person = bot.person()
    bot.model.will(called([add("蛋", quantity=2, unit="盒", price=65), add("牛奶")]), "好")
    bot.say(person, "把蛋和牛奶加到購物清單")
    bot.model.will(called([change("蛋"), change("米")]), "好")
    assert "1. 蛋 3 盒 $195\n2. 牛奶\n" in bot.say(person, "購物清單上的蛋改成三盒").text
    assert items(bot, person) == {"購物清單": ["蛋", "牛奶"]}
