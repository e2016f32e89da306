"""Spreadsheets: every number keeps its sign and size, and nothing is dropped without a word."""

import random
import re
import struct
from datetime import datetime, timedelta

import pytest

from functions.content.formats.archive import Archive
from functions.content.formats.web import pages
from functions.content.reading import MAX_CHARS
from shared.outcomes import StepError
from tests.functions.content.office import SHEET, SPACES, notes, open_document, read, row, workbook
from tests.support import samples

ACCOUNTING = '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)'
SHOWN = [
    (-35000, "#,##0;[Red]#,##0", "-35,000"),
    (-35000, 38, "-35,000"),
    (-1234.5, ACCOUNTING, "-$1,234.50"),
    (0, ACCOUNTING, "0"),
    (-0.05, '"▲"0.0%;"▼"0.0%', "-▼5.0%"),
    (-7, "0;;", "-7"),
    (1200, "[$NT$-404]#,##0", "NT$1,200"),
    (1200, "[$USD]\\ #,##0.00", "USD 1,200.00"),
    (3.5, 'General"公斤"', "3.5公斤"),
    (1234567, '#,##0,"K"', "1,234,567"),
    (1234567, '0!.0,"萬"', "1,234,567"),
    (1234567, '0"."0000"萬"', "1,234,567"),
    (2500000, '[>=1000000]0.0,,"M";[>=1000]0.0,"K";0', "2,500,000"),
    (0.004, "0.00", "0.004"),
    (0.1 + 0.2, 0, "0.3"),
    (4710088412345, 0, "4710088412345"),
    (123456789012345678, 0, "123456789012345678"),
    (1.5e-7, "0.00E+00", "0.00000015"),
    (120000, "0.00E+00", "120000"),
    (1.75, "# ?/?", "1.75"),
    (2, "# ##/##", "2"),
    (1150315, "000/00/00", "115/03/15"),
    (1234, '#"萬"####"元"', "1234元"),
    (-30, '0"元(含稅)"', "-30元(含稅)"),
    (1.5, 'd"天"h"小時"', "36:00"),
    (0.075, 9, "7.5%"),
    (12, '0"%"', "12%"),
    (50, "00000", "00050"),
    (912345678, "0000\\-000\\-000", "0912-345-678"),
    (1150315, '000"年"00"月"00"日"', "115年03月15日"),
    (1, '[=1]"是";[=0]"否"', "1 (是)"),
    (1200, "[DBNum2][$-404]General", "1200"),
    *((46096, id, "2026-03-15") for id in (14, 27, 28, 30, 31, 36, 55, 57, 58)),
    (46096, "[$-404]e/m/d;@", "2026-03-15"),
    (46096, '[$-404]gge"年"m"月"d"日"', "2026-03-15"),
    (46096, "[$-F800]dddd\\,\\ mmmm\\ dd\\,\\ yyyy", "2026-03-15 (Sun)"),
    (46096, "[$-404]aaaa", "2026-03-15 (Sun)"),
    (2, "aaa", "Mon"),
    (46096.625, '[$-404]上午/下午hh"時"mm"分"', "2026-03-15 15:00"),
    (46096.5, "dd.mm.yyyy", "2026-03-15 12:00"),
    (0.625, 34, "15:00"),
    (0.625, "h:mm AM/PM", "15:00"),
    (83.45 / 86400, "mm:ss.00", "00:01:23.45"),
    (1.5, "[h]:mm", "36:00"),
    (20260315, "yyyy/m/d", "20260315"),
]


def lines(data):
    return read(data).text.splitlines()[1:]


@pytest.mark.parametrize(("value", "code", "shown"), SHOWN)
def test_a_number_in_its_format(value, code, shown):
    assert lines(workbook(row(1, A=(value, 1)), formats=[code])) == [f"| {shown} |"]


@pytest.mark.parametrize("seed", range(20))
def test_every_number_and_date_that_was_written_can_be_recovered(seed):
    dice, from_1904 = random.Random(seed), seed % 3 == 0
    number_codes = [0, 1, 3, 4, 9, 10, 11, 12, 37, 40, 44, 48, 49, ACCOUNTING, "0;[Red]0", ";;;"]
    number_codes += ['#,##0,,"M"', '0!.0,"萬"', '#,##0"元";(#,##0"元")', "000000", "0.0%;[Red]0.0%"]
    date_codes = [*range(14, 23), *range(27, 37), *range(50, 59), "[$-404]e/m/d", "d-mmm", "aaa"]
    formats, written, rows = number_codes + date_codes, [], []
    for number in range(1, 41):
        amount = round(dice.uniform(-1, 1) * 10 ** dice.randint(0, 10), dice.randint(0, 4))
        since = timedelta(dice.randint(400, 50_000), dice.choice([0, dice.randrange(86_400)]))
        written.append(
            (amount, since + (datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 30)))
        )
        styles = (
            dice.randint(1, len(number_codes)),
            dice.randint(len(number_codes) + 1, len(formats)),
        )
        rows.append(row(number, B=(amount, styles[0]), D=(since / timedelta(1), styles[1])))
    book = workbook("".join(rows), formats=formats, settings=f'date1904="{int(from_1904)}"')
    for line, (amount, moment) in zip(lines(book), written, strict=True):
        number, date = line.strip("| ").split(" | ")
        recovered = float(re.sub(r"[^-\d.]", "", number)) / (100 if "%" in number else 1)
        assert recovered == pytest.approx(amount, rel=1e-14, abs=0), line
        assert datetime.fromisoformat(re.sub(r" \(\w+\)", "", date)) == moment, line


def test_line_breaks_escapes_and_rich_text():
    strings = [
        "<t>一_x000D_\n二 a*b_c 1|2 _x005F_x0041_</t>",
        "<t>東京</t><rPh><t>トウキョウ</t></rPh>",
        '<r><t>10</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>5</t></r>',
        "<r><rPr><strike/></rPr><t>990</t></r><r><t>690</t></r>",
        '<r><rPr><rFont val="Wingdings"/></rPr><t>þ</t></r>',
    ]
    cells = "".join(f'<c t="s"><v>{n}</v></c>' for n in range(len(strings)))
    assert lines(workbook(f"<row>{cells}</row>", strings=strings)) == [
        "| 一<br>二 a*b_c 1\\|2 _x0041_ | 東京 | 10^5 | ~~990~~690 | ☑ |"
    ]


def test_text_that_looks_like_markup():
    cell = '<row><c t="inlineStr"><is><t><![CDATA[a -> b]]></t></is></c></row>'
    assert lines(workbook(cell + row(2, A="<row r>"))) == ["| a -> b |", "| <row r> |"]


def test_formulas_errors_and_truth_values():
    cells = '<c><f>1+1</f><v>2</v></c><c><f>A1*2</f><v/></c><c t="e"><v>#N/A</v></c>'
    assert lines(workbook(f'<row>{cells}<c t="b"><v>1</v></c></row>')) == [
        "| 2 | [formula with no saved result: =A1*2] | #N/A | TRUE |"
    ]


def test_a_filled_formula_with_no_result_is_not_an_empty_cell():
    cells = '<row><c><v>3</v></c><c><f t="shared" si="0"/><v/></c></row>'
    assert lines(workbook(cells)) == [
        "| 3 | [formula with no saved result: filled from an earlier cell] |"
    ]


def test_a_cells_link():
    links = '<hyperlinks><hyperlink ref="A1" r:id="L"/><hyperlink ref="B1" r:id="L"/></hyperlinks>'
    target = '<Relationship Id="L" Target="https://a.example/" TargetMode="External"/>'
    book = Archive(workbook(row(1, A="報名表", B="a.example"), after=links))
    relations = f"<Relationships>{target}</Relationships>".encode()
    data = book.with_parts({"xl/worksheets/_rels/1.xml.rels": relations})
    assert lines(data) == ["| 報名表 (https://a.example/) | a.example |"]


def test_a_zero_that_only_stands_in_for_a_formulas_result():
    cells = "<row><c><f>B1*C1</f><v>0</v></c><c><v>0</v></c></row>"
    assert lines(workbook(cells)) == ["| 0 | 0 |"]
    assert lines(workbook(cells, calculation='fullCalcOnLoad="1"')) == [
        "| [formula with no saved result: =B1*C1] | 0 |"
    ]


@pytest.mark.parametrize("prefix", ["", "x"])
def test_empty_merged_and_hidden_cells(prefix):
    rows = row(1, B="名", XFD="額") + row(2, A="業務", B="甲", XFD=300)
    rows += row(3, 'hidden="1"', B="乙") + '<row r="4"><c r="A4" s="0"/></row><row r="5"/>'
    merges = '<mergeCells><mergeCell ref="A2:A3"/><mergeCell ref="XFD2:XFD3"/></mergeCells>'
    assert lines(workbook(rows, after=merges, prefix=prefix)) == [
        "|  | 名 | 額 |",
        "| 業務 | 甲 | 300 |",
        "| 業務 | 乙 | (merged: 300) | (hidden row)",
    ]


def test_comments_text_boxes_tick_boxes_and_headers():
    comments = "".join(
        f'<comment ref="{place}"><text><t>{text}</t></text></comment>'
        for place, text in {
            "A1": "已請假",
            "B1": "[Threaded comment] Your version…",
            "C9": "空",
        }.items()
    )
    thread = '<c ref="B1"><text>對嗎</text></c><c ref="B1"><text>對</text></c>'
    box = "<txBody><a:p><a:r><a:t>連假</a:t></a:r><a:r><a:t>停班</a:t></a:r></a:p></txBody>"
    tick = (
        "<xml><v:shape><v:textbox><div>素食<br></div></v:textbox>"
        '<x:ClientData ObjectType="Checkbox">'
        "<x:Anchor>1, 0, 4, 0</x:Anchor><x:Checked>1</x:Checked></x:ClientData></v:shape></xml>"
    )
    related = [
        ("comments", "c.xml", f"<comments {SHEET}>{comments}</comments>"),
        ("threadedComment", "t.xml", f"<all>{thread}</all>"),
        ("drawing", "d.xml", f"<wsDr {SPACES}>{box}</wsDr>"),
        ("vmlDrawing", "v.vml", tick),
    ]
    header = "<headerFooter><oddHeader>&amp;C&amp;12單位：千元</oddHeader></headerFooter>"
    assert lines(workbook(row(1, A="甲", B=5), related=related, after=header)) == [
        "| 甲 [comment: 已請假] | 5 [comment: 對嗎 / 對] |",
        "[header: 單位：千元]",
        "[text box: 連假停班]",
        "[tick box in row 5: ☑素食]",
        "C9: [comment: 空]",
    ]


def test_a_sheet_of_100000_rows_is_read_at_both_ends_with_its_true_size():
    rows = "".join(f'<row r="{n}"><c><v>{n}</v></c></row>' for n in range(1, 100_001))
    reading = read(workbook(rows + '<row r="100001"><c s="0"/></row>' * 999))
    _, *shown = reading.text.splitlines()
    gap = next(index for index, line in enumerate(shown) if "left out" in line)
    assert (shown[0], shown[gap - 1], shown[-1]) == ("| 1 |", f"| {gap} |", "| 100000 |")
    assert f"has 100,000 rows. I read only {len(shown) - 1:,}," in notes(reading)
    assert "has 100,000 rows" in reading.for_model
    assert len(reading.text) <= MAX_CHARS


def test_a_long_sheet_does_not_crowd_out_the_next():
    text = read(samples.excel(明細=[["很長的一列" * 9]] * 2000, 合計=[[4200]], 備註=[["完"]])).text
    assert text.endswith("## 合計\n| 4200 |\n\n## 備註\n| 完 |")


def test_an_opendocument_spreadsheet():
    def cell(kind, value, shown, more=""):
        name = f"{kind}-value" if kind in ("date", "time") else "value"
        typed = f'office:value-type="{kind}" office:{name}="{value}"'
        return f"<table:table-cell {typed}>{more}<text:p>{shown}</text:p></table:table-cell>"

    comment = "<office:annotation><text:p>虧損</text:p></office:annotation>"
    cells = [
        cell("float", -35000, "35,000", comment),
        cell("date", "2026-03-15", "115/3/15"),
        cell("time", "PT15H00M00S", "下午 3:00"),
        cell("percentage", 0.075, "8%"),
        cell("float", 50, "0050"),
        cell("float", 12.55, "12.6萬"),
        cell("time", "PT1106316H00M00S", "12:00"),
        '<table:table-cell table:number-columns-repeated="16000"/>',
    ]
    blank = '<table:table-row table:number-rows-repeated="1048000"><table:table-cell/>'
    rows = f"<table:table-row>{''.join(cells)}</table:table-row>{blank}</table:table-row>"
    book = open_document("spreadsheet", f'<table:table table:name="表">{rows}</table:table>' * 2)
    sheet = "## 表\n| -35,000 [comment: 虧損] | 2026-03-15 | 15:00 | 7.5% | 0050 |"
    sheet += " 12.55 (shown as 12.6萬) | 2026-03-15 12:00 |"
    assert read(book).text == f"{sheet}\n\n{sheet}"


def test_what_is_hidden_in_an_opendocument_spreadsheet():
    style = (
        '<style:style style:name="H"><style:table-properties table:display="false"/></style:style>'
    )
    cell = "<table:table-cell><text:p>甲</text:p></table:table-cell>"
    table = (
        '<table:table table:name="表" table:style-name="H"><table:table-column/>'
        f'<table:table-column table:visibility="collapse"/><table:table-row>{cell * 2}'
        "</table:table-row></table:table>"
    )
    assert read(open_document("spreadsheet", table, style)).text.splitlines() == [
        *("## 表 (hidden sheet)", "| 甲 | 甲 |", "[hidden columns, counted from the left: 2]")
    ]


def biff(code, data=b""):
    return struct.pack("<HH", code, len(data)) + data


def excel_97(cells, more=b""):
    def start(kind):
        return biff(0x809, struct.pack("<4H2I", 0x600, kind, 0, 1997, 0, 0))

    book, sheet = start(5) + biff(0x31, bytes(14) + b"\1\0A"), start(16)
    for n, (value, code) in enumerate(cells):
        book += biff(0x41E, struct.pack("<HHB", 164 + n, len(code), 0) + code.encode())
        sheet += biff(0x203, struct.pack("<3Hd", 0, n, n, value))
    book += b"".join(biff(0xE0, struct.pack("<3H14x", 0, 164 + n, 4)) for n in range(len(cells)))
    book += biff(0x85, struct.pack("<IHBB", len(book) + 17, 0, 1, 0) + b"S") + biff(10)
    return samples.compound_file({"Workbook": book + sheet + more + biff(10)})


def test_an_excel_97_workbook():
    data = excel_97([(-35000, "#,##0;[Red]#,##0"), (46096, "[$-404]e/m/d"), (50, "0000")])
    assert read(data).text == "## S\n| -35,000 | 2026-03-15 | 0050 |"


def test_an_excel_97_workbooks_headers_and_footers():
    def text(value):
        return struct.pack("<HB", len(value), 1) + value.encode("utf-16-le")

    first_page = bytes(30) + struct.pack("<4H", 0, 0, 2, 0) + text("草案")
    margins = biff(0x14) + biff(0x15, text("&C&12 1月8日前繳回 &P")) + biff(0x89C, first_page)
    reading = read(excel_97([(5, "0")], margins))
    assert reading.text == "## S\n| 5 |\n[footer: 1月8日前繳回]\n[header: 草案]"
    assert not reading.omissions


def test_an_excel_97_workbook_that_is_only_a_picture_says_so():
    picture = biff(0x5D, struct.pack("<3H", 0x15, 18, 8) + bytes(20))
    with pytest.raises(StepError, match="cells_only"):
        read(excel_97([], picture))


def test_a_binary_workbook_gives_its_values_and_says_what_it_lacks():
    def record(code, data=b""):
        return (
            (bytes([code]) if code < 128 else bytes([code & 127 | 128, code >> 7]))
            + bytes([len(data)])
            + data
        )

    def text(value):
        return struct.pack("<I", len(value)) + value.encode("utf-16-le")

    cell = record(0, bytes(25)) + record(5, struct.pack("<8xd", -35000))
    files = {
        "xl/workbook.bin": record(156, bytes(8) + text("r0") + text("S"))
        + record(156, bytes(8) + text("r1") + text("圖表"))
        + record(144)
        + record(132),
        "xl/_rels/workbook.bin.rels": samples.relations(
            ("worksheet", "worksheets/1.bin"), ("chartsheet", "chartsheets/1.bin")
        ),
        "xl/chartsheets/1.bin": record(129) + record(130),
        "xl/worksheets/1.bin": record(148, bytes(16)) + record(145) + cell + record(146),
    }
    reading = read(samples.package("xl/workbook.bin", "spreadsheetml.sheet", files))
    assert reading.text == "## S\n| -35000 |"
    assert "only this spreadsheet's cells" in notes(reading)


def test_a_long_table_exported_as_html_keeps_both_ends_and_states_its_size(monkeypatch):
    monkeypatch.setattr(pages, "MAX_TAGS", 300)
    rows = "".join(f"<tr><td>客戶{n}</td><td>-{n}</td></tr>" for n in range(1, 1001))
    reading = read(f"<table>{rows}</table>".encode(), "報表.xls")
    assert "| 客戶1 | -1 |" in reading.text
    assert "| 客戶1000 | -1000 |" in reading.text
    assert "1,000 rows" in notes(reading)


@pytest.mark.parametrize(
    ("formula", "saved", "shown"),
    [
        ('HYPERLINK("https://a.example/1","報名")', "報名", "報名 (https://a.example/1)"),
        ('HYPERLINK("https://a.example/1")', "https://a.example/1", "https://a.example/1"),
        ('HYPERLINK("a/"&amp;B1,"報名")', "報名", '報名 [link: =HYPERLINK("a/"&B1,"報名")]'),
        ('TRIM("報名")', "報名", "報名"),
    ],
)
def test_a_link_made_by_a_formula(formula, saved, shown):
    cell = f'<c t="str"><f>{formula}</f><v>{saved}</v></c>'
    assert lines(workbook(f"<row>{cell}</row>")) == [f"| {shown} |"]


def test_a_link_formula_that_was_filled_down():
    rows = "".join(
        f'<row><c t="str"><f t="shared" si="0">{formula}</f><v>看</v></c></row>'
        for formula in ('HYPERLINK(B1,"看")', "")
    )
    assert lines(workbook(rows))[1] == "| 看 [link: filled from an earlier cell] |"


@pytest.mark.parametrize(
    ("rule", "is_noted"),
    [
        ('<cfRule dxfId="0"/>', False),
        ('<cfRule dxfId="1"/>', True),
        ("<cfRule><dxf><font><strike/></font></dxf></cfRule>", True),
    ],
)
def test_a_rule_that_strikes_cells_is_noted(rule, is_noted):
    looks = "".join(f'<dxf><font><strike val="{on}"/></font></dxf>' for on in (0, 1))
    book = workbook(
        row(1, A="繳費"), after=f"<conditionalFormatting>{rule}</conditionalFormatting>"
    )
    styles = f"<styleSheet {SHEET}><dxfs>{looks}</dxfs></styleSheet>".encode()
    reading = read(Archive(book).with_parts({"xl/styles.xml": styles}))
    assert ("conditional formatting" in reading.for_model) == is_noted


def test_an_opendocument_spreadsheets_margins_links_and_strike_rules():
    styles = (
        '<style:style style:name="Done">'
        '<style:text-properties style:text-line-through-style="solid"/></style:style>'
        '<style:style style:name="C"><style:map style:apply-style-name="Done"/></style:style>'
    )
    margins = (
        "<style:header><text:p><text:sheet-name>???</text:sheet-name>單位：千元</text:p>"
        '</style:header><style:header-left style:display="false"><text:p>舊</text:p>'
        "</style:header-left><style:footer><text:p>未經查核</text:p></style:footer>"
        "<style:footer-first><text:p>Page <text:page-number>1</text:page-number></text:p>"
        "</style:footer-first>"
    )
    table = (
        '<table:table table:name="表"><table:table-row>'
        """<table:table-cell table:formula='of:=HYPERLINK("https://a.example";"甲")'>"""
        "<text:p>甲</text:p></table:table-cell><table:table-cell><text:p>"
        '<text:a xmlns:xlink="http://www.w3.org/1999/xlink" xlink:href="https://b.example">乙'
        "</text:a></text:p></table:table-cell></table:table-row></table:table>"
    )
    reading = read(open_document("spreadsheet", table, styles, margins))
    assert reading.text.splitlines()[1:] == [
        "| 甲 (https://a.example) | 乙 (https://b.example) |",
        *("[header: 單位：千元]", "[footer: 未經查核]"),
    ]
    assert "conditional formatting" in notes(reading)
