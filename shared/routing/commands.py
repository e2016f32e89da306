"""Commands, as the manifest lists them."""

import re
from dataclasses import dataclass
from functools import cache

from shared import manifest
from shared.arguments import Common
from shared.text import links
from shared.text.folding import INVISIBLE, after_prefix, plain, simplified, trim
from shared.turns import Step

_SIGN = re.compile(rf"([/／@＠])[\s{INVISIBLE}]*")
_SWITCHES = {
    **dict.fromkeys(["on", "start", "开", "开启", "打开", "开始"], True),
    **dict.fromkeys(["off", "stop", "end", "关", "关闭", "关掉", "停", "停止", "结束"], False),
}


@dataclass(frozen=True)
class Command:
    agent: str
    spellings: tuple[str, ...]

    @property
    def name(self) -> str:
        """The main spelling, without its slash."""
        return self.spellings[0][1:]

    @property
    def open_to_all(self) -> bool:
        return self.spellings[0] in manifest.functions()[self.agent].open_to_all

    @property
    def takes_quote(self) -> bool:
        return self.spellings[0] in manifest.functions()[self.agent].takes_quote

    @property
    def in_history(self) -> bool:
        return self.spellings[0] in manifest.functions()[self.agent].in_history

    @property
    def whole_word(self) -> bool:
        return self.spellings[0] in manifest.functions()[self.agent].whole_word

    @property
    def for_operators(self) -> bool:
        return self.spellings[0] in manifest.functions()[self.agent].for_operators

    def is_for_quote(self, argument: str) -> bool:
        """Whether the command applies to the quoted message, having no link of its own."""
        return self.takes_quote and not links.split(argument)[0]


@cache
def commands() -> list[Command]:
    return [
        Command(function.name, spellings)
        for function in manifest.functions().values()
        for spellings in function.commands
    ]


def run_by(step: Step) -> Command | None:
    """The manifest's command that a step runs, if it runs one."""
    name = Common.of(step).command
    return next((c for c in commands() if (c.agent, c.name) == (step.agent, name)), None)


def in_history(step: Step) -> bool:
    """Commands and buttons' actions stay out of history, unless the manifest says otherwise."""
    command = run_by(step)
    return command.in_history if command else not Common.of(step).command


def parse(text: str) -> tuple[Command, str] | None:
    """The command that `text` starts with, and its argument as typed."""
    if not (found := _starting(text)):
        return None
    command, argument, glued = found
    return None if glued and command.whole_word else (command, argument)


def switch(argument: str) -> bool | None:
    """A command's `on` or `off`. None for any other words, which are for a model to read."""
    return _SWITCHES.get(simplified(argument).strip(" .。!"))


def may_be_a_word(text: str) -> bool:
    """Whether a command's name runs straight on into more letters. Only a model can tell then."""
    found = _starting(text)
    return bool(found and found[2] and manifest.functions()[found[0].agent].plannable)


def _starting(text: str) -> tuple[Command, str, bool] | None:
    text = trim(text)
    if not (sign := _SIGN.match(text)):
        return None
    text = sign[1] + text[sign.end() :]
    for command in commands():
        for spelling in command.spellings:
            rest = after_prefix(text, spelling)
            if rest is not None and _ends_word(spelling, plain(rest[:10]).lower()):
                # Chinese needs no space here, so `/搜尋拉麵` and `/搜尋引擎` look alike.
                glued = (
                    not spelling.isascii() and rest[:1].isalpha() and not links.split(rest[:30])[0]
                )
                return command, _argument(rest), glued
    return None


def looks_like_one(text: str) -> bool:
    """Whether text looks like a command: `/hlep` does; a path, comment or emoticon does not."""
    if may_be_a_word(text):
        return False
    return bool(re.match(r"/(?:[\w-]{1,30}[.。!?]*(?:\s|$)|$)", plain(text[:200])))


def _ends_word(spelling: str, rest: str) -> bool:
    """Whether the command's name ends here, so that `/listen` is not read as `/list`."""
    if not spelling.isascii():
        return True
    if spelling.startswith("@"):  # In a group, `@G哥` is somebody's name.
        return not rest or rest[0].isspace() or rest[0] in ":,。!?"
    return not re.match(r"[a-z0-9_/-]|\.\w", rest) or rest.startswith(("http://", "https://"))


def _argument(rest: str) -> str:
    """The argument without a leading colon. A full stop alone is no argument."""
    argument = trim(trim(rest).lstrip(":：,，"))
    return argument if any(plain(each).strip(".。!?~ ") for each in set(argument)) else ""
