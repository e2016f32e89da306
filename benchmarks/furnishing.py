"""Chats that have kept a great deal."""

import random
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import islice

from functions.bookmarks.kinds import Document
from functions.bookmarks.kinds.library import Library
from functions.ledger.kinds import Entry, categories
from functions.ledger.kinds.money import Cost
from functions.memory.kinds import MAX_FACTS, Fact
from functions.notes.kinds import MAX_ITEMS, MAX_LISTS, Item
from functions.readings.kinds import Reading
from functions.reminders.kinds import Dose, Reminder
from functions.reminders.kinds.rules import Rule
from functions.web.kinds import SignIn
from infra.standins.events import new_id
from shared.base import codec
from shared.records import Kind
from shared.records.access import Records
from shared.records.draft import Draft
from shared.runtime.services import Services
from shared.storage import bucket
from shared.storage.published import Published
from shared.turns import Turn, digest

DAY = 24 * 3600


def entries(count: int) -> Iterator[Entry]:
    """From this month back: a hundred a month, or as many as fit them into ten years."""
    month, chance = date.today().replace(day=1), random.Random(1)
    for n in range(count):
        if n and n % max(100, count // 120) == 0:
            month = (month - timedelta(1)).replace(day=1)
        category = chance.choice(categories.SPENDING)
        cost = Cost(chance.randint(30, 3000))
        yield Entry(str(month + timedelta(n % 28)), cost, f"第 {n % 50} 家店", category=category)


def furnished(services: Services, size: int, user: str) -> str:
    """Give a user or group this many of each kind, or as many as a chat can have."""
    now, chance = services.clock.now(), random.Random(size)
    words = [chr(0x4E00 + n) + chr(0x5000 + n * 7 % 900) for n in range(900)] + ["押金"] * 9
    rule = Rule("days", first_day=str(date.today() - timedelta(89)), times=("08:00", "20:00"))
    keep(services, user, entries(size))
    keep(services, user, (Reminder(f"藥 {n}", rule, now - 89 * DAY) for n in range(50)))
    draft = Draft(services, Turn("", user, user, now, now), "")
    firings = [
        (at, each.id)
        for each in Records(draft, Reminder)
        for at in each.value.firings(0, now, services.settings.zone)
    ]
    keep(services, user, (Dose(id, at, "done", at) for at, id in sorted(firings)[-size:]))
    rows = range(min(size, MAX_LISTS * MAX_ITEMS))
    keep(services, user, (Item(f"清單 {n // MAX_ITEMS}", f"東西 {n}") for n in rows))
    keep(services, user, (Fact(f"事情 {n}") for n in range(MAX_FACTS)))
    keep(services, user, (Reading("weight", (60,), "kg", now - n * 9000) for n in range(size)))
    summaries = ("，".join(chance.choices(words, k=40)) for _ in range(size))
    links = enumerate(summaries)
    keep(services, user, (Document(e[:12], f"https://site{n}.example/a", e) for n, e in links))
    for n in range(size):
        file = Published(bucket.new_name("jpg", now + DAY), user, now - n, now + DAY)
        body = codec.dumps(file).decode()
        services.store.put(file.COLLECTION, file.name, body, file.filing(), None)
    return user


def keep(services: Services, user: str, values: Iterator[Kind]) -> None:
    while some := list(islice(values, 500)):
        now = services.clock.now()
        draft = Draft(services, turn := Turn(new_id(""), user, user, now, now), turn.id)
        for each in some:
            id = Dose.id_of(each.reminder, each.due) if isinstance(each, Dose) else ""
            Records(draft, type(each)).add(each, id)
        draft.commit()


def shelve(services: Services, chat: str, count: int) -> None:
    """Documents of 3,000 characters, with about as many different words as prose has."""
    chance = random.Random(count)
    words = [chr(0x4E00 + n) + chr(0x5000 + n * 7 % 900) for n in range(3000)] + ["押金"] * 9
    for _ in range(count // 20):
        now = services.clock.now()
        draft = Draft(services, turn := Turn(new_id(""), chat, chat, now, now), turn.id)
        for _ in range(20):
            text = "。".join("".join(chance.choices(words, k=7)) for _ in range(200))
            Library(draft).keep(Document(text[:8], source="file"), text)
        draft.commit()


def sign_in(services: Services, user: str) -> dict[str, str]:
    """Returns the headers of a request from that user."""
    now = services.clock.now()
    visit = SignIn(user, now, "", "zh-TW", now + DAY, digest(digest(user)))
    services.documents.update(SignIn, digest(user), lambda _: visit)
    return {"Cookie": f"__Host-fanline={digest(user)}.{digest(user)}"}
