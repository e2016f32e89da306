"""Google's Firestore and Pub/Sub emulators."""

import contextlib
import json
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

from infra import loopback
from infra.errors import OperatorError

FIRESTORE = "FIRESTORE_EMULATOR_HOST"
PUBSUB = "PUBSUB_EMULATOR_HOST"
START_SECONDS = 90
_JARS = {
    FIRESTORE: "cloud-firestore-emulator/cloud-firestore-emulator.jar",
    PUBSUB: "pubsub-emulator/lib/cloud-pubsub-emulator-*-all.jar",
}


def find_jars() -> dict[str, Path]:
    gcloud = shutil.which("gcloud")
    platform = Path(gcloud or ".").resolve().parent.parent / "platform"
    jars = {name: jar for name, pattern in _JARS.items() for jar in platform.glob(pattern)}
    if not gcloud or not shutil.which("java") or len(jars) < len(_JARS):
        raise OperatorError(
            "The emulators need `java` and `gcloud` on PATH, with gcloud's components "
            "cloud-firestore-emulator and pubsub-emulator."
        )
    return jars


class Emulators:
    """Like the real services, they outlive a killed runner. The next runner reuses them."""

    def __init__(self, data: Path) -> None:
        self._state = data / "emulators.json"
        self._running: dict[str, dict[str, int]] = {}
        self._children: list[subprocess.Popen[bytes]] = []
        with contextlib.suppress(FileNotFoundError, ValueError):
            recorded = json.loads(self._state.read_text())
            self._running = {name: each for name, each in recorded.items() if _is_ours(each)}
        self.adopted = len(self._running) == len(_JARS)
        if not self.adopted:
            self.close()
            try:
                self._start(data)
            except BaseException:
                self.close()
                raise

    @property
    def environment(self) -> dict[str, str]:
        return {name: f"{loopback.HOST}:{each['port']}" for name, each in self._running.items()}

    def close(self) -> None:
        for each in self._running.values():
            with contextlib.suppress(ProcessLookupError):
                os.kill(each["pid"], signal.SIGKILL)
        for child in self._children:
            child.wait()
        self._running = {}
        self._state.unlink(missing_ok=True)

    def _start(self, data: Path) -> None:
        with (data / "emulators.log").open("wb") as log:
            for name, jar in find_jars().items():
                port = loopback.free_port()
                child = subprocess.Popen(
                    _command(name, jar, port),
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    start_new_session=True,
                )
                self._children.append(child)
                self._running[name] = {"pid": child.pid, "port": port}
        self._state.write_text(json.dumps(self._running))
        give_up_at = time.monotonic() + START_SECONDS
        while not all(loopback.is_listening(each["port"]) for each in self._running.values()):
            if time.monotonic() > give_up_at or any(c.poll() is not None for c in self._children):
                raise OperatorError(f"An emulator did not start; see {data / 'emulators.log'}.")
            time.sleep(0.1)


def _command(name: str, jar: Path, port: int) -> list[str]:
    java = ["java", "-Duser.language=en", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
    if name == PUBSUB:
        return [*java, "-jar", str(jar), f"--host={loopback.HOST}", f"--port={port}"]
    main = "com.google.cloud.datastore.emulator.firestore.CloudFirestore"
    return [*java, "-cp", str(jar), main, "start", "--host", loopback.HOST, "--port", str(port)]


def _is_ours(recorded: dict[str, int]) -> bool:
    """Whether the recorded process is still the emulator, since process ids are reused."""
    try:
        leads_group = os.getpgid(recorded["pid"]) == recorded["pid"]
    except ProcessLookupError:
        return False
    return leads_group and loopback.is_listening(recorded["port"])
