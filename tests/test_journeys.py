"""One journey of each kind through real function processes, on both back ends.

The finer points of each feature are tested on the staged bot, which is far cheaper.
"""

import threading

from infra.loopback import Response
from infra.standins.gemini import grounded
from tests.functions.planner.scripts import (
    SHOP,
    in_order,
    look_in,
    plan,
    planning_calls,
    script,
    seen_by,
)
from tests.functions.vision.test_photos import BLUE, GREEN, RED, answer_to_set, shown
from tests.functions.weather.test_weather import TAINAN, reading
from tests.support.bot import PATIENCE_SECONDS
from tests.support.kept import adding, facts, items
from tests.support.library import shelve
from tests.support.model import handing_over
from tests.support.stored import everything_stored


def test_a_question_and_its_follow_up(real_bot):
    person = real_bot.person()
    real_bot.model.will(
        grounded("玉山", "web", {"nps.gov.tw": "https://example.com/1"}), "3,952 公尺"
    )
    reply = real_bot.say(person, "台灣最高的山？", to="chat")
    assert ([each.via for each in reply.deliveries], "玉山" in reply.text) == (["reply"], True)
    assert real_bot.say(person, "多高？", to="chat").text == "3,952 公尺"
    assert "玉山" in real_bot.model.sent()


def test_a_hand_over(real_bot):
    real_bot.model.will_hand_over("weather", "台南的天氣")
    real_bot.model.will(reading(TAINAN))
    assert in_order(real_bot.say(real_bot.person(), "府城會冷嗎").text, "台南市", "Open-Meteo")


def test_links_are_read_at_once_and_answered_in_order(real_bot, web):
    together = threading.Barrier(2, timeout=PATIENCE_SECONDS)

    def summarise(asked):
        together.wait()
        return "甲的重點" if "甲篇" in asked.texts[0] else "丙的重點"

    real_bot.model.will(summarise, summarise)
    urls = [web.page("甲篇"), web.serve(Response(404)), web.page("丙篇")]
    reply = real_bot.say(real_bot.person(), " ".join(urls))
    assert in_order(
        reply.text, "甲的重點", real_bot.texts("fetch.not_found", status=404), "丙的重點"
    )
    assert len(reply.deliveries) == 1


def test_a_photo_set_out_of_order(real_bot):
    person = real_bot.person()
    first, second, third = person.photos([RED, GREEN, BLUE])
    real_bot.model.will("三種顏色", "第二張")
    real_bot.post(third, first, first, second)
    assert "三種顏色" in answer_to_set(real_bot, person).text
    real_bot.say(person, "哪一張最亮？", to="chat")
    assert [shown(call) for call in real_bot.model.calls] == [[RED, GREEN, BLUE]] * 2
    assert len(real_bot.received(person).deliveries) == 2


def test_a_plan_resumes_after_a_restart_and_redoes_nothing(real_bot):
    person = real_bot.person()
    steps = [
        ("a", "chat", "menu"),
        ("b", "location", "附近的麵店"),
        ("c", "chat", "route", "a", "b"),
    ]
    answers = {"menu": "今晚吃咖哩", "route": "先買馬鈴薯"}
    script(real_bot, plan(*steps), area=look_in("unknown"), maps=SHOP, **answers)
    asking = real_bot.say(person, "/plan 想菜單，找麵店，排採買路線")
    assert in_order(asking.text, "今晚吃咖哩", real_bot.texts("location.where"))

    for name in ("reply", "planner", "location"):
        real_bot.stack.fleet.processes[name].kill()
    reply = real_bot.send(person.location(25.04, 121.51))

    assert in_order(reply.text, "麵屋一燈", "先買馬鈴薯")
    assert in_order(seen_by(real_bot, "route"), "今晚吃咖哩", "麵屋一燈")
    assert [call.texts[-1] for call in real_bot.model.calls].count("menu") == 1
    assert len(planning_calls(real_bot)) == 1


def test_eight_members_adding_at_once_lose_nothing(real_bot):
    members, together = real_bot.group(8), threading.Barrier(8, timeout=12)

    def respond(asked):
        together.wait()  # Every step has read the same empty list by now.
        return adding(asked.texts[-1][1:3])

    real_bot.stack.fleet.warm("notes")
    real_bot.model.triage_otherwise, real_bot.model.otherwise = handing_over("notes"), respond
    events = [member.text(f"@小幫手 把菜{n}加到購物清單") for n, member in enumerate(members)]
    real_bot.post(*events)
    assert all(len(real_bot.answer_to(event).deliveries) == 1 for event in events)
    assert sorted(items(real_bot, members[0])["購物清單"]) == [f"菜{n}" for n in range(8)]


def test_bookmarks_are_saved_paged_searched_and_deleted(real_bot, web):
    person, url = real_bot.person(), web.page("芒果")
    older = [f"https://a.example/{number}" for number in range(10)]
    for number, each in enumerate(older):
        shelve(real_bot, person, url=each, at=number + 1)
    real_bot.model.will("六月盛產")
    real_bot.say(person, f"/save {url}")
    assert real_bot.say(person, "/search 盛產").links == [url]
    first = real_bot.say(person, "/list")
    assert first.links + real_bot.tap(person, first, "下一頁").links == [url, *reversed(older)]
    real_bot.tap(person, first, "刪除")
    assert real_bot.say(person, "/search 盛產").links == []


def test_unsend_and_forget_empty_the_store_of_one_user(real_bot):
    """Both find their records by tag, which each back end does in its own way."""
    person, other = real_bot.person(), real_bot.person()
    unsent, forgotten, kept = (f"{word}-{person.user[-8:]}" for word in ("one", "two", "three"))
    real_bot.model.will(f"re {forgotten}", f"re {unsent}")
    real_bot.say(other, f"/remember {kept}")
    real_bot.say(person, forgotten, to="chat")
    real_bot.say(person, f"/remember {forgotten}")
    real_bot.model.will_hand_over("chat")
    real_bot.send(event := person.text(unsent))
    assert unsent in everything_stored(real_bot)

    real_bot.post(person.unsend(event["message"]["id"]))
    real_bot.until(lambda: unsent not in everything_stored(real_bot), "the unsent message to go")
    assert f"re {forgotten}" in everything_stored(real_bot)

    real_bot.tap(person, real_bot.say(person, "/forget"), real_bot.texts("button.forget"))
    real_bot.until(lambda: forgotten not in everything_stored(real_bot), "the user's records to go")
    assert facts(real_bot, other) == [kept]
