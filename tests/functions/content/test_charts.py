"""A chart is read as a table of its values, unless a workbook's cells have them."""

import pytest

from tests.functions.content.office import SPACES, deck, document, read, row, workbook
from tests.support.samples import relations

GRAPHIC = (
    '<a:graphic><a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/chart">'
    '<c:chart r:id="r0"/></a:graphicData></a:graphic>'
)


def on_a_slide(chart):
    part = f"<c:chartSpace {SPACES}>{chart}</c:chartSpace>"
    slide = f"<p:spTree><p:graphicFrame>{GRAPHIC}</p:graphicFrame></p:spTree>"
    return read(deck(slide, [("chart", "chart.xml", part)])).text.removeprefix("[slide 1]\n\n")


def in_a_document(chart):
    body = f"<w:p><w:r><w:drawing><wp:inline>{GRAPHIC}</wp:inline></w:drawing></w:r></w:p>"
    return read(document(body, chart=chart)).text


def in_a_workbook(chart):
    parts = [
        ("drawing", "drawing.xml", "<drawing/>"),
        ("unused", "chart.xml", f"<c:chartSpace {SPACES}>{chart}</c:chartSpace>"),
        ("unused", "_rels/drawing.xml.rels", relations(("chart", "chart.xml"))),
    ]
    return read(workbook(row(1, A=1), related=parts)).text.removeprefix("## 表\n| 1 |\n")


def points(*values):
    """None is a gap."""
    given = ((at, value) for at, value in enumerate(values) if value is not None)
    return "".join(f'<c:pt idx="{at}"><c:v>{value}</c:v></c:pt>' for at, value in given)


def numbers(tag, *values, code="General"):
    cache = f"<c:numCache><c:formatCode>{code}</c:formatCode>{points(*values)}</c:numCache>"
    return f"<c:{tag}><c:numRef>{cache}</c:numRef></c:{tag}>"


def chart(kind, *data):
    title = "<c:title><c:tx><c:rich><a:p><a:r><a:t>營收</a:t></a:r></a:p></c:rich></c:tx></c:title>"
    series = f"<c:ser><c:tx><c:v>北區</c:v></c:tx>{''.join(data)}</c:ser>"
    return f"<c:chart>{title}<c:plotArea><c:{kind}>{series}</c:{kind}></c:plotArea></c:chart>"


QUARTERS = (
    f"<c:cat><c:multiLvlStrRef><c:multiLvlStrCache><c:lvl>{points('Q3', 'Q4', 'Q1')}</c:lvl>"
    f"<c:lvl>{points(2025, None, 2026)}</c:lvl></c:multiLvlStrCache></c:multiLvlStrRef></c:cat>"
)
CHARTS = {
    "dates and a gap": (
        chart(
            "lineChart",
            numbers("cat", 46096, 46097, 46098, code="m/d"),
            numbers("val", 0.075, None, -0.2, code="0%"),
        ),
        ["| 2026-03-15 | 7.5% |", "| 2026-03-16 |  |", "| 2026-03-17 | -20% |"],
    ),
    "scatter": (
        chart("scatterChart", numbers("xVal", 1.5, 2.5), numbers("yVal", 20, "#N/A")),
        ["| 1.5 | 20 |", "| 2.5 | #N/A |"],
    ),
    "nested categories": (
        chart("barChart", QUARTERS, numbers("val", 1, 2, 3)),
        ["| 2025 Q3 | 1 |", "| 2025 Q4 | 2 |", "| 2026 Q1 | 3 |"],
    ),
}


@pytest.mark.parametrize("text_of", [on_a_slide, in_a_document, in_a_workbook])
@pytest.mark.parametrize("kind", CHARTS)
def test_each_value_stays_with_its_category(text_of, kind):
    xml, rows = CHARTS[kind]
    assert text_of(xml).splitlines() == ["[chart: 營收]", "|  | 北區 |", *rows]


def test_a_workbooks_chart_says_which_cells_it_plots():
    sources = (
        f"<c:{tag}><c:numRef><c:f>表!${column}$2:${column}$5</c:f></c:numRef></c:{tag}>"
        for tag, column in (("cat", "A"), ("val", "B"))
    )
    assert in_a_workbook(chart("pieChart", *sources)) == (
        "[chart: 營收; pie chart of 北區 in 表!B2:B5 by 表!A2:A5]"
    )


def test_a_workbooks_chart_of_a_newer_kind():
    series = '<c:series layoutId="waterfall"><c:tx><c:v>損益</c:v></c:tx></c:series>'
    assert in_a_workbook(series) == "[chart: untitled; waterfall chart of 損益]"
