"""The limits on spending and on work."""

import json
import re
from collections import Counter
from datetime import datetime

import pytest

from benchmarks.speed.counting import CountingStore
from infra.checks import environment
from infra.loopback import json_response
from infra.standins.gemini import failed, grounded, said
from shared.costs import prices
from shared.costs.prices import Usage
from shared.outcomes import StepError
from shared.runtime import spending
from shared.settings import Settings
from shared.storage.store import UnavailableError
from shared.turns import Turn
from tests.conftest import ADMIN
from tests.support import media
from tests.support.crowd import Crowd
from tests.support.model import handing_over

MID_MONTH = datetime.fromisoformat("2027-01-15T12:00+08:00").timestamp()
OFF = {"FANLINE_MONTHLY_BUDGET": "off"}
DAY = 24 * 3600
NO_FACTS = json.dumps({"facts": []})
VIDEO = "https://www.youtube.com/watch?v=jNQXAC9IVRw"

pytestmark = pytest.mark.bot(start=MID_MONTH, to="chat", FANLINE_PUBLIC_URL=media.ADDRESS)


def costing(dollars):
    """An answer of the main model, whose output is US$7.50 a million tokens."""
    usage = {"candidatesTokenCount": round(dollars / 7.5e-6)}
    return json_response({"candidates": [said("答案")], "usageMetadata": usage})


def spend(bot, dollars, person=None):
    bot.model.will(costing(dollars))
    assert bot.say(person or bot.person(), "問題").text == "答案"


def is_refused(bot, person, why, text="問題"):
    return bot.texts(f"notice.{why}") in bot.say(person, text).text


def spent(bot):
    return spending.this_month(bot.stack.services)


def wait_until_tomorrow(bot):
    bot.model.otherwise = NO_FACTS
    bot.wait(DAY / 2 + 60)


def test_one_person_may_spend_a_tenth_in_a_day(bot, person):
    spend(bot, 1.5, person)
    assert "US$0.50" in bot.say(person, "/status").text
    spend(bot, 0.5, person)
    assert is_refused(bot, person, "own_day_spent")
    assert is_refused(bot, person, "own_day_spent", "/status")
    assert is_refused(
        bot, bot.person(person.user, "C" + "1" * 32), "own_day_spent", "/check 真的？"
    )
    spend(bot, 0.1)
    wait_until_tomorrow(bot)
    spend(bot, 0.1, person)


def test_everyone_may_spend_a_fifth_in_a_day_and_the_rest_goes_on(bot, person, web):
    cached = web.page("甲")
    bot.model.will("摘要")
    bot.say(person, cached)
    for _ in range(3):
        spend(bot, 1.34)
    assert is_refused(bot, person, "day_spent")
    assert is_refused(bot, person, "day_spent", web.page("乙"))
    assert "摘要" in bot.say(bot.person(), cached).text
    assert "我吃素" in bot.say(person, "/remember 我吃素").text
    wait_until_tomorrow(bot)
    assert len(bot.model.calls) == 4  # The idle conversations were not learned from.
    spend(bot, 0.1, person)


def test_an_admin_has_no_daily_limit_and_uses_up_nobodys_day(staged):
    bot = staged(MID_MONTH, to="chat", FANLINE_DAILY_LIMIT="1")
    for _ in range(2):
        spend(bot, 5, bot.person(ADMIN))
    assert "US$10.00" in bot.say(bot.person(ADMIN), "/status").text
    spend(bot, 0.1)


@pytest.mark.parametrize("by_others", [16.01, 30])
def test_the_last_fifth_is_the_admins_however_far_the_others_went(bot, by_others):
    admin = bot.person(ADMIN)
    spend(bot, by_others)
    wait_until_tomorrow(bot)
    assert is_refused(bot, bot.person(), "budget_spent")
    spend(bot, 3.9, admin)
    spend(bot, 0.2, admin)
    assert is_refused(bot, admin, "budget_spent")
    bot.tick_seconds = DAY
    bot.wait(16 * DAY)
    spend(bot, 0.1)


@pytest.mark.parametrize(
    ("settings", "first"), [({"FANLINE_ADMINS": ""}, 19), ({"FANLINE_MONTHLY_BUDGET": "Off"}, 99)]
)
def test_without_admins_or_a_budget_nothing_is_kept_back(staged, settings, first):
    bot = staged(MID_MONTH, to="chat", **settings)
    spend(bot, first)
    wait_until_tomorrow(bot)
    spend(bot, 0.1)


def test_what_the_last_release_counted_this_month_still_counts(bot):
    for id, dollars in (("2027-01:3", 7), ("2027-01:12", 9), ("2027-02:0", 5)):
        part = spending.Spending(MID_MONTH + DAY, {"chat": dollars})
        bot.documents.update(spending.Spending, id, lambda _, part=part: part)
    assert is_refused(bot, bot.person(), "budget_spent")
    assert spent(bot).total == 16


def test_searches_and_learning_count_and_stats_shows_the_month_by_agent(bot):
    bot.model.will(grounded("答案", "web", {"a": "https://a.tw/"}), NO_FACTS)
    bot.say(bot.person(), "問題")
    bot.wait(3600)
    by_agent = spent(bot).under("agent")
    assert by_agent.keys() == {"chat", "memory"}
    assert by_agent["chat"] > prices.QUERY_PRICE
    text = bot.say(bot.person(ADMIN), "/stats").text
    assert f"chat US${by_agent['chat']:.4f}" in text
    assert re.search(r"memory US\$0\.0+[1-9]", text)
    assert "US$" not in bot.say(bot.person(), "/stats").text


def test_admins_are_told_once_at_four_fifths(bot):
    def warnings(after):
        bot.model.otherwise, bot.tick_seconds = NO_FACTS, after / 2
        bot.wait(after)
        return bot.received(bot.person(ADMIN)).deliveries

    spend(bot, 15.9)
    assert warnings(DAY) == []
    spend(bot, 0.2)
    (told,) = warnings(600)
    assert (told.via, "US$20.00" in told.messages[0]["text"]) == ("push", True)
    assert len(warnings(10 * DAY)) == 1


@pytest.mark.parametrize(
    ("model", "one_call"), [("gemini-3.8-flash", 0.14), ("gemini-4-argon", 0.3)]
)
def test_a_crowd_on_several_instances_passes_the_limit_by_one_call(staged, model, one_call):
    bot = staged(MID_MONTH, FANLINE_MONTHLY_BUDGET="10", FANLINE_MODEL=model)
    crowd = Crowd(bot)
    events = crowd.send([bot.person() for _ in range(30)], ["question", "check"])
    bot.wait(300)
    assert len(crowd.instances) >= 6
    assert 1.8 <= crowd.bill <= 2 + one_call
    assert spent(bot).total == pytest.approx(crowd.bill, abs=0.05)
    assert sum(spent(bot).under("held").values()) == 0
    assert all(bot.answer_to(event).text for event in events)
    assert bot.say(bot.person(ADMIN), "問題").text == "答案"


def test_one_persons_burst_leaves_room_for_another(bot, person):
    bot.model.otherwise = bot.after(30, costing(0.1))
    bot.post(*(person.text(f"/check {n}") for n in range(30)))
    bot.wait(2)
    started = bot.now
    spend(bot, 0.01)
    assert bot.now - started < 1


def test_the_calls_of_an_instance_that_died_are_forgotten(bot):
    spent(bot).add(bot.stack.services, {f"held:{int(bot.now // 600)}": 4001})
    assert bot.texts("model.busy") in bot.say(bot.person(), "/check 真的？").text
    bot.wait(780)
    spend(bot, 0.1)


@pytest.mark.parametrize("instances", ["one", "several"])
@pytest.mark.parametrize("seconds_apart", [1, 60])
def test_a_chat_message_costs_at_most_10_reads_and_8_writes(bot, seconds_apart, instances):
    bot.tick_seconds, people = DAY, [bot.person() for _ in range(12)]
    store = CountingStore(bot.sandbox.store)
    bot.sandbox.store = store
    bot.sandbox.redeploy(0)
    if instances == "several":
        Crowd(bot)
    bot.model.triage_otherwise = bot.after(0.7, handing_over("chat"))
    bot.model.otherwise = bot.after(4, costing(0.02))
    for _ in range(2):  # A conversation's first message also sets the timer for learning.
        store.counts = Counter()
        for person in people:
            bot.post(person.text("問題"))
            bot.wait(seconds_apart)
        bot.wait(60)
    assert all(bot.received(each).text == "答案\n答案" for each in people)
    assert store.counts["reads"] <= 10 * len(people)
    assert store.counts["writes"] <= 8 * len(people)


def test_another_function_can_check_and_charge(bot, person):
    def meter(id):
        turn = Turn(id, person.chat, person.user, bot.now, bot.now)
        return spending.Meter(bot.stack.services, turn, "call")

    call = meter("a")
    for _ in range(2):
        call.check()
        call.charge(1)
    with pytest.raises(StepError) as raised:
        call.check()
    assert (raised.value.key, meter("b").used.count) == ("notice.own_day_spent", 1)


def test_a_call_that_times_out_is_counted_and_one_that_is_refused_is_not(bot, person):
    bot.model.will(failed(404), bot.after(1000, "太慢了"))
    assert bot.texts("model.retired") in bot.say(person, VIDEO).text
    assert spent(bot).total < 0.0001
    assert bot.texts("step.timed_out") in bot.say(person, VIDEO).text
    assert spent(bot).total == pytest.approx(183_500 * 0.3e-6 + 8192 * 2.5e-6, abs=0.001)


def down(*_):
    raise UnavailableError


def test_what_could_not_be_saved_is_saved_later(bot, monkeypatch):
    spend(bot, 0.1)
    with monkeypatch.context() as patch:
        patch.setattr(bot.sandbox.store, "add", down)
        spend(bot, 0.1)
    spend(bot, 0.1)
    assert spent(bot).total == pytest.approx(0.3, abs=0.005)


def test_what_could_not_be_saved_still_counts_on_its_instance(bot, monkeypatch):
    spend(bot, 0.1)
    monkeypatch.setattr(bot.sandbox.store, "add", down)
    spend(bot, 4)
    assert is_refused(bot, bot.person(), "day_spent")


class TestPaidOnce:
    def outage(self, bot, monkeypatch, target, names, seconds):
        """From the model's first answer."""
        until = bot.now + seconds
        for name in names:
            real = getattr(target, name)

            def failing(*arguments, real=real):
                is_down = bot.kernel.process.function and bot.model.calls and bot.now < until
                return down() if is_down else real(*arguments)

            monkeypatch.setattr(target, name, failing)

    @pytest.mark.parametrize(("seconds", "arrives"), [(10, True), (DAY, False)])
    def test_a_picture_while_the_bucket_is_down(self, bot, person, monkeypatch, seconds, arrives):
        self.outage(bot, monkeypatch, bot.sandbox.bucket, ["create"], seconds)
        reply = media.draw(bot, person)
        assert bool(media.addresses(reply)) == arrives
        assert arrives or bot.texts("step.crashed") in reply.text
        assert len(bot.model.calls) == 2
        assert spent(bot).total == pytest.approx(0.034, abs=0.002)

    @pytest.mark.parametrize("seconds", [5, 25])
    def test_an_answer_while_the_store_is_down(self, bot, person, monkeypatch, seconds):
        bot.wait(58)  # The prompt's minute changes meanwhile.
        self.outage(bot, monkeypatch, bot.sandbox.store, ["put", "commit"], seconds)
        spend(bot, 0.1, person)
        assert (len(bot.model.triages), len(bot.model.calls)) == (1, 1)


class TestWork:
    @pytest.fixture(autouse=True)
    def _little(self, monkeypatch):
        monkeypatch.setattr(spending, "WORK_SECONDS", 0.25)

    def test_a_file_that_no_model_reads_is_charged_and_then_nothing_is_fetched(
        self, bot, person, web
    ):
        bot.say(person, web.file(b"", path="/empty"))
        assert "0%" in bot.say(person, "/status").text
        assert is_refused(bot, person, "work_limit", "http://unreachable.test/")
        assert bot.texts("notice.work_limit") in bot.send(person.photo(media.image())).text
        spend(bot, 0.1, person)
        bot.model.will("摘要")
        assert "摘要" in bot.say(bot.person(ADMIN), web.page("甲")).text

    def test_storing_stops_and_taking_it_back_does_not(self, bot, person):
        replies = [bot.say(person, f"/remember 第 {n} 件事") for n in range(3)]
        assert is_refused(bot, person, "work_limit", "/remember 又一件事")
        bot.tap(person, replies[0], bot.texts("button.undo"))
        known = bot.say(person, "/memory").text
        assert ("第 0 件" in known, "第 2 件" in known, "又一件" in known) == (False, True, False)
        wait_until_tomorrow(bot)
        assert not is_refused(bot, person, "work_limit", "/remember 又一件事")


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
    [({}, False), (OFF, True), ({**OFF, "FANLINE_ALLOW": ADMIN}, False)],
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
