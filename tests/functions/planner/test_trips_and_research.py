"""What is built on the planner."""

import json

import pytest

from infra.loopback import Response
from infra.standins.gemini import grounded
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
from tests.functions.weather.test_weather import TAINAN, reading

pytestmark = pytest.mark.bot(to="chat")

TRIP = "我想要三天兩夜的台南旅遊，喜歡古蹟和美食，預算中等"
DAYS = "台南市的每日行程"
PARTS = [
    ("weather", "weather", "台南市的天氣"),
    ("sights", "location", "台南市的景點"),
    ("beds", "location", "台南市的住宿"),
    ("way", "chat", "交通"),
]
ITINERARY = json.dumps(
    {**json.loads(plan(*PARTS, ("days", "chat", DAYS, *(part[0] for part in PARTS)))), "trip": True}
)


def searched(text, site):
    return grounded(text, "web", {site: f"https://{site}/"})


def script_a_trip(bot, *earlier_plans):
    """Each search takes ten seconds."""
    script(
        bot,
        *earlier_plans,
        ITINERARY,
        forecast=reading(TAINAN),
        area=look_in("named_area", "台南市"),
        maps=bot.after(10, SHOP),
        交通=bot.after(10, searched("搭高鐵", "rail.example")),
        **{DAYS: "第一天：赤崁樓"},
    )
    bot.model.will_hand_over("planner")


def test_a_trip_is_one_reply_with_the_plan_first(bot, meteo):
    script_a_trip(bot)
    started = bot.now
    reply = bot.say(bot.person(), TRIP)

    assert "第一天：赤崁樓" in reply.messages[0]["text"]
    assert in_order(reply.text, "第一天：赤崁樓", "°C", "搭高鐵", "Google Maps")
    assert (len(reply.deliveries), int(bot.now - started)) == (1, 10)
    assert bot.texts("button.more") not in reply.labels
    assert "https://rail.example/" in reply.links
    assert all(part in seen_by(bot, DAYS) for part in ("18–27°C", "麵屋一燈", "住宿", "搭高鐵"))


def test_a_trip_with_no_destination_asks_for_one(bot, meteo):
    person = bot.person()
    script_a_trip(bot, plan(action="ask", text="想去哪裡？"))
    assert bot.say(person, "幫我規劃旅行").text == "想去哪裡？"
    assert in_order(bot.say(person, "台南", to="planner").text, "第一天：赤崁樓", "°C")
    assert in_order(" ".join(planning_calls(bot)[1].texts[-3:]), "規劃旅行", "想去哪裡？", "台南")


def test_a_failed_part_leaves_the_rest_of_a_trip(bot, web, monkeypatch):
    monkeypatch.setitem(web.routes, "/v1/forecast", Response(503))
    script_a_trip(bot)
    reply = bot.say(bot.person(), TRIP)
    gap = bot.texts("step.gaps", parts="台南市的天氣")
    assert in_order(reply.text, "赤崁樓", gap, bot.texts("weather.unavailable"), "Google Maps")


def test_research_searches_fills_a_gap_and_reports_with_sources(bot):
    started = bot.now
    script(
        bot,
        plan(("a", "chat", "cost"), ("b", "chat", "output")),  # The review is added by code.
        plan(("c", "chat", "wildlife"), ("r", "planner", "", "c")),
        plan(action="answer", text="值得發展"),
        cost=bot.after(10, searched("成本逐年下降。", "cost.example")),
        output=bot.after(10, searched("冬季發電最多。", "output.example")),
        wildlife=searched("白海豚受影響。", "sea.example"),
    )
    reply = bot.say(bot.person(), "/research 離岸風電")

    assert in_order(
        reply.text, "結論", "值得發展", "cost\n\n成本逐年下降。", "冬季發電最多。", "白海豚"
    )
    assert reply.links == [f"https://{site}.example/" for site in ("cost", "output", "sea")]
    assert int(bot.now - started) == 10


def test_research_reads_a_link_before_it_chooses_questions(bot, web):
    url = web.page("風場完工", "彰化外海的風場完工了。")
    rounds = [plan(("a", "content", url)), plan(("b", "chat", "cost", "a"))]
    script(
        bot, *rounds, plan(action="answer", text="值得發展"), summary=retold, cost="成本逐年下降"
    )
    assert in_order(bot.say(bot.person(), f"/研究 {url}").text, "值得發展", "風場完工", "成本逐年")
    assert "彰化外海" in "".join(planning_calls(bot)[1].texts)


def test_the_button_under_a_summary_researches_the_page(bot, web):
    person = bot.person()
    angles = ("背景", "現況", "爭議")
    rounds = plan(*((each, "chat", each) for each in angles)), plan(action="answer", text="可行")
    script(bot, *rounds, summary=retold, **dict.fromkeys(angles, "查到了"))
    summary = bot.say(person, web.page("風場完工", "彰化外海的風場完工了。"))
    report = bot.tap(person, summary, bot.texts("button.research"))
    assert in_order(report.text, bot.texts("planner.conclusion"), *angles)
    assert len(planning_calls(bot)) == 2
    searches = [call for call in bot.model.calls if "googleSearch" in call.tools]
    assert ["彰化外海" in "".join(call.texts) for call in searches] == [True] * 3


def test_research_shows_its_progress_when_the_window_closes(bot):
    person, slow = bot.person(), bot.after(55, "slow-result")
    steps = plan(("a", "chat", "quick"), ("b", "chat", "slow"))
    script(bot, steps, plan(action="answer", text="值得發展"), quick="quick-result", slow=slow)
    bot.post(event := person.text("/research 離岸風電"))
    progress = bot.until(lambda: bot.received(person).text)

    assert in_order(progress, "quick-result", "✅ quick", "⏳ slow", "⏳ 檢查與整理")
    assert in_order(bot.answer_to(event).text, "⏳ slow", "值得發展", "slow-result")


def test_research_that_cannot_be_planned_says_so(bot):
    bot.model.will("not a plan", "nor this")
    reply = bot.say(bot.person(), "/research 離岸風電")
    assert bot.texts("planner.failed") in reply.text
    assert reply.labels == [bot.texts("button.retry")]
