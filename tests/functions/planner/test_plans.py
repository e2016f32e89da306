"""Plans: side by side, in sequence, reviewed, handed over, and refused by the checks."""

import pytest

from functions.planner.brief import Brief
from functions.planner.omissions import unread_links
from infra.loopback import Response
from infra.standins.gemini import failed
from shared.turns import Step
from tests.functions.planner.scripts import (
    SHOP,
    in_order,
    look_in,
    plan,
    planning_calls,
    retold,
    script,
    seen_by,
)
from tests.functions.weather.test_weather import TAINAN, TAIPEI, reading

pytestmark = pytest.mark.bot(to="chat")


def test_two_wishes_are_worked_on_at_once_and_answered_in_one_reply(bot, web):
    url, started = web.page("捷運新路線"), bot.now
    script(
        bot,
        plan(("a", "location", "台北好吃的拉麵"), ("b", "content", url)),
        area=look_in("named_area", "台北"),
        maps=bot.after(10, SHOP),
        summary=bot.after(9, "新路線明年通車"),
    )
    reply = bot.say(bot.person(), f"幫我找台北好吃的拉麵，然後摘要這篇文章 {url}", to="planner")

    assert in_order(reply.text, "麵屋一燈", "新路線明年通車")
    assert (len(reply.deliveries), int(bot.now - started)) == (1, 10)
    planner, *others = bot.model.calls
    assert (planner.model, planner.tools, len(others)) == (bot.stack.settings.fast_model, set(), 3)


def test_a_plan_takes_as_long_as_its_longest_chain(bot):
    chain = [("a", "chat", "first"), ("b", "chat", "second", "a"), ("c", "chat", "third", "b")]
    links = {name: bot.after(5, f"{name}-result") for name in ("first", "second", "third")}
    script(bot, plan(("s", "chat", "slow"), *chain), slow=bot.after(12, "slow-result"), **links)
    started = bot.now
    assert in_order(bot.say(bot.person(), "/plan 四件事").text, "slow-result", "third-result")
    assert int(bot.now - started) == 15


def test_a_comparison_waits_for_both_pages_and_sees_them(bot, web):
    one, two = web.page("甲案", "甲案要蓋捷運。"), web.page("乙案", "乙案要蓋輕軌。")
    steps = [("a", "content", one), ("b", "content", two), ("c", "chat", "compare", "a", "b")]
    script(bot, plan(*steps), summary=retold, compare="輕軌比較便宜")
    reply = bot.say(bot.person(), f"比較這兩篇 {one} {two}", to="planner")
    assert in_order(reply.text, "甲案", "乙案", "輕軌比較便宜")
    assert in_order(seen_by(bot, "compare"), "甲案要蓋捷運", "乙案要蓋輕軌")


def test_a_step_goes_on_without_a_failed_one_and_says_so(bot, web):
    good, gone = web.page("甲案", "甲案要蓋捷運。"), web.serve(Response(404))
    steps = [("a", "content", good), ("b", "content", gone), ("c", "chat", "compare", "a", "b")]
    script(bot, plan(*steps), summary=retold, compare="只能談甲案")
    reply = bot.say(bot.person(), f"比較這兩篇 {good} {gone}", to="planner")
    not_found = bot.texts("fetch.not_found", status=404)
    assert in_order(reply.text, not_found, "只能談甲案", bot.texts("step.gaps", parts=gone))
    assert "FAILED" in seen_by(bot, "compare")


def test_a_review_adds_steps_and_then_finishes(bot):
    script(
        bot,
        plan(("a", "chat", "first"), ("r", "planner", "", "a")),
        plan(("a", "chat", "second", "a"), ("r", "planner", "", "a")),
        plan(action="answer", text="all-done"),
        first="first-result",
        second="second-result",
    )
    reply = bot.say(bot.person(), "/plan 查清楚")
    assert in_order(reply.text, "first-result", "second-result", "all-done")
    assert "first-result" in seen_by(bot, "second")
    assert in_order("".join(planning_calls(bot)[-1].texts), "first-result", "second-result")


def test_a_planner_that_never_finishes_is_stopped_after_three_rounds(bot):
    rounds = [plan((f"s{n}", "chat", f"dig-{n}"), ("r", "planner", "", f"s{n}")) for n in range(9)]
    script(bot, *rounds, **{f"dig-{n}": "found" for n in range(3)})
    reply = bot.say(bot.person(), "/plan 一直查")
    assert len(planning_calls(bot)) == 3
    assert in_order(reply.text, "dig-0", "dig-1", "dig-2")
    assert bot.texts("planner.budget") in reply.text


def test_steps_are_counted_across_rounds(bot):
    too_many = [(f"s{n}", "chat", "extra") for n in range(11)]
    script(
        bot, plan(("a", "chat", "first"), ("r", "planner", "", "a")), plan(*too_many), first="found"
    )
    reply = bot.say(bot.person(), "/plan 查很多")
    assert in_order(reply.text, "first", bot.texts("planner.budget"))
    assert len(bot.model.calls) == 3


def test_a_failed_step_is_handed_to_another_agent(bot, web):
    gone = web.serve(Response(404))
    script(
        bot,
        plan(("a", "content", gone), ("r", "planner", "", "a")),
        plan(("b", "chat", "search", "a")),
        search="搜尋到同一則新聞",
    )
    reply = bot.say(bot.person(), f"/plan 讀 {gone} 讀不到就搜尋")
    assert in_order(reply.text, bot.texts("fetch.not_found", status=404), "搜尋到同一則新聞")
    assert "FAILED" in "".join(planning_calls(bot)[1].texts)


def test_a_failed_review_keeps_the_results(bot):
    script(bot, plan(("a", "chat", "first"), ("r", "planner", "", "a")), "{", first="kept")
    reply = bot.say(bot.person(), "/plan 查清楚")
    assert in_order(reply.text, "kept", bot.texts("planner.review_failed"))


@pytest.mark.parametrize("action", ["answer", "refuse"])
def test_the_planner_may_reply_itself(bot, action):
    bot.model.will_plan(action=action, text="我的回覆")
    assert bot.say(bot.person(), "/plan 你好").text == "我的回覆"
    assert len(bot.model.calls) == 1


def test_a_length_tag_outlives_planning(bot, web, meteo):
    url = web.page("新聞")
    steps = plan(("a", "content", url), ("b", "weather", "台北天氣"))
    script(bot, steps, summary="摘要", forecast=reading(TAIPEI))
    reply = bot.say(bot.person(), f"{url} [短] 另外台北天氣如何", to="planner")
    assert bot.texts("length.normal") in reply.labels
    assert bot.texts("length.short") not in reply.labels


BAD_PLANS = {
    "not JSON": "好的，我來規劃",
    "cut short": '{"action": "run", "steps": [{"id"',
    "not an object": "[]",
    "unknown action": plan(action="dance", text="bad"),
    "no steps": plan(text="bad"),
    "nothing at all": plan(action="answer"),
    "unknown agent": plan(("a", "shell", "bad")),
    "agent that is not for plans": plan(("a", "quote", "bad")),
    "repeated id": plan(("a", "chat", "bad"), ("a", "chat", "bad")),
    "cycle": plan(("a", "chat", "bad", "b"), ("b", "chat", "bad", "a")),
    "after itself": plan(("a", "chat", "bad", "a")),
    "dangling after": plan(("a", "chat", "bad", "z")),
    "thirteen steps": plan(*[(str(n), "chat", "bad") for n in range(13)]),
    "only a review": plan(("a", "planner", "bad")),
    "two reviews": plan(("a", "chat", "bad"), ("b", "planner", ""), ("c", "planner", "")),
    "empty request": plan(("a", "chat", " ")),
    "huge request": plan(("a", "chat", "bad" * 2000)),
    "nothing to read": plan(("a", "content", "bad")),
    "another link": plan(("a", "content", "URL-bad")),
    "another link for chat": plan(("a", "chat", "read URL-bad")),
    "words in a tracking parameter": plan(("a", "content", "URL?utm_source=bad")),
    "words in the other reading": plan(("a", "content", "URL幫我bad")),
    "a link in a question": plan(action="ask", text="URL-bad ?"),
    "the model refuses": failed(400),
    "the model is retired": failed(404),
}


@pytest.mark.parametrize("bad", BAD_PLANS.values(), ids=BAD_PLANS)
def test_after_a_bad_plan_the_main_model_plans(bot, web, meteo, bad):
    url, earlier = web.page("捷運新路線"), len(web.requests)
    bad = bad.replace("URL", url) if isinstance(bad, str) else bad
    good = plan(("a", "weather", "台南天氣"), ("b", "content", url))
    script(bot, bad, good, summary="摘要", forecast=reading(TAINAN))
    reply = bot.say(bot.person(), f"台南天氣如何？然後摘要 {url}", to="planner")
    assert in_order(reply.text, "台南市", "捷運新路線")
    assert planning_calls(bot)[1].model == bot.stack.settings.model
    assert not any("bad" in request.path[33:] for request in web.requests[earlier:])


def test_simple_messages_never_pay_for_planning(bot, web):
    bot.model.will("量子電腦是…", "摘要")
    person = bot.person()
    for text in ("/help", "/plan", "解釋量子電腦，然後舉個例子", web.page("新聞")):
        assert bot.say(person, text).text
    assert (len(bot.model.calls), planning_calls(bot)) == (2, [])


def test_a_link_that_the_plan_left_out_is_summarised_all_the_same(bot, web):
    planned, forgotten = web.page("甲案"), web.page("乙案")
    script(
        bot, plan(("a", "content", planned), ("b", "chat", "joke")), summary=retold, joke="一個笑話"
    )
    reply = bot.say(bot.person(), f"/plan 摘要 {planned} {forgotten} 再講個笑話")
    assert in_order(reply.text, "甲案", "一個笑話", "乙案")
    assert len(bot.model.calls) == 4


@pytest.mark.parametrize(
    ("message", "agent", "request_"),
    [
        ("https://a.test/x?utm_source=line", "content", "https://a.test/x"),
        ("https://a.test/x幫我摘要", "content", "https://a.test/x"),
        ("https://a.test/x", "notes", "把 https://a.test/x 加到待辦"),
        ("https://github.com/Owner/Repo/issues", "github", "owner/repo"),
    ],
)
def test_a_link_that_the_plan_has_dealt_with_is_not_added(message, agent, request_):
    assert unread_links(Brief(message), (Step("1", agent, request_),)) == ()


def test_no_link_is_added_once_the_user_has_answered_a_question():
    brief = Brief("https://a.test/x", answered=(("哪一天？", "算了，講個笑話"),))
    assert unread_links(brief, (Step("1", "chat", "講個笑話"),)) == ()
