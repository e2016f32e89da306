"""Speech says all that the text says."""

from collections import Counter

import pytest
from hypothesis import given

from functions.speech import script
from shared.outcomes import Answer
from shared.texts import Texts
from tests.support.writing import marked_up, plain

TEXTS = Texts("zh-TW")
NO, YES = "（打叉，不行）", "（打勾，是的）"


def spoken(written):
    return script.of([Answer(written, markdown=True)]).spoken(100_000, TEXTS)[0]


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("❌ 空腹吃藥\n⭕ 飯後吃藥", f"{NO} 空腹吃藥\n（打圈，可以） 飯後吃藥"),
        (
            "| 食物 | 可以吃 |\n|-|-|\n| 生魚片 | ✖️ |\n| 熟蝦 | ✅ |\n| 酒 | × |\n| 茶 | 😐 |",
            f"食物，可以吃\n生魚片，{NO}\n熟蝦，{YES}\n酒，{NO}\n茶，😐",
        ),
        ("× 2 顆一起吃\n🚫喝酒", f"{NO} 2 顆一起吃\n（禁止）喝酒"),
        ("雞排×2，長 × 寬，王○明", "雞排×2，長 × 寬，王○明"),
        ("原價 ~~990~~ 690 元", "原價 （舊的 990，已劃掉） 690 元"),
        (
            "原價~~$990~~690，改到~~週三~~週四",
            "原價（舊的 $990，已劃掉）690，改到（舊的 週三，已劃掉）週四",
        ),
        ("3~~5 或 7~~9 天，好喔~~謝謝~~", "3~5 或 7~9 天，好喔~謝謝~"),
        (
            "> 65 歲\n>= 18 歲\n血壓<120 且 >80\n> 引言",
            "大於 65 歲\n大於等於 18 歲\n血壓小於120 且 大於80\n引言",
        ),
        ("<laugh> 設定 > 一般 -> 關於", "（laugh） 設定 > 一般 → 關於"),
        ("1️⃣ 按 [1]，🈚 糖，⭐⭐⭐", "1 按 （1），無 糖，（3 顆星）"),
        ("氣溫 -5°C，降雨 30%（午後），2*3*4 🎉", "氣溫 -5°C，降雨 30%（午後），2*3*4"),
        ("看 https://a.example/x?y=1 就懂", "看 a.example 的連結 就懂"),
        ("- [ ] 牛奶\n- [x] 蛋\n(X) 空腹", f"（沒有打勾） 牛奶\n{YES} 蛋\n{NO} 空腹"),
        ("<s>990</s> 8\u03360\u0336", "（舊的 990，已劃掉） （舊的 80，已劃掉）"),
        (
            "🙅🏽\u200d♀️ 酒 👍🏽 水\n🚫🍺\n☔ 70%\n⏰ 吃藥",
            "（禁止） 酒 （讚） 水\n（禁止）🍺\n☔ 70%\n吃藥",
        ),
        ("🎉\n\n---", ""),
    ],
)
def test_what_is_read_out(written, said):
    assert spoken(written) == said


@given(plain | marked_up)
def test_every_digit_letter_and_negating_mark_is_spoken(written):
    said = spoken(written)
    assert not Counter(filter(str.isalnum, written)) - Counter(said)
    assert said.count(NO) == written.count("❌") + written.count("✗")
    assert said.count("禁止") == written.count("🚫") and said.count("不等於") == written.count("≠")
    assert "<" not in said


@given(plain)
def test_pieces_are_short_and_lose_nothing(text):
    pieces = list(script.pieces(text, 20))
    assert "".join(pieces) == text and all(len(each.encode()) <= 20 for each in pieces)
