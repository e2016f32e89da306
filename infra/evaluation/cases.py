"""Messages, each labelled with the agents that should handle it.

A file has one JSON object a line: `text`, `agents`, and `"plan": true` if the message has several
wishes or needs steps in order. The labels of the built-in `cases.jsonl` are a model's.
"""

import json
from dataclasses import dataclass
from pathlib import Path

from infra.errors import OperatorError
from shared import manifest
from shared.protocol import codec

BUILT_IN = Path(__file__).with_name("cases.jsonl")


@dataclass(frozen=True)
class Case:
    text: str
    agents: tuple[str, ...]
    """One for each step that is needed. A plan with none should start by asking the user."""
    plan: bool = False


def load(path: Path = BUILT_IN) -> list[Case]:
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except OSError as error:
        raise OperatorError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeError:
        raise OperatorError(f"{path} must be saved as UTF-8.") from None
    cases = [_case(line, f"{path}, line {n}") for n, line in enumerate(lines, 1) if line.strip()]
    if not cases:
        raise OperatorError(f"{path} holds no cases.")
    return cases


def _case(line: str, where: str) -> Case:
    try:
        case = codec.decode(Case, json.loads(line))
    except ValueError:
        example = '{"text": "台北天氣", "agents": ["weather"]}'
        raise OperatorError(f"{where}: expected an object such as {example}.") from None
    if unknown := [name for name in case.agents if name not in manifest.subscribers()]:
        raise OperatorError(f"{where}: there is no agent called {unknown[0]}.")
    if not case.agents and not case.plan:
        raise OperatorError(f"{where}: name an agent, or mark it as a plan.")
    return case
