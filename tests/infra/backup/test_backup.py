"""`fanline backup` and `fanline restore`, between bots that people have used."""

import gzip
import os
import sqlite3
import uuid
from pathlib import Path

import pytest

from functions.notes.kinds import Item
from infra import cli
from infra.backup import restoring
from infra.local.sqlite_store import SqliteStore
from infra.loopback import Server
from shared.base import codec
from shared.base.clock import Clock
from shared.records import Overview
from shared.records.archive import Archive
from shared.records.stored import Edit, Stored
from shared.storage.store import IndexFields, UnavailableError
from tests.functions.reminders.test_log import reword, totals
from tests.functions.reminders.test_looking_after import until
from tests.support.bot import clean_environment
from tests.support.cloud_storage import CloudStorage
from tests.support.reminders import DAY, add, ask, at, pushes
from tests.support.stored import everything_stored


@pytest.fixture
def fanline(monkeypatch, tmp_path, capsys):
    """Runs a command on a staged bot's folder and at its time, or with other options."""
    monkeypatch.setattr(os, "environ", clean_environment())
    monkeypatch.setattr("signal.signal", lambda *_: None)
    monkeypatch.chdir(tmp_path)

    def run(command, bot, *options, file="bot.gz"):
        with monkeypatch.context() as patch:
            if bot:
                patch.setattr(Clock, "now", lambda _: bot.now)
                options = (*options, "--data", str(bot.sandbox.bucket._folder.parent))
            status = cli.main([command, file, *options])
        printed = capsys.readouterr()
        return status, printed.out + printed.err

    return run


def forget(bot, person):
    return bot.tap(person, bot.say(person, "/forget"), bot.texts("button.forget"))


def add_items(bot, chat, author, *names):
    archive = Archive(bot.stack.services, chat)
    for name in names:
        edit = Edit("", "add", bot.now, author, fields=codec.encode(Item("買菜", name)))
        archive.put(Stored(chat, Item.kind_name(), name, (edit,)))
    archive.commit()
    bot.wait(1)


def kept(bot):
    query = "SELECT collection, id, rank, tags, body FROM documents WHERE collection = 'records'"
    return sorted(bot.sandbox.store.database.run(query))


def test_a_bot_moves_with_what_people_keep(bot, person, staged, fanline):
    bot.say(person, "/remember 我對花生過敏")
    add_items(bot, person.chat, person.user, "牛奶", "雞蛋")
    assert fanline("backup", bot) == (0, "Wrote 3 records to bot.gz. It is not encrypted.\n")
    assert Path("bot.gz").stat().st_mode & 0o777 == 0o600

    moved = staged(start=bot.now + 3600)
    status, printed = fanline("restore", moved)
    assert (status, printed.splitlines()[1:]) == (0, ["3 restored."])
    assert kept(moved) == kept(bot)
    overviews = [each.documents.get(Overview, Overview.id_in(person.chat)) for each in (bot, moved)]
    assert overviews[0] == overviews[1] and overviews[0].counts
    assert "花生" in moved.say(moved.person(person.user), "/memory").text


def test_reminders_fire_after_a_move_and_none_fires_again(monday, staged, fanline):
    bot = monday()
    person = bot.person()
    for words in ("10m 已經響過", "30m 搬家途中", "5h 搬完之後"):
        bot.say(person, f"/remind {words}")
    bot.wait(15 * 60)
    assert len(pushes(bot)) == 1
    fanline("backup", bot)

    moved = staged(start=at("2027-01-04 12:01"))
    assert fanline("restore", moved)[0] == 0
    moved.wait(DAY)
    (late, on_time) = pushes(moved)
    assert late[0] == "01-04 12:05" and "搬家途中" in late[1]
    assert on_time[0] == "01-04 15:00" and "搬完之後" in on_time[1]
    assert "已經響過" not in str(moved.line.delivered)


def test_a_forgotten_users_reminder_never_fires(monday, fanline):
    bot = monday()
    bot.say(person := bot.person(), "/remind 5h 吃藥")
    fanline("backup", bot)
    forget(bot, person)
    fanline("restore", bot)
    bot.tick_seconds = 300
    bot.wait(DAY)
    assert pushes(bot) == [] and "吃藥" not in everything_stored(bot)


def test_a_restore_does_not_undo_a_forget(staged, fanline):
    bot = staged(FANLINE_BACKUP_DAYS="7")
    leaver, other = bot.group()
    alone = bot.person(leaver.user)
    bot.say(alone, "/remember 我有糖尿病")
    bot.say(bot.person(other.user), "/remember 我吃素")
    add_items(bot, leaver.chat, leaver.user, "衛生紙")
    fanline("backup", bot)
    assert "7 天" in bot.say(alone, "/forget").text and "7 天" in forget(bot, alone).text
    bot.wait(3600)
    bot.sandbox.bucket.expire(bot.now + 10**9)
    (mark,) = bot.sandbox.bucket.marks()
    assert leaver.user not in mark

    bot.sandbox.store.database.run("DELETE FROM documents")
    printed = fanline("restore", bot, "--overwrite")[1]
    assert "2 restored" in printed and "1 left out, because of a /forget" in printed
    stored = everything_stored(bot)
    assert "吃素" in stored and "衛生紙" in stored
    assert "糖尿病" not in stored and leaver.user not in stored


def test_the_marks_travel_with_the_file_and_spare_what_came_after(bot, person, staged, fanline):
    bot.say(person, "/remember 我有糖尿病")
    fanline("backup", bot, file="older.gz")
    assert "天" not in forget(bot, person).text  # A data folder has no daily backup.
    bot.wait(1)
    bot.say(person, "/remember 我住台南")
    fanline("backup", bot, file="newer.gz")
    moved = staged(start=bot.now)
    for name in ("newer.gz", "older.gz"):
        assert fanline("restore", moved, file=name)[0] == 0
    assert "台南" in everything_stored(moved) and "糖尿病" not in everything_stored(moved)


def test_a_restore_does_not_undo_an_unsend(bot, person, staged, fanline):
    sent = [person.text(each) for each in ("/remember 我有糖尿病", "/save 密碼 8642", "/help")]
    for event in sent:
        bot.send(event)
    bot.say(person, "/remember 我吃素")
    fanline("backup", bot)
    for event in sent:
        bot.post(person.unsend(event["message"]["id"]))
    bot.wait(3600)
    assert len(bot.sandbox.bucket.marks()) == 2  # /help had no record.
    fanline("backup", bot, file="newer.gz")
    moved = staged(start=bot.now)
    fanline("restore", moved, file="newer.gz")
    for each in (bot, moved):
        assert "3 left out, because of a /forget or an unsend" in fanline("restore", each)[1]
        stored = everything_stored(each)
        assert "吃素" in stored and "糖尿病" not in stored and "密碼" not in stored


def test_a_restore_keeps_only_the_new_wording_of_an_edited_message(bot, fanline):
    amy, _ = bot.group()
    bot.send(sent := amy.text("/save 舊的密碼"))
    fanline("backup", bot, file="older.gz")
    bot.wait(5)
    bot.send(amy.edit(sent["message"]["id"], "/save 新的密碼"))
    bot.wait(3600)
    fanline("backup", bot, file="newer.gz")
    bot.sandbox.store.database.run("DELETE FROM documents")
    for name in ("older.gz", "newer.gz"):
        fanline("restore", bot, file=name)
    assert "新的密碼" in everything_stored(bot) and "舊的密碼" not in everything_stored(bot)


def test_nothing_is_overwritten_unasked(bot, person, fanline):
    add_items(bot, person.chat, person.user, "牛奶", "雞蛋")
    fanline("backup", bot)
    status, printed = fanline("backup", bot)
    assert status == 2 and "exists" in printed
    archive = Archive(bot.stack.services, person.chat)
    milk = archive.stored(Item.kind_name(), ["牛奶"])["牛奶"]
    archive.put(milk.with_edit(Edit("c", "edit", bot.now, fields={"name": "豆漿"})))
    archive.commit()

    before = kept(bot)
    printed = fanline("restore", bot)[1]
    assert "1 there already" in printed and "1 left as they are" in printed
    assert kept(bot) == before
    assert "1 replaced" in fanline("restore", bot, "--overwrite")[1]
    assert "豆漿" not in everything_stored(bot)


def repacked(change):
    return lambda data: gzip.compress(b"".join(change(gzip.decompress(data).splitlines(True))))


DAMAGE = {
    "empty": lambda data: b"",
    "cut": lambda data: data[:-5],
    "a flipped bit": lambda data: data[:60] + bytes([data[60] ^ 1]) + data[61:],
    "unpacked": gzip.decompress,
    "twice": lambda data: data * 2,
    "no end": repacked(lambda lines: lines[:-1]),
    "a lost line": repacked(lambda lines: [lines[0], *lines[2:]]),
    "an edited line": repacked(lambda lines: [each.replace(b"milk", b"silk") for each in lines]),
    "other JSON": repacked(lambda lines: [b"[1]\n"]),
    "a later release's": repacked(lambda lines: [b'{"v": 2}\n']),
}


def test_a_damaged_file_is_refused_before_anything_is_written(bot, person, fanline):
    add_items(bot, person.chat, person.user, "milk", "eggs")
    fanline("backup", bot)
    for name, damage in DAMAGE.items():
        Path("bad.gz").write_bytes(damage(Path("bot.gz").read_bytes()))
        status, printed = fanline("restore", None, "--data", "new", file="bad.gz")
        assert status == 2 and "bad.gz" in printed and not Path("new").exists(), name
    assert "Cannot read" in fanline("restore", None, file="missing.gz")[1]
    assert "no bot's data" in fanline("backup", None, "--data", "new", file="new.gz")[1]


def test_a_restore_that_is_cut_off_is_finished_by_running_it_again(
    bot, person, staged, fanline, monkeypatch
):
    add_items(bot, person.chat, person.user, *map(str, range(10)))
    fanline("backup", bot)
    moved, commit, allowed = staged(start=bot.now), SqliteStore.commit, iter(range(2))

    def failing(store, writes):
        commit(store, writes)
        if next(allowed, None) is None:  # The write is made, and its answer lost.
            raise UnavailableError

    monkeypatch.setattr(restoring, "PAGE", 2)
    with monkeypatch.context() as patch:
        patch.setattr(SqliteStore, "commit", failing)
        assert fanline("restore", moved)[0] == 2
    assert "4 restored.\n6 there already" in fanline("restore", moved)[1]
    assert kept(moved) == kept(bot)
    counts = moved.documents.get(Overview, Overview.id_in(person.chat)).counts
    assert counts == {"lists": {"買菜": 10}}


def test_an_unreadable_record_is_named_and_the_rest_are_saved(bot, person, fanline):
    add_items(bot, person.chat, person.user, "牛奶")
    bot.sandbox.store.put("records", "broken", "{", IndexFields(), None)
    status, printed = fanline("backup", bot)
    assert status == 1 and "Wrote 1 record" in printed and "records/broken" in printed


def test_a_record_that_has_been_damaged_since_is_replaced_when_asked(bot, person, fanline):
    add_items(bot, person.chat, person.user, "牛奶")
    fanline("backup", bot)
    before = kept(bot)
    bot.sandbox.store.database.run("UPDATE documents SET body = '{'")
    status, printed = fanline("restore", bot)
    assert status == 2 and "--overwrite" in printed
    assert fanline("restore", bot, "--overwrite")[0] == 0 and kept(bot) == before


def test_a_released_data_folder_is_saved_as_records_and_left_as_it_was(fanline):
    Path("old").mkdir()
    database = sqlite3.connect("old/store.db")
    database.executescript((Path(__file__).parents[2] / "formats/v1/store.sql").read_text())
    before = database.execute("SELECT * FROM documents").fetchall()
    assert fanline("backup", None, "--data", "old")[0] == 0
    assert database.execute("SELECT * FROM documents").fetchall() == before
    database.close()
    saved = gzip.decompress(Path("bot.gz").read_bytes()).decode()
    assert "memory.Fact" in saved and "notes.Item" in saved


def test_a_round_trip_through_a_project(emulator_hosts, bot, person, staged, fanline):
    project = f"backup-{uuid.uuid4().hex[:8]}"
    forget(bot, bot.person())
    add_items(bot, person.chat, person.user, *map(str, range(450)))
    fanline("backup", bot)
    with Server((files := CloudStorage(f"{project}-fanline-files", None)).handle) as server:
        os.environ.update(emulator_hosts, STORAGE_EMULATOR_HOST=server.url)
        assert "450 restored" in fanline("restore", None, "--project", project)[1]
        assert fanline("backup", None, "--project", project, file="cloud.gz")[0] == 0
        files.failures.append(403)  # Without the marks, nothing may be restored.
        assert fanline("restore", None, "--project", project)[0] == 2
    back = staged(start=bot.now)
    fanline("restore", back, file="cloud.gz")
    assert kept(back) == kept(bot)
    assert list(files.objects) == back.sandbox.bucket.marks() != []


def reworded_thrice(bot, person):
    """The first two wordings end up in one merged edit. Gives the id of the last message."""
    ask(bot, person, "吃藥", add("脈優1錠", repeat="days", times=["08:00"]))
    for day, text in (("06", "脈優2錠"), ("16", "脈優3錠"), ("18", "脈優4錠")):
        until(bot, f"01-{day} 12:00")
        _, message = reword(bot, person, text)
    return message


def test_a_restore_keeps_each_doses_wording(monday, fanline):
    bot = monday()
    reworded_thrice(bot, person := bot.person())
    before = totals(bot, person)
    for file in ("first.gz", "second.gz"):
        fanline("backup", bot, file=file)
        bot.sandbox.store.database.run("DELETE FROM documents")
        fanline("restore", bot, file=file)
        assert totals(bot, person) == before and len(before) == 3


@pytest.mark.parametrize("gone", ["脈優", "脈優4錠"])
def test_a_restore_brings_back_no_wording_that_was_erased(monday, fanline, gone):
    bot = monday()
    message = reworded_thrice(bot, person := bot.person())
    fanline("backup", bot)
    if gone == "脈優":
        forget(bot, person)
    else:
        bot.post(person.unsend(message))
    bot.wait(3600)
    bot.sandbox.store.database.run("DELETE FROM documents")
    fanline("restore", bot)
    assert gone not in everything_stored(bot)
