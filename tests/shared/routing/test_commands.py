"""Commands ignore case, width, surrounding space and simplified characters."""

import pytest

from shared import routing
from shared.routing.commands import commands

SPELLINGS = [(command, spelling) for command in commands() for spelling in command.spellings]


def wide(text):
    return "".join(chr(ord(c) + 0xFEE0) if c.isascii() else c for c in text)


def parsed(text):
    (step,) = routing.message_steps(text)
    return step.args.get("command"), step.request


@pytest.mark.parametrize(("command", "spelling"), SPELLINGS, ids=[s for _, s in SPELLINGS])
def test_every_spelling_however_it_is_typed(command, spelling):
    for typed in (spelling, spelling.upper(), wide(spelling), "\u200b".join(spelling)):
        for text in (typed, f"\u3000 {typed}\n", f"\ufeff{typed}\u2060", f"{typed}。", f"{typed}!"):
            assert parsed(text) == (command.name, "")
        for gap in (" ", "\u3000", "\n", "：", ": "):
            assert parsed(f"{typed}{gap}Ａb 简") == (command.name, "Ａb 简")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("/帮助", ("help", "")),
        ("/说明", ("help", "")),
        ("/状态", ("status", "")),
        ("/统计", ("stats", "")),
        ("/规划 台南", ("plan", "台南")),
        ("/书签", ("list", "")),
        ("/搜寻 拉面", ("search", "拉面")),
        ("/记住 我吃素", ("remember", "我吃素")),
        ("/记忆", ("memory", "")),
        ("/忘记", ("forget", "")),
        ("/ help", ("help", "")),
        ("/research離岸風電", ("research", "離岸風電")),
        ("/savehttps://example.com/a", ("save", "https://example.com/a")),
        ("/remember 我喜歡❤️", ("remember", "我喜歡❤️")),
        ("/listing", ("unknown", "/listing")),
        ("/hlep me", ("unknown", "/hlep")),
        ("\u200b ", ("help", "")),
    ],
)
def test_commands_as_typed(text, expected):
    assert parsed(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "/usr/bin/env 是什麼",
        "/help.txt",
        "// 註解",
        "@gary 你好",
        "@G哥 你好",
        "a /help",
        "記住我了嗎？",
    ],
)
def test_what_is_no_command(text):
    assert parsed(text) == (None, text)
