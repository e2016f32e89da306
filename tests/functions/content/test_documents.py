"""Documents and slides: what formatting, margins and pictures say reaches the model."""

import struct

import pytest

from functions.content.formats import numerals
from functions.content.formats.office import word
from functions.content.formats.pictures import MAX_PICTURES
from shared.text.truncation import MIDDLE_LEFT_OUT
from tests.functions.content.office import SPACES, deck, document, notes, open_document, read, run
from tests.support import samples

RAISED, LOWERED = '<w:vertAlign w:val="superscript"/>', '<w:vertAlign w:val="subscript"/>'
PHOTO = samples.image(size=(300, 200), format="PNG")


def field(code, data=""):
    return (
        f'<w:r><w:fldChar w:fldCharType="begin"><w:ffData>{data}</w:ffData></w:fldChar></w:r>'
        f'<w:r><w:instrText>{code}</w:instrText></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r>'
    )


def symbol(font, code):
    return f'<w:r><w:sym w:font="{font}" w:char="{code}"/></w:r>'


RUNS = {
    "10^-12": run("10") + run("-", RAISED) + run("12", RAISED),
    "m^2": run("m") + run("2", '<w:rStyle w:val="Up"/>'),
    "CO₂ 1st": run("CO") + run("2", LOWERED) + run(" 1") + run("st", RAISED),
    "~~990~~690": run("990", "<w:strike/>") + run("690", '<w:strike w:val="0"/>'),
    "~~五~~三天": "<w:del><w:r><w:delText>五</w:delText></w:r></w:del>" + run("三天"),
    "去動物園": (
        f"{run('去')}<w:r><w:ruby><w:rt>{run('ㄉㄨㄥˋ')}</w:rt>"
        f"<w:rubyBase>{run('動')}{run('物')}</w:rubyBase></w:ruby></w:r>{run('園')}"
    ),
    "鱟": field(r'EQ \* jc2 \* "Font:標楷體" \* hps12 \o\ad(\s\up 11(ㄏㄡˋ),鱟)'),
    "☐葷☑素": symbol("Wingdings 2", "F0A3") + run("葷") + symbol("Wingdings 2", "F052") + run("素"),
    "☑要": run("\uf0fe", '<w:rFonts w:ascii="Wingdings"/>') + run("要"),
    "☑是": field(r"eq \o\ac(□,v)") + run("是"),
    "☑☐": field("FORMCHECKBOX", "<w:checkBox><w:default w:val='0'/><w:checked/></w:checkBox>")
    + field("FORMCHECKBOX", "<w:checkBox><w:default w:val='0'/></w:checkBox>"),
    "≤5μg": symbol("Symbol", "F0A3") + run("5") + symbol("Symbol", "F06D") + run("g"),
    "10^5": run("10") + run("5", '<w:position w:val="8"/><w:sz w:val="14"/>'),
    "105": run("10") + run("5", '<w:position w:val="8"/>'),
    "3 (1/2)": run("3") + field(r"EQ \f(1,2)"),
    r"[Word EQ field: \r(,2)]": field(r"EQ \r(,2)"),
    "☑好": field(r'SYMBOL 254 \f "Wingdings" \s 12') + run("好"),
    "招生中": '<w:r><w:pict><textpath string="招生中"/></w:pict></w:r>',
    "[not filled in: 素食]": (
        f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent>{run('素食')}"
        "</w:sdtContent></w:sdt>"
    ),
    "[hidden text: 解答]": f'<w:pPr><w:pStyle w:val="Key"/></w:pPr>{run("解答")}',
    "a*b_c [1] $5": run("a*b_c [1] $5"),
    "[hidden text: 答案]": run("答案", "<w:vanish/>"),
}


@pytest.mark.parametrize("shown", RUNS)
def test_what_formatting_says_in_word(shown):
    style = f'<w:style w:type="character" w:styleId="Up"><w:rPr>{RAISED}</w:rPr></w:style>'
    style += '<w:style w:type="paragraph" w:styleId="Key"><w:rPr><w:vanish/></w:rPr></w:style>'
    assert read(document(f"<w:p>{RUNS[shown]}</w:p>", styles=style)).text == shown


def test_struck_text_in_a_header_and_a_comment():
    price = f"<w:p>{run('990', '<w:strike/>')}{run('690')}</w:p>"
    data = document(
        '<w:p><w:r><w:commentReference w:id="0"/></w:r></w:p>',
        header=price,
        comments=f'<w:comment w:id="0">{price}</w:comment>',
    )
    assert read(data).text == "[header: ~~990~~690]\n\n[comment: ~~990~~690]"


def test_table_rows_in_a_repeating_section():
    def table_row(*cells):
        return f"<w:tr>{''.join(f'<w:tc><w:p>{run(each)}</w:p></w:tc>' for each in cells)}</w:tr>"

    def control(content):
        return f"<w:sdt><w:sdtContent>{content}</w:sdtContent></w:sdt>"

    section = control(
        control(table_row("筆", 30)) + f"<w:customXml>{table_row('紙', 5)}</w:customXml>"
    )
    data = document(f"<w:tbl>{table_row('品', '價')}{section}</w:tbl>")
    assert read(data).text.splitlines() == ["| 品 | 價 |", "| 筆 | 30 |", "| 紙 | 5 |"]


def test_headers_footers_notes_and_comments():
    marks = '<w:r><w:footnoteReference w:id="2"/></w:r><w:r><w:commentReference w:id="0"/></w:r>'
    data = document(
        f"<w:p>{run('延期')}{marks}</w:p>",
        header=f"<w:p>{run('示範國小')}</w:p><w:p>{run('115年3月2日')}</w:p>",
        footer=f"<w:p>{run('分機 12')}</w:p>",
        footnotes=f'<w:footnote w:id="2"><w:p>{run("10")}{run("5", RAISED)}</w:p></w:footnote>',
        comments=f'<w:comment w:id="0" w:author="教務處"><w:p>{run("到何時")}</w:p></w:comment>',
    )
    assert read(data).text.split("\n\n") == [
        "[header: 示範國小 115年3月2日]",
        "延期[^1][comment by 教務處: 到何時]",
        "[^1]: 10^5",
        "[footer: 分機 12]",
    ]


def test_chinese_numbering_continues_restarts_and_comes_from_styles():
    levels = "".join(
        f'<w:lvl w:ilvl="{n}"><w:start w:val="1"/><w:numFmt w:val="{style}"/>'
        f'<w:lvlText w:val="{text}"/></w:lvl>'
        for n, (style, text) in enumerate(
            [("taiwaneseCountingThousand", "第%1條"), ("ideographTraditional", "%2、")]
        )
    )
    restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="11"/></w:lvlOverride>'
    numbering = f'<w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum>' + "".join(
        f'<w:num w:numId="{id}"><w:abstractNumId w:val="0"/>{more}</w:num>'
        for id, more in ((1, ""), (2, restart))
    )

    def listed(id, level):
        return f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{id}"/></w:numPr>'

    style = f'<w:style w:type="paragraph" w:styleId="A"><w:pPr>{listed(1, 0)}</w:pPr></w:style>'
    by_style = '<w:pStyle w:val="A"/>'
    items = [by_style, listed(1, 1), listed(1, 1), by_style, listed(1, 1), *[listed(2, 0)] * 2]
    body = "".join(f"<w:p><w:pPr>{each}</w:pPr>{run('文')}</w:p>" for each in items)
    text = read(document(body, numbering=numbering, styles=style)).text
    assert text.replace(" 文", "").split("\n\n") == [
        *("第一條", "甲、", "乙、", "第二條", "甲、", "第十一條", "第十二條")
    ]


@pytest.mark.parametrize(
    ("number", "style", "written"),
    [
        (20, "taiwaneseCountingThousand", "二十"),
        (105, "taiwaneseCountingThousand", "一百零五"),
        (110, "taiwaneseCountingThousand", "一百一十"),
        (3, "ideographLegalTraditional", "參"),
        (11, "ideographTraditional", "11"),
        (14, "lowerRoman", "xiv"),
        (28, "upperLetter", "BB"),
    ],
)
def test_numerals(number, style, written):
    assert numerals.written(number, style) == written


def test_a_table_keeps_its_empty_and_merged_cells():
    def cell(text, settings=""):
        return f"<w:tc><w:tcPr>{settings}</w:tcPr><w:p>{run(text)}</w:p></w:tc>"

    rows = [
        cell("") + cell("週一"),
        cell("上午", '<w:vMerge w:val="restart"/>') + cell("國語"),
        cell("", "<w:vMerge/>") + cell("數學"),
    ]
    table = "<w:tbl>" + "".join(f"<w:tr>{each}</w:tr>" for each in rows) + "</w:tbl>"
    assert read(document(table)).text == "|  | 週一 |\n| 上午 | 國語 |\n| 上午 | 數學 |"


def drawing(index):
    return (
        "<w:p><w:r><w:drawing><wp:inline><a:graphic><a:graphicData><pic:pic><pic:blipFill>"
        f'<a:blip r:embed="r{index}"/></pic:blipFill></pic:pic></a:graphicData></a:graphic>'
        "</wp:inline></w:drawing></w:r></w:p>"
    )


def test_pictures_are_shown_in_place_and_those_that_are_not_are_counted():
    photos = [samples.image(size=(99 + n, 99), format="PNG") for n in range(MAX_PICTURES + 1)]
    pictures = [b"a drawing in a format that the model does not take", *photos]
    reading = read(document("".join(map(drawing, [0, 1, *range(1, len(pictures))])), pictures))
    assert [each.data for each in reading.pictures] == photos[:MAX_PICTURES]
    assert reading.text.split("\n\n")[1:4] == ["[picture 1]", "[picture 1]", "[picture 2]"]
    assert "were not read: 2." in notes(reading)


def test_a_body_too_large_to_convert_keeps_its_start_and_end(monkeypatch):
    monkeypatch.setattr(word, "MAX_ELEMENTS", 9)
    reading = read(samples.word(*"一二三四五六"))
    assert reading.text.split("\n\n") == ["一", "二", MIDDLE_LEFT_OUT, "六"]
    assert "a part of it was not read" in notes(reading)


def test_a_word_97_file_gives_its_ruby_and_header_and_says_what_it_may_lack():
    body, header = "看\x13EQ \\o\\ad(\\s\\up 9(ㄏㄡˋ),鱟)\x15去\r", "示範國小\r"
    main = bytearray(1024) + (body + header).encode("utf-16-le")
    struct.pack_into("<2H", main, 0, 0xA5EC, 0xC1)
    struct.pack_into("<3I", main, 0x4C, len(body), 0, len(header))
    pieces = struct.pack("<B3IHIH", 2, 16, 0, len(body + header), 0, 1024, 0)
    struct.pack_into("<2I", main, 0x1A2, 0, len(pieces))
    reading = read(samples.compound_file({"WordDocument": bytes(main), "0Table": pieces}))
    assert reading.text == "看鱟去\n\n[header or footer: 示範國小]"
    assert "older format" in notes(reading)


def shape(paragraphs, placeholder=""):
    settings = f"<p:nvSpPr><p:nvPr>{placeholder}</p:nvPr></p:nvSpPr>"
    return f"<p:sp>{settings}<p:txBody>{paragraphs}</p:txBody></p:sp>"


def line(*runs, settings=""):
    xml = "".join(f"<a:r><a:rPr {look}/><a:t>{text}</a:t></a:r>" for text, look in runs)
    return f"<a:p><a:pPr>{settings}</a:pPr>{xml}</a:p>"


def test_ticks_as_bullets_and_text_from_the_layout():
    items = "".join(
        line((text, ""), settings=f'<a:buFont typeface="Wingdings"/><a:buChar char="{sign}"/>')
        for sign, text in (("þ", "已辦"), ("o", "未辦"), ("n", "其他"))
    )
    fixed = shape(line(("單位：千元", ""))) + shape(line(("按一下", "")), '<p:ph type="title"/>')
    layout = f"<p:sldLayout {SPACES}><p:cSld><p:spTree>{fixed}</p:spTree></p:cSld></p:sldLayout>"
    data = deck(f"<p:spTree>{shape(items)}</p:spTree>", [("slideLayout", "l.xml", layout)])
    assert read(data).text.split("\n\n")[1:] == [
        "- ☑ 已辦\n- ☐ 未辦\n- 其他",
        "[slide template: 單位：千元]",
    ]


def test_a_slide_with_its_formatting_footer_comment_and_notes():
    price = line(("10", ""), ("5", 'baseline="30000"'), ("990", 'strike="sngStrike"'))
    item = line(("項", ""), settings='<a:buAutoNum type="ea1ChtPeriod"/>')
    shapes = shape(price + item * 2) + shape(line(("機密", "")), '<p:ph type="ftr"/>')
    spoken = shape(line(("慢慢講", "")), '<p:ph type="body"/>')
    related = [
        ("comments", "c.xml", f"<p:cmLst {SPACES}><p:cm><p:text>再確認</p:text></p:cm></p:cmLst>"),
        (
            "notesSlide",
            "n.xml",
            f"<p:notes {SPACES}><p:cSld><p:spTree>{spoken}</p:spTree></p:cSld></p:notes>",
        ),
        ("video", "v.mp4", samples.FILM),
    ]
    reading = read(deck(f"<p:spTree>{shapes}</p:spTree>", related, 'show="0"'))
    assert reading.text.split("\n\n") == [
        *("[slide 1, hidden]", "10^5~~990~~", "一. 項", "二. 項", "機密"),
        *("[comment: 再確認]", "> [speaker notes] 慢慢講"),
    ]
    assert "not played: 1" in notes(reading)


@pytest.mark.parametrize(
    "slide",
    [
        '<p:spTree><p:pic><p:nvPicPr><p:cNvPr id="2" name="" descr="image.png"/></p:nvPicPr>'
        '<p:blipFill><a:blip r:embed="r0"/></p:blipFill></p:pic></p:spTree>',
        '<p:bg><p:bgPr><a:blipFill><a:blip r:embed="r0"/></a:blipFill></p:bgPr></p:bg><p:spTree/>',
    ],
    ids=["picture", "background"],
)
def test_the_model_sees_a_slide_that_is_only_a_picture(staged, slide):
    bot = staged()
    bot.model.will("一張海報")
    bot.send(bot.person().file(deck(slide, [("image", "1.png", PHOTO)]), "a.pptx"))
    (call,) = bot.model.calls
    assert call.blobs == [("image/png", PHOTO)]
    assert "[slide 1]\n\n[picture 1]\n</data>" in call.texts[0]


def test_an_opendocument_text():
    styles = (
        '<style:style style:name="T" style:family="text">'
        '<style:text-properties style:text-position="super 58%"/></style:style>'
        '<text:list-style style:name="L"><text:list-level-style-number text:level="1" '
        'style:num-format="甲, 乙, 丙, ..." style:num-suffix="、"/></text:list-style>'
    )
    item = "<text:list-item><text:p>項</text:p></text:list-item>"
    body = (
        f'<text:list text:style-name="L">{item}</text:list>'
        '<text:p>10<text:span text:style-name="T">5</text:span><text:ruby>'
        "<text:ruby-base>鱟</text:ruby-base><text:ruby-text>ㄏㄡˋ</text:ruby-text></text:ruby>"
        "<office:annotation><text:p>查證</text:p></office:annotation></text:p>"
        f'<text:list text:style-name="L" text:continue-numbering="true">{item}</text:list>'
    )
    header = "<style:header><text:p>示範國小</text:p></style:header>"
    assert read(open_document("text", body, styles, header)).text.split("\n\n") == [
        *("[header: 示範國小]", "甲、 項", "10^5鱟[comment: 查證]", "乙、 項")
    ]


def test_an_opendocument_font_under_another_name_and_hidden_text():
    looks = {"A": 'style:font-name="Wingdings2"', "B": 'text:display="none"'}
    styles = "".join(
        f'<style:style style:name="{name}"><style:text-properties {look}/></style:style>'
        for name, look in looks.items()
    )
    font = '<style:font-face style:name="Wingdings2" style:font-family="Wingdings"/>'
    body = (
        '<text:p><text:span text:style-name="A">þ</text:span>'
        '<text:span text:style-name="B">答案</text:span></text:p>'
    )
    assert read(open_document("text", body, styles, fonts=font)).text == "☑[hidden text: 答案]"


def test_an_e_book():
    book = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container><rootfile full-path="a.opf"/></container>',
        "a.opf": (
            '<package><manifest><item id="a" href="a.xhtml" media-type="application/xhtml+xml"/>'
            '</manifest><spine><itemref idref="a"/></spine></package>'
        ),
        "a.xhtml": '<html xmlns="http://www.w3.org/1999/xhtml"><body><p>10<sup>5</sup></p></body></html>',
    }
    assert read(samples.archive(book)).text == "10^5"


def test_highlighted_words():
    yellow, none = '<w:highlight w:val="yellow"/>', '<w:highlight w:val="none"/>'
    runs = run("(A) 10 ", none) + run("(B) 10", yellow) + run("5", yellow + RAISED) + run(" (C) 1")
    assert read(document(f"<w:p>{runs}</w:p>")).text == "(A) 10 [highlighted: (B) 10^5] (C) 1"


def test_an_opendocument_tracked_deletion_is_struck_where_it_was():
    changed = (
        '<text:tracked-changes><text:changed-region text:id="c1"><text:deletion>'
        "<office:change-info><text:p>議價</text:p></office:change-info><text:p>990</text:p>"
        "</text:deletion></text:changed-region></text:tracked-changes>"
        '<text:p>租金<text:change text:change-id="c1"/>690元</text:p>'
    )
    data = open_document("text", changed, master=f"<style:footer>{changed}</style:footer>")
    assert read(data).text == "租金~~990~~690元\n\n[footer: 租金~~990~~690元]"


def test_an_open_document_deck_has_its_footers_and_its_masters_text_but_no_prompt():
    space = 'xmlns:presentation="urn:oasis:names:tc:opendocument:xmlns:presentation:1.0"'

    def frame(text, kind=""):
        box = f"<draw:text-box><text:p>{text}</text:p></draw:text-box>"
        return f'<draw:frame {space} presentation:class="{kind}">{box}</draw:frame>'

    body = (
        f"<presentation:footer-decl {space}>1月8日前回覆</presentation:footer-decl>"
        f'<draw:page draw:master-page-name="Default">{frame("說明會")}</draw:page>'
    )
    master = frame("按一下以編輯", "title") + frame("草案", "footer") + frame("測試國小")
    assert read(open_document("presentation", body, master=master)).text.split("\n\n")[1:] == [
        *("說明會", "[footer: 1月8日前回覆]", "[footer: 草案]", "[slide template: 測試國小]")
    ]
