"""Markdown as plain text, and text cut to LINE's lengths."""

import itertools

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from functions.reply import units
from shared.text.markdown import to_text

FAMILY = "👨‍👩‍👧‍👦"


@pytest.mark.parametrize(
    ("markdown", "text"),
    [
        ("**bold** and *slanted*", "bold and slanted"),
        ("**重點：**內容", "重點：內容"),
        ("**Note:**內容", "Note:內容"),
        ("**甲：**一，**乙：**二**丙**", "甲：一，乙：二丙"),
        ("## 標題\n內文", "【標題】\n內文"),
        ("- a\n  - b\n- c", "• a\n  • b\n• c"),
        ("3. three\n4. four", "3. three\n4. four"),
        ("> **one**\n> - two", "> one\n> • two"),
        ("# 標題\n\n*   **甲**\n    *   乙\n\n---", "【標題】\n\n• 甲\n    • 乙\n\n──────"),
        ("最高的是**玉山**，海拔**3,952 公尺**。", "最高的是玉山，海拔3,952 公尺。"),
        ("請在**飯後**服用，**價格：**500", "請在飯後服用，價格：500"),
        ("**雞排*2**、***珍奶***，**收件人**王**", "雞排*2、珍奶，收件人王**"),
        ("- 雞蛋\n- 2 瓶牛奶", "• 雞蛋\n• 2 瓶牛奶"),
        ("1. 執行\n   ```sh\n   - a *b*\n   ```\n2. 完成", "1. 執行\n   - a *b*\n2. 完成"),
        ("[site](https://a.test/x_(y))", "site ( https://a.test/x_(y) )"),
        ('[site](https://a.test "Home")', "site ( https://a.test ) Home"),
        ("[https://a.test/x](https://a.test/x)", "https://a.test/x"),
        ("<https://a.test/x>", "https://a.test/x"),
        ("![chart](https://a.test/c.png)", "chart ( https://a.test/c.png )"),
        ("[台北](https://a.test/台北?a=1&copy=2)", "台北 ( https://a.test/台北?a=1&copy=2 )"),
        ("**https://a.test/_x_/y*z*w**", "https://a.test/_x_/y*z*w"),
        ("| a | b |\n|---|---|\n| **1** | 2 |", "a｜b\n1｜2"),
        ("| a | b |\n|---|---|\n| 1<br>2 | 3 |", "a｜b\n1 2｜3"),
        ("```python\nif a:\n    b(**c)  # _d_\n```", "if a:\n    b(**c)  # _d_"),
        ("use `*args` and `__all__`", "use *args and __all__"),
        ("2*3*4, 2**8, snake_case_name, __init__", "2*3*4, 2**8, snake_case_name, __init__"),
        ("<b>a</b> &amp; b", "<b>a</b> &amp; b"),
        ("[1]: https://a.test/source", "[1]: https://a.test/source"),
    ],
)
def test_markdown_becomes_readable_text(markdown, text):
    assert to_text(markdown) == text


@pytest.mark.parametrize(
    "markdown",
    ["| a |\n|---|\n| 1 | surplus |", "| a |\n|---|\n| 1 | ✅ |", ">" * 5000 + " deep"],
    ids=["surplus cell", "surplus emoji", "deep nesting"],
)
def test_markup_stays_where_parsing_would_drop_content(markdown):
    assert to_text(markdown) == markdown


@pytest.mark.parametrize(("text", "count"), [("a", 1), ("中", 1), ("𠮷", 2), (FAMILY, 11)])
def test_length_counts_utf16_units(text, count):
    assert units.length(text) == count


@pytest.mark.parametrize(
    ("text", "limit", "pieces"),
    [
        ("abcd", 4, ["abcd"]),
        ("𠮷𠮷𠮷", 5, ["𠮷𠮷", "𠮷"]),
        ("ab" + FAMILY, 12, ["ab", FAMILY]),
        ("🇹🇼🇯🇵", 6, ["🇹🇼", "🇯🇵"]),
        ("one two\n\nx y z", 12, ["one two\n\n", "x y z"]),
        ("第一句話。第二句話。", 8, ["第一句話。", "第二句話。"]),
    ],
)
def test_split_ends_at_the_best_break(text, limit, pieces):
    assert units.split(text, limit) == pieces


@given(
    st.lists(st.sampled_from([FAMILY, "🇹🇼", "𠮷", "e\u0301", "中", "。", " ", "\r\n", "👍🏽"])),
    st.integers(11, 40),
)
def test_split_keeps_everything_and_cuts_only_between_graphemes(graphemes, limit):
    text = "".join(graphemes)

    pieces = units.split(text, limit)

    assert "".join(pieces) == text
    assert all(units.length(piece) <= limit for piece in pieces)
    ends = {0, *(each.end() for each in regex.finditer(r"\X", text))}
    assert set(itertools.accumulate(map(len, pieces))) <= ends


def test_one_grapheme_past_the_limit_is_cut_anyway():
    pieces = units.split("a" + "\u0301" * 30, 10)

    assert "".join(pieces) == "a" + "\u0301" * 30
    assert max(map(units.length, pieces)) <= 10


def test_a_shortened_label_ends_on_a_whole_grapheme():
    assert units.shortened(FAMILY * 2, 20) == FAMILY + "…"
