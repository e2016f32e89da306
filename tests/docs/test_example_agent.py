"""The manual's agent, dropped in with no other edit, gets everything that the core promises."""

import pytest

from tests.support.dropped_in import dropped_in, from_the_manual
from tests.support.family import forget
from tests.support.stored import everything_stored

DAY = 24 * 3600


@pytest.fixture
def bot(staged, monkeypatch, tmp_path):
    with dropped_in(tmp_path, monkeypatch, *from_the_manual()):
        made = staged()
        made.tick_seconds = DAY
        yield made


def scores(bot, person):
    return bot.say(person, "/score").text.splitlines()


def test_it_keeps_dated_records_for_each_chat_apart(bot, person):
    assert "✅ 已新增\ndarts 180" in bot.say(person, "/得分 darts 180").text
    bot.wait(5 * DAY)
    bot.say(person, "/score darts 60")
    assert scores(bot, person) == ["darts: 180", "darts: 60", "🎯 240"]
    assert scores(bot, bot.person()) == scores(bot, bot.person(person.user, "C" * 33)) == ["🎯 0"]
    bot.wait(3 * DAY)
    assert scores(bot, person) == ["darts: 60", "🎯 60"]


def test_it_is_undone_by_button_by_command_and_in_words(bot, person):
    first, *_ = [bot.say(person, f"/score darts {points}") for points in (1, 2, 3, 4)]
    assert "已復原" in bot.tap(person, first, "復原").text
    assert "darts 4" in bot.say(person, "/復原").text
    bot.model.will('{"action": "undo"}')
    assert "darts 3" in bot.say(person, "剛剛那個不算", to="memory").text
    assert scores(bot, person) == ["darts: 2", "🎯 2"]


def test_it_is_unsent(bot, person):
    bot.send(event := person.text("/score curling 7"))
    bot.say(person, "/score darts 2")
    bot.post(person.unsend(event["message"]["id"]))
    bot.wait(10)
    assert "curling" not in everything_stored(bot)
    assert scores(bot, person) == ["darts: 2", "🎯 2"]


def test_it_is_forgotten_in_every_chat(bot):
    mother, son = bot.group()
    for person in (mother, bot.person(mother.user)):
        bot.say(person, "/score curling 7")
    bot.say(son, "/score darts 2")
    forget(bot, mother)
    assert "curling" not in everything_stored(bot)
    assert scores(bot, son) == ["darts: 2", "🎯 2"]
