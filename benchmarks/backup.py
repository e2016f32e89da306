"""Moves 100,000 records from a data folder to Google's emulator and back, through the commands.

The restore into the emulator is killed halfway and run again. It needs Linux and the emulators.
"""

import argparse
import contextlib
import hashlib
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.speed.results import row, table
from functions.notes.kinds import Item
from infra.local.backends import EMBEDDED, Backend
from infra.local.emulators import Emulators
from infra.local.fleet import ROOT
from infra.loopback import Server
from infra.tracing import stores
from shared.base import codec
from shared.records.archive import Archive
from shared.records.stored import Edit, Stored, document_id
from shared.runtime.services import Services
from shared.settings import Settings
from shared.storage.store import Store
from tests.support.cloud_storage import CloudStorage

PROJECT = "benchmark"
RECORDS_A_CHAT = 500


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=100_000)
    chats = [f"U{n:032x}" for n in range(max(parser.parse_args().records // RECORDS_A_CHAT, 2))]
    with (
        tempfile.TemporaryDirectory() as name,
        contextlib.closing(Emulators(folder := Path(name))) as emulators,
        Server(CloudStorage(f"{PROJECT}-fanline-files", None).handle) as storage,
    ):
        os.environ.update(emulators.environment, STORAGE_EMULATOR_HOST=storage.url)
        laptop, cloud = _filled(folder / "laptop", chats), stores.firestore(PROJECT, "(default)")
        table("Command", "Seconds", "Peak MB", "It printed")
        _run(folder, "backup first.gz --data laptop")

        killed = _start(folder, f"restore first.gz --project {PROJECT}")
        halfway = document_id(chats[len(chats) // 2], Item.kind_name(), f"{0:016}")
        while killed.poll() is None and not cloud.get("records", [halfway]):
            time.sleep(0.2)
        killed.kill()
        if killed.wait() == 0:
            sys.exit("The restore ended before it could be killed. Give more --records.")

        _run(folder, f"restore first.gz --project {PROJECT}")
        _run(folder, f"backup second.gz --project {PROJECT}")
        _run(folder, "restore second.gz --data back")
        back = _services(folder / "back").store
        compared = [(back, "records"), (back, "derived"), (cloud, "derived")]
        if any(_fingerprint(store, name) != _fingerprint(laptop, name) for store, name in compared):
            sys.exit("The stores differ.")
        size = (folder / "first.gz").stat().st_size / 1e6
        print(
            f"\nThe records came back the same, and so did the totals. The file is {size:.1f} MB."
        )


def _services(data: Path) -> Services:
    return Backend(EMBEDDED, data, 0).services(Settings())


def _filled(data: Path, chats: list[str]) -> Store:
    data.mkdir()
    services = _services(data)
    for chat in chats:
        archive = Archive(services, chat)
        for number in range(RECORDS_A_CHAT):
            item = Item(f"清單 {number // 100}", f"第 {number} 項：低脂鮮奶", 2, "瓶", 95)
            edit = Edit("", "add", 1.8e9 + number, chat, (str(number),), codec.encode(item))
            archive.put(Stored(chat, Item.kind_name(), f"{number:016}", (edit,)))
        archive.commit()
    return services.store


def _start(folder: Path, command: str) -> subprocess.Popen[str]:
    return subprocess.Popen(
        [sys.executable, "-m", "infra", *command.split()],
        cwd=folder,
        env={**os.environ, "PYTHONPATH": str(ROOT)},
        stdout=subprocess.PIPE,
        text=True,
    )


def _run(folder: Path, command: str) -> None:
    started, process, peak = time.monotonic(), _start(folder, command), 0
    while process.poll() is None:
        if held := re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text()):
            peak = int(held[1])
        time.sleep(0.05)
    printed = " ".join(process.communicate()[0].split())
    if process.returncode:
        sys.exit(f"{command} failed: {printed}")
    row(command, f"{time.monotonic() - started:.0f}", f"{peak / 1024:.0f}", printed)


def _fingerprint(store: Store, collection: str) -> str:
    digest, after = hashlib.sha256(), ""
    while page := store.scan(collection, after, 1000):
        digest.update(repr([(each.id, each.body, each.filing) for each in page]).encode())
        after = page[-1].id
    return digest.hexdigest()


if __name__ == "__main__":
    main()
