"""Facts: dictated, learned, listed, and kept out of groups and caches."""

import json
import threading
import time

import pytest

from functions.memory import learn
from infra.standins import offline_model
from infra.standins.events import Person, new_id
from shared.runtime.worker import perform
from shared.storage.facts import MAX_FACTS, Fact, Facts, Profile
from shared.storage.sessions import Session
from shared.turns import Step, Turn
from tests.support.bot import eventually
from tests.support.stored import everything_stored


@pytest.fixture
def learner(bot_with):
    """A bot whose conversations go idle within two seconds."""
    return bot_with(FANLINE_SESSION_MINUTES="0.03")


def known(bot, person):
    return [fact.text for fact in Facts(bot.documents, person.user).profile().facts]


def wait_for_learning(bot, person):
    eventually(lambda: not bot.documents.get(Session, person.user).heard, "learning")


def lessons(bot, about):
    """The learner's calls that mention `about`. Other tests' timers fire too."""
    return [c for c in bot.model.calls if "facts" in c.schema_fields and about in c.texts[-1]]


def test_a_fact_reaches_chat_places_and_plans_and_survives_clear(bot):
    person = bot.person()
    assert bot.say(person, "/remember 我吃素").text == bot.texts("memory.remembered", fact="我吃素")
    bot.say(person, "記住我住在花蓮")
    bot.say(person, "/remember  我吃素。")
    bot.say(person, "/clear")
    assert bot.model.calls == []
    assert known(bot, person) == ["我住在花蓮", "我吃素。"]
    for text in ("晚餐煮什麼好", "台北車站附近的餐廳", "我想要兩天一夜的台南旅遊"):
        bot.say(person, text)
    assert len(bot.model.calls) > 3
    assert all("我吃素" in call.system for call in bot.model.calls)
    row = bot.stack.services.store.get(Profile.COLLECTION, [person.user])[person.user]
    assert (row.expires_at, json.loads(row.body)["v"]) == (None, 1)


def test_facts_never_reach_a_group_a_summary_or_another_user(bot, web):
    person = bot.person()
    member = Person(bot.line, person.user, new_id("C"))
    bot.say(person, "/remember 我對花生過敏")
    bot.say(person, web.page("甲"))
    bot.say(bot.person(), "我對什麼過敏？")
    for text in ("@小幫手 晚餐吃什麼", "@小幫手 台北車站附近的餐廳", "@小幫手 清單上有什麼"):
        bot.say(member, text)
    for text in ("/memory", "/remember 我怕狗"):
        assert bot.texts("memory.direct_only") in bot.say(member, text).text
    assert not any("花生" in bot.model.sent(n) for n in range(len(bot.model.calls)))
    assert "remember_fact" not in bot.model.sent()
    assert known(bot, person) == ["我對花生過敏"]


def test_a_delete_button_works_only_for_its_owner(bot):
    person, thief = bot.person(), bot.person()
    for fact in ("我吃素", "我怕狗"):
        bot.say(person, f"/remember {fact}")
    listing = bot.say(person, "/memory")
    assert "我怕狗" in listing.text
    data = listing.button(bot.texts("button.delete"))
    for stolen in (thief.tap(data), thief.text(f"/more {data}")):
        assert bot.send(stolen).text == bot.texts("notice.button_expired")
    assert known(bot, person) == ["我吃素", "我怕狗"]
    bot.send(person.tap(data))
    assert known(bot, person) == ["我怕狗"]


def test_facts_are_bounded(bot_with):
    bot = bot_with()
    person = bot.person()
    assert "200" in bot.say(person, "/remember " + "長" * 201).text
    facts = Facts(bot.documents, person.user)
    facts.learn([Fact("learned", 1, learned=True)], (), up_to=1)
    facts.add([Fact(f"事實{n}", 1, source="seed") for n in range(MAX_FACTS - 1)])
    bot.say(person, "/remember 擠掉學來的")
    assert "learned" not in known(bot, person)
    assert bot.texts("memory.full", limit=MAX_FACTS) in bot.say(person, "/remember 太多了").text
    assert len(bot.say(person, "/memory").buttons(bot.texts("button.delete"))) == MAX_FACTS


def test_an_idle_conversation_is_learned_from_the_users_words_only(learner, web):
    person = learner.person()
    page = web.page("網頁", "我住在火星。")
    learner.post(person.text("我住在台東"), person.text(page), last := person.text("謝謝"))
    learner.answer_to(last)
    eventually(lambda: known(learner, person))
    assert known(learner, person) == ["我住在台東"]
    calls = lessons(learner, "台東")
    assert {call.model for call in calls} == {learner.stack.settings.fast_model}
    assert not any(each in str(call.texts) for call in calls for each in ("火星", page, "替身"))


def test_timers_set_by_messages_sent_together_become_one_call(bot_with, monkeypatch):
    bot, timers = bot_with(), {}
    person, services = bot.person(), bot.stack.services
    bot.say(person, "我住在蘭嶼")
    monkeypatch.setattr(services, "schedule", lambda order, _, name: timers.update({name: order}))
    for id in ("first", "second"):
        early = Turn(id, person.user, person.user, time.time(), time.time(), quiet=True)
        perform(services, learn.run, early, Step("1", "memory"))
    assert lessons(bot, "蘭嶼") == []

    (timer,) = timers.values()
    perform(services, learn.run, timer.turn, timer.step)
    assert (len(lessons(bot, "蘭嶼")), known(bot, person)) == (1, ["我住在蘭嶼"])


def test_a_newer_fact_replaces_the_one_that_it_contradicts(learner):
    person = learner.person()
    for fact in ("我怕狗", "我住在台北"):
        learner.say(person, f"/remember {fact}")
    moved = json.dumps({"facts": [{"text": "住在高雄", "messages": [1], "replaces": [2]}]})
    learner.model.otherwise = lambda a: moved if a.schema_fields else offline_model.respond(a)
    learner.say(person, "我上週搬去高雄了")
    wait_for_learning(learner, person)
    assert known(learner, person) == ["我怕狗", "住在高雄"]


def test_memory_off_stops_the_learning(learner):
    person = learner.person()
    learner.say(person, "/memory OFF")
    learner.say(person, "我住在金門")
    wait_for_learning(learner, person)
    assert (known(learner, person), lessons(learner, "金門")) == ([], [])


def test_unsend_removes_the_facts_drawn_from_that_message(learner):
    person = learner.person()
    events = [person.text(text) for text in ("我住在澎湖", "我喜歡釣魚", "/remember 我怕狗")]
    learner.post(*events)
    eventually(lambda: len(known(learner, person)) == 3)
    learner.post(
        person.unsend(events[0]["message"]["id"]), person.unsend(events[2]["message"]["id"])
    )
    eventually(lambda: len(known(learner, person)) == 1)
    assert known(learner, person) == ["我喜歡釣魚"]


def test_forget_during_learning_brings_nothing_back(learner):
    person, forgotten, answered = learner.person(), threading.Event(), threading.Event()

    def respond(asked):
        if "facts" in asked.schema_fields and "馬祖" in asked.texts[-1]:
            forgotten.wait(50)
            answered.set()
        return offline_model.respond(asked)

    learner.model.otherwise = respond
    learner.say(person, "我住在馬祖")
    eventually(lambda: lessons(learner, "馬祖"))
    learner.tap(person, learner.say(person, "/forget"), learner.texts("button.forget"))
    finished = sum(line["function"] == "memory" for line in learner.logs)
    forgotten.set()
    answered.wait(50)
    eventually(lambda: sum(line["function"] == "memory" for line in learner.logs) > finished)
    assert known(learner, person) == []
    assert "馬祖" not in everything_stored(learner)
