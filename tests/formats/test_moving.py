"""What release 1.1 (eb700fd) kept moves onto records.

That release's own code wrote `kept_by_1.1.json`, through `benchmarks.upgrade`. It never changes.
"""

import json
from pathlib import Path

import pytest

from functions.notes.kinds import MAX_ITEMS, MAX_LISTS, Item
from infra.standins.events import new_id
from shared.storage.store import IndexFields, UnavailableError
from tests.formats.side_by_side import OLD_COLLECTIONS
from tests.support.family import forget
from tests.support.kept import adding, items, kept
from tests.support.stored import everything_stored

SAVED = json.loads(Path(__file__).with_name("kept_by_1.1.json").read_text())


@pytest.fixture
def bot(staged):
    bot = staged(start=SAVED["now"], FANLINE_PUBLIC_URL="https://bot.example")
    for *columns, body in SAVED["documents"]:
        insert = "INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?, ?)"
        bot.sandbox.store.database.run(insert, *columns, json.dumps(body, ensure_ascii=False))
    return bot


@pytest.fixture
def user(bot):
    return bot.person(new_id("U", "upgrader"))


@pytest.fixture
def member(bot, user):
    return bot.person(user.user, new_id("C", "upgraders"))


def old_documents(bot, *collections):
    store = bot.sandbox.store
    return [row for name in collections or OLD_COLLECTIONS for row in store.scan(name, "", 99)]


@pytest.mark.parametrize("idle_for", [0, 25 * 3600])
def test_it_is_all_there_before_and_after_an_idle_chat_has_moved(bot, user, member, idle_for):
    bot.wait(idle_for)
    assert bool(old_documents(bot)) == (not idle_for)
    commands = ("/memory", "/list", "/reminders", "/aloud")
    shown = "\n".join(bot.say(user, each).text for each in commands)
    settings = (bot.texts("memory.is_off"), bot.texts("speech.aloud_on"))
    assert all(each in shown for each in ("kept0fact", "kept0page", "later", *settings))
    assert items(bot, member) == {"list": ["shared0item"]}
    bot.model.will_triage("好")
    bot.say(user, "你好")
    assert all(each in str(bot.model.triages[-1].texts) for each in ("kept0fact", "lists: list"))


def test_a_change_moves_its_list_in_the_same_commit_even_if_the_first_try_dies(bot, user):
    store, real, before = bot.sandbox.store, bot.sandbox.store.commit, old_documents(bot, "lists")
    at_its_death = []

    def dying(writes):
        store.commit = real
        at_its_death.append((old_documents(bot, "lists"), store.scan("records", "", 1)))
        raise UnavailableError

    store.commit, bot.model.otherwise = dying, adding("米", to="list")
    bot.say(user, "加米", to="notes")
    assert at_its_death == [(before, [])]
    assert items(bot, user) == {"list": ["kept0item", "米"]}
    assert user.chat not in [row.id for row in old_documents(bot, "lists")]
    bot.say(user, "/undo")
    assert items(bot, user) == {"list": ["kept0item"]}


def test_what_an_old_function_stores_after_the_move_is_added(bot, user):
    bot.model.will(adding("米", to="list"))
    bot.say(user, "加米", to="notes")
    late = {"v": 1, "lists": {"list": [{"name": "蛋", "at": bot.now + 1}]}}
    bot.sandbox.store.put("lists", user.chat, json.dumps(late), IndexFields(), None)
    assert items(bot, user) == {"list": ["kept0item", "米", "蛋"]}


def test_the_fullest_lists_move_whole_and_in_order(bot):
    person, rows = bot.person(), [{"name": f"菜{n}"} for n in range(MAX_ITEMS)]
    book = {"v": 1, "lists": {f"清單{n}": rows for n in range(MAX_LISTS)}}
    bot.sandbox.store.put("lists", person.chat, json.dumps(book), IndexFields(), None)
    bot.wait(25 * 3600)
    assert (old_documents(bot), len(kept(bot, person, Item))) == ([], MAX_ITEMS * MAX_LISTS)
    assert items(bot, person)["清單7"] == [each["name"] for each in rows]


def test_forget_reaches_both_forms_and_leaves_the_groups_own(bot, user, member):
    bot.say(user, "/remember newfact")
    forget(bot, user)
    assert not any(each in everything_stored(bot) for each in ("kept0", "newfact", "later"))
    assert bot.texts("memory.is_off") in bot.say(user, "/memory").text
    assert items(bot, member) == {"list": ["shared0item"]}


def test_an_unsend_moves_only_the_old_document_that_it_touches(bot, user):
    (profile,) = (body for name, *_, body in SAVED["documents"] if name == "facts")
    untouched = old_documents(bot, "lists", "bookmarks")
    bot.post(user.unsend(profile["facts"][0]["messages"][0]))
    bot.wait(5)
    assert "kept0fact" not in everything_stored(bot)
    assert old_documents(bot, "lists", "bookmarks") == untouched
