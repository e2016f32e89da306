"""Reporting a wrong answer, and finding it again."""

import json
import time

import pytest

from infra import cli
from infra.commands import trace
from infra.evaluation import cases
from infra.standins.gemini import failed
from infra.tracing import flagged


def reported(bot):
    return [record.turn.text for record in flagged.turns(bot.documents)]


def test_a_report_by_button_says_what_the_operator_sees_and_can_be_withdrawn(bot):
    person = bot.person()
    bot.model.will("雪山", "對")
    wrong = bot.say(person, "最高的山", to="chat")
    bot.say(person, "真的嗎", to="chat")
    told = bot.tap(person, wrong, bot.texts("button.report"))
    assert told.text == bot.texts("report.done", days=3)
    assert reported(bot) == ["最高的山"]
    bot.tap(person, told, bot.texts("button.unflag"))
    assert reported(bot) == []


def test_a_report_in_words_is_of_the_last_answer(bot):
    person = bot.person()
    assert bot.say(person, "/回報").text == bot.texts("report.nothing")
    bot.model.will("雪山")
    bot.say(person, "最高的山", to="chat")
    for _ in range(2):
        bot.model.will('{"control": "report"}')
        bot.say(person, "這個答案是錯的，幫我回報", to="command")
    assert reported(bot) == ["最高的山"]


def test_only_an_answer_that_a_model_had_a_part_in_has_the_button(bot):
    assert bot.texts("button.report") not in bot.say(bot.person(), "/status").labels
    bot.model.will('{"control": "status"}')
    assert (
        bot.texts("button.report") not in bot.say(bot.person(), "我用了幾次", to="command").labels
    )


@pytest.mark.parametrize("ending", ["unsend", "forget", "expiry"])
def test_a_reported_turn_goes_like_any_other(bot, ending):
    person = bot.person()
    bot.say(person, "/memory off")
    bot.model.will("雪山")
    bot.model.will_hand_over("chat")
    bot.tap(person, bot.send(event := person.text("最高的山")), bot.texts("button.report"))
    if ending == "unsend":
        bot.post(person.unsend(event["message"]["id"]))
    if ending == "forget":
        bot.tap(person, bot.say(person, "/forget"), bot.texts("button.forget"))
    bot.wait(3 * 86400 if ending == "expiry" else 1)
    assert reported(bot) == []


def test_trace_lists_reported_turns_and_writes_them_as_cases(staged, tmp_path, capsys):
    bot = staged(start=time.time())  # The command reads the real clock to tell what has expired.
    person, path = bot.person(), tmp_path / "cases.jsonl"
    bot.model.will("玉山", "合歡山")
    bot.say(person, "最高的山", to="chat")
    bot.tap(person, bot.say(person, "第二高呢", to="chat"), bot.texts("button.report"))

    def run(*options):
        data = bot.sandbox.store.database.run("PRAGMA database_list")[0][2].removesuffix("store.db")
        assert trace.run(cli.parser().parse_args(["trace", "--data", data, *options])) == 0
        return capsys.readouterr().out

    assert "第二高呢" in run("--flagged")
    assert len(json.loads(run("--flagged", "--json"))) == 1
    run("--flagged", "--cases", str(path))
    (case,) = cases.load(path)
    assert (case.text, case.expected) == ("第二高呢", ("chat",))
    assert case.before == (cases.Exchange("最高的山", "玉山"),)
    with pytest.raises(trace.OperatorError, match="File exists"):
        run("--flagged", "--cases", str(path))


@pytest.mark.parametrize("text", ["這個不對", "/report", "/回報 數字錯了"])
def test_a_report_that_quotes_an_answer_is_of_that_answer(bot, text):
    person = bot.person()
    bot.model.will("雪山", "濁水溪")
    wrong = bot.say(person, "最高的山", to="chat")
    bot.say(person, "最長的河", to="chat")
    bot.model.will('{"control": "report"}')
    bot.say(person, text, to="command", quote=wrong.ids[0])
    assert reported(bot) == ["最高的山"]


@pytest.mark.parametrize(("text", "named"), [("最長的河", "AI 服務"), ("/search 山", "收藏")])
def test_a_report_is_of_the_very_last_answer_and_keeps_its_reason(bot, person, text, named):
    bot.model.will("雪山")
    bot.model.otherwise = failed(400)
    bot.say(person, "最高的山", to="chat")
    last = bot.say(person, text, to="chat")
    assert named in bot.say(person, "/report 高度不對").text
    (record,) = flagged.turns(bot.documents)
    assert flagged.report(bot.documents, record) == {
        "answer": last.text,
        "reported_by": person.user,
        "reason": "高度不對",
    }
