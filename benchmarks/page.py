"""What the signed-in page costs as records grow: `python -m benchmarks.page`.

Each section is loaded with 100 and with 10,000 records of its kind, on the embedded store, and the
least CPU time of several runs is taken. Then a new process exports a chat of 100,000 records.
"""

import argparse
import sys
import tempfile
import time
import zipfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from flask import Request, Response
from werkzeug.test import EnvironBuilder

from benchmarks.furnishing import entries, furnished, keep, sign_in
from benchmarks.speed.counting import CountingStore
from functions import web
from infra.local.sqlite_store import SqliteStore
from infra.standins.events import new_id
from shared import manifest
from shared.runtime.pushes import Quota
from shared.runtime.services import Services
from shared.settings import Settings

CPU_MILLISECONDS = 150
"""The target."""
SIZES, RUNS = (100, 10_000), 5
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
        users = [furnished(services, size, new_id("U")) for size in SIZES]
        print(f"{'':<32}" + "".join(f"{size:>13,} records" for size in SIZES))
        for section in SECTIONS:
            costs = [_cost(services, store, user, section) for user in users]
            print(f"/{section:<31}" + "".join(f"{n:>5} reads {ms:6.1f} ms" for n, ms in costs))
            passed &= costs[1][1] < CPU_MILLISECONDS and costs[0][0] == costs[1][0]
        if exported:
            keep(services, user := new_id("U"), entries(exported))
            with ProcessPoolExecutor(1, get_context("spawn")) as pool:
                passed &= pool.submit(_export, Path(data), user, exported).result()
    return 0 if passed else 1


def _get(services: Services, cookie: dict[str, str], section: str) -> Response:
    request = Request(EnvironBuilder(f"/my/{section}", headers=cookie.items()).get_environ())
    response = web.serve(services, request)
    assert response.status_code == 200, section
    return response


def _cost(services: Services, store: CountingStore, user: str, section: str) -> tuple[int, float]:
    cookie = sign_in(services, user)
    times = []
    for _ in range(RUNS):
        store.counts.clear()
        began = time.process_time()
        _get(services, cookie, section)
        times.append(time.process_time() - began)
    return store.counts["reads"], min(times) * 1000


def _export(data: Path, user: str, count: int) -> bool:
    services = Services(SETTINGS, store=lambda: SqliteStore(data / "store.db"))
    cookie = sign_in(services, user)
    _get(services, cookie, "export")
    before, began, saved = _peak(), time.process_time(), data / "everything.zip"
    with saved.open("wb") as file:
        file.writelines(_get(services, cookie, "download?file=everything.zip").iter_encoded())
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
