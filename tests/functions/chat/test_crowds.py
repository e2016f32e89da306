"""A crowd's questions, when the budget has no room for all of them to search at once."""

import pytest

from infra.standins.gemini import called, grounded, said
from shared.runtime import spending

pytestmark = pytest.mark.bot(to="chat")


@pytest.fixture
def crowded(bot):
    services = bot.stack.services
    spending.this_month(services).add(services, {f"held:{int(bot.now // 600)}": 2000})


def test_a_hundred_plain_questions_are_answered_side_by_side(bot):
    bot.model.otherwise = bot.after(10, "答案")
    people = [bot.person() for _ in range(100)]
    for each in people:
        bot.post(each.text("玉山多高"))
    bot.wait(12)
    assert [bot.received(each).text for each in people] == ["答案"] * 100
    assert len(bot.model.calls) == 100


@pytest.mark.parametrize(
    "first",
    [called([("search_the_web", {})]), said("寫到一半", "MAX_TOKENS"), said("", "MAX_TOKENS")],
)
def test_a_question_that_needs_a_search_or_more_room_still_gets_it(bot, person, crowded, first):
    bot.model.will(first, grounded("放假一天", "web", {"人事總處": "https://a.example/"}))
    reply = bot.say(person, "明天放颱風假嗎")
    assert "放假一天" in reply.text
    assert "寫到一半" not in reply.text
    assert "https://a.example/" in str(reply.messages)
    assert [each.tools for each in bot.model.calls] == [{"functionDeclarations"}, {"googleSearch"}]


def test_without_a_crowd_the_first_call_can_search(bot, person):
    bot.model.will("答案")
    bot.say(person, "玉山多高")
    assert [each.tools for each in bot.model.calls] == [{"googleSearch"}]
