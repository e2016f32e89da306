"""One change a step: whole or not at all, once, with a receipt, and undone for three days."""

import json
from dataclasses import replace

import pytest

from functions.notes.kinds import Item
from shared import manifest
from shared.outcomes import NOTHING, Delegate, StepError
from shared.protocol.fan_in import message_tag
from shared.records.access import Records
from shared.records.draft import MAX_OPERATIONS
from shared.storage.store import IndexFields, UnavailableError
from shared.turns import Step
from tests.support.family import forget
from tests.support.kept import adding, draft, keep, kept, wish
from tests.support.stored import everything_stored

DAY = 24 * 3600


@pytest.fixture(autouse=True)
def scores(agent):
    """`a 1` adds a score, or sets it if the game has one. `a` alone deletes it."""

    def run(step, context):
        records = context.records(agent.Score)
        for game, *points in map(str.split, step.request.split(",")):
            found = next((each for each in records if each.value.game == game), None)
            if not points:
                records.delete(*filter(None, [found]))
            elif found:
                records.edit(found, replace(found.value, points=int(points[0])))
            else:
                records.add(agent.Score(game, int(points[0])))
        context.services.clock.sleep(5 * ("slow" in step.request))
        return NOTHING

    agent.does(run)
    return run


def state(bot, person, agent):
    records = {each.game: each.points for each in kept(bot, person, agent.Score)}
    assert draft(bot, person).archive.derived(agent.Total).points == sum(records.values())
    return records


def test_the_receipt_lists_what_changed_and_undo_and_redo_restore_every_figure(bot, person, agent):
    bot.say(person, "/score a 1, b 2")
    receipt = bot.say(person, "/score a 5, b, c 3")
    assert receipt.text == "✏️ 已修改\na 1 → a 5\n🗑️ 已刪除\nb 2\n✅ 已新增\nc 3"
    undone = bot.tap(person, receipt, "復原")
    assert state(bot, person, agent) == {"a": 1, "b": 2}
    assert bot.texts("change.already_undone") in bot.tap(person, receipt, "復原").text
    bot.tap(person, undone, "取消復原")
    assert state(bot, person, agent) == {"a": 5, "c": 3}


@pytest.mark.parametrize("request_", ["a 1", "missing"])
def test_a_write_that_changes_nothing_never_says_done(bot, person, request_):
    bot.say(person, "/score a 1")
    reply = bot.say(person, f"/score {request_}")
    assert (reply.text, reply.labels) == (bot.texts("change.none"), [])


def test_undo_names_the_later_change_that_is_in_its_way(bot, person, agent):
    first = bot.say(person, "/score a 1, b 2")
    bot.say(person, "/score a 7")
    assert "「a 7」後來又有變動" in bot.tap(person, first, "復原").text
    assert state(bot, person, agent) == {"a": 7, "b": 2}
    bot.say(person, "/undo")
    bot.say(person, "/undo")
    assert state(bot, person, agent) == {}
    assert bot.say(person, "/undo").text == bot.texts("undo.nothing")


@pytest.mark.parametrize(("days", "left"), [(2.99, {"a": 1}), (3.01, {})])
def test_a_deletion_can_be_undone_for_three_days(bot, person, agent, days, left):
    bot.say(person, "/score a 1")
    bot.wait(20 * DAY)
    receipt = bot.say(person, "/score a")
    bot.wait(days * DAY)
    assert ("已復原" in bot.tap(person, receipt, "復原").text) == bool(left)
    assert state(bot, person, agent) == left


def test_undo_is_of_the_senders_own_last_change_and_waits_for_it(bot, family, agent):
    mother, son, _ = family
    bot.post(mother.text("/score slow 1"))
    bot.wait(1)
    bot.say(son, "/score b 2")
    assert "slow 1" in bot.say(mother, "/undo").text
    assert state(bot, mother, agent) == {"b": 2}


def test_undo_is_checked_like_any_change(bot, person, agent):
    bot.say(person, "/score a 900")
    deleted = bot.say(person, "/score a")
    bot.say(person, "/score b 900")
    assert "⚠️" in bot.tap(person, deleted, "復原").text
    assert state(bot, person, agent) == {"b": 900}


@pytest.mark.parametrize("ending", ["refused", "fails", "too many", "delegates"])
def test_a_step_that_does_not_end_well_changes_nothing(bot, person, agent, ending):
    def run(step, context):
        records = context.records(agent.Score)
        for _ in range(MAX_OPERATIONS + 1 if ending == "too many" else 1):
            records.add(agent.Score("a", 1))
        if ending == "refused":
            records.add(agent.Score("b", 1000))
        if ending == "fails":
            raise StepError("step.unexpected")
        return Delegate((Step("1", "command"),))

    agent.does(run)
    assert bot.say(person, "/score").text.startswith("⚠️")
    assert state(bot, person, agent) == {}


def test_members_who_add_at_once_both_count_and_a_stale_edit_is_refused(bot, family, agent):
    mother, son, _ = family
    bot.say(mother, "/score a 1")
    bot.post(adds := mother.text("/score slow 10"), edits := son.text("/score a 2, slower 5"))
    bot.wait(1)
    bot.say(family[2], "/score a 3")
    assert "已新增" in bot.answer_to(adds).text
    assert bot.texts("change.stale") in bot.answer_to(edits).text
    assert state(bot, mother, agent) == {"a": 3, "slow": 10}


@pytest.mark.parametrize("after_it_landed", [False, True])
def test_a_commit_whose_result_is_unknown_is_made_once(bot, person, agent, after_it_landed):
    store, real = bot.sandbox.store, bot.sandbox.store.commit

    def failing_once(writes):
        store.commit = real
        if after_it_landed:
            real(writes)
        raise UnavailableError

    store.commit = failing_once
    agent.does(lambda _, context: context.records(agent.Score).add(agent.Score("a", 1)) and NOTHING)
    assert bot.say(person, "/score").text.endswith("a 1")
    assert len(kept(bot, person, agent.Score)) == 1


def test_a_step_that_was_named_as_failed_changes_nothing_later(bot, person, agent):
    bot.queue.delay = lambda message: 900 if message.TYPE == "run" else 0.01
    assert bot.texts("step.timed_out") in bot.say(person, "/score a 1").text
    bot.wait(1000)
    assert state(bot, person, agent) == {}


def test_deleting_more_than_a_few_asks_first_and_skips_what_has_gone_since(bot, person, agent):
    bot.say(person, "/score a 1, b 1, c 1, d 1, e 1")
    asked = bot.say(person, "/score a, b, c, d")
    assert len(state(bot, person, agent)) == 5
    bot.say(person, "/score b")
    assert bot.tap(person, asked, "好，就這樣").text == "🗑️ 已刪除\n• a 1\n• c 1\n• d 1"
    assert state(bot, person, agent) == {"e": 1}


def test_records_are_read_by_date_in_pages_either_way_with_what_is_staged(bot, person, agent):
    days = [-20_000, -1, *range(450)]
    keep(bot, person, *(agent.Score(str(day), 0, day * DAY) for day in reversed(days)))
    records = Records(draft(bot, person), agent.Score)
    records.delete(*records.between(3 * DAY, 5 * DAY))
    records.add(agent.Score("3", 0, 3.5 * DAY))
    days.remove(4)
    assert [int(each.value.game) for each in records] == days
    assert [int(each.value.game) for each in records.between(newest_first=True)] == days[::-1]
    first, cursor = records.page(3, start=0, end=7 * DAY)
    second, end = records.page(3, cursor, start=0, end=7 * DAY)
    assert ("".join(each.value.game for each in first + second), end) == ("653210", "")


def test_a_list_costs_the_same_reads_with_100_records_in_the_chat_as_with_10000(bot, agent):
    costs = []
    for records in (1, 100, 10_000):  # The first only warms the instance.
        person = bot.person()
        keep(bot, person, *[Item("購物清單", "蛋")] * 10, *[Item("待辦", "x")] * (records // 100))
        keep(bot, person, *[agent.Score("a")] * records)
        costs.append(list_costs(bot, person))
    assert costs[1] == costs[2]


def list_costs(bot, person):
    store, counted = bot.sandbox.store, []

    def counting(*query, real=store._select):
        rows = real(*query)
        counted[-1] += max(len(rows), 1)
        return rows

    store._select = counting
    bot.model.will(wish(show=["購物清單"]), adding("米"))
    for text, agent in (("清單", "notes"), ("加米", "notes"), ("/undo", None)):
        counted.append(0)
        assert "⚠️" not in bot.say(person, text, to=agent).text
    del store._select
    return counted


def test_an_agent_that_stored_things_the_old_way_is_told_its_upgrade_step(monkeypatch):
    listed = manifest._read()
    listed["functions"]["old"] = {"purpose": "p", "collections": {"scores": {"expires": False}}}
    monkeypatch.setattr(manifest, "_read", lambda: listed)
    with pytest.raises(manifest.ManifestError, match=r"OLD_FORM.*CHANGELOG\.md"):
        manifest.read_functions()


def test_that_step_keeps_its_data_with_its_author_and_message(bot, agent):
    amy, bob = bot.group()
    for id, user, game in (("1", amy, "curling"), ("2", bob, "darts"), ("3", bob, "polo")):
        body = json.dumps({"v": 1, "chat": amy.chat, "at": 5.0, "game": game, "points": 2})
        tags = (user.user, message_tag(amy.chat, f"m{id}"))
        bot.sandbox.store.put("scores", id, body, IndexFields(tags=tags), None)
    assert state(bot, bot.person(), agent) == {}
    assert len(kept(bot, amy, agent.Score)) == 3
    bot.post(bob.unsend("m3"))
    forget(bot, bot.person(amy.user))
    assert state(bot, bob, agent) == {"darts": 2}
    assert not any(game in everything_stored(bot) for game in ("curling", "polo"))
