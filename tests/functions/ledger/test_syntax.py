"""Amounts, /spend and months, as people type them."""

from datetime import date

import pytest

from functions.ledger import periods, typed
from functions.ledger.doubts import DoubtError
from functions.ledger.kinds import amounts

TODAY = date(2026, 12, 15)


def pairs(table):
    return [[cell.strip() for cell in row.split("=")] for row in table.split("|")]


def test_amounts():
    table = """
        1,200 = 1200 | １２０元 = 120 | NT$ 85 = 85 | 兩百五 = 250 | 两百五 = 250 |
        兩百零五 = 205 | 十五 = 15 | 二十 = 20 | 一百一十 = 110 | 一千二 = 1200 |
        一千零五十 = 1050 | 3萬5 = 35000 | 3万5千 = 35000 | 1.2萬 = 12000 |
        十二萬三 = 123000 | 一萬零五百 = 10500 | 1萬2000 = 12000 | 2k = 2000 | 3百5 = 350 |
        一二〇 = 120 | 壹仟貳佰元整 = 1200 | 一億兩千萬 = 120000000 | 3*50+20 = 170 |
        3 x 50 = 150 | 800*1.1-80 = 800 | 900/3 = 300 | 兩百五十塊錢 = 250 |
        百二 = 120 | 千五 = 1500 | 萬二 = 12000 | 百二十五 = 125 | 千二百 = 1200 | 百五箍 = 150 |
        萬二千五 = 12500 | 百空五 = 105 | 廿五 = 25 | 百卅 = 130 | 百萬 = 1000000 | 千5 = 1500 |
        2*百二+千五 = 1740"""
    assert [[each, str(amounts.parse(each))] for each, _ in pairs(table)] == pairs(table)
    unclear = [
        "1,2",
        "12,34",
        "1.2.3",
        "1 2",
        "兩三百",
        "一千二五",
        "百多",
        "百",
        "萬",
        "一百千",
        "1百250",
        "",
        "5+",
        "-5",
    ]
    assert [each for each in [*unclear, "1e9", "9" * 500] if amounts.parse(each) is not None] == []


def read(line):
    try:
        found = typed.entries(line, TODAY)
    except DoubtError:
        return "asks"
    if found is None:
        return "model"
    (noted,) = found
    kind = noted.type.removeprefix("expense")
    parts = [str(amounts.parse(noted.amount)), noted.currency, noted.text, kind, noted.day]
    return " ".join(filter(None, parts))


def test_spend():
    table = """
        711 85元 = 85 711 | $85 711 = 85 711 |
        120 午餐 = 120 午餐 | 午餐 120 = 120 午餐 | 午餐120元 = 120 午餐 |
        120元午餐 = 120 午餐 | 　１，２００　球鞋 = 1200 球鞋 | 午餐：$120。 = 120 午餐 |
        午餐，120 = 120 午餐 | 120 = 120 | 7-11 85 = 85 7-11 | 85 7-11 = 85 7-11 |
        7-11 咖啡 45 = 45 7-11 咖啡 | 85度C 120 = 120 85度C | 85度C120 = model |
        3杯150 = 150 3杯 | 珍奶3杯150 = 150 珍奶3杯 | 3杯各50 = model |
        兩百五 便當 = 250 便當 | 便當兩百五 = 250 便當 | 三明治 45 = 45 三明治 |
        45 三明治 = 45 三明治 | 五十嵐 60 = 60 五十嵐 | 50嵐 60 = 60 50嵐 | 50嵐 = model |
        85度C = model | 95無鉛 = model | 25000 iPhone17 = 25000 iPhone17 |
        120 元宵 = 120 元宵 | 3*50 咖啡 = 150 咖啡 | +45000 薪水 = 45000 薪水 income |
        -80 退貨 = 80 退貨 refund | 昨天午餐120 = 120 午餐 2026-12-14 |
        120 lunch yesterday = 120 lunch 2026-12-14 | 1200 日幣 拉麵 = 1200 JPY 拉麵 |
        拉麵1200円 = 1200 JPY 拉麵 | ￥1200 拉麵 = 1200 JPY 拉麵 |
        4.5 usd coffee = 9/2 USD coffee | 300 europe map = 300 europe map |
        1200 拉麵 日幣 = model | 711 85 = asks | 1,2 飲料 = asks | 飲料1,2 = asks |
        7-11 = model | 午餐120 晚餐200 = model | 午餐120晚餐200 = model |
        120 午餐 200 晚餐 = model | 晚餐900我跟小明平分 = model | 12/10 午餐 120 = model |
        午餐 = model"""
    assert [[each, read(each)] for each, _ in pairs(table)] == pairs(table)


@pytest.mark.parametrize(
    "month", ["2026-11", "2026/11", "２０２６年１１月", "202611", "115/11", "11月"]
)
def test_a_month_in_any_spelling(month):
    assert periods.typed_month(month, TODAY) == date(2026, 11, 1)
