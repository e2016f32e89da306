"""Commands, greetings and limits. None of them costs a model call."""

import re

import pytest

from infra.standins.events import new_id
from shared import manifest
from shared.routing.commands import commands
from tests.conftest import ADMIN

pytestmark = pytest.mark.bot(to="chat")


def test_help_lists_every_command(bot):
    admin = bot.person(ADMIN)
    text = bot.tap(admin, bot.say(admin, "/help"), bot.texts("button.commands")).text
    assert [each.name for each in commands() if each.spellings[0] not in text] == []
    assert bot.model.calls == []


def test_help_leads_with_daily_things_and_leaves_no_agent_out(bot):
    text = bot.say(bot.person(), "/help").text
    assert text.splitlines()[1:3] == [bot.texts("can.reminders"), bot.texts("can.notes")]
    offered = manifest.plannable().keys() - {"command", "github"}
    assert [agent for agent in offered if bot.texts(f"can.{agent}") not in text] == []
    assert len(text) < 330


@pytest.mark.parametrize("spelling", ["/clear", "/清除", " ／RESET ", "/重置"])
def test_clear_starts_over(bot, spelling):
    bot.model.will("一", "二")
    person = bot.person()
    bot.say(person, "暗號是芒果")
    assert bot.say(person, spelling).text == bot.texts("command.cleared")
    bot.say(person, "暗號？")
    assert "芒果" not in bot.model.sent()


def test_clear_also_covers_a_message_that_it_overtook(bot):
    bot.model.will("一", "二")
    person = bot.person()
    earlier, clear = person.text("暗號是芒果"), person.text("/clear")
    earlier["timestamp"] -= 1000
    bot.send(clear)
    assert bot.send(earlier).messages
    bot.say(person, "暗號？")
    assert "芒果" not in bot.model.sent()


def test_status_shows_the_conversation_the_usage_and_the_id(bot, web):
    bot.model.will("一", "二")
    person = bot.person()
    assert bot.texts("command.status_empty") in bot.say(person, "/狀態").text
    bot.say(person, f"{web.page('甲')} {web.page('乙')}")
    text = bot.say(person, "/info").text
    assert "2 則訊息" in text
    assert bot.texts("command.status_usage", used=1, limit=200) in text
    assert person.user in text


def test_stats_count_conversations_and_only_admins_see_spending(bot):
    bot.model.will("好")

    def counts(text):
        return [int(number) for number in re.findall(r"\d+", text)[:2]]

    before = counts(bot.say(bot.person(), "/stats").text)
    bot.say(bot.person(), "嗨")
    text = bot.say(bot.person(), "/session-stats").text
    assert counts(text) == [before[0] + 1, before[1] + 2]
    assert "最早的對話" in text
    assert "US$" not in text
    spending = bot.say(bot.person(ADMIN), "/stats").text
    assert float(re.search(r"US\$([\d.]+)", spending)[1]) > 0


def test_an_unknown_command_suggests_the_nearest(bot):
    person = bot.person()
    reply = bot.say(person, "/staus")
    assert reply.text == bot.texts("command.did_you_mean", typed="/staus", nearest="/status")
    assert person.user in bot.tap(person, reply, "/status").text
    assert "/help" in bot.say(person, "/zzzzzz").text
    assert bot.model.calls == []


def test_the_welcome_says_what_is_kept(bot):
    direct, group = bot.send(bot.person().arrival()), bot.send(bot.group()[0].arrival())
    assert all(each in direct.text for each in ("30 分鐘", "3 天", "圖片、語音和網頁", "/forget"))
    assert direct.text.splitlines()[1] == bot.texts("can.reminders")
    assert all(each in group.text for each in ("@小幫手", "1 天"))
    assert bot.send(bot.person().sticker()).text == bot.texts("notice.sticker")
    assert bot.model.calls == []


def test_the_allow_list_and_the_daily_limit_come_before_any_paid_call(staged, web):
    insider = new_id("U", "insider")
    bot = staged(to="chat", FANLINE_ALLOW=insider, FANLINE_DAILY_LIMIT="2")
    outsider = bot.person()
    assert bot.say(outsider, "嗨").text == bot.texts("notice.not_allowed", id=outsider.user)
    assert outsider.user in bot.say(outsider, "/status").text
    assert bot.model.calls == bot.model.triages == []

    bot.model.will("一", "二")
    person = bot.person(insider)
    events = [person.text(f"第 {number} 句") for number in range(5)]
    bot.post(*events)
    refusal = bot.texts("notice.daily_limit", limit=2)
    assert sum(refusal in bot.answer_to(event).text for event in events) == 3
    assert refusal in bot.say(person, web.page("甲")).text
    assert "2/2" in bot.say(person, "/status").text
    assert len(bot.model.calls) == len(bot.model.triages) == 2


def test_clear_does_not_pretend_to_delete_bookmarks(bot):
    bot.model.will("好")
    person = bot.person()
    bot.say(person, "暗號是芒果")
    assert bot.say(person, "/清除 書籤").text == bot.texts("command.clears_only_conversation")
    assert "2 則訊息" in bot.say(person, "/status").text
