"""A chat with something in every section of the signed-in page."""

from datetime import datetime, timedelta

from functions.ledger.kinds import Entry, Limit
from functions.ledger.kinds.money import Cost
from functions.memory.kinds import Fact
from functions.notes.kinds import Item
from functions.readings.kinds import Reading
from functions.reminders.kinds import Reminder
from functions.reminders.kinds.rules import Rule
from tests.support.kept import keep
from tests.support.library import shelve

DAY = 24 * 3600
SPENT = [
    ("全聯", 4860, "groceries"),
    ("家庭聚餐", 3200, "food"),
    ("電費", 2140, "bills"),
    ("高鐵", 1490, "transport"),
    ("牙醫", 650, "health"),
    ("午餐", 120, "food"),
]


def today(bot):
    services = bot.stack.services
    return datetime.fromtimestamp(services.clock.now(), services.settings.zone).date()


def daily(bot, text="吃血壓藥", times=("08:00",), days_ago=2):
    since = bot.stack.services.clock.now() - days_ago * DAY
    first = str(today(bot) - timedelta(days_ago))
    return Reminder(text, Rule("days", first_day=first, times=times), since)


def furnish(bot, person):
    now = bot.stack.services.clock.now()
    keep(
        bot,
        person,
        *(Entry(str(today(bot)), Cost(n), text, category=kind) for text, n, kind in SPENT),
        Limit(20000),
        Item("購物清單", "牛奶", 2, "瓶", 95),
        Item("購物清單", "雞蛋"),
        Item("待辦", "繳停車費"),
        daily(bot),
        Reminder("回診", Rule("once", now // 60 * 60 + 5 * DAY), now),
        Reading("blood_pressure", (128, 82), "mmHg", now - DAY),
        Fact("對花生過敏"),
    )
    shelve(bot, person, "房屋租約", "押金為兩個月租金，退租時返還。", summary="每月五日付租金。")
    shelve(bot, person, "滷肉飯食譜", "五花肉切丁，小火滷一小時。", url="https://food.example/a")
