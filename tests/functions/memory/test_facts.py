"""Facts: dictated, learned, listed, and kept out of groups and caches."""

import json

import pytest

from functions.memory import learn
from functions.memory.kinds import MAX_FACTS, Fact
from infra.standins.events import new_id
from infra.standins.gemini import grounded
from shared.hosting.worker import perform, run_step
from shared.turns import Step, Turn
from tests.functions.planner.scripts import plan
from tests.support.kept import facts as known
from tests.support.kept import keep, wish
from tests.support.stored import everything_stored

pytestmark = pytest.mark.bot(to="chat")

ANSWERS = {
    "chat": ["蔬菜咖哩"],
    "location": [
        json.dumps({"look_in": "named_area", "area": "台北車站"}),
        grounded("1. 蔬食堂", "maps", {"蔬食堂": "https://maps.google.com/?cid=1"}),
    ],
    "planner": [plan(action="answer", text="先吃飯")],
}
"""What the model says when each of these agents is asked about dinner."""


def learned(*facts):
    """Each is its text, the number of the message that it is from, and those that it replaces."""
    listed = [{"text": text, "messages": [n], "replaces": old} for text, n, *old in facts]
    return json.dumps({"facts": listed})


def go_idle(bot):
    bot.wait(bot.stack.settings.session_minutes * 60 + 60)


def lessons(bot):
    return [call for call in bot.model.calls if "facts" in call.schema_fields]


def test_a_fact_reaches_chat_places_and_plans_and_survives_clear(bot):
    person = bot.person()
    assert bot.say(person, "/remember 我吃素").text == "✅ 記住了\n我吃素"
    bot.say(person, "/remember 我住在花蓮")
    bot.say(person, "/remember  我吃素。")
    bot.say(person, "/clear")
    assert bot.model.calls == []
    assert bot.say(person, "/memory").text.count("我吃素") == 1
    for agent, answers in ANSWERS.items():
        bot.model.will(*answers)
        bot.say(person, "台北車站附近吃什麼", to=agent)
        assert "我吃素" in bot.model.calls[-1].system, agent


def test_facts_never_reach_a_group_a_summary_or_another_user(bot, web):
    person = bot.person()
    member = bot.person(person.user, new_id("C"))
    bot.say(person, "/remember 我對花生過敏")
    bot.model.will("摘要", "不知道")
    bot.say(person, web.page("甲"))
    bot.say(bot.person(), "我對什麼過敏？")
    for agent, answers in {**ANSWERS, "notes": [wish()]}.items():
        bot.model.will(*answers)
        bot.say(member, "@小幫手 台北車站附近吃什麼", to=agent)
    for text in ("/memory", "/remember 我怕狗"):
        assert bot.texts("change.direct_only") in bot.say(member, text).text
    assert not any("花生" in str(call.body) for call in bot.model.calls + bot.model.triages)
    assert known(bot, person) == ["我對花生過敏"]


def test_a_delete_button_works_only_for_its_owner(bot):
    person, thief = bot.person(), bot.person()
    for fact in ("我吃素", "我怕狗"):
        bot.say(person, f"/remember {fact}")
    listing = bot.say(person, "/memory")
    assert "我怕狗" in listing.text
    data = listing.button(bot.texts("button.delete"))
    for stolen in (thief.tap(data), thief.text(f"/more {data}")):
        assert bot.send(stolen).text == bot.texts("memory.not_found")
    assert known(bot, person) == ["我吃素", "我怕狗"]
    bot.send(person.tap(data))
    assert known(bot, person) == ["我怕狗"]


def test_facts_are_bounded(bot):
    person = bot.person()
    assert "200" in bot.say(person, "/remember " + "長" * 201).text
    keep(bot, person, Fact("learned", True), *(Fact(f"事實{n}") for n in range(MAX_FACTS - 1)))
    bot.say(person, "/remember 擠掉學來的")
    assert "learned" not in known(bot, person)
    assert bot.texts("memory.full", limit=MAX_FACTS) in bot.say(person, "/remember 太多了").text
    assert len(bot.say(person, "/memory").buttons(bot.texts("button.delete"))) == MAX_FACTS


def test_an_idle_conversation_is_learned_from_the_users_words_only(bot, web):
    person = bot.person()
    page = web.page("網頁", "我住在火星。")
    bot.model.otherwise = "回答"
    bot.post(person.text("我住在台東"), person.text(page), last := person.text("謝謝"))
    bot.answer_to(last)
    bot.model.will(learned(("我住在台東", 1)))
    go_idle(bot)
    assert known(bot, person) == ["我住在台東"]
    calls = lessons(bot)
    assert {call.model for call in calls} == {bot.stack.settings.fast_model}
    assert not any(each in str(call.texts) for call in calls for each in ("火星", page, "回答"))


def test_timers_set_by_messages_sent_together_become_one_call(bot, monkeypatch):
    timers = {}
    bot.model.will("好", learned(("我住在蘭嶼", 1)))
    person, services = bot.person(), bot.stack.services
    bot.say(person, "我住在蘭嶼")
    monkeypatch.setattr(services, "schedule", lambda order, _, name: timers.update({name: order}))
    for id in ("first", "second"):
        early = Turn(id, person.user, person.user, bot.now, bot.now, quiet=True)
        perform(services, learn.run, early, Step("1", "memory"))
    assert lessons(bot) == []

    (timer,) = timers.values()
    run_step(services, learn.run, timer, "delivery")
    assert (len(lessons(bot)), known(bot, person)) == (1, ["我住在蘭嶼"])


def test_a_learned_fact_replaces_a_learned_one_and_only_overrides_a_dictated_one(bot):
    person = bot.person()
    keep(bot, person, Fact("在台北上班", learned=True), Fact("我住在台北"))
    bot.model.will("好", learned(("住在高雄", 1, 1, 2)))
    bot.say(person, "我上週搬去高雄了")
    go_idle(bot)
    assert set(known(bot, person)) == {"我住在台北", "住在高雄"}


def test_unsending_what_a_fact_was_learned_from_brings_back_the_one_it_replaced(bot, person):
    keep(bot, person, Fact("住台北", learned=True))
    bot.model.will("好", learned(("住花蓮", 1, 1)))
    bot.send(moved := person.text("我搬到花蓮了"))
    go_idle(bot)
    assert known(bot, person) == ["住花蓮"]
    bot.post(person.unsend(moved["message"]["id"]))
    bot.wait(60)
    assert known(bot, person) == ["住台北"]


def test_memory_off_stops_the_learning(bot):
    bot.model.will("好")
    person = bot.person()
    bot.say(person, "/memory OFF")
    bot.say(person, "我住在金門")
    go_idle(bot)
    assert (known(bot, person), lessons(bot)) == ([], [])


def test_unsend_removes_the_facts_drawn_from_that_message(bot):
    person = bot.person()
    events = [person.text(text) for text in ("我住在澎湖", "我喜歡釣魚", "/remember 我怕狗")]
    bot.model.will("一", "二", learned(("我住在澎湖", 1), ("我喜歡釣魚", 2)))
    for event in events:
        bot.send(event)
    go_idle(bot)
    assert len(known(bot, person)) == 3
    bot.post(person.unsend(events[0]["message"]["id"]), person.unsend(events[2]["message"]["id"]))
    bot.wait(1)
    assert known(bot, person) == ["我喜歡釣魚"]


def test_forget_during_learning_brings_nothing_back(staged):
    bot = staged(to="chat", FANLINE_SESSION_MINUTES="1")
    person = bot.person()
    bot.model.will("好", bot.after(10, learned(("我住在馬祖", 1))))
    bot.say(person, "我住在馬祖")
    bot.until(lambda: lessons(bot))
    bot.tap(person, bot.say(person, "/forget"), bot.texts("button.forget"))
    bot.wait(20)
    assert known(bot, person) == []
    assert "馬祖" not in everything_stored(bot)


@pytest.mark.parametrize(("number", "left"), [(3, ["我怕狗", "我吃素"]), (0, ["我吃素"])])
def test_undo_in_words_takes_back_the_change_that_they_name(bot, person, number, left):
    for words in ("/remember 我怕狗", "/forget 怕狗", "/remember 我吃素", "/save 一則陌生的筆記"):
        bot.say(person, words)
        bot.wait(1)
    bot.model.will('{"action": "undo_named"}', json.dumps({"number": number}))
    bot.say(person, "怕狗那個救回來", to="memory")
    assert "delete memory.Fact 我怕狗" in bot.model.calls[-1].texts[0].splitlines()[5]
    assert "陌生的筆記" not in bot.model.calls[-1].texts[0]
    assert known(bot, person) == left
