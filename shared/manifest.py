"""The functions and collections that exist, as `functions/manifest.json` lists them."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from shared import codec

PATH = Path(__file__).resolve().parent.parent / "functions" / "manifest.json"
WEBHOOK = "webhook"
REPLY = "reply"
MAX_WEBHOOK_BYTES = 4 * 1024 * 1024


@dataclass(frozen=True)
class Function:
    name: str
    purpose: str
    """For a plannable agent, this is all that the planner knows about it."""
    memory_mb: int
    deadline_seconds: int
    concurrency: int
    max_instances: int
    secrets: tuple[str, ...]
    rights: tuple[str, ...]
    """`store` (Firestore), `model` (Vertex AI) and `delay` (Cloud Tasks)."""
    publishes: tuple[str, ...]
    """The functions whose topics it may publish to; `*` is all of them."""
    plannable: bool
    commands: tuple[tuple[str, ...], ...]
    """Each command's spellings, the main one first."""


@cache
def functions() -> dict[str, Function]:
    manifest = json.loads(PATH.read_bytes())
    return {
        name: codec.decode(Function, {**manifest["defaults"], **entry, "name": name})
        for name, entry in manifest["functions"].items()
    }


def subscribers() -> list[str]:
    """The functions that have a topic: all but the webhook."""
    return [name for name in functions() if name != WEBHOOK]


def topic(function: str) -> str:
    return f"fanline-{function}"
