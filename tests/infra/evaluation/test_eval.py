"""`fanline eval`, and the rules' score, which must not slip."""

import json
import os
from zoneinfo import ZoneInfo

import pytest

from infra import cli
from infra.commands import eval as eval_command
from infra.errors import OperatorError
from infra.evaluation import cases
from infra.loopback import Server
from infra.standins.gemini import GeminiStandIn, called, failed
from shared.conversation import sessions
from tests.support.bot import clean_environment
from tests.support.model import Model

TWO_WISHES = {
    "text": "台北天氣如何？順便找附近的餐廳",
    "agents": ["weather", "location"],
    "plan": True,
}


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    for name in os.environ.keys() - clean_environment().keys():
        monkeypatch.delenv(name)

    def evaluate(*options, lines=None):
        if lines is not None:
            path = tmp_path / "cases.jsonl"
            path.write_text("\n".join(map(json.dumps, lines)))
            options += ("--cases", str(path))
        assert eval_command.run(cli.parser().parse_args(["eval", *options])) == 0
        printed = capsys.readouterr().out
        return json.loads(printed) if "--json" in options else printed

    return evaluate


@pytest.fixture
def model(run, monkeypatch, web):
    scripted = Model()
    for name, value in web.settings.items():
        monkeypatch.setenv(name, value)
    fetched = len(web.requests)
    with Server(GeminiStandIn(scripted).handle) as server:
        monkeypatch.setenv("GEMINI_API_KEY", "test")
        monkeypatch.setenv("GOOGLE_GEMINI_BASE_URL", server.url)
        yield scripted
    assert (scripted.unscripted, web.requests[fetched:]) == ([], [])


def test_the_rules_drop_nothing_and_seldom_plan_for_one_wish(run):
    score = run("--json")
    rules = score["rules"]
    assert [miss for miss in rules["misses"] if miss["verdict"] != "needless_plan"] == []
    assert rules["single_wishes_skipping_planner"] >= 0.9 * rules["single_wishes"]
    assert (rules["model_calls"], score["planner"]) == (0, None)
    assert rules["cases"] == len({case.text for case in cases.load()}) >= 250


def test_each_kind_of_miss_is_named(run):
    lines = [
        {"text": "台北天氣", "agents": ["weather"]},
        {"text": "台北天氣", "agents": ["chat"]},
        {"text": "你好", "agents": ["weather"]},
        {**TWO_WISHES, "text": "台北天氣"},
        {**TWO_WISHES, "agents": ["weather"], "plan": False},
    ]
    verdicts = [miss["verdict"] for miss in run("--json", lines=lines)["rules"]["misses"]]
    assert verdicts == ["wrong_agent", "left_to_chat", "dropped", "needless_plan"]
    printed = run(lines=lines)
    assert "1 of 5 right (20.0%)" in printed
    assert "你好\n      expected weather, got chat" in printed


def test_with_a_key_the_planner_is_scored_too(run, model):
    model.triage_otherwise = "好"
    model.will_plan(("a", "weather", "台北"), ("b", "location", "附近的餐廳"))
    model.will_plan(("a", "weather", "台北"))
    model.will_plan(("a", "notes", "台北"))
    model.will_plan(action="ask", text="哪裡？")
    model.will_plan(("a", "weather", "台北", "a"))
    score = run("--json", lines=[{"text": "你好", "agents": ["chat"]}, *[TWO_WISHES] * 5])[
        "planner"
    ]
    verdicts = [miss["verdict"] for miss in score["misses"]]
    assert verdicts == ["dropped", "wrong_agent", "needless_question", "fell_back"]
    assert (score["accuracy"], score["model_calls"], len(model.calls)) == (0.2, 5, 5)
    assert min(score["tokens"], score["cost_usd"], score["seconds"]["total"]) > 0
    model.will_plan(("a", "weather", "台北"))
    assert "Planner, on gemini" in run(lines=[TWO_WISHES])


def test_rules_only_calls_no_model(run, model):
    assert run("--json", "--rules-only")["planner"] is None
    assert model.calls == model.triages == []


def test_a_refused_key_is_not_reported_as_a_score(run, model):
    model.triage_otherwise = failed(401)
    with pytest.raises(OperatorError, match="GEMINI_API_KEY"):
        run()
    assert len(model.triages) == 3


@pytest.mark.parametrize(
    ("lines", "complaint"),
    [
        ([], "no cases"),
        ([TWO_WISHES, "text"], "line 2: expected"),
        ([{"text": "hi"}], "line 1: expected"),
        ([{"text": "hi", "agents": []}], "name an agent"),
        ([{"text": "hi", "agents": ["wether"]}], "no agent called wether"),
        ([{"text": "hi", "expected": ["chat"], "before": [1]}], "line 1: expected"),
        ([{"text": "hi", "expected": ["chat"], "today": "3/10"}], "YYYY-MM-DD"),
        ([{"text": "hi", "expected": ["chat"], "dates": ["2027-03-10"]}], "give `today`"),
        ([{"text": "LOC", "expected": ["location"]}], "No case can be scored"),
    ],
)
def test_a_bad_file_is_explained(run, lines, complaint):
    with pytest.raises(OperatorError, match=complaint):
        run(lines=lines)


def test_a_missing_file_is_explained(run, tmp_path):
    with pytest.raises(OperatorError, match="Cannot read"):
        run("--cases", str(tmp_path / "missing.jsonl"))


def verdicts_of(score):
    return [miss["verdict"] for miss in score["misses"]]


def forecast(day, *names):
    places = [{"name": name, "english": "", "country_code": "TW"} for name in names]
    days = [{"first": day, "last": day}]
    read = {"topic": "forecast", "places": places, "when": "dated", "days": days, "concerns": []}
    return json.dumps(read)


def test_triage_is_shown_the_conversation_and_the_main_model_is_not_called(run, model):
    before = ["舊話題", "/clear", "PHOTO:cat", {"text": "嘉義天氣", "answer": "晴時多雲"}]
    case = {"before": before, "text": "隔天咧", "expected": ["weather", "location"]}
    for agent in ("weather", "chat", "notes", "planner", "nobody"):
        model.will_hand_over(agent)
    score = run("--json", lines=[case] * 5)["triage"]
    assert verdicts_of(score) == ["left_to_chat", "wrong_agent", "needless_plan", "fell_back"]
    assert (score["model_calls"], model.calls) == (5, [])
    assert min(score["tokens"], score["seconds"]["total"]) > 0
    sent = json.dumps(model.triages[0].body, ensure_ascii=False)
    assert [text in sent for text in ("嘉義天氣", "晴時多雲", "舊話題")] == [True, False, False]


def test_waiting_is_scored_and_fragments_are_joined(run, model):
    wait = called([("wait_for_more", {"if_nothing_follows": "請說"})])
    model.will_triage(wait, wait, "請說", "好")
    lines = [{"text": "那個", "expected": ["chat"], "waits": each} for each in (True, False, True)]
    lines.append({"before": [{"text": "那個", "waiting": True}], "text": "嗨", "agents": ["chat"]})
    assert verdicts_of(run("--json", lines=lines)["triage"]) == ["needless_wait", "did_not_wait"]
    assert "那個\n嗨" in model.triages[-1].texts[-1]


def test_dates_and_places_are_read_on_the_cases_day_and_nothing_is_fetched(run, model):
    case = {"text": "台東後天", "expected": ["weather"], "today": "2031-03-10", "place": "台東"}
    for _ in range(5):
        model.will_hand_over("weather", "台東後天的天氣")
    model.will_hand_over("location")
    model.will(forecast("2031-03-12", "臺東市"), forecast("2031-03-11", "台東"))
    model.will(forecast("2031-03-12", "台中"), failed(400), "not JSON")
    model.will(json.dumps({"look_in": "named_area", "area": "板橋車站"}))
    search = {"text": "板橋的藥局", "expected": ["location"], "place": "板橋"}
    score = run("--json", lines=[*[{**case, "dates": ["2031-03-12"]}] * 5, search])["readings"]
    assert verdicts_of(score) == ["wrong_dates", "wrong_place", "fell_back", "fell_back"]
    assert score["misses"][0]["expected"] == ["2031-03-12", "台東"]
    assert "2031-03-10" in model.calls[0].system
    assert model.calls[0].texts[-1] == "台東後天的天氣"


def test_what_cannot_be_scored_is_counted(run):
    lines = [{"text": text, "expected": ["chat"]} for text in ("PHOTO:a", "LOC", "TAP0:好")]
    lines.append({"text": "你好", "expected": ["telepathy"]})
    lines.append({"id": "a", "text": "@小幫手 你好", "expected": ["telepathy", "chat"]})
    score = run("--json", lines=lines)
    assert score["skipped"] == {"not words": 3, "no such agent": 1}
    assert (score["rules"]["cases"], score["rules"]["accuracy"]) == (1, 1)
    assert "Skipped 4" in run(lines=lines)


def test_every_built_in_conversation_can_be_scored(run, model):
    model.triage_otherwise, model.otherwise = "好", "{}"
    score, built_in = run("--json"), cases.load(cases.CONVERSATIONS)
    assert not any(case.skipped for case in built_in)
    assert (score["triage"]["cases"], score["triage"]["verdicts"]["fell_back"]) == (
        len(built_in),
        0,
    )
    assert score["readings"]["model_calls"] == score["readings"]["cases"] >= 20


def test_a_stored_turn_becomes_a_case(staged, tmp_path):
    bot = staged(start=1_930_000_000)
    person = bot.person()
    bot.model.will(forecast("2031-02-28"))
    question = bot.say(person, "明天冷嗎", to="weather")
    bot.model.will_triage("好")
    bot.say(person, "苗栗")
    *earlier, last = sessions.read(bot.stack.services, person.chat).entries
    turn = bot.sandbox.record(last.turn).turn
    case = cases.Case.of_turn(turn, earlier, ["weather"], ZoneInfo("Asia/Taipei"))
    assert case.before == (cases.Exchange("明天冷嗎", question.text, "weather"),)
    assert (case.text, case.today) == ("苗栗", "2031-02-28T07:06")
    (tmp_path / "flagged.jsonl").write_text(case.line())
    assert cases.load(tmp_path / "flagged.jsonl") == [case]


def test_what_triage_points_at_is_scored(run, model):
    case = {"before": ["PHOTO", "謝謝"], "text": "都設提醒", "expected": ["reminders"]}
    for items in ([1], [2], [], [1]):
        model.will_hand_over("reminders", items=items)
    lines = [{**case, "about": about} for about in ([1], [1], [1], [])]
    assert verdicts_of(run("--json", lines=lines)["triage"]) == ["wrong_subject"] * 3
