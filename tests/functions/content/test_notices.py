"""Ten model-written notices in ordinary Taiwanese layouts lose nothing, on any kind of site."""

from pathlib import Path

import lxml.html
import pytest

from tests.functions.content.test_pages import PARAGRAPHS, headlines, page, read

NOTICES = {p.stem: p.read_text("utf-8") for p in Path(__file__).with_name("notices").iterdir()}
MENU = "".join(f"<li><a href='/m/{n}'>選單{n}</a></li>" for n in range(40))
PORTAL = (
    f"<div class=top><a href=/>某單位</a><ul>{MENU}</ul></div><div class=wrap><div>{{}}</div>"
    f"<div class=right><ul>{headlines(5)}</ul></div></div>"
    f"<div class=fat-footer><ul>{MENU}</ul><p>© 某單位 版權所有</p></div><script></script>"
)
SITES = {
    "bare": ("{}", ""),
    "portal": (PORTAL, ""),
    "blog": (PORTAL, "<meta property=og:type content=article>"),
}


def shown(markup, site="bare"):
    around, head = SITES[site]
    title = lxml.html.fromstring(markup).xpath("string(//h1|//h2|//h3|//b)")
    return read(page(around.format(markup), f"{title} - 某單位", head))


@pytest.mark.parametrize("site", SITES)
@pytest.mark.parametrize("name", NOTICES)
def test_every_word_of_a_notice_is_read(name, site):
    reading = shown(NOTICES[name], site)
    written = map(str.split, lxml.html.fromstring(NOTICES[name]).xpath("//text()|//@alt"))
    whole = f"{reading.title}\n{reading.text}"
    assert [word for words in written for word in words if word not in whole] == []
    assert "選單0" not in whole


@pytest.mark.parametrize("site", SITES)
@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("school", "1. 直排輪 1,200 元\n2. 陶藝 1,800 元\n  - 含材料費"),
        ("clinic", "### 西區院所\n| 時段 | 週六 |\n| 09:00-11:30 | 皮膚科 |"),
        ("restaurant", "## 麵類\n紅燒牛肉麵 180\n| 麻醬麵 | 65 | 可做素食 |"),
        ("restaurant", "冬瓜茶 30\n酸梅湯 35"),
        ("water", "南區\n1月13日 22:00 至 1月14日 06:00\n民生街全線"),
        ("course", "### 台中場\n3月13日起，每週六下午\n學費 1,200 元"),
        ("community", "### B棟\n1/10（日）下午"),
        ("bus", "| 2 | | 08:05 |\n## 假日\n- 車號 101 09:00"),
        ("government", "a. 骨質密度 600 元\nb. 腹部超音波 900 元"),
        ("tour", "里民 NT$800\n親友 NT$1,300"),
        ("bulletin", "還書箱\n正門左側\n停車場出口"),
    ],
)
def test_each_fact_stays_with_its_label(name, lines, site):
    assert lines in shown(NOTICES[name], site).text


@pytest.mark.parametrize("site", SITES)
@pytest.mark.parametrize("box", ["article", "div", "main"])
@pytest.mark.parametrize("name", NOTICES)
def test_a_long_introduction_does_not_crowd_a_notice_out(name, box, site):
    markup = f"<{box}><h1>本月公告</h1><div>{PARAGRAPHS * 2}</div>{NOTICES[name]}</{box}>"
    text = shown(markup, site).text
    written = map(str.split, lxml.html.fromstring(NOTICES[name]).xpath("//text()|//@alt"))
    assert [word for words in written for word in words if word not in text] == []


@pytest.mark.parametrize(
    ("attributes", "labels"),
    [("reversed", "3 2 1"), ("reversed start=10", "10 9 8"), ("start=0", "0 1 2")],
)
def test_a_list_is_numbered_as_a_browser_numbers_it(attributes, labels):
    teams = ["<a href=/b>藍隊</a>", "<a href=/r>紅隊</a>", "<p>綠隊</p>"]
    text = shown(f"<h1>名次</h1><ol {attributes}><li>{'<li>'.join(teams)}</ol>").text
    expected = [f"{n}. {team}隊" for n, team in zip(labels.split(), "藍紅綠", strict=True)]
    assert text.splitlines()[1:] == expected


def test_hidden_words_are_marked_as_hidden():
    text = shown("<h1>講座</h1><p>尚有名額<span style='display: none'>已額滿</span></p>").text
    assert text == "講座\n尚有名額[hidden text: 已額滿]"


@pytest.mark.parametrize(
    ("markup", "line"),
    [
        (
            "<table><tr><td>國文<td class=credit>3<td class=author>某師</table>",
            "| 國文 | 3 | 某師 |",
        ),
        ("<p>因<a class=tag href=/t>颱風</a>停課</p>", "因颱風停課"),
        (
            "<div>請帶學員證<ul class=share><li><a href=/s>分享到社群網站給朋友</a></ul></div>",
            "請帶學員證",
        ),
    ],
)
def test_a_name_for_clutter_does_not_take_a_cell_or_a_word(markup, line):
    text = shown(f"<article><h1>公告</h1>{PARAGRAPHS}{markup}</article>", "blog").text
    assert line in text.splitlines()


@pytest.mark.parametrize(
    "markup",
    [
        "<div class=tab2 style='display:none'>請帶學員證</div></article>",
        "<table><tr><form><td>請帶學員證<td>是</td></form><tr><td>甲<td>乙</table></article>",
        "</article></div><div><h2>注意</h2>請帶學員證，遺失的人請先到<a href=/a>櫃台</a>補辦",
    ],
)
def test_what_follows_a_story_is_read(markup):
    text = shown(f"<div><article><h1>公告</h1>{PARAGRAPHS}{markup}</div>", "blog").text
    assert "請帶學員證" in text
