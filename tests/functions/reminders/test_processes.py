"""Real processes: killed between setting and firing, and driven by `fanline send`."""

import os
import subprocess
import sys

from infra.local import emulators
from infra.local.backends import EMBEDDED
from infra.playground import jump
from shared import manifest
from tests.support.bot import PATIENCE_SECONDS, clean_environment


def send(*arguments, **environment):
    return subprocess.run(
        [sys.executable, "-m", "infra", "send", *arguments],
        cwd=manifest.PATH.parents[1],
        env=clean_environment(**environment),
        capture_output=True,
        text=True,
        timeout=PATIENCE_SECONDS,
    )


def test_a_reminder_outlives_the_processes_that_set_it(real_bot):
    person = real_bot.person()
    assert "設定好了" in real_bot.say(person, "/remind 9m 關火").text
    for name in ("reminders", manifest.REPLY):
        real_bot.stack.fleet.processes[name].kill()
    jump.to_next_firing(real_bot.stack)
    real_bot.until(lambda: "完成" in real_bot.received(person).labels)
    assert "沒有提醒" in real_bot.say(person, "/reminders").text
    assert [each.via for each in real_bot.received(person).deliveries] == ["reply", "push", "reply"]


def test_the_operator_sends_a_request_through_the_queue(real_bot):
    person, where, hosts = real_bot.person(), ["--data", str(real_bot.stack.backend.data)], {}
    if (
        real_bot.stack.backend.kind != EMBEDDED
    ):  # With these set, Google's clients use no credentials.
        hosts = {name: os.environ[name] for name in (emulators.FIRESTORE, emulators.PUBSUB)}
        where = ["--project", real_bot.stack.settings.project]
    sent = send("--to", person.chat, "/status", *where, **hosts)
    assert sent.returncode == 0 and "Pushed" in sent.stdout, sent.stderr
    assert [each.via for each in real_bot.received(person).deliveries] == ["push"]
    assert person.user in real_bot.received(person).text


def test_a_mistyped_chat_is_refused(tmp_path):
    refused = send("--to", "Amy", "hello", "--data", str(tmp_path))
    assert refused.returncode == 2 and "/status" in refused.stderr
