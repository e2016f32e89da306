import csv
import io
import json
import re
import zipfile
from dataclasses import replace
from datetime import timedelta
from itertools import islice

import pytest
from dateutil import rrule

from functions.bookmarks.kinds import Document, sheets
from functions.bookmarks.kinds.library import Library
from functions.ledger.kinds import Entry
from functions.ledger.kinds.money import Cost
from functions.ledger.kinds.people import Person, Share
from functions.memory.kinds import Fact
from functions.notes.kinds import Item
from functions.reminders.kinds import Reminder, rules
from functions.reminders.kinds.rules import Rule
from functions.web.sections import ledger as ledger_page
from shared.records.archive import Archive
from shared.storage.store import UnavailableError
from tests.support import media
from tests.support.household import daily, furnish, today
from tests.support.kept import draft, keep
from tests.support.signed_in import Visitor

DISARMED = ["=1+1", "+886", "-2", "@SUM(A1)", " =A1", "＝A1", "0912345678", "7-11", "3/4", "TRUE"]
UNTOUCHED = ['他說"好"，a,b', "兩行\n文字", "咖啡☕ 2 杯"]


def download(bot, person, name, at="/my/"):
    return Visitor(bot, person).get(f"{at}download?file={name}")


def table(data):
    assert data.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def events(page):
    assert all(len(line) <= 75 and line.decode() for line in page.body.split(b"\r\n")[:-1])
    found = page.body.decode().replace("\r\n ", "").split("\r\nBEGIN:VEVENT\r\n")[1:]
    return [each.split("\r\nEND:VEVENT")[0].split("\r\n") for each in found]


def test_income_is_not_exported_as_a_loss(bot, person):
    bot.say(person, "/spend +12000 營收")
    (row,) = table(download(bot, person, "ledger.csv").body)
    assert (row["金額（台幣）"], row["計入支出"], row["計入收入"]) == ("12000", "0", "12000")


def test_text_stays_text_and_numbers_stay_numbers(bot, person):
    day, words = str(today(bot)), DISARMED + UNTOUCHED
    refund = Entry(day, Cost(215, "JPY", "1000", "0.215"), "退貨", "refund")
    keep(bot, person, *(Entry(day, Cost(5), each) for each in words), refund)
    keep(bot, person, *(Item("購物", each, 1.5, price=1e-05) for each in words))
    page = download(bot, person, "ledger.csv")
    ledger, lists = table(page.body), table(download(bot, person, "lists.csv").body)
    expected = [f"'{each}" for each in DISARMED] + UNTOUCHED
    assert [row["內容"] for row in ledger[:-1]] == [row["名稱"] for row in lists] == expected
    last = [ledger[-1][name] for name in ("日期", "金額（台幣）", "外幣金額", "匯率")]
    assert last == [day, "-215", "1000", "0.215"]
    assert (lists[0]["數量"], lists[0]["單價"]) == ("1.5", "0.00001")
    assert page.headers["Content-Disposition"] == f"attachment; filename=ledger-{day}.csv"
    assert download(bot, person, "ledger.csv&text=1").headers["Content-Type"][:10] == "text/plain"


@pytest.mark.parametrize(
    "changes",
    [
        {"times": ("08:00", "20:30")},
        {"repeat": "weeks", "weekdays": (0, 6), "every": 2},
        {"repeat": "months", "month_days": (31,)},
        {"repeat": "months", "month_days": (30,)},
        {"repeat": "years", "month": 8, "month_days": (15,), "lunar": True},
        {"repeat": "working_days"},
        {"zone": "Europe/London"},
        {"last_day": 3},
    ],
)
def test_a_calendar_gives_the_times_that_the_bot_does(bot, person, changes):
    reminder, zone = daily(bot, days_ago=0), bot.stack.services.settings.zone
    if "last_day" in changes:
        changes = {"last_day": str(today(bot) + timedelta(3))}
    rule = replace(reminder.rule, **changes)
    keep(bot, person, replace(reminder, rule=rule))
    times = []
    for lines in events(download(bot, person, "reminders.ics")):
        when = "\n".join(each for each in lines if each.startswith(("DTSTART", "RRULE")))
        series = rrule.rrulestr(when, compatible=True)
        times += [each.timestamp() for each in islice(series, 9)]
    assert sorted(times)[:9] == list(islice(rules.occurrences(rule, bot.now, zone), 9))


def test_a_reminders_words_cannot_add_to_the_calendar(bot, person):
    text = "吃藥；a,b;c\\\r\nATTENDEE:x\u2028" + "很長" * 40
    keep(bot, person, Reminder(text, Rule("once", bot.now + 600), bot.now))
    (lines,) = events(download(bot, person, "reminders.ics"))
    assert r"SUMMARY:吃藥；a\,b\;c\\\nATTENDEE:x\n" + "很長" * 40 in lines


def test_the_archive_has_everything(bot, person):
    furnish(bot, person)
    picture = media.addresses(media.draw(bot, person))[0]
    change, cells = draft(bot, person), sheets.packed({"../一月": "項目,金額\n=A1,-5\n"})
    Library(change).keep(Document("../../帳單", source="file"), "項目", cells)
    change.commit()
    archive = zipfile.ZipFile(io.BytesIO(download(bot, person, "everything.zip").body))
    files = {name: archive.read(name) for name in archive.namelist()}
    assert {"ledger.csv", "lists.csv", "readings.csv", "reminders.ics"} <= files.keys()
    assert not [name for name in files if ".." in name or name.count("/") > 1]
    assert json.loads(files["records/memory.Fact.jsonl"])["fields"]["text"] == "對花生過敏"
    assert len(files["records/ledger.Entry.jsonl"].splitlines()) == len(table(files["ledger.csv"]))
    assert any("退租時返還".encode() in data for name, data in files.items() if "房屋租約" in name)
    (sheet,) = (data for name, data in files.items() if name.endswith("帳單-1-一月.csv"))
    assert table(sheet) == [{"項目": "'=A1", "金額": "-5"}]
    assert media.fetch(bot, picture).body in files.values()


def test_a_groups_archive_has_nothing_personal(bot, family):
    furnish(bot, bot.person(family[0].user))
    payer = (Share(Person("爸", family[1].user)),)
    keep(bot, family[1], Entry(str(today(bot)), Cost(900), "晚餐", payers=payer))
    page = download(bot, family[0], "everything.zip", f"/my/{family[0].chat}/")
    archive = zipfile.ZipFile(io.BytesIO(page.body))
    everything = b"".join(map(archive.read, archive.namelist())).decode()
    assert "晚餐" in everything and "花生" not in everything and family[1].user not in everything


def test_a_download_that_fails_midway_does_not_end_as_if_whole(bot, person, monkeypatch):
    keep(bot, person, *[Entry(str(today(bot)), Cost(5), "茶")] * 201)
    page = Archive.page

    def failing(self, kind, low, *others):
        if low.endswith("!"):
            raise UnavailableError
        return page(self, kind, low, *others)

    monkeypatch.setattr(Archive, "page", failing)
    with pytest.raises(ConnectionAbortedError):
        download(bot, person, "ledger.csv")


def test_one_days_entries_keep_the_order_entered_across_pages(bot, person, monkeypatch):
    monkeypatch.setattr(ledger_page, "PAGE_SIZE", 5)
    bot.wait(24 * 3600 * (today(bot).day == 1))
    names = [f"品項{each}" for each in "甲乙丙丁戊己庚辛"]
    for number, name in enumerate(names):
        bot.wait(1)
        bot.say(person, f"/spend {'昨天' * (number < 4)} 10 {name}")
    assert [row["內容"] for row in table(download(bot, person, "ledger.csv").body)] == names
    visitor = Visitor(bot, person)
    first = visitor.get("/my/ledger")
    after = re.search(r'href="/my/ledger\?after=([^"&]+)', first.body.decode())[1]
    second = visitor.get(f"/my/ledger?after={after}")
    assert re.findall("品項.", first.text + second.text) == names[::-1]
    for odd in ("9999-12-31", "0001-01-01", "x"):
        assert "帳本" in visitor.get(f"/my/ledger?after={odd}").text


def test_facts_are_exported_in_the_users_language(bot, person):
    keep(bot, person, Fact("吃素"))
    (row,) = table(download(bot, person, "memory.fact.csv").body)
    assert row["從對話中自動記下"] == "否"
    assert not any(name.isascii() for name in row)


def test_the_link_says_where_the_downloads_are(bot, person):
    assert f"「{bot.texts('web.export')}」" in bot.say(person, "/my").text
