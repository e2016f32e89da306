"""What the signed-in page costs as records grow: `python -m benchmarks.page`.

Each section is loaded with 100 and with 10,000 records of its kind, on the embedded store, and the
least CPU time of several runs is taken. Then a new process exports a chat of 100,000 records.
"""

import argparse
import random
import sys
import tempfile
import time
import zipfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from datetime import date, timedelta
from itertools import islice
from multiprocessing import get_context
from pathlib import Path

from flask import Request, Response
from werkzeug.test import EnvironBuilder

from benchmarks.speed.counting import CountingStore
from functions import web
from functions.bookmarks.kinds import Document
from functions.ledger.kinds import Entry, categories
from functions.ledger.kinds.money import Cost
from functions.memory.kinds import MAX_FACTS, Fact
from functions.notes.kinds import MAX_ITEMS, MAX_LISTS, Item
from functions.readings.kinds import Reading
from functions.reminders.kinds import Dose, Reminder
from functions.reminders.kinds.rules import Rule
from functions.web.kinds import SignIn
from infra.local.sqlite_store import SqliteStore
from infra.standins.events import new_id
from shared import manifest
from shared.base import codec
from shared.records import Kind
from shared.records.access import Records
from shared.records.draft import Draft
from shared.runtime.pushes import Quota
from shared.runtime.services import Services
from shared.settings import Settings
from shared.storage import bucket
from shared.storage.published import Published
from shared.turns import Turn, digest

CPU_MILLISECONDS = 150
"""The target."""
SIZES, RUNS, DAY = (100, 10_000), 5, 24 * 3600
SETTINGS = Settings(public_url="https://bot.example", monthly_budget=None)
SECTIONS = ["", "reminders", "lists", "ledger", "ledger?category=food", "library"]
SECTIONS += ["records?kind=readings.Reading", "records?kind=memory.Fact", "made", "export"]
SECTIONS += ["library?q=押金", "settings"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--exported", type=int, default=100_000, help="default: 100,000")
    exported, passed = parser.parse_args().exported, True
    with tempfile.TemporaryDirectory() as data:
        store = CountingStore(SqliteStore(Path(data) / "store.db"))
        services = Services(SETTINGS, store=lambda: store)
        services.documents.update(Quota, Quota.ID, lambda _: Quota(limit=None))
        users = [_furnished(services, size) for size in SIZES]
        print(f"{'':<32}" + "".join(f"{size:>13,} records" for size in SIZES))
        for section in SECTIONS:
            costs = [_cost(services, store, user, section) for user in users]
            print(f"/{section:<31}" + "".join(f"{n:>5} reads {ms:6.1f} ms" for n, ms in costs))
            passed &= costs[1][1] < CPU_MILLISECONDS and costs[0][0] == costs[1][0]
        if exported:
            _keep(services, user := new_id("U"), _entries(exported))
            with ProcessPoolExecutor(1, get_context("spawn")) as pool:
                passed &= pool.submit(_export, Path(data), user, exported).result()
    return 0 if passed else 1


def _entries(count: int) -> Iterator[Entry]:
    """From this month back: a hundred a month, or as many as fit them into ten years."""
    month, chance = date.today().replace(day=1), random.Random(1)
    for n in range(count):
        if n and n % max(100, count // 120) == 0:
            month = (month - timedelta(1)).replace(day=1)
        category = chance.choice(categories.SPENDING)
        cost = Cost(chance.randint(30, 3000))
        yield Entry(str(month + timedelta(n % 28)), cost, f"第 {n % 50} 家店", category=category)


def _furnished(services: Services, size: int) -> str:
    """A user with this many of each kind, or as many as a chat can have."""
    user, now, chance = new_id("U"), services.clock.now(), random.Random(size)
    words = [chr(0x4E00 + n) + chr(0x5000 + n * 7 % 900) for n in range(900)] + ["押金"] * 9
    rule = Rule("days", first_day=str(date.today() - timedelta(89)), times=("08:00", "20:00"))
    _keep(services, user, _entries(size))
    _keep(services, user, (Reminder(f"藥 {n}", rule, now - 89 * DAY) for n in range(50)))
    draft = Draft(services, Turn("", user, user, now, now), "")
    firings = [
        (at, each.id)
        for each in Records(draft, Reminder)
        for at in each.value.firings(0, now, SETTINGS.zone)
    ]
    _keep(services, user, (Dose(id, at, "done", at) for at, id in sorted(firings)[-size:]))
    rows = range(min(size, MAX_LISTS * MAX_ITEMS))
    _keep(services, user, (Item(f"清單 {n // MAX_ITEMS}", f"東西 {n}") for n in rows))
    _keep(services, user, (Fact(f"事情 {n}") for n in range(MAX_FACTS)))
    _keep(services, user, (Reading("weight", (60,), "kg", now - n * 9000) for n in range(size)))
    summaries = ("，".join(chance.choices(words, k=40)) for _ in range(size))
    links = enumerate(summaries)
    _keep(services, user, (Document(e[:12], f"https://site{n}.example/a", e) for n, e in links))
    for n in range(size):
        file = Published(bucket.new_name("jpg", now + DAY), user, now - n, now + DAY)
        body = codec.dumps(file).decode()
        services.store.put(file.COLLECTION, file.name, body, file.filing(), None)
    return user


def _keep(services: Services, user: str, values: Iterator[Kind]) -> None:
    while some := list(islice(values, 500)):
        now = services.clock.now()
        draft = Draft(services, turn := Turn(new_id(""), user, user, now, now), turn.id)
        for each in some:
            id = Dose.id_of(each.reminder, each.due) if isinstance(each, Dose) else ""
            Records(draft, type(each)).add(each, id)
        draft.commit()


def _get(services: Services, user: str, section: str) -> Response:
    cookie = {"Cookie": f"__Host-fanline={digest(user)}.{digest(user)}"}
    request = Request(EnvironBuilder(f"/my/{section}", headers=cookie.items()).get_environ())
    response = web.serve(services, request)
    assert response.status_code == 200, section
    return response


def _sign_in(services: Services, user: str) -> None:
    now = services.clock.now()
    sign_in = SignIn(user, now, "", "zh-TW", now + DAY, digest(digest(user)))
    services.documents.update(SignIn, digest(user), lambda _: sign_in)


def _cost(services: Services, store: CountingStore, user: str, section: str) -> tuple[int, float]:
    _sign_in(services, user)
    times = []
    for _ in range(RUNS):
        store.counts.clear()
        began = time.process_time()
        _get(services, user, section)
        times.append(time.process_time() - began)
    return store.counts["reads"], min(times) * 1000


def _export(data: Path, user: str, count: int) -> bool:
    services = Services(SETTINGS, store=lambda: SqliteStore(data / "store.db"))
    _sign_in(services, user)
    _get(services, user, "export")
    before, began, saved = _peak(), time.process_time(), data / "everything.zip"
    with saved.open("wb") as file:
        file.writelines(_get(services, user, "download?file=everything.zip").iter_encoded())
    peak, seconds, limit = (
        _peak(),
        time.process_time() - began,
        manifest.functions()["web"].memory_mb,
    )
    print(f"Export of {count:,}: {saved.stat().st_size / 1e6:.1f} MB in {seconds:.0f} s of CPU.")
    print(f"Peak memory went from {before} to {peak} MB, of {limit}.")
    with zipfile.ZipFile(saved).open("ledger.csv") as rows:
        return sum(1 for _ in rows) == count + 1 and peak < limit


def _peak() -> int:
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) // 1024


if __name__ == "__main__":
    sys.exit(main())
