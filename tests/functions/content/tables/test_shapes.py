"""Sheets as people lay them out give the totals of the clean sheet."""

import io
import zipfile

import pytest

from functions.bookmarks.kinds import sheets
from functions.content.tables import database, shaping, work
from shared.clients.fetch import Download
from tests.support import samples

JUNE = "SELECT * FROM t1 WHERE c1 LIKE '2025-06%'"
HEADER = "日期,品項,金額\n"
ROWS = "2025-05-31,紅茶,100\n2025-06-01,綠茶,1200\n2025-06-15,紅茶,30.5\n2025-06-20,奶茶,-50\n"


def tables(data):
    data = data if isinstance(data, bytes) else data.encode()
    return shaping.tables_of(sheets.unpacked(work.packed_sheets(Download.of(data, "", {}))))


def values(data):
    return {each.name: each.values for each in tables(data)[0].columns}


def dated(*days):
    lines = (line.split(",", 1)[1] for line in ROWS.splitlines())
    return HEADER + "".join(f"{day},{line}\n" for day, line in zip(days, lines, strict=True))


def priced(*amounts):
    lines = (line.rsplit(",", 1)[0] for line in ROWS.splitlines())
    return HEADER + "".join(f'{e},"{amount}"\n' for e, amount in zip(lines, amounts, strict=True))


def workbook(*rows, merge=()):
    plain = zipfile.ZipFile(io.BytesIO(samples.excel(表=[[c or "" for c in r] for r in rows])))
    merges = "".join(f'<mergeCell ref="{each}"/>' for each in merge)
    end = f"</sheetData><mergeCells>{merges}</mergeCells>".encode()
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as book:
        for name in plain.namelist():
            book.writestr(name, plain.read(name).replace(b"</sheetData>", end))
    return saved.getvalue()


FORMS = {
    "clean": HEADER + ROWS,
    "big5": (HEADER + ROWS).replace("\n", "\r\n").encode("cp950"),
    "tabs in utf-16": (HEADER + ROWS).replace(",", "\t").encode("utf-16"),
    "semicolons": (HEADER + ROWS).replace(",", ";").replace(".", ","),
    "titles": "小林茶行銷售表,,\n製表日,2025-07-01,\n,,\n" + HEADER + ROWS + "\n註：金額含稅\n",
    "no header": ROWS,
    "units": HEADER + ",,元\n" + ROWS,
    "signs for units": HEADER + "-,,$\n" + ROWS,
    "repeated header": HEADER + ROWS.replace("2025-06-15", HEADER + "2025-06-15"),
    "money as text": priced("NT$100", "NT$ 1,200", "30.5元", "(50)"),
    "one NT$ among plain numbers": priced("100", "NT$1,200", "30.5", "-50"),
    "one 元 among plain numbers": priced("100", "1200", "30.5元", "-50"),
    "full width": priced("１００", "１，２００", "３０．５", "−50"),
    "roc": dated("114/5/31", "114.06.01", "民國114年6月15日", "1140620"),
    "times": dated("2025/5/31 下午 11:00", "2025-06-01T08:00:00", "2025/6/15 9:30", "20250620"),
    "day first": dated("31/05/2025", "01/06/2025", "15/06/2025", "20/06/2025"),
    "subtotals": HEADER
    + ROWS.replace("2025-06-01", "五月小計,,100\n2025-06-01")
    + "2025-06-30,小 計,1180.5\n總計,,1280.5\n",
    "a total with no label": HEADER + ROWS + ",,1280.5\n",
    "html": "<table>"
    + "".join(f"<tr><td>{e.replace(',', '<td>')}" for e in (HEADER + ROWS).splitlines()),
    "excel": workbook(
        ["銷售表"],
        ["日期", "銷售", None],
        [None, "品項", "金額"],
        [(45808, 14), "紅茶", 100],
        [(45809, 14), "綠茶", "1,200"],
        [(45823, 14), "紅茶", 30.5],
        [(45828, 14), "奶茶", -50],
        ["合計", None, 1280.5],
        merge=["A1:C1", "A2:A3", "B2:C2", "A8:B8"],
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_totals(form):
    (table,) = tables(FORMS[form])
    for pick, total, count in ((JUNE, 1180.5, 3), ("SELECT * FROM t1", 1280.5, 4)):
        figures = database.run([table], pick, "SELECT sum(c3) FROM picked")
        assert (figures.rows, figures.picked) == ([(total,)], count)
    assert form == "no header" or "金額" in table.columns[2].name


def test_merged_headers_name_each_column_and_merged_labels_fill_down():
    rows = [["店", 2024, None, 2025, None], [None, "上", "下", "上", "下"]]
    rows += [["北", 1, 2, 3, 4], [None, 5, 6, 7, 8]]
    found = values(workbook(*rows, merge=["A1:A2", "B1:C1", "D1:E1", "A3:A4"]))
    assert list(found) == ["店", "2024 上", "2024 下", "2025 上", "2025 下"]
    assert found["店"] == ["北", "北"] and found["2025 下"] == [4, 8]
    assert list(values("店,上半年,,下半年,\n,量,額,量,額\n北,1,2,3,4\n"))[2] == "上半年 額"


def test_a_merged_amount_counts_once():
    rows = [["單號", "品項", "運費"], ["A1", "茶", 60], ["A1", "杯", None], ["A2", "茶", 80]]
    assert values(workbook(*rows, merge=["C2:C3"]))["運費"] == [60, None, 80]


def test_years_may_head_the_columns():
    assert values("品項,2024,2025\n茶,10,20\n杯,30,40\n")["2025"] == [20, 40]


def test_rows_that_only_look_like_totals_stay():
    text = "品項,備註,金額\n茶,熱,100\n杯,大,100\n壺,,200\nTotal 牙膏,新,90\n平均律琴譜,舊,70\n"
    assert values(text)["金額"] == [100, 100, 200, 90, 70]


def test_codes_stay_text_and_odd_cells_are_reported():
    (table,) = tables("電話,金額\n0912345678,待補\n0223456789,NT$5\n0933000111,US$7\n12,NT$9\n")
    phone, amount = table.columns
    assert phone.values[0] == "0912345678" and amount.values == [None, 5, None, 9]
    assert amount.unreadable == {2: "待補", 4: "US$7"}


@pytest.mark.parametrize(
    ("heading", "last", "counted"),
    [
        ("金額(元)", "4", 7),
        ("金額", "US$4", None),
        ("金額（千元）", "4", None),
        ("USD", "4", None),
        ("日幣金額", "4", None),
        ("金額JPY", "4", None),
        ("台幣金額", "4", 7),
    ],
)
def test_our_money_is_not_added_to_numbers_in_another_unit(heading, last, counted):
    rows = "".join(f"茶,{each}\n" for each in ("NT$7", *"12356789", last))
    amount = tables(f"品項,{heading}\n{rows}")[0].columns[1]
    assert (amount.values[0], 2 in amount.unreadable) == (counted, not counted)


@pytest.mark.parametrize(
    ("title", "amounts", "values"),
    [
        ("單位：千元", "500元 600元 1 2 3", [None, None, 1, 2, 3]),
        ("單位：新台幣千元", "500元 600元 1", [500, 600, None]),
        ("單位: 萬", "500元 1 2", [None, 1, 2]),
        ("單位：新台幣元", "500元 1 2", [500, 1, 2]),
        ("小林茶行", "500元 1 2", [500, 1, 2]),
    ],
)
def test_a_title_can_give_another_unit_or_scale(title, amounts, values):
    rows = "".join(f"茶,{each}\n" for each in amounts.split())
    amount = tables(f"{title},\n品項,金額\n{rows}")[0].columns[1]
    assert (amount.values, len(amount.unreadable)) == (values, values.count(None))


def test_an_unquoted_comma_does_not_turn_1200_into_1():
    (table,) = tables(HEADER + ROWS.replace("1200", "1,200"))
    assert (table.columns[2].values, table.misaligned) == ([100, 30.5, -50], [3])


def test_dates_that_could_be_either_way_round_are_not_guessed():
    day = tables(dated("01/05/2025", "01/06/2025", "02/06/2025", "03/06/2025"))[0].columns[0]
    assert (day.type, day.day_or_month) == ("text", True)


def test_sections_become_a_column_and_a_second_table_stands_alone():
    text = "品項,量,額\n北區\n茶,1,10\n杯,2,20\n南區\n茶,4,40\n\n員工,時數,薪水\n小林,8,1600\n"
    first, second = tables(text)
    assert first.columns[-1].values == ["北區", "北區", "南區"] and first.asides == [2, 5]
    assert [each.name for each in second.columns] == ["員工", "時數", "薪水"]
