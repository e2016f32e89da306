"""A Python 3.13 environment that holds requirements.txt and nothing else, as production's does.

It is kept in .tools until the requirements change. Run as a script, this builds it ahead of time.
"""

import fcntl
import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
REQUIREMENTS = ROOT / "requirements.txt"
FOLDER = ROOT / ".tools" / "runtime"
PYTHON = FOLDER / "bin" / "python"


def find_python():
    for candidate in filter(None, [sys.executable, os.getenv("PYTHON"), "python3.13"]):
        check = [candidate, "-c", "import sys; sys.exit(sys.version_info[:2] != (3, 13))"]
        if shutil.which(candidate) and not _run(*check, check=False).returncode:
            return candidate
    return None


def build(python):
    stamp, wanted = FOLDER / "stamp", hashlib.sha256(REQUIREMENTS.read_bytes()).hexdigest()
    FOLDER.parent.mkdir(exist_ok=True)
    with FOLDER.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # Parallel test workers build it once.
        if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
            return PYTHON
        _run(python, "-m", "venv", "--clear", FOLDER)
        # Without dependencies, so that `pip check` finds any that the file does not pin.
        _run(PYTHON, "-m", "pip", "install", "--no-deps", "--no-compile", "-qr", REQUIREMENTS)
        _run(PYTHON, "-m", "pip", "check")
        stamp.write_text(wanted)
    return PYTHON


def _run(*command, check=True):
    done = subprocess.run(command, capture_output=True, text=True, timeout=600)
    if check and done.returncode:
        raise RuntimeError(f"{command} failed:\n{done.stdout}{done.stderr}")
    return done


if __name__ == "__main__":
    build(find_python() or sys.exit("Python 3.13 was not found; set PYTHON to it."))
