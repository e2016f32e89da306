"""Commands, as the manifest lists them."""

import re
from dataclasses import dataclass
from functools import cache

from shared import manifest
from shared.routing.folding import after_prefix, fold, trim


@dataclass(frozen=True)
class Command:
    agent: str
    spellings: tuple[str, ...]

    @property
    def name(self) -> str:
        """The main spelling, without its slash."""
        return self.spellings[0][1:]


@cache
def commands() -> list[Command]:
    return [
        Command(function.name, spellings)
        for function in manifest.functions().values()
        for spellings in function.commands
    ]


def parse(text: str) -> tuple[Command, str] | None:
    """The command that `text` starts with, and its argument as typed."""
    if not fold(text[:1]).startswith(("/", "@")):
        return None
    text = re.sub(r"^([/／])\s+", r"\1", text)
    for command in commands():
        for spelling in command.spellings:
            rest = after_prefix(text, spelling)
            if rest is not None and _ends_word(spelling, fold(rest)):
                return command, trim(rest)
    return None


def looks_like_one(text: str) -> bool:
    """`/hlep` does; a path, a comment or an emoticon does not."""
    return bool(re.match(r"/(?:[\w-]{1,30}(?:\s|$)|$)", fold(text)))


def _ends_word(spelling: str, rest: str) -> bool:
    """Chinese needs no space after a command, but `/listen` is not `/list`."""
    if not spelling.isascii():
        return True
    if spelling.startswith("@"):
        return not rest or rest[0].isspace()
    return not re.match(r"[a-z0-9_/-]|\.\w", rest) or rest.startswith(("http://", "https://"))
