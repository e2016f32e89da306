"""What is read from a page, and which pages are walls."""

import codecs

import pytest

from functions.content.parsing import parse
from shared.clients.fetch import Download
from shared.outcomes import StepError
from tests.support.web import PARAGRAPH, article

STORY = [f"第{number}段說的是另一件事。{PARAGRAPH * 2}" for number in "一二三四"]
PARAGRAPHS = "".join(f"<p>{each}</p>" for each in STORY)
SCRIPT = "<script src='/app.js'></script>"
PASSWORD = "<form><input name=user><input type=password></form>"


def page(body, title="標題", head=""):
    return (
        f"<!doctype html><html><head><title>{title}</title>{head}</head><body>{body}</body></html>"
    )


def read(html, url="https://site.test/a", content_type="text/html; charset=utf-8"):
    data = html.encode() if isinstance(html, str) else html
    return parse(Download.of(data, url, {"Content-Type": content_type}))


def is_preview(reading):
    return [each.key for each in reading.omissions] == ["content.preview_only"]


def test_an_article_without_its_surroundings():
    comments = f"<div id=comments>{'<div class=comment><p>讀者的留言在這裡。</p></div>' * 3}</div>"
    body = f"<nav><a href=/>首頁</a></nav><article>{PARAGRAPHS}</article>{comments}"
    reading = read(page(f"{body}<footer>版權所有</footer><script>var 程式</script>"))
    assert (reading.title, reading.text, reading.cut) == ("標題", "\n".join(STORY), False)


def headlines(count):
    return "".join(
        f"<li><h3><a href='/news/{n}'>別篇標題{n}</a></h3>"
        f"<p>別篇{n}的開頭。{PARAGRAPH * 3}</p></li>"
        for n in range(count)
    )


def test_teasers_do_not_outweigh_a_short_story():
    text = read(page(f"<div><h1>快訊</h1><p>{STORY[0]}</p></div><ul>{headlines(9)}</ul>")).text
    assert STORY[0] in text
    assert "別篇" not in text


def test_a_very_short_story_comes_without_the_menu():
    assert read(article("快訊", "明天放假。")).text == f"快訊\n明天放假。{PARAGRAPH}"


def test_a_front_page_is_its_teasers():
    assert "別篇8的開頭" in read(page(f"<ul>{headlines(9)}</ul>")).text


@pytest.mark.parametrize("box", ["<div class=entry-content>{}</div>", "<article><h1>書單</h1>{}"])
def test_an_article_that_is_a_list_of_links_keeps_them(box):
    items = headlines(4).replace("li>", "section>")
    assert "別篇3的開頭" in read(page(box.format(PARAGRAPHS + items))).text


def test_references_are_left_out():
    cited = "".join(
        f"<li><a href='#r{n}'>^</a><cite>某書第{n}卷，某出版社</cite></li>" for n in range(9)
    )
    assert read(page(f"<article>{PARAGRAPHS}<ol>{cited}</ol></article>")).text == "\n".join(STORY)


def test_a_table_of_data_stays_a_table_and_one_for_layout_does_not():
    prices = "<table><tr><th>品名</th><th>價格</th></tr><tr><td>蘋果</td><td>30</td></tr></table>"
    text = read(page(f"<table><tr><td>{PARAGRAPHS}{prices}</td></tr></table>")).text
    assert text.splitlines()[:4] == STORY
    assert "| 蘋果 | 30 |" in text


POSTS = [
    f"請問筆電一直過熱該怎麼辦？{PARAGRAPH * 8}",
    "先清風扇的灰塵。",
    "換散熱膏就好了，我上週才換。",
    "謝謝，解決了",
]
FORUMS = {
    "/forum/viewtopic.php?t=1": (
        "<div class='post bg{n}'><dl class=profile><dd class=posts>文章數: {n}</dd></dl>"
        "<div class=postbody><div class=content>{text}</div></div></div>"
    ),
    "/thread-12-1-1.html": (
        "<div id=post_{n}><table class=plhin><tr><td class=pls>積分 {n}</td><td class=plc>"
        "<table><tr><td class=t_f>{text}</td></tr></table></td></tr></table></div>"
    ),
    "/threads/hot.12/": (
        "<article class=message><div class=message-user>會員</div>"
        "<article class=message-body><div class=bbWrapper>{text}</div></article></article>"
    ),
    "/t/hot/12": "<noscript><div class=crawler><div class=post>{text}</div></div></noscript>",
    "/C.php?sn=12": "<article><div class=post-text>{text}</div></article>",
}


@pytest.mark.parametrize("path", FORUMS)
def test_a_thread_keeps_every_post_once_and_in_order(path):
    body = "".join(FORUMS[path].format(n=n, text=text) for n, text in enumerate(POSTS))
    text = read(page(f"<h1>筆電過熱</h1>{body}{SCRIPT}"), f"https://site.test{path}").text
    assert [text.count(post) for post in POSTS] == [1] * len(POSTS)
    assert sorted(POSTS, key=text.index) == POSTS


def test_replies_marked_as_comments_are_kept_when_the_page_says_it_is_a_forum():
    replies = "".join(f"<div class=comment><p>{text}</p></div>" for text in POSTS[1:])
    head = '<script type="application/ld+json">{"@type": "QAPage"}</script>'
    text = read(
        page(f"<article><p>{POSTS[0]}</p></article><div id=comments>{replies}", head=head)
    ).text
    assert [text.count(post) for post in POSTS] == [1] * len(POSTS)


def test_a_bulletin_board_post_with_its_pushes():
    pushes = "".join(
        f"<div class=push><span>推 </span><span>user{n}</span><span>: {text}</span></div>"
        for n, text in enumerate(POSTS[1:])
    )
    body = f"<div id=main-content class='bbs-screen bbs-content'>{POSTS[0]}\n--\n{pushes}</div>"
    text = read(page(body), "https://site.test/bbs/NB/M.1.A.html").text
    assert [text.count(post) for post in POSTS] == [1] * len(POSTS)


@pytest.mark.parametrize(
    "html",
    [
        PARAGRAPHS,
        f"<html><body><div>頁首</div></body></html>{PARAGRAPHS}",
        f"<?xml version='1.0' encoding='utf-8'?>\n{page(PARAGRAPHS)}",
        page("<font>" * 400 + PARAGRAPHS),
        page("<pre>" + PARAGRAPHS.replace("</p>", "\x0b\0&#1;&#xFFFF;</p>")),
    ],
    ids=["fragment", "early end", "xhtml", "unclosed tags", "control characters"],
)
def test_untidy_markup(html):
    text = read(html).text
    assert [each for each in STORY if each in text] == STORY


def test_what_is_nested_too_deep_to_parse_is_said_to_be_cut():
    assert read(page(PARAGRAPHS + "<div>" * 3000 + "結尾")).cut


@pytest.mark.parametrize(
    ("codec", "mark", "meta", "header"),
    [
        ("cp950", b"", "big5", ""),
        ("cp950", b"", "", "big5"),
        ("cp950", b"", "", ""),
        ("cp950", b"", "big5", "utf-8"),
        ("gb18030", b"", "gbk", ""),
        ("utf-8", b"", "big5", "utf-8"),
        ("utf-8", b"", "", "no-such-charset"),
        ("utf-8", codecs.BOM_UTF8, "", "iso-8859-1"),
        ("utf-16-le", codecs.BOM_UTF16_LE, "utf-8", ""),
    ],
)
def test_charsets(codec, mark, meta, header):
    html = page(PARAGRAPHS, head=f"<meta charset={meta}>" * bool(meta))
    reading = read(
        mark + html.encode(codec), content_type="text/html" + f"; charset={header}" * bool(header)
    )
    assert (reading.title, reading.text) == ("標題", "\n".join(STORY))


def test_a_big5_page_with_a_character_that_only_windows_has():
    html = page("<p>恒春裏面的碁石館</p>", head="<meta charset=big5>").encode("cp950")
    assert read(html, content_type="text/html").text == "恒春裏面的碁石館"


@pytest.mark.parametrize(
    ("title", "body", "path", "key"),
    [
        ("登入 | 某網站", f"<p>歡迎回來，忘記密碼了嗎？</p>{PASSWORD}", "/a", "login"),
        ("Log in to Example", "<p>Welcome back. Forgot your password?</p>", "/a", "login"),
        ("Example", f"<p>{PARAGRAPH * 9}</p>{PASSWORD}", "/accounts/login/", "login"),
        ("某論壇", "<p>您沒有權限。請先登入。</p>", "/a", "login"),
        ("Example", "<p>You must log in to continue.</p>", "/a", "login"),
        (
            "看板",
            "<p>本網站已依網站內容分級規定處理，您是否已滿十八歲？</p>",
            "/ask/over18",
            "login",
        ),
        ("404 Not Found", "<h1>Not Found</h1><hr>nginx", "/a", "error_page"),
        ("找不到網頁 - 某新聞", f"<p>{PARAGRAPH * 3}</p>", "/a", "error_page"),
        ("某新聞", "<p>很抱歉，這篇文章已被刪除。</p><p>五秒後回到首頁。</p>", "/a", "error_page"),
        ("Example", "<p>Sorry, this page isn't available.</p>", "/a", "error_page"),
        ("Just a moment...", f"<p>Ray ID: 8f3a. {'Please stand by. ' * 9}</p>", "/a", "empty"),
        (
            "App",
            f"<noscript>Please enable JavaScript to run this app.</noscript>{SCRIPT}",
            "/a",
            "empty",
        ),
        ("App", f"<div id=root>Loading…</div>{SCRIPT}", "/a", "empty"),
        (
            "App",
            f"<nav><a href=/>首頁</a></nav><div id=root></div>"
            f"<footer>© 2026 某某股份有限公司 版權所有，未經同意不得轉載</footer>{SCRIPT}",
            "/a",
            "empty",
        ),
        (
            "App",
            f"<div id=root></div><footer>客服電話 02-2345-0000，{PARAGRAPH}</footer>{SCRIPT}",
            "/a",
            "empty",
        ),
        ("", "", "/a", "empty"),
    ],
)
def test_walls(title, body, path, key):
    with pytest.raises(StepError) as raised:
        read(page(body, title), f"https://site.test{path}")
    assert raised.value.key == f"content.{key}"


@pytest.mark.parametrize(
    ("title", "text"),
    [
        ("普發現金今起登記", "財政部表示，民眾請先登入官網填寫帳號，款項將在五個工作天內入帳。"),
        ("登入失敗怎麼辦？", "健保署今天說明，系統已在中午修復，民眾重新開啟程式即可使用。"),
        (
            "售票網站當機 歌迷只見「找不到網頁」",
            "演唱會門票今天中午開賣，大批歌迷湧入後只看到找不到網頁的訊息，主辦單位已道歉。",
        ),
        (
            "500 - the number of jobs a mill will cut",
            "The mill will close its second line in May, its owner said.",
        ),
        (
            "Access denied: reporters barred from court",
            "Three reporters were turned away from the hearing on Monday.",
        ),
        (
            "Log in to vote, council tells residents",
            "Residents can choose the park's new name online until Friday.",
        ),
        ("Just a moment of calm", "The lake froze overnight, and for an hour nobody came."),
        ("颱風快訊", "台北市宣布明天停止上班、停止上課。"),
    ],
)
def test_short_news_is_no_wall_whatever_it_is_about(title, text):
    body = f"<header>{PASSWORD}</header><article><h1>{title}</h1><p>{text}</p></article>{SCRIPT}"
    assert text in read(page(body, title)).text


def test_a_long_article_named_like_a_wall():
    body = f"<article>{PARAGRAPHS}<p>{PARAGRAPH * 9}</p></article>"
    assert STORY[0] in read(page(body, "404 Not Found - HTTP"), "https://site.test/wiki/Login").text


def test_a_few_words_on_a_page_with_no_scripts_are_its_content():
    assert read(page("<p>今日公休</p>")).text == "今日公休"


def test_the_opening_ahead_of_a_login_is_marked_as_a_preview():
    reading = read(page(f"<article><p>{STORY[0]}</p><p>登入後繼續閱讀全文</p></article>"))
    assert is_preview(reading)
    assert STORY[0] in reading.text


def test_a_social_post_is_read_from_its_preview_but_its_login_page_is_not():
    html = page(SCRIPT, head="<meta property='og:description' content='今天的拉麵'>")
    reading = read(html, "https://www.threads.com/@someone/post/abc")
    assert (reading.text, is_preview(reading)) == ("今天的拉麵", True)
    with pytest.raises(StepError, match=r"content\.login"):
        read(html, "https://www.instagram.com/accounts/login/")
