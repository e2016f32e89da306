"""A plan that asks the user something, and what their next message does to it."""

import pytest

from tests.functions.planner.scripts import (
    SHOP,
    in_order,
    look_in,
    plan,
    planning_calls,
    script,
    seen_by,
)
from tests.functions.weather.test_weather import reading

pytestmark = pytest.mark.bot(to="chat")


def answer(bot, person, text, agent="planner"):
    """Triage takes these words as the answer to the agent's question."""
    bot.model.will_hand_over(agent, answers_question=True)
    return bot.say(person, text)


def test_the_planner_sees_its_question_and_the_answer(bot):
    person = bot.person()
    script(
        bot,
        plan(action="ask", text="幾個人？"),
        plan(("a", "chat", "book")),
        book="訂四人桌",
        五個="好",
    )
    assert bot.say(person, "/plan 安排聚餐").text == "幾個人？"
    assert "訂四人桌" in answer(bot, person, "四個").text
    assert in_order(" ".join(planning_calls(bot)[1].texts[-3:]), "安排聚餐", "幾個人？", "四個")
    assert "Pending question" in str(bot.model.triages[-1].texts)
    bot.say(person, "五個")
    assert "Pending question" not in str(bot.model.triages[-1].texts)
    assert len(planning_calls(bot)) == 2


def test_a_review_that_asks_keeps_the_results_so_far(bot):
    person = bot.person()
    script(
        bot,
        plan(("a", "chat", "options"), ("r", "planner", "", "a")),
        plan(action="ask", text="要哪一個？"),
        plan(("b", "chat", "detail", "a")),
        options="甲或乙",
        detail="乙的細節",
    )
    assert in_order(bot.say(person, "/plan 幫我選").text, "甲或乙", "要哪一個？")
    assert "乙的細節" in answer(bot, person, "乙").text
    assert "甲或乙" in seen_by(bot, "detail")
    assert seen_by(bot, "options")


@pytest.mark.parametrize("interruption", ["/help", "/clear", "LINK"])
def test_after_a_command_or_a_link_words_are_not_taken_for_the_answer(bot, web, interruption):
    person = bot.person()
    script(bot, plan(action="ask", text="幾個人？"), 四個="四個什麼？", summary="摘要")
    bot.say(person, "/plan 安排聚餐")
    bot.say(person, interruption.replace("LINK", web.page("新聞")))
    assert bot.say(person, "四個", to="chat").text == "四個什麼？"
    assert len(planning_calls(bot)) == 1


def test_in_a_group_only_the_person_asked_resumes(bot):
    asker, other = bot.group()
    script(
        bot,
        plan(action="ask", text="幾個人？"),
        plan(("a", "chat", "book")),
        book="訂四人桌",
        九個="九個什麼？",
    )
    assert bot.texts("reply.answer_in_group") in bot.say(asker, "/plan 安排聚餐").text
    assert answer(bot, other, "@小幫手 九個", "chat").text == "九個什麼？"
    assert "訂四人桌" in answer(bot, asker, "@小幫手 四個").text
    assert "九個" not in planning_calls(bot)[1].texts[-1]


def test_a_sticker_leaves_the_question_open_and_the_answer_is_remembered(bot):
    person = bot.person()
    bot.model.will(reading(), *[reading(("台中", "Taichung", "TW", "台中市"))] * 3)
    bot.say(person, "今天天氣如何", to="weather")
    bot.send(person.sticker())
    assert "台中市" in answer(bot, person, "台中", "weather").text
    assert "Pending question" in str(bot.model.triages[-1].texts)
    for text in ("明天會下雨嗎", "後天會下雨嗎"):
        assert "台中市" in bot.say(person, text, to="weather").text
        assert "User: 台中" in str(bot.model.calls[-1].texts)


def test_a_search_sent_right_behind_a_location_uses_it(bot):
    script(bot, area=look_in("shared_location"), maps=SHOP)
    bot.model.will_hand_over("location")
    person = bot.person()
    bot.post(person.location(22.99, 120.2), search := person.text("附近的咖啡廳"))
    assert bot.answer_to(search).links
