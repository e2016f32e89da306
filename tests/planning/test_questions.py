"""A plan that asks the user something, and what their next message does to it."""

import pytest

from tests.planning.scripts import in_order, plan, planning_calls, script, seen_by

HALF_ASKS = plan(
    ("a", "chat", "menu"), ("b", "location", "附近的超市"), ("c", "chat", "route", "a", "b")
)


def test_a_plan_resumes_after_a_restart_and_redoes_nothing(bot):
    person = bot.person()
    script(bot, HALF_ASKS, menu="今晚吃咖哩", route="先買馬鈴薯")
    asking = bot.say(person, "/plan 想菜單，找超市，排採買路線")
    assert in_order(asking.text, "今晚吃咖哩", bot.texts("location.where"))

    for name in ("reply", "planner", "location"):
        bot.stack.fleet.processes[name].kill()
    reply = bot.send(person.location(25.04, 121.51))

    assert in_order(reply.text, "示範地點 1", "先買馬鈴薯")
    assert in_order(seen_by(bot, "route"), "今晚吃咖哩", "示範地點 1")
    assert [call.texts[-1] for call in bot.model.calls].count("menu") == 1
    assert len(planning_calls(bot)) == 1


def test_the_planner_sees_its_question_and_the_answer(bot):
    person = bot.person()
    script(bot, plan(action="ask", text="幾個人？"), plan(("a", "chat", "book")), book="訂四人桌")
    assert bot.say(person, "/plan 安排聚餐").text == "幾個人？"
    assert "訂四人桌" in bot.say(person, "四個").text
    assert in_order(" ".join(planning_calls(bot)[1].texts[-3:]), "安排聚餐", "幾個人？", "四個")
    bot.say(person, "五個")
    assert len(planning_calls(bot)) == 2


def test_a_review_that_asks_keeps_the_results_so_far(bot1):
    person = bot1.person()
    script(
        bot1,
        plan(("a", "chat", "options"), ("r", "planner", "", "a")),
        plan(action="ask", text="要哪一個？"),
        plan(("b", "chat", "detail", "a")),
        options="甲或乙",
        detail="乙的細節",
    )
    assert in_order(bot1.say(person, "/plan 幫我選").text, "甲或乙", "要哪一個？")
    assert "乙的細節" in bot1.say(person, "乙").text
    assert "甲或乙" in seen_by(bot1, "detail")
    assert seen_by(bot1, "options")


@pytest.mark.parametrize("interruption", ["/help", "/clear", "LINK"])
def test_a_command_or_a_link_drops_the_question(bot1, web, interruption):
    person = bot1.person()
    script(bot1, plan(action="ask", text="幾個人？"), 四個="四個什麼？")
    bot1.say(person, "/plan 安排聚餐")
    bot1.say(person, interruption.replace("LINK", web.page("新聞")))
    assert bot1.say(person, "四個").text == "四個什麼？"
    assert len(planning_calls(bot1)) == 1


def test_in_a_group_only_the_person_asked_resumes(bot1):
    asker, other = bot1.group()
    script(bot1, plan(action="ask", text="幾個人？"), plan(("a", "chat", "book")), book="訂四人桌")
    assert bot1.texts("reply.answer_in_group") in bot1.say(asker, "/plan 安排聚餐").text
    assert "訂四人桌" not in bot1.say(other, "@小幫手 九個").text
    assert "訂四人桌" in bot1.say(asker, "@小幫手 四個").text
    assert "九個" not in planning_calls(bot1)[1].texts[-1]


def test_a_sticker_leaves_the_question_open_and_the_answer_is_remembered(bot1):
    person = bot1.person()
    bot1.say(person, "今天天氣如何")
    bot1.send(person.sticker())
    for text in ("台中", "明天會下雨嗎", "後天會下雨嗎"):
        assert "台中市" in bot1.say(person, text).text


def test_a_search_sent_right_behind_a_location_uses_it(bot1):
    person = bot1.person()
    bot1.post(person.location(22.99, 120.2), search := person.text("附近的咖啡廳"))
    assert bot1.answer_to(search).links
