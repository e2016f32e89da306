"""Releases 1.1 and today's as real processes on one store and queue. `benchmarks.upgrade` runs it.

People go on keeping and erasing things meanwhile, and a reminder's timer waits. It needs the git
history and a package index, and takes minutes.
"""

import io
import json
import re
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path

from infra.local.fleet import ROOT, FunctionProcess
from infra.local.sandbox import Sandbox
from infra.standins import offline_model
from infra.standins.events import Person, new_id
from infra.standins.gemini import Asked, Json, called, said
from shared import manifest
from tests.support.bot import Bot, clean_environment
from tests.support.stored import everything_stored
from tests.support.web import Web

RELEASE = "eb700fd"
OLD_COLLECTIONS = ("facts", "lists", "aloud", "bookmarks", "bookmark_index", "reminders")
USED = ("webhook", "reply", "memory", "chat", "content", "command", "notes", "bookmarks", "speech")
REMINDER_SECONDS = 60


def upgrade(sample: Path | None) -> list[str]:
    web = Web()
    environment = clean_environment(**web.settings, FANLINE_PUBLIC_URL="https://bot.example")
    with (
        tempfile.TemporaryDirectory() as old,
        tempfile.TemporaryDirectory() as data,
        Sandbox(environment, Path(data)) as sandbox,
    ):
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT, timeout=60)
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(old, filter="data")
        _install_dropped_libraries(Path(old))
        faults = _Trial(sandbox, Path(old), web).run(sample)
    web.server.close()
    return faults


def _install_dropped_libraries(old: Path) -> None:
    """Those that the release pinned and today's code does not. They go beside its packages."""
    then, now = (
        dict(re.findall(r"^([\w.-]+)==(\S+)", (each / "requirements.txt").read_text(), re.M))
        for each in (old, ROOT)
    )
    pins = [f"{name}=={version}" for name, version in then.items() if name not in now]
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", str(old)]
    subprocess.run([*install, *pins], check=True, timeout=300)


class _Trial:
    def __init__(self, sandbox: Sandbox, old: Path, web: Web) -> None:
        self._bot, self._web = Bot(sandbox), web
        self._bot.model.otherwise = self._bot.model.triage_otherwise = _either_release
        self._processes = sandbox.stack.fleet.processes
        self._new = dict(self._processes)
        listed = json.loads((old / "functions" / "manifest.json").read_text())
        for name in (*USED, "reminders"):
            entry = {"v": 1, "name": name, **listed["defaults"], **listed["functions"][name]}
            process = FunctionProcess(manifest.functions()[name], {}, self._new[name]._log, old)
            paths = self._new[name]._environment["PYTHONPATH"].replace(str(ROOT), str(old), 1)
            process._environment = self._new[name]._environment | {
                "PYTHONPATH": paths,
                "FANLINE_LOCAL_ENTRY": json.dumps(entry),
            }
            self._processes[name] = process
        self._wanted: list[str] = []

    def run(self, sample: Path | None) -> list[str]:
        bot, user = self._bot, self._bot.person(new_id("U", "upgrader"))
        member = Person(bot.line, user.user, new_id("C", "upgraders"))
        self._keep(user, "kept0")
        self._keep(member, "shared0")
        for text in ("/memory off", "/aloud on", "/remind 100h later"):
            bot.say(user, text)
        if sample:
            query = "SELECT * FROM documents WHERE collection IN (SELECT value FROM json_each(?))"
            rows = bot.stack.services.store.database.run(query, json.dumps(OLD_COLLECTIONS))
            sample.write_text(
                json.dumps({"now": time.time(), "documents": rows}, ensure_ascii=False)
            )
        waves = manifest.functions()
        order = sorted(
            (*USED, "reminders"),
            key=lambda name: (name != "reply", name == "webhook", waves[name].wave),
        )
        for number, name in enumerate(order, 1):
            if name == "reminders":
                bot.say(idle := bot.person(), f"/remind {REMINDER_SECONDS}s medicine")
            self._processes[name].close()
            self._processes[name] = self._new[name]
            self._keep(user, f"kept{number}")
            self._erase(user, f"zebra{number}")
            print(f"{name} is upgraded", flush=True)
        time.sleep(REMINDER_SECONDS)
        return self._faults(user, member, idle)

    def _keep(self, person: Person, word: str) -> list[str]:
        """Returns the ids of its messages."""
        texts = [f"@小幫手 {word}item", f"/save {self._web.page(f'{word}page')}"]
        events = [
            person.text(each) for each in (*texts, *[f"/remember {word}fact"] * (not person.group))
        ]
        for event in events:
            reply = self._bot.send(event)
            assert "⚠️" not in reply.text, reply.text
        if word.startswith("kept"):
            self._wanted += [word + each for each in ("item", "page", "fact")]
        return [event["message"]["id"] for event in events]

    def _erase(self, user: Person, word: str) -> None:
        bot, other = self._bot, self._bot.person()
        bot.post(*map(user.unsend, self._keep(user, word)))
        self._keep(other, f"{word}other")
        reply = bot.say(other, "/forget")
        for _ in range(2):  # A card from the old release may ask again.
            reply = bot.tap(other, reply, "確定刪除") if "確定刪除" in reply.labels else reply
        assert "都刪除了" in reply.text, reply.text

    def _faults(self, user: Person, member: Person, idle: Person) -> list[str]:
        bot, say = self._bot, lambda text: self._bot.say(user, text).text
        shown = "\n".join(map(say, ("show", "/memory", "/reminders", "/aloud")))
        shown += "".join(say(f"/search {each}") for each in self._wanted if each.endswith("page"))
        wanted = [*self._wanted, "later", bot.texts("memory.is_off"), bot.texts("speech.aloud_on")]
        faults = [f"lost: {each}" for each in wanted if each not in shown]
        faults += [
            f"doubled: {each}" for each in self._wanted if "item" in each and shown.count(each) > 1
        ]
        if "shared0item" not in bot.say(member, "@小幫手 show").text:
            faults.append("lost: the group's list")
        if (pushes := sum(each.via == "push" for each in bot.received(idle).deliveries)) != 1:
            faults.append(f"the queued reminder was pushed {pushes} times")
        # A link's plain summary is kept for a day, and is tied to nobody.
        stored = (
            line for line in everything_stored(bot).splitlines() if '"answer":{' not in line[:20]
        )
        return faults + [f"left behind: {line[:300]}" for line in stored if "zebra" in line]


def _either_release(asked: Asked) -> Json:
    words = asked.texts[-1] if asked.texts else ""
    if "hand_over" in asked.functions:
        return called([("hand_over", {"agent": "notes", "request": words})])
    if "add_item" in asked.functions:
        first = not any("functionResponse" in part for part in asked.parts)
        return called([("add_item", {"list_name": "list", "item": words})]) if first else said("OK")
    if "about_lists" in asked.schema_fields:
        edit = {"action": "add", "list_name": "list", "item": words}
        return said(json.dumps({"show": ["list"]} if words == "show" else {"edits": [edit]}))
    return offline_model.respond(asked)
