"""What is built on the planner."""

import threading
from dataclasses import replace

from infra.loopback import Response
from infra.standins import offline_model
from infra.standins.events import turn_id
from infra.standins.gemini import grounded
from shared.protocol.messages import Finished
from shared.protocol.records import StepRecord, TurnRecord
from shared.turns import step_key
from tests.planning.scripts import in_order, is_planning, plan, planning_calls, script, seen_by
from tests.support.bot import PATIENCE_SECONDS, eventually

TRIP = "我想要三天兩夜的台南旅遊，喜歡古蹟和美食，預算中等"
DAYS = "台南市的每日行程"


def searched(text, site):
    return grounded(text, "web", {site: f"https://{site}/"})


def test_a_trip_is_one_reply_with_the_plan_first(bot, meteo):
    together = threading.Barrier(3, timeout=PATIENCE_SECONDS)

    def respond(asked):
        if asked.texts[-1] == DAYS:
            return "第一天：赤崁樓"
        if not is_planning(asked):
            together.wait()
        if asked.texts[-1] == "到台南市的交通":
            return searched("搭高鐵", "rail.example")
        return offline_model.respond(asked)

    bot.model.otherwise = respond
    reply = bot.say(bot.person(), TRIP)

    assert "第一天：赤崁樓" in reply.messages[0]["text"]
    assert in_order(reply.text, "第一天：赤崁樓", "台南市的天氣", "搭高鐵", "Google Maps")
    assert len(reply.deliveries) == 1
    assert bot.texts("button.more") not in reply.labels
    assert "https://rail.example/" in reply.links
    assert all(part in seen_by(bot, DAYS) for part in ("18–27°C", "示範地點 1", "住宿", "搭高鐵"))


def test_a_trip_with_no_destination_asks_for_one(bot1, meteo):
    person = bot1.person()
    assert bot1.texts("offline.destination") in bot1.say(person, "幫我規劃旅行").text
    assert in_order(bot1.say(person, "台南").text, DAYS, "台南市的天氣")


def test_a_failed_part_leaves_the_rest_of_a_trip(bot1, meteo):
    meteo.broken[22.99] = Response(503)
    script(bot1, **{DAYS: "第一天：赤崁樓"})
    reply = bot1.say(bot1.person(), TRIP)
    gap = bot1.texts("step.gaps", parts="台南市的天氣")
    assert in_order(reply.text, "赤崁樓", gap, bot1.texts("weather.unavailable"), "Google Maps")


def test_research_searches_fills_a_gap_and_reports_with_sources(bot):
    together = threading.Barrier(2, timeout=PATIENCE_SECONDS)

    def at_once(text, site):
        return lambda _: (together.wait(), searched(text, site))[1]

    script(
        bot,
        plan(("a", "chat", "cost"), ("b", "chat", "output")),  # The review is added by code.
        plan(("c", "chat", "wildlife"), ("r", "planner", "", "c")),
        plan(action="answer", text="值得發展"),
        cost=at_once("成本逐年下降。", "cost.example"),
        output=at_once("冬季發電最多。", "output.example"),
        wildlife=searched("白海豚受影響。", "sea.example"),
    )
    reply = bot.say(bot.person(), "/research 離岸風電")

    assert in_order(
        reply.text, "結論", "值得發展", "cost\n\n成本逐年下降。", "冬季發電最多。", "白海豚"
    )
    assert reply.links == [f"https://{site}.example/" for site in ("cost", "output", "sea")]


def test_research_reads_a_link_before_it_chooses_questions(bot1, web):
    url = web.page("風場完工", "彰化外海的風場完工了。")
    rounds = [plan(("a", "content", url)), plan(("b", "chat", "cost", "a"))]
    script(bot1, *rounds, plan(action="answer", text="值得發展"), cost="成本逐年下降")
    assert in_order(
        bot1.say(bot1.person(), f"/研究 {url}").text, "值得發展", "風場完工", "成本逐年"
    )
    assert "彰化外海" in "".join(planning_calls(bot1)[1].texts)


def test_the_button_under_a_summary_researches_the_page(bot1, web):
    person = bot1.person()
    summary = bot1.say(person, web.page("風場完工", "彰化外海的風場完工了。"))
    report = bot1.tap(person, summary, bot1.texts("button.research"))
    assert in_order(report.text, bot1.texts("planner.conclusion"), "背景", "現況", "爭議")
    assert len(planning_calls(bot1)) == 2
    searches = [call for call in bot1.model.calls if "googleSearch" in call.tools]
    assert ["彰化外海" in "".join(call.texts) for call in searches] == [True] * 3


def test_research_shows_its_progress_when_the_window_closes(bot1):
    person, release = bot1.person(), threading.Event()

    def slow(_):
        release.wait(PATIENCE_SECONDS)
        return "slow-result"

    steps = plan(("a", "chat", "quick"), ("b", "chat", "slow"))
    script(bot1, steps, plan(action="answer", text="值得發展"), quick="quick-result", slow=slow)
    event = person.text("/research 離岸風電")
    bot1.post(event)
    try:
        close_the_window(bot1, turn_id(event), once_finished="1.1")
        progress = eventually(lambda: bot1.received(person).text)
    finally:
        release.set()

    assert in_order(progress, "quick-result", "✅ quick", "⏳ slow", "⏳ 檢查與整理")
    assert in_order(bot1.answer_to(event).text, "⏳ slow", "值得發展", "slow-result")


def close_the_window(bot, turn, once_finished):
    """By ageing the turn, so that no clock decides which steps have finished by then."""
    key = step_key(turn, once_finished)
    eventually(lambda: (step := bot.documents.get(StepRecord, key)) and step.outcome)
    window = bot.stack.settings.reply_window_seconds

    def aged(record):
        earlier = record.turn.received_at - window
        return replace(record, turn=replace(record.turn, received_at=earlier))

    record = bot.documents.update(TurnRecord, turn, aged).value
    bot.stack.services.publish(Finished(record.turn, record.plan))


def test_research_that_cannot_be_planned_says_so(bot1):
    bot1.model.will("not a plan", "一般的回答內容")
    text = bot1.say(bot1.person(), "/research 離岸風電").text
    assert text == f"{bot1.texts('planner.research_failed')}\n一般的回答內容"
