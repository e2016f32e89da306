"""The `fanline` command, as an operator runs it."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from infra import loopback
from infra.local.backends import EMBEDDED
from infra.local.folder_bucket import FolderBucket
from infra.loopback import Request, Server
from infra.standins.events import Person, new_id
from infra.standins.gemini import GeminiStandIn, said
from infra.standins.line import LineSimulator, signed
from shared.storage.bucket import new_name
from shared.texts import Texts
from tests.support.bot import PATIENCE_SECONDS, clean_environment, eventually

FANLINE = [sys.executable, "-P", "-m", "infra"]
IMPORTABLE = {"PYTHONPATH": str(Path(__file__).resolve().parents[2])}


def fanline(folder, *arguments, **settings):
    return subprocess.run(
        [*FANLINE, *arguments],
        cwd=folder,
        env=clean_environment(**IMPORTABLE | settings),
        capture_output=True,
        text=True,
        timeout=PATIENCE_SECONDS,
    )


def test_ask_holds_one_conversation_and_leaves_nothing_behind(tmp_path, web):
    (tmp_path / "shared").mkdir()
    (tmp_path / "shared" / "__init__.py").write_text("raise SystemExit('the wrong package')")
    links = f"{web.page('芒果', '愛文芒果六月盛產。')}、{web.page('荔枝')}"
    result = fanline(tmp_path, "ask", links, "/status", **web.settings)
    assert result.returncode == 0, result.stderr
    for expected in ("愛文芒果六月盛產。", "荔枝", "離線替身模型", "2 則訊息"):
        assert expected in result.stdout
    assert [path.name for path in tmp_path.iterdir()] == ["shared"]


def test_ask_gives_no_link_to_a_file_that_nothing_serves(tmp_path):
    result = fanline(tmp_path, "ask", "/draw a cat", FANLINE_PUBLIC_URL="https://tunnel.invalid")
    assert result.stdout.strip() == Texts("zh-TW")("draw.off")


@pytest.mark.parametrize(
    ("source", "status", "named"),
    [
        ("def run(step, context):\n    return step.args['sides']", 0, "KeyError: 'sides'"),
        ("import a_missing_library", 2, "No module named 'a_missing_library'"),
    ],
)
def test_ask_shows_an_author_what_is_wrong_with_an_agent(tmp_path, source, status, named):
    for package in ("functions", "shared", "infra"):
        shutil.copytree(Path(IMPORTABLE["PYTHONPATH"], package), tmp_path / package)
    (tmp_path / "functions/github/__init__.py").write_text(source)
    result = fanline(tmp_path, "ask", "@g", PYTHONPATH=str(tmp_path))
    assert result.returncode == status
    assert named in result.stderr and "github/__init__.py" in result.stderr


@pytest.mark.parametrize(
    ("dotenv", "named"),
    [
        ("", "LINE_CHANNEL_SECRET"),
        (
            "\ufeffLINE_CHANNEL_SECRET=s\r\nexport LINE_CHANNEL_ACCESS_TOKEN='t'\r\n",
            ": GEMINI_API_KEY",
        ),
        ("FANLINE_PUSH=sometimes", "FANLINE_PUSH"),
    ],
)
def test_serve_names_the_setting_that_stops_it(tmp_path, dotenv, named):
    (tmp_path / ".env").write_bytes(dotenv.encode())
    result = fanline(tmp_path, "serve", "--port", "0")
    assert result.returncode == 2
    assert named in result.stderr
    assert "Traceback" not in result.stderr


def test_serve_answers_and_ctrl_c_leaves_no_process(tmp_path, backend):
    """On the emulators, it starts and stops them itself."""
    line, port = LineSimulator("secret", "token"), loopback.free_port()
    with (
        Server(line.handle) as line_server,
        Server(GeminiStandIn(lambda asked: said(asked.texts[-1])).handle) as model,
    ):
        environment = clean_environment(
            **IMPORTABLE,
            LINE_CHANNEL_SECRET="secret",
            LINE_CHANNEL_ACCESS_TOKEN="token",
            LINE_API_URL=line_server.url,
            GEMINI_API_KEY="key",
            GOOGLE_GEMINI_BASE_URL=model.url,
        )
        command = [
            *FANLINE,
            "serve",
            "--port",
            str(port),
            "--data",
            "資料 夾",
            "--backend",
            backend,
        ]
        serve = subprocess.Popen(command, cwd=tmp_path, env=environment, stdout=subprocess.DEVNULL)
        try:
            eventually(lambda: loopback.is_listening(port))
            assert loopback.call(port, Request("POST", "/webhook", body=b"{}"), 60).status == 401
            request = signed([Person(line, new_id("U")).text("嗨")], "secret")
            assert loopback.call(port, request, 60).status == 200
            assert "嗨" in eventually(lambda: line.delivered)[0].messages[0]["text"]
            name = new_name("mp3", 2**32 - 1)
            FolderBucket(tmp_path / "資料 夾" / "files").create(name, b"sound")
            part = loopback.call(port, Request("GET", f"/media/{name}", {"range": "bytes=1-2"}), 60)
            assert (part.status, part.body) == (206, b"ou")
            assert loopback.call(port, Request("GET", "/media/"), 60).status == 404
            second = fanline(
                tmp_path,
                "serve",
                "--port",
                "0",
                "--data",
                "資料 夾",
                **{k: v for k, v in environment.items() if k.startswith(("LINE", "GEMINI"))},
            )
            assert "Another fanline" in second.stderr
            children = psutil.Process(serve.pid).children(recursive=True)
            assert sum(child.name() == "java" for child in children) == (
                0 if backend == EMBEDDED else 2
            )
        finally:
            serve.send_signal(signal.SIGINT)
            status = serve.wait(PATIENCE_SECONDS)
    assert status == 0
    assert len(children) >= 6
    eventually(lambda: not any(map(alive, children)), "the children to end")


def alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_closed_pipe_is_no_traceback(tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "wb") as closed:
        result = subprocess.run(
            [*FANLINE, "eval", "--rules-only"],
            cwd=tmp_path,
            env=clean_environment(**IMPORTABLE),
            stdout=closed,
            stderr=subprocess.PIPE,
            timeout=PATIENCE_SECONDS,
        )
    assert (result.returncode, result.stderr) == (141, b"")
