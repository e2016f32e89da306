"""Which days a question about the weather means, asked on Wednesday 23 December 2026."""

from datetime import date, timedelta

import pytest

from infra.standins.wordlists.days import wanted_days

TODAY = date(2026, 12, 23)


@pytest.mark.parametrize(
    ("question", "offsets"),
    [
        ("台北天氣", range(3)),
        ("九份天氣", range(3)),
        ("三重週邊天氣", range(3)),
        ("今晚會下雨嗎", [0]),
        ("明天天氣", [1]),
        ("明天下午3點", [1]),
        ("后天", [2]),
        ("大後天", [3]),
        ("今明兩天", [0, 1]),
        ("明後天", [1, 2]),
        ("明後兩天", [1, 2]),
        ("明天和週末", [1, 3, 4]),
        ("週五", [2]),
        ("周一", [5]),
        ("禮拜天天氣", [4]),
        ("下週三天氣", [7]),
        ("下下週一", [12]),
        ("這週末", [3, 4]),
        ("查一下週末天氣", [3, 4]),
        ("查一下下週末天氣", [10, 11]),
        ("週一下午", [5]),
        ("下週", range(5, 12)),
        ("這週天氣", range(7)),
        ("未來一週", range(7)),
        ("未來兩個禮拜", range(14)),
        ("未來五天", range(5)),
        ("未來十四天天氣", range(14)),
        ("週五出發三天兩夜", [2, 3, 4]),
        ("週五到週日", [2, 3, 4]),
        ("週二到週四", [6, 7, 8]),
        ("三天後", [3]),
        ("12/28", [5]),
        ("１２／２８", [5]),
        ("12月28日", [5]),
        ("十二月二十八號", [5]),
        ("28號", [5]),
        ("2號", [10]),
        ("1/2", [10]),
        ("2026-12-28", [5]),
        ("12/28-30", [5, 6, 7]),
        ("12/28(一)~12/30(三)", [5, 6, 7]),
        ("12/30到1/2", [7, 8, 9, 10]),
        ("12/30-1/2", [7, 8, 9, 10]),
        ("跨年", [8]),
        ("12/20", [-3]),
        ("昨天", [-1]),
        ("2/30", range(3)),
        ("will it snow tomorrow", [1]),
        ("the day after tomorrow", [2]),
        ("on Saturday", [3]),
        ("next Monday", [5]),
        ("this weekend", [3, 4]),
        ("next week", range(5, 12)),
        ("for the next five days", range(5)),
        ("in 3 days", [3]),
        ("Dec 28th", [5]),
        ("2 January", [10]),
        ("Friday to Sunday", [2, 3, 4]),
    ],
)
def test_days(question, offsets):
    assert wanted_days(question, TODAY) == [TODAY + timedelta(n) for n in offsets]


def test_a_leap_day_is_found_from_the_year_before():
    assert wanted_days("2/29", date(2028, 2, 27)) == [date(2028, 2, 29)]
