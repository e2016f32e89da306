"""A slip in an agent's code is a failure that names it. The user is still answered."""

import json
import re
import sys
import warnings
from dataclasses import dataclass, replace
from datetime import date
from enum import Enum

import pytest

from functions import github
from infra import manifest_warnings
from infra.standins.events import turn_id
from shared import manifest, texts, tools
from shared.base import codec, logs
from shared.hosting import text_check
from shared.hosting.entry import http_function
from shared.outcomes import Answer, Ask, Button, Card, Delegate, StepError
from shared.prompts import Call, Prompt, Said
from shared.protocol.fan_in import StepRecord
from shared.runtime.services import Services
from shared.settings import Settings
from shared.turns import Step, step_key


def failure_of(bot, text="@g"):
    event = bot.person().text(text)
    reply = bot.send(event)
    assert bot.texts("step.unexpected") in reply.text
    detail = bot.documents.get(StepRecord, step_key(turn_id(event), "1")).outcome.detail
    assert detail not in reply.text
    return detail


@pytest.mark.parametrize(
    ("outcome", "reason"),
    [
        (Answer(7), "Answer.text must be str, not int"),
        (
            Answer("a", buttons=Button("b")),
            "Answer.buttons must be a sequence of Button, not Button",
        ),
        (Answer("a", notes="note"), "Answer.notes must be a sequence of str, not str"),
        (
            Answer(cards=(Card("c", buttons=(Button("b", (Step("1", "chat", args={"n": 6}),)),)),)),
            "Answer.cards[0].buttons[0].steps[0].args['n'] must be str, not int",
        ),
        (
            Answer("a", buttons=(Button("b", (Step("1", "dice"),)),)),
            "'dice', which is not an agent",
        ),
        (Ask("a", Step("1", "reply")), "'reply', which is not an agent"),
        (None, "must return an Answer, Delegate, Ask or Failure, not NoneType"),
        ("six", "must return an Answer, Delegate, Ask or Failure, not str"),
    ],
)
def test_a_malformed_outcome(staged, monkeypatch, outcome, reason):
    monkeypatch.setattr(github, "run", lambda *_: outcome)
    detail = failure_of(staged())
    assert reason in detail
    assert github.__file__ in detail


def test_an_agent_may_use_the_keys_language_and_position_as_it_likes(staged, monkeypatch):
    def run(step, context):
        if "position" in step.args:
            return Answer(f"{step.args['language']} {step.args['position']}")
        return Delegate((Step("1", "github", args={"language": "ja", "position": "left"}),))

    monkeypatch.setattr(github, "run", run)
    bot = staged()
    assert bot.say(bot.person(), "@g").text == "ja left"


def test_a_tool_may_have_its_annotations_as_strings():
    def double(count: "int"):
        return 2 * count

    assert tools.run([double], Call("double", {"count": 2})) == 4


def test_an_outcome_that_cannot_be_encoded(staged, monkeypatch):
    @dataclass(frozen=True)
    class Dated(Answer):
        day: date | None = None

    monkeypatch.setattr(github, "run", lambda *_: Dated("a", day=date(2027, 1, 1)))
    assert "A date cannot be stored" in failure_of(staged())


def test_an_agent_that_exits(staged, monkeypatch):
    monkeypatch.setattr(github, "run", lambda *_: sys.exit("no sides given"))
    bot = staged()
    assert "SystemExit: no sides given" in failure_of(bot)
    assert "no sides" not in json.dumps(bot.logs)


def test_a_schema_may_have_lists_and_enums(staged, monkeypatch):
    class Colour(Enum):
        RED = "red"

    @dataclass
    class Roll:
        sides: list[int]
        colour: Colour

    def run(step, context):
        roll = context.generate(Prompt("Read it.", [Said(["a red d6"])], schema=Roll)).parsed(Roll)
        assert codec.loads(Roll, codec.dumps(roll)) == roll == Roll([6], Colour.RED)
        return Answer("rolled")

    monkeypatch.setattr(github, "run", run)
    bot = staged()
    bot.model.will('{"sides": [6], "colour": "red"}', '{"sides": [6], "colour": "blue"}')
    assert bot.say(bot.person(), "@g").text == "rolled"
    assert bot.texts("model.empty") in bot.say(bot.person(), "@g").text


def test_a_list_may_stand_for_a_tuple(staged, monkeypatch):
    monkeypatch.setattr(github, "run", lambda *_: Answer("a", notes=["b"]))
    bot = staged()
    assert bot.say(bot.person(), "@g").text == "a\n\nb"


def test_a_package_with_no_run(staged, monkeypatch):
    monkeypatch.delattr(github, "run")
    assert "no function run(step, context)" in failure_of(staged())


def test_an_exception_is_kept_for_the_author_and_out_of_the_logs(staged, monkeypatch):
    monkeypatch.setattr(github, "run", lambda step, _: step.args["sides"])
    bot = staged()
    detail = failure_of(bot)
    assert "KeyError: 'sides'" in detail
    assert __file__ in detail
    assert "KeyError" in json.dumps(bot.logs)
    assert "sides" not in json.dumps(bot.logs)


@pytest.mark.parametrize("key", ["dice.unknown", "fetch.too_large"])
def test_a_step_error_that_the_catalogue_cannot_word(staged, monkeypatch, key):
    def run(*_):
        raise StepError(key)

    monkeypatch.setattr(github, "run", run)
    assert key in failure_of(staged())


def test_a_model_call_needs_the_model_right(staged, monkeypatch):
    prompt = Prompt("system", [Said(["hello"])])
    monkeypatch.setattr("functions.command.run", lambda _, context: context.generate(prompt))
    without = replace(manifest.functions()["command"], rights=("store",))
    monkeypatch.setitem(manifest.functions(), "command", without)
    bot = staged()
    assert 'needs "model" in its "rights"' in failure_of(bot, "/help")
    assert bot.model.calls == []


@pytest.mark.parametrize(
    ("entry", "named"),
    [
        ({"purpose": "p", "commands": ["/dice"]}, '"commands" must be a list of spellings'),
        ({"purpose": "p", "commands": [["dice"]]}, '"commands" must be a list of spellings'),
        ({"purpose": "p", "plannable": "yes"}, '"plannable" must be bool, not str'),
        ({"purpose": "p", "receives": ["dice"]}, '"receives"[0] must be one of'),
        ({}, '"purpose" is missing'),
        ({"purpose": "p", "rights": ["model"]}, 'an agent cannot answer without "store"'),
        ({"purpose": "p", "publishes": ["chat"]}, "an agent cannot answer without"),
    ],
)
def test_a_malformed_manifest_entry_is_named_with_its_field(tmp_path, monkeypatch, entry, named):
    listed = json.loads(manifest.PATH.read_text())
    listed["functions"]["dice"] = entry
    monkeypatch.setattr(manifest, "PATH", tmp_path / "manifest.json")
    manifest.PATH.write_text(json.dumps(listed))
    with pytest.raises(manifest.ManifestError) as raised:
        manifest.functions.__wrapped__()
    assert f'entry "dice": {named}' in str(raised.value)


def test_a_misspelt_field_and_a_command_that_is_taken_are_warned_of(tmp_path, monkeypatch):
    assert list(manifest_warnings.warnings()) == []
    listed = json.loads(manifest.PATH.read_text())
    listed["functions"]["dice"] = {"purpose": "p", "planable": True, "commands": [["/help"]]}
    monkeypatch.setattr(manifest, "PATH", tmp_path / "manifest.json")
    manifest.PATH.write_text(json.dumps(listed))
    assert list(manifest_warnings.warnings()) == [
        'manifest.json, entry "dice": "planable" is ignored. Did you mean "plannable"?',
        'manifest.json, entry "dice": /help goes to "command" instead.',
    ]


@pytest.mark.parametrize(
    ("written", "named"),
    [
        ('[dice]\nrolled = ["a"', "dice/texts.toml: Unclosed array"),
        ('rolled = ["a", "b"]', "dice/texts.toml: every text must be under a [section]"),
        ('[dice]\nrolled = "ab"', "dice.rolled must list one text for each of"),
        ('[dice]\nrolled = ["a"]', "dice.rolled must list one text for each of"),
    ],
)
def test_no_function_starts_with_a_malformed_catalogue(tmp_path, monkeypatch, written, named):
    (tmp_path / "dice").mkdir()
    (tmp_path / "dice" / "texts.toml").write_text(written)
    monkeypatch.setattr(manifest, "PATH", tmp_path / "manifest.json")
    monkeypatch.setattr(text_check, "catalogue", texts.catalogue.__wrapped__)
    with pytest.raises(ValueError, match=re.escape(named)):
        http_function("reply", Services(Settings()))


def test_a_librarys_warning_is_logged_without_its_words(capsys):
    with warnings.catch_warnings():
        warnings.simplefilter("always")
        logs.logging.captureWarnings(False)  # pytest has replaced the hook since an earlier call.
        logs.capture_libraries()
        warnings.warn("the user's secret", DeprecationWarning, stacklevel=1)
    line = json.loads(capsys.readouterr().out)
    assert (line["message"], line["category"]) == ("library warning", "DeprecationWarning")
    assert line["line"].startswith("test_agent_mistakes.py:")
    assert "secret" not in str(line)
