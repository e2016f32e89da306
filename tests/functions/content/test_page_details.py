"""What a page says by its formatting, its tables and its date."""

import pytest

from infra.standins.gemini import failed
from tests.functions.content.test_pages import PARAGRAPHS, page, read

pytestmark = pytest.mark.bot(to="chat")

STYLE = (
    "<style>.price .old, .gone, #was, #sold a{color:#999;text-decoration:line-through}"
    "/* 次方 */ .up{vertical-align:super}</style>"
)


def story(markup, head=""):
    return read(page(f"<article><h1>標題</h1>{markup}{PARAGRAPHS}</article>", head=head))


@pytest.mark.parametrize(
    ("markup", "shown"),
    [
        ("10<sup>5</sup> 和 10<sup>−3</sup> 和 2<sup>n+1</sup>", "10^5 和 10^−3 和 2^(n+1)"),
        ("CO<sub>2</sub>", "CO₂"),
        ("10<span class=up>5</span> H<span style='VERTICAL-ALIGN: sub'>2</span>O", "10^5 H₂O"),
        ("10<sup>5</sup>3", "10^(5)3"),
        ("<del>$<span>1,</span><span>990</span></del>", "~~$1,990~~"),
        ("<span class=was>990</span><span class=now>690</span>", "990 690"),
        ("<span class=a>1</span><span class=b>15</span>年", "115年"),
        (
            "<label><input type=radio checked>男</label><input type=radio><label>女</label>",
            "☑男☐女",
        ),
        (
            "<math><mfrac><mn>1</mn><msup><mi>x</mi><mn>2</mn></msup></mfrac></math>",
            r"$\frac{1}{{x}^{2}}$",
        ),
        ("2020<sup><a href='#n3'>3</a></sup>", "2020[3]"),
        ("<del>990</del>690 <s>500</s>300", "~~990~~690 ~~500~~300"),
        ("<span style='text-decoration: line-through'>990</span>690", "~~990~~690"),
        ("<b class=price><i class=old>990</i></b><i class=old>690</i>", "~~990~~690"),
        ("<span class='small line-through'>990</span>690", "~~990~~690"),
        ("<span id=was>990</span><span id=now>690</span>", "~~990~~690"),
        ("<a href=/a class=gone>990</a>現在只要690", "~~990~~現在只要690"),
        ("<a href=/a style='text-decoration:line-through'>990</a>690", "~~990~~690"),
        (
            "<b id=sold><a href=/a>早場</a></b>已經售完，請改訂晚場",
            "~~早場~~已經售完，請改訂晚場",
        ),
        ("於<time datetime=2026-03-15>3月15日</time>舉行", "於3月15日舉行"),
        ("<input type=checkbox>葷<input type=checkbox checked>素", "☐葷☑素"),
        ("<math alttext='x^2'><mi>x</mi><mn>2</mn></math>", "$x^2$"),
    ],
)
def test_what_formatting_says(markup, shown):
    assert f"前面{shown}後面" in story(f"<p>前面{markup}後面</p>", STYLE).text


@pytest.mark.parametrize("tag", ["h3", "label", "bdi", "sup", "section", "sale-price"])
@pytest.mark.parametrize("how", ["style='text-decoration: line-through'", "class=gone"])
def test_css_strikes_out_any_element(tag, how):
    text = story(f"<{tag} {how}>原價990</{tag}><p>特價690</p>", STYLE).text
    assert "~~原價990~~" in text and text.count("~~") == 2


def test_a_table_keeps_its_lists_lines_and_empty_cells():
    rows = (
        "<tr><td></td><th>文件</th><th>費用</th></tr>"
        "<tr><td rowspan=2>成人</td><td><ul><li>護照</li><li>照片</li></ul></td>"
        "<td>1<br>300</td></tr>"
        "<tr><td><p></p></td><td><img alt=免費></td></tr>"
    )
    lines = [" ".join(line.split()) for line in story(f"<table>{rows}</table>").text.splitlines()]
    assert [line for line in lines if line.startswith("| ")] == [
        "| | 文件 | 費用 |",
        "| 成人 | 護照; 照片 | 1 300 |",
        "| 〃 | | 免費 |",
    ]


def test_a_table_keeps_its_icons_fields_and_inner_tables():
    rows = (
        "<tr><th>方案</th><th>甲</th><th>乙</th></tr>"
        "<tr><td>早餐</td><td><i class=check></i></td><td><svg><title>無</title></svg></td></tr>"
        "<tr><td>金額</td><td><input value=4800><input type=hidden value=9></td>"
        "<td><select><option>半票<option selected>全票</select></td></tr>"
        "<tr><td>尺寸</td><td><table><tr><td>大</td><td>小</td></tr></table></td><td>5</td></tr>"
        "<tr class=gone><td>舊</td><td>1</td><td>2</td></tr>"
    )
    lines = [
        " ".join(line.split()) for line in story(f"<table>{rows}</table>", STYLE).text.splitlines()
    ]
    assert [line for line in lines if line.startswith("| ")][1:] == [
        "| 早餐 | [icon: check] | [icon: 無] |",
        "| 金額 | 4800 | 全票 |",
        "| 尺寸 | 大, 小 | 5 |",
        "| ~~舊~~ | ~~1~~ | ~~2~~ |",
    ]


@pytest.mark.parametrize(
    "around",
    [
        "{}",
        "<div>{}</div>",
        "<div class=choices>{}</div>",
        "<form><fieldset><legend>餐點</legend>{}</fieldset></form>",
    ],
)
@pytest.mark.parametrize(
    "choice",
    [
        "<input type=checkbox {}>{}",
        "<label><input type=RADIO {}>{}</label>",
        "<div class=choice><input type=radio {}><label>{}</label></div>",
        "<label><span><input type=checkbox {}></span><span>{}</span></label>",
    ],
)
def test_tick_boxes_outside_a_paragraph(around, choice):
    choices = choice.format("", "葷食") + choice.format("checked", "素食")
    assert "☐葷食☑素食" in "".join(story(around.format(choices)).text.split())


def test_a_menus_switch_is_not_a_tick_box():
    assert "☐" not in story("<div><input type=checkbox id=m><label for=m>☰</label></div>").text


def test_a_table_with_an_inner_table_and_no_headings_keeps_its_columns():
    inner = "<table><tr><td>大</td><td>小</td></tr></table>"
    rows = f"<tr><td>紅茶</td><td></td><td>30</td></tr><tr><td>奶茶</td><td>{inner}</td><td>5</td>"
    text = " ".join(story(f"<table>{rows}</tr></table>").text.split())
    assert "| 紅茶 | | 30 |" in text
    assert "| 奶茶 | 大, 小 | 5 |" in text


def test_a_cell_across_columns_and_a_numbered_list():
    table = (
        "<table><tr><td>館</td><td colspan=2>休</td></tr><tr><td>1</td><td>2</td><td>3</td></tr>"
    )
    text = story(
        f"{table}</table><ol start=3><li>禁止飲食</li><li value=7><p>禁止攝影</p></li></ol>"
    ).text
    assert "| 館 | 休 | ← |" in text
    assert "3. 禁止飲食" in text
    assert "7. 禁止攝影" in text


def test_a_table_in_a_forum_post_keeps_its_empty_cells():
    table = "<table><tr><td></td><td>甲店</td></tr><tr><td>價格</td><td>30</td></tr></table>"
    posts = "".join(
        f"<div class=post>{each}</div>"
        for each in (PARAGRAPHS, "我去比過價了。" * 9 + table, "謝謝")
    )
    assert "| | 甲店 |" in " ".join(read(page(posts), "https://site.test/forum/1").text.split())


@pytest.mark.parametrize(
    ("head", "markup", "dated"),
    [
        (
            "<meta property=article:published_time content=2019-03-15T23:00:00Z>"
            "<meta property=article:modified_time content=2020-01-02>",
            "",
            "Published: 2019-03-15T23:00Z. Updated: 2020-01-02",
        ),
        ('<script type="application/ld+json">{"datePublished": "2019/3/15"}</script>', "", None),
        ("<meta name=DC.Date content=108-03-15>", "", None),
        ("", "<time datetime=2019-03-15>上週</time>", None),
        ("", "<div>發布日期：108-03-15</div>", "Below the headline: 發布日期：108-03-15"),
        ("<meta name=pubdate content=0001-01-01>", "", ""),
    ],
)
def test_a_pages_own_date(head, markup, dated):
    assert story(markup, head).dated == ("Published: 2019-03-15" if dated is None else dated)


def test_the_pages_date_always_reaches_the_model_and_todays_only_with_a_question(bot, web):
    person = bot.person()
    html = page(PARAGRAPHS, head="<meta name=pubdate content=2019-03-15>")
    url = web.file(html.encode(), "text/html; charset=utf-8")
    for words in (url, "那是哪一年的事？", f"{url} 這是多久以前的事？"):
        bot.model.will("回答")
        bot.say(person, words)
    calls = bot.model.calls
    assert ["Published: 2019-03-15" in "".join(call.texts) for call in calls] == [True] * 3
    assert ["It is now" in call.system for call in calls] == [False, True, True]


def test_a_shared_summarys_prompt_is_the_same_whoever_asks_and_whenever(staged, web):
    url, prompts = web.page("標題", "內文。"), []
    for start in (1_800_000_000, 1_900_000_000):
        bot = staged(start)
        bot.say(person := bot.person(), f"/remember 我的編號是 {start}")
        bot.model.will("摘要")
        bot.say(person, url)
        prompts.append(bot.model.sent())
    assert prompts[0] == prompts[1]


@pytest.mark.parametrize("is_clipped", [True, False])
def test_only_a_clipped_video_carries_the_note_of_its_limit(staged, is_clipped):
    def answer(asked):
        refuses = not is_clipped and any("videoMetadata" in part for part in asked.parts)
        return failed(400, "video_metadata is not supported.") if refuses else "摘要"

    bot = staged()
    bot.model.otherwise = answer
    reply = bot.say(bot.person(), "https://youtu.be/abcdefghijk")
    assert "摘要" in reply.text
    assert (bot.texts("content.video_limit", minutes=30) in reply.text) == is_clipped
