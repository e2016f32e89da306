"""`fanline eval`, and the rules' score, which must not slip."""

import json
import os

import pytest

from infra import cli
from infra.commands import eval as eval_command
from infra.errors import OperatorError
from infra.evaluation import cases
from infra.loopback import Server
from infra.standins.gemini import GeminiStandIn, failed
from tests.support.bot import Model, clean_environment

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
def model(run, monkeypatch):
    scripted = Model()
    with Server(GeminiStandIn(scripted).handle) as server:
        monkeypatch.setenv("GEMINI_API_KEY", "test")
        monkeypatch.setenv("GOOGLE_GEMINI_BASE_URL", server.url)
        yield scripted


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
    assert model.calls == []


def test_a_refused_key_is_not_reported_as_a_score(run, model):
    model.otherwise = failed(401)
    with pytest.raises(OperatorError, match="GEMINI_API_KEY"):
        run()
    assert len(model.calls) == 3


@pytest.mark.parametrize(
    ("lines", "complaint"),
    [
        ([], "no cases"),
        ([TWO_WISHES, "text"], "line 2: expected"),
        ([{"text": "hi"}], "line 1: expected"),
        ([{"text": "hi", "agents": []}], "name an agent"),
        ([{"text": "hi", "agents": ["wether"]}], "no agent called wether"),
    ],
)
def test_a_bad_file_is_explained(run, lines, complaint):
    with pytest.raises(OperatorError, match=complaint):
        run(lines=lines)


def test_a_missing_file_is_explained(run, tmp_path):
    with pytest.raises(OperatorError, match="Cannot read"):
        run("--cases", str(tmp_path / "missing.jsonl"))
