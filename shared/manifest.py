"""The functions and collections that exist, as `functions/manifest.json` lists them.

Generic code names no agent. Whatever it needs to know about one is a field here.
"""

import json
import re
import typing
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import Any, Literal

from shared.base import codec
from shared.base.validation import mismatch

PATH = Path(__file__).resolve().parent.parent / "functions" / "manifest.json"
WEBHOOK = "webhook"
REPLY = "reply"
MAX_WEBHOOK_BYTES = 4 * 1024 * 1024
PROBE_HEADER, RELEASE_HEADER = "X-Fanline-Probe", "X-Fanline-Release"
"""The first marks `doctor`'s probe to a public function. One with a route adds the second."""

Input = Literal[
    "text",
    "link",
    "image",
    "audio",
    "video",
    "file",
    "location",
    "quote",
    "overheard",
    "unsend",
    "notice",
    "idle",
    "forecast",
    "change",
]
"""What can start a step without a command. docs/adding-an-agent.md describes each."""
Broadcast = Literal["left", "member_left", "spoken", "tick"]
"""An input for any number of agents. `left`: the bot was blocked, or is no longer in a group.
`member_left`: people have left a group; the request is their user ids, with spaces between.
`spoken`: the answers to a voice note, from a user who wants them read aloud.
`tick`: no step, but a call to the package's `tick` every five minutes."""
Received = Literal[Input, Broadcast]


class ManifestError(ValueError):
    """An entry is malformed. The message names the entry and the field."""


@dataclass(frozen=True)
class Function:
    name: str
    purpose: str
    """For a plannable agent, this is all that triage and the planner know about it."""
    memory_mb: int
    deadline_seconds: int
    concurrency: int
    max_instances: int
    secrets: tuple[str, ...]
    rights: tuple[str, ...]
    """`store` (Firestore), `model` (Vertex AI), `delay` (Cloud Tasks), and `files` or only
    `read_files` (the bucket)."""
    publishes: tuple[str, ...]
    """The functions whose topics it may publish to; `*` is all of them."""
    plannable: bool
    commands: tuple[tuple[str, ...], ...]
    """Each command's spellings, the main one first."""
    receives: tuple[Received, ...] = ()
    open_to_all: tuple[str, ...] = ()
    """Commands that also work for people outside FANLINE_ALLOW."""
    takes_quote: tuple[str, ...] = ()
    """Commands that, sent with no link of their own, apply to the message that they quote."""
    in_history: tuple[str, ...] = ()
    """Commands that the conversation remembers. All others stay out of history."""
    whole_word: tuple[str, ...] = ()
    """Commands that are not commands when more letters follow with no space."""
    for_operators: tuple[str, ...] = ()
    """Commands that /help lists for admins only."""
    follow_ups_wait: Literal["briefly", "sender", "everyone"] = "sender"
    """Whose next message waits for this agent's answer (docs/architecture.md, rule 10)."""
    labels_failures: bool = False
    """Whether a failure is headed by its step's label even when it is the turn's only part."""
    writes: bool = False
    """Whether it changes what a chat keeps. That is so of any package that has `kinds`."""
    contained: bool = False
    """Whether its code keeps what a tainted model wrote from reaching any host but Gemini."""
    summarises_links: bool = False
    """Whether it has a link summarised itself, unless it is given the summary."""
    wave: int = 1
    """Which group of agents Terraform builds it with, from 1 to 6 (docs/deploying.md)."""
    route: str = ""
    """The path under which it answers anyone over HTTP, with `serve`. It then has no topic."""


@cache
def functions() -> dict[str, Function]:
    return read_functions()


def read_functions() -> dict[str, Function]:
    """As the file is now. `functions` reads it only once."""
    manifest = _read()
    return {
        name: _function(name, {**manifest["defaults"], **entry, "name": name})
        for name, entry in manifest["functions"].items()
    }


def collections() -> dict[str, bool]:
    """Every collection, and whether its documents expire."""
    return {name: entry["expires"] for name, entry in _read()["collections"].items()}


def receiver(kind: Input) -> str:
    """The agent that gets this kind of input."""
    for function in functions().values():
        if kind in function.receives:
            return function.name
    raise ManifestError(f'{PATH.name}: no entry has "{kind}" in "receives".')


def receivers(kind: Broadcast) -> list[str]:
    return [name for name, each in functions().items() if kind in each.receives]


def plannable() -> dict[str, str]:
    """The agents that a model may choose, each with its purpose."""
    return {name: each.purpose for name, each in functions().items() if each.plannable}


def subscribers() -> list[str]:
    """The functions that have a topic: all but the webhook and those with a route."""
    return [name for name, each in functions().items() if name != WEBHOOK and not each.route]


def serving(path: str) -> str | None:
    """The function whose route a path is under."""
    routed = (name for name, each in functions().items() if each.route)
    return next((name for name in routed if path.startswith(functions()[name].route)), None)


def topic(function: str) -> str:
    return f"fanline-{function}"


def _read() -> Any:
    try:
        manifest = json.loads(PATH.read_bytes())
    except ValueError as error:
        raise ManifestError(f"{PATH.name} is not valid JSON: {error}.") from None
    for section in ("defaults", "functions", "collections"):
        if not isinstance(manifest, dict) or not isinstance(manifest.get(section), dict):
            raise ManifestError(f'{PATH.name} must have an object named "{section}".')
    for name, entry in manifest["functions"].items():
        if not isinstance(entry, dict):
            raise ManifestError(f'{PATH.name}, entry "{name}": it must be an object.')
    return manifest


def _function(name: str, entry: dict[str, Any]) -> Function:
    folder = PATH.parent / name
    files = {each.name for each in folder.iterdir()} if folder.is_dir() else set()
    entry = {"writes": bool(files & {"kinds.py", "kinds"}), **entry}
    if "collections" in entry or "erasers.py" in files:
        raise ManifestError(f'{PATH.name}, entry "{name}": {_RECORDS_HINT}.')
    try:
        function = codec.decode(Function, entry)
    except codec.MalformedError:
        raise ManifestError(f'{PATH.name}, entry "{name}": {_fault(entry)}.') from None
    if not all(
        spellings and all(re.fullmatch(r"[/@]\S+", each) for each in spellings)
        for spellings in function.commands
    ):
        raise ManifestError(f'{PATH.name}, entry "{name}": {_COMMANDS_HINT}.')
    is_agent = name not in (WEBHOOK, REPLY) and not function.route
    if is_agent and not ("store" in function.rights and {REPLY, "*"} & set(function.publishes)):
        raise ManifestError(f'{PATH.name}, entry "{name}": {_ANSWERING_HINT}.')
    return function


_COMMANDS_HINT = (
    '"commands" must be a list of spellings for each command, as in [["/dice", "/骰子"]]'
)
_RECORDS_HINT = (
    'nothing would erase its "collections". Make each a kind with an OLD_FORM, which keeps '
    'its data, and delete erasers.py: see "Agents of your own" in CHANGELOG.md'
)
_ANSWERING_HINT = (
    'an agent cannot answer without "store" in its "rights" and "reply" in its "publishes"'
)


def _fault(entry: dict[str, Any]) -> str:
    """Describes why an entry did not decode."""
    hints = typing.get_type_hints(Function)
    for name in (each.name for each in fields(Function) if each.name in entry):
        if found := mismatch(hints[name], entry[name], f'"{name}"'):
            return _COMMANDS_HINT if name == "commands" else found
    missing = [each.name for each in fields(Function) if each.name not in entry]
    return f'"{missing[0]}" is missing'
