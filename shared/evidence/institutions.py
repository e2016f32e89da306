"""The institutions in `institutions.toml`, and which of them owns a domain."""

import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Institution:
    names: tuple[str, ...]
    domains: tuple[str, ...]


@cache
def institutions() -> list[Institution]:
    return [Institution(tuple(e["names"]), tuple(e["domains"])) for e in listed()["institutions"]]


def owner(host: str) -> Institution | None:
    return next((each for each in institutions() if _is_under(host, each.domains)), None)


def is_known(host: str) -> bool:
    """Whether the domain is listed, and so is no imitation. Its pages may still be unsafe."""
    others = [*listed()["restricted"], *listed()["intermediaries"], *listed()["namesakes"]]
    return bool(owner(host)) or _is_under(host, others)


def _is_under(host: str, domains: Iterable[str]) -> bool:
    return any(f".{host}".endswith(f".{domain}") for domain in domains)


@cache
def listed() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
