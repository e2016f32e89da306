"""One functions-framework process per function, started on demand and again if it dies."""

import contextlib
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import IO

from infra import loopback
from infra.errors import OperatorError
from infra.local import grants
from infra.local.backends import Backend
from infra.loopback import Request, Response
from shared import manifest
from shared.base import codec

ROOT = Path(__file__).resolve().parents[2]
START_SECONDS = 90


class FunctionProcess:
    def __init__(
        self,
        function: manifest.Function,
        environment: Mapping[str, str],
        log: IO[bytes] | None,
        root: Path = ROOT,
    ) -> None:
        """`root` is the copy of the project that it runs."""
        self._source = root / "infra" / "local" / "function_main.py"
        # One process stands in for all of the function's instances.
        threads = function.concurrency * function.max_instances
        self._function = function
        self._environment = {
            **grants.environment_of(function, environment),
            # Its rights are fixed at start, as `terraform apply` fixes a deployed function's.
            "FANLINE_LOCAL_ENTRY": codec.dumps(function).decode(),
            "THREADS": str(threads),
        }
        self._log = log
        self._slots = threading.Semaphore(threads)
        self._starting = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._port = 0
        self._closed = False
        self.failed_to_start = False
        """Whether its last start failed."""

    @property
    def pid(self) -> int | None:
        """The running process's id, which is also its process group's."""
        process = self._process
        return process.pid if process and process.poll() is None else None

    def call(self, request: Request) -> Response:
        """Raises OSError if the process cannot start, or dies before it answers."""
        if request.headers.get("upgrade", "").lower() == "websocket":
            return Response(101, take_over=partial(loopback.tunnel, self._start(), request))
        with self._slots:
            return loopback.call(self._start(), request, self._function.deadline_seconds + 30)

    def kill(self) -> None:
        """The next call starts it again."""
        if process := self._process:
            if process.returncode is None or loopback.is_listening(self._port):
                with contextlib.suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def close(self) -> None:
        self._closed = True
        self.kill()
        with self._starting:
            self._discard()

    def _start(self) -> int:
        with self._starting:
            if self._closed:
                raise ConnectionError("shutting down")
            if self.pid is None:
                self._discard()
                self._launch()
            return self._port

    def _discard(self) -> None:
        """Gunicorn's worker can outlive its master, so the whole process group is killed."""
        self.kill()
        if self._process and self._process.stdin:
            self._process.stdin.close()
        self._process = None

    def _launch(self) -> None:
        name, self._port = self._function.name, loopback.free_port()
        # -P, or a folder named `shared` in the working directory would be imported.
        command = [sys.executable, "-P", "-m", "functions_framework", "--target", name]
        command += [
            "--source",
            str(self._source),
            "--host",
            loopback.HOST,
            "--port",
            str(self._port),
        ]
        self._process = subprocess.Popen(
            command,
            env=self._environment,
            stdin=subprocess.PIPE,
            stdout=self._log,
            stderr=self._log,
            start_new_session=True,
        )
        give_up_at = time.monotonic() + START_SECONDS
        while not loopback.is_listening(self._port):
            if self.pid is None or self._closed or time.monotonic() > give_up_at:
                self.kill()
                self.failed_to_start = True
                raise ConnectionError(f"{name} did not start")
            time.sleep(0.01)
        self.failed_to_start = False


class Fleet:
    def __init__(
        self, backend: Backend, environment: Mapping[str, str], log: IO[bytes] | None = None
    ) -> None:
        # functions-framework reads these for itself, and they often mean something else.
        inherited = {k: v for k, v in environment.items() if k not in ("DEBUG", "WORKERS")}
        local = {
            **inherited,
            "PYTHONPATH": os.pathsep.join(filter(None, [str(ROOT), inherited.get("PYTHONPATH")])),
            "FANLINE_LOCAL_BACKEND": backend.kind,
            "FANLINE_LOCAL_DATA": str(backend.data),
            "FANLINE_LOCAL_BELL": str(backend.bell_port),
        }
        self.processes = {
            name: FunctionProcess(function, local, log)
            for name, function in manifest.functions().items()
        }

    def warm(self, *names: str) -> None:
        """Start the named functions, or all of them, and have them build their clients."""

        def warm_one(name: str) -> None:
            with contextlib.suppress(OSError):
                if self.processes[name].call(Request("GET", "/warm")).status < 300:
                    return
            raise OperatorError(f"The {name} function did not start; see its log.")

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(warm_one, names or self.processes))

    def close(self) -> None:
        for process in self.processes.values():
            process.close()
