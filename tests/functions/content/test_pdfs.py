"""PDFs: the model sees the document, and its text serves longer ones and later questions."""

import pytest

from functions.content.formats.pdf.characters import normalised
from functions.content.formats.pdf.document import MAX_SHOWN_PAGES
from infra.standins.gemini import failed
from tests.functions.content.office import notes, read
from tests.support.samples import PICTURE, Drawn, pdf

pytestmark = pytest.mark.bot(to="chat")

FULL_PAGE = "\n".join(["The quick brown fox jumps over the lazy dog again."] * 40)


def at(x, y, text, size=10):
    return f"BT /F {size} Tf {x} {y} Td ({text}) Tj ET "


def table(*rows):
    cells = (at(x, 700 - 15 * y, text) for y, row in enumerate(rows) for x, text in row.items())
    return pdf(Drawn("".join(cells)))


STATEMENT = table(
    {50: "Date", 150: "Out", 250: "In", 350: "Balance"},
    {50: "03/01", 300: "5,000", 400: "15,000"},
    {50: "03/02", 200: "5,000", 400: "10,000"},
)


def test_a_table_keeps_its_columns_and_empty_cells():
    assert read(STATEMENT).text.splitlines() == [
        "| Date | Out | In | Balance |",
        "| 03/01 |  | 5,000 | 15,000 |",
        "| 03/02 | 5,000 |  | 10,000 |",
    ]


@pytest.mark.parametrize("turn", ["0 1 -1 0 800 0", "0 -1 1 0 -200 800"])
def test_a_table_on_a_turned_page(turn):
    cells = [(50, 700, "Day"), (150, 700, "Out"), (250, 700, "In"), (50, 685, "2"), (250, 685, "9")]
    data = pdf(Drawn(f"{turn} cm " + "".join(at(*cell) for cell in cells)))
    assert read(data).text.splitlines() == ["| Day | Out | In |", "| 2 |  | 9 |"]


def test_radio_buttons_under_their_question_say_which_is_which():
    def button(x, choice, state):
        return (
            f"<</Type/Annot/Subtype/Widget/Rect[{x} 670 {x + 12} 682]/FT/Btn/Ff 32768/T(meal)"
            f"/V/veg/AS/{state}/AP<</N<</{choice} 4 0 R>>>>>>"
        )

    buttons = [button(50, "meat", "Off"), button(150, "veg", "veg")]
    data = pdf(Drawn(at(50, 700, "Meal") + at(50, 600, "Signature")), annotations=buttons)
    assert read(data).text.splitlines() == ["Meal", "[meal: ☐meat] [meal: ☑veg]", "Signature"]


def test_a_wrapped_cell_does_not_end_its_table():
    data = table(
        {50: "Day", 150: "Item", 250: "Out", 350: "In"}, {150: "more"}, {50: "2", 350: "9"}
    )
    assert read(data).text.splitlines()[1:] == ["|  | more |  |  |", "| 2 |  |  | 9 |"]


def test_exponents_and_struck_prices():
    exponent = at(50, 700, "10") + at(61.2, 704, "5", size=6) + at(65, 700, " cells")
    price = at(50, 680, "990690") + "0.5 w 50 683 m 66.5 683 l S"
    assert read(pdf(Drawn(exponent + price))).text == "10^5 cells\n~~990~~690"


def test_form_values_and_comments_stand_beside_their_labels():
    def note(y, entries):
        return f"<</Type/Annot/Rect[150 {y - 3} 250 {y + 12}]{entries}>>"

    box = "/Subtype/Widget/FT/Btn/AP<</N<</Yes 4 0 R>>>>"
    fields = [
        note(700, "/Subtype/Widget/FT/Tx/T(amount)/V(4800)"),
        note(680, f"{box}/T(veg)/V/Yes/AS/Yes"),
        note(660, f"{box}/T(bus)/V/Off/AS/Off"),
        note(640, "/Subtype/Widget/FT/Ch/Ff 131072/T(city)/Opt[[(1)(Taipei)][(2)(Tainan)]]/V(2)"),
        note(100, "/Subtype/Text/Contents(Pay by Friday)"),
    ]
    labels = "".join(
        at(50, 700 - 20 * n, text) for n, text in enumerate(["Fee", "Veg", "Bus", "City"])
    )
    assert read(pdf(Drawn(labels), annotations=fields)).text.splitlines() == [
        "| Fee | [amount: 4800] |",
        "| Veg | [veg: ☑] |",
        "| Bus | [bus: ☐] |",
        "| City | [city: Tainan] |",
        "[comment: Pay by Friday]",
    ]


def test_look_alikes_are_normalised_and_nothing_else():
    assert normalised("\u2ea0國\u2f00\u2f49 \uf98e \ufb01 10⁵ ①，") == "民國一月 年 fi 10⁵ ①，"


def test_a_scan_with_a_print_footer_is_still_a_scan():
    footer = at(
        20, 10, "https://site.test/scans/2026/notice-0315.jpg  2026/3/15 10:02  Page 1 of 1"
    )
    assert read(pdf(Drawn(f"q 560 0 0 700 20 50 cm /I Do Q {footer}"))).scanned


def test_the_model_sees_the_document_and_a_later_question_gets_its_text(bot):
    person = bot.person()
    bot.model.will("對帳單")
    bot.send(person.file(STATEMENT, "a.pdf"))
    assert bot.model.calls[0].blobs == [("application/pdf", STATEMENT)]
    bot.model.will("存入")
    bot.say(person, "03/01 那筆是什麼？")
    assert bot.model.calls[-1].blobs == []
    assert "| 03/01 |  | 5,000 | 15,000 |" in "".join(bot.model.calls[-1].texts)


@pytest.mark.parametrize("pages", [MAX_SHOWN_PAGES, MAX_SHOWN_PAGES + 1])
def test_only_a_pdf_past_the_page_limit_is_read_in_part(staged, pages):
    bot = staged()
    data, is_shown = pdf("First", *[FULL_PAGE] * (pages - 2), "Last"), pages == MAX_SHOWN_PAGES
    bot.model.will("摘要")
    reply = bot.send(bot.person().file(data, "a.pdf"))
    (call,) = bot.model.calls
    assert (bool(call.blobs), f"共 {pages} 頁" in reply.text) == (is_shown, not is_shown)
    assert is_shown or all(each in call.texts[0] for each in ("First", "Last", "101 pages"))


def test_pictures_in_a_pdf_too_long_to_show_are_said_to_be_unread():
    figure = Drawn(f"q 200 0 0 200 0 0 cm /I Do Q {at(20, 700, 'A long caption. ' * 5)}")
    reading = read(pdf(PICTURE, figure, *["text"] * 100))
    assert not reading.shown_whole
    assert "only pictures were not read: 1." in notes(reading)
    assert "pictures in the PDF were not read" in notes(reading)


def test_a_pdf_that_the_model_refuses_is_answered_from_its_text(staged):
    bot = staged()
    bot.model.otherwise = lambda asked: failed(400, "No pages.") if asked.blobs else "對帳單"
    reply = bot.send(bot.person().file(STATEMENT, "a.pdf"))
    assert "對帳單" in reply.text
    assert bot.texts("content.pdf_refused") in reply.text
