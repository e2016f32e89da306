"""One JSON object a line, in Cloud Logging's fields. Message text and secrets never go in."""

import json
import logging
import re
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

_fields: ContextVar[dict[str, object]] = ContextVar("log_fields")
_WARNED_AT = re.compile(r"(.+?:\d+): (\w+): ")


@contextmanager
def about(**fields: object) -> Iterator[None]:
    """Add fields to every line logged inside the block."""
    token = _fields.set({**_fields.get({}), **fields})
    try:
        yield
    finally:
        _fields.reset(token)


def turn_fields(turn_id: str, trace: str, project: str) -> dict[str, object]:
    path = f"projects/{project or 'local'}/traces/{trace or turn_id}"
    return {"turn": turn_id, "logging.googleapis.com/trace": path}


def info(message: str, **fields: object) -> None:
    _write("INFO", message, fields)


def warning(message: str, **fields: object) -> None:
    _write("WARNING", message, fields)


def error(message: str, cause: BaseException | None = None, **fields: object) -> None:
    """An exception's type and frames are logged, but not its text, which may quote a user."""
    if cause is not None:
        frames = traceback.extract_tb(cause.__traceback__)
        fields["error"] = type(cause.__cause__ or cause).__name__
        fields["stack"] = [f"{Path(f.filename).name}:{f.lineno} {f.name}" for f in frames]
    _write("ERROR", message, fields)


def capture_libraries() -> None:
    """Log where a library warned, without its words: they can hold links and page text."""
    logging.captureWarnings(True)
    logging.basicConfig(handlers=[_LibraryHandler()], level=logging.ERROR, force=True)
    logging.getLogger("py.warnings").setLevel(logging.WARNING)


class _LibraryHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # For `warnings.warn`, only the start of the record's text says where it was called.
        warned = record.name == "py.warnings" and _WARNED_AT.match(record.getMessage())
        if warned:
            warning("library warning", category=warned[2], line=Path(warned[1]).name)
        else:
            line = f"{record.filename}:{record.lineno}"
            warning("library warning", logger=record.name, line=line)


def _write(severity: str, message: str, fields: dict[str, object]) -> None:
    seconds, nanos = divmod(time.time_ns(), 10**9)
    line = {
        "severity": severity,
        "message": message,
        "timestamp": {"seconds": seconds, "nanos": nanos},
        **_fields.get({}),
        **fields,
    }
    sys.stdout.write(json.dumps(line) + "\n")
    sys.stdout.flush()
