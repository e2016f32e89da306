"""Only what is surely markup is removed from an answer."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shared.text.markdown import to_text
from tests.support.writing import marked_up, plain


@pytest.mark.parametrize(
    "written",
    [
        "訂單是雞排*2、珍奶*3。",
        "收件人王**先生與李**小姐，電話 0900***678，備用 0911***222。",
        "得獎者：粘**先生、亓**小姐",
        "台北市**區**路，民國**年**月生，卡號**1234，另一張**5678",
        "陳小**和林大**都到了，尾數**12，餘額**元，某某**有限公司與**銀行",
        "密碼***和帳號***，評價**，服務**",
        "查餘額請撥 *123# 或 *101*1#",
        "姓名*、電話*為必填\n\n* 價格含稅",
        "**/*.py 和 src/**，f(**a,**b)",
        "> 65 歲：半價\n\n>= 18 歲：全票\n\n>100 元",
        "  500\n- 折扣 50\n+ 運費 60\n= 510",
        "最低溫\n- 5 度",
        "# 1 號窗口\n\n輸入後請按\n# 字鍵",
        "1) 甲\n1) 乙\n\n2026. 12. 30",
        "總計\n===\n\n密碼：\n***\n\n簽名：\n______",
        "~~~\n好喔\n~~~",
        "(`・ω・´) 加油 (´・ω・`)",
    ],
)
def test_marks_that_only_look_like_markup_stay(written):
    assert to_text(written) == written


@given(plain)
def test_text_without_markup_is_unchanged(written):
    assert to_text(written) == written


def kept(text):
    return Counter(c for c in text if c.isalnum() or c in "~<>=+%❌🚫✗≠")


@given(marked_up | st.text("*_`#>-+|[]()~ \n1a不❌", max_size=40).filter(lambda t: "```a" not in t))
def test_every_digit_letter_and_negating_mark_is_sent(written):
    assert not kept(written) - kept(to_text(written))
