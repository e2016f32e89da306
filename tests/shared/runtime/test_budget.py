"""FANLINE_MONTHLY_BUDGET."""

import json
import re
from datetime import datetime

import pytest

from infra.checks import environment
from infra.loopback import json_response
from infra.standins.gemini import failed, grounded, said
from shared.costs import prices
from shared.costs.prices import Usage
from shared.runtime import spending
from shared.settings import Settings
from shared.storage.store import UnavailableError
from tests.conftest import ADMIN
from tests.support.model import handing_over

MID_MONTH = datetime.fromisoformat("2027-01-15T12:00+08:00").timestamp()


def costing(cents):
    """An answer of the main model, whose output is US$7.50 a million tokens."""
    usage = {"candidatesTokenCount": round(cents / 100 / 7.5e-6)}
    return json_response({"candidates": [said("答案")], "usageMetadata": usage})


@pytest.fixture
def bot(staged):
    made = staged(MID_MONTH, FANLINE_MONTHLY_BUDGET="1")
    made.model.triage_otherwise = handing_over("chat")
    return made


def spent(bot):
    return spending.this_month(bot.stack.services)


def test_past_the_budget_models_stop_and_the_rest_goes_on(bot, web):
    person, cached = bot.person(), web.page("甲")
    bot.model.will("摘要", costing(101))
    bot.say(person, cached)
    bot.say(person, "貴的問題")
    calls = len(bot.model.calls), len(bot.model.triages)

    for text in ("再一個問題", web.page("乙")):
        assert bot.texts("notice.budget_spent") in bot.say(bot.person(), text).text
    assert "摘要" in bot.say(bot.person(), cached).text
    assert "記住了" in bot.say(person, "/remember 我吃素").text
    bot.wait(3600)  # The conversation goes idle, and is not learned from.
    assert (len(bot.model.calls), len(bot.model.triages)) == calls


def test_a_new_month_starts_from_nothing(bot):
    bot.model.will(costing(101), "新的一個月")
    bot.say(bot.person(), "貴的問題")
    bot.wait(17 * 86400)
    assert bot.say(bot.person(), "問題").text == "新的一個月"


def test_searches_and_learning_count_and_stats_shows_the_month_by_agent(bot):
    bot.model.will(grounded("答案", "web", {"a": "https://a.tw/"}), json.dumps({"facts": []}))
    bot.say(bot.person(), "問題")
    bot.wait(3600)
    month = spent(bot)
    assert month.by_agent.keys() == {"chat", "memory"}
    assert month.by_agent["chat"] > prices.QUERY_PRICE
    text = bot.say(bot.person(ADMIN), "/stats").text
    assert f"chat US${month.by_agent['chat']:.4f}" in text
    assert re.search(r"memory US\$0\.0+[1-9]", text)
    assert "US$" not in bot.say(bot.person(), "/stats").text


def test_admins_are_told_once_at_80_percent(bot):
    def warnings():
        bot.wait(30)
        return bot.received(bot.person(ADMIN)).deliveries

    bot.model.will(costing(70), costing(11), costing(1), costing(1))
    bot.say(bot.person(), "一")
    assert warnings() == []
    bot.post(bot.person().text("二"), bot.person().text("三"))
    (told,) = warnings()
    assert (told.via, "US$1.00" in told.messages[0]["text"]) == ("push", True)
    bot.model.otherwise = json.dumps({"facts": []})
    bot.model.script.clear()
    bot.wait(5 * 86400)
    spending._meters.clear()  # A new instance, after the first warning's turn has expired.
    bot.say(bot.person(), "四")
    assert len(warnings()) == 1


@pytest.mark.parametrize("instances", [1, 3])
def test_a_crowd_overshoots_by_no_more_than_the_stated_bound(staged, monkeypatch, instances):
    bot = staged(MID_MONTH, FANLINE_MONTHLY_BUDGET="0.5")
    meters = [spending.Meter() for _ in range(instances)]
    monkeypatch.setattr(
        spending, "meter", lambda _: meters[id(bot.kernel.process) // 64 % instances]
    )
    bot.model.triage_otherwise = bot.after(0.2, handing_over("chat"))
    bot.model.otherwise = bot.after(2, costing(1))
    events = [bot.person().text("問題") for _ in range(150)]
    bot.post(*events)
    texts = [bot.answer_to(event).text for event in events]

    assert texts.count("答案") + texts.count(f"⚠️ {bot.texts('notice.budget_spent')}") == 150
    assert spent(bot).by_agent["chat"] >= texts.count("答案") * 0.0099
    assert 0.5 <= spent(bot).total <= instances * (0.5 + 0.014)
    rows = bot.sandbox.store.database.run("SELECT id FROM documents WHERE collection = 'spending'")
    assert len(rows) > spending.SHARDS / 2


def test_a_video_that_times_out_is_counted_as_its_whole_clip(bot):
    bot.model.will(bot.after(1000, "太慢了"))
    reply = bot.say(bot.person(), "https://www.youtube.com/watch?v=jNQXAC9IVRw")
    assert bot.texts("step.timed_out") in reply.text
    whole_clip = Usage(bot.stack.settings.fast_model, 4000 + 1800 * 100, 1000)
    assert spent(bot).by_agent == {"content": pytest.approx(prices.cost([whole_clip]))}


def test_a_call_that_is_refused_costs_nothing(bot):
    bot.model.will(failed(404))
    reply = bot.say(bot.person(), "https://www.youtube.com/watch?v=jNQXAC9IVRw")
    assert bot.texts("model.retired") in reply.text
    assert spent(bot).total == 0


def test_what_could_not_be_saved_is_saved_later(bot, monkeypatch):
    store = bot.sandbox.store
    put = store.put

    def failing(collection, *rest):
        if collection == "spending":
            raise UnavailableError
        return put(collection, *rest)

    bot.model.will(costing(10), costing(10))
    with monkeypatch.context() as patch:
        patch.setattr(store, "put", failing)
        assert bot.say(bot.person(), "一").text == "答案"
    bot.say(bot.person(), "二")
    assert spent(bot).total == pytest.approx(0.2, abs=0.005)


def test_a_model_with_no_known_price_costs_as_much_as_the_dearest_text_model():
    unknown, dearest = (Usage(name, 1000, 1000) for name in ("gemini-9", "gemini-4-argon"))
    assert prices.cost([unknown]) == prices.cost([dearest]) == pytest.approx(0.024)


@pytest.mark.parametrize(
    ("model", "dollars"), [("gemini-nano-banana-2.1", 0.0336), ("new", 0.1344)]
)
def test_a_picture_of_an_unknown_model_costs_as_much_as_the_dearest(model, dollars):
    assert prices.cost([Usage(model, 0, 1120, image_tokens=1120)]) == pytest.approx(dollars)


@pytest.mark.parametrize(
    ("given", "warned"),
    [({}, True), ({"FANLINE_MONTHLY_BUDGET": "20"}, False), ({"FANLINE_ALLOW": ADMIN}, False)],
)
def test_doctor_warns_of_an_open_bot_with_no_budget(given, warned):
    findings = environment.check(Settings.read(given))
    assert any("FANLINE_MONTHLY_BUDGET" in str(each) for each in findings) == warned


@pytest.mark.parametrize("typed", ["1200", "1,200", "$1200", "US$ 1,200.00", "１２００"])
def test_a_budget_as_people_write_it(typed):
    assert Settings.read({"FANLINE_MONTHLY_BUDGET": typed}).monthly_budget == 1200


@pytest.mark.parametrize("typed", ["NT$600", "12,5", "-1", "nan"])
def test_a_budget_that_could_be_misread_is_refused(typed):
    with pytest.raises(Exception, match="FANLINE_MONTHLY_BUDGET must be an amount in US dollars"):
        Settings.read({"FANLINE_MONTHLY_BUDGET": typed})
