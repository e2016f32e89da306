"""A link is found, whole and alone, whatever people type round it."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from infra.standins.wordlists import plans
from shared.text import links

A = "https://example.com/a"
B = "https://example.org/b"

OPENERS = [
    "",
    *" \n\t\u3000（(「『【《〈[{<\"'“‘*：:，,。、！？…→👉\u200b\u200e\ufeff\u2060",
    "看這篇",
    "...",
]
CLOSERS = [
    *["", *" \n\r\t\u3000\u00a0）)」』】》〉]}>\"'”’*：，。、！？；～…—•★※©®™°"],
    *[".", ",", "!", "?", ";", ":", "...", "!!", "?!", "~~", "^^", ").", ".)", ":)", "**", "|"],
    *["😀", "❤️", "👍🏽", "🇹🇼", "1️⃣", "ℹ️", "‼️", "㊗️", "①", "ㄏㄏ", "🫠"],
    *"\u200b\u200c\u200d\u200e\u202c\u2060\ufeff\u00ad\u3164\ufffc\U000e0041",
    *[
        "，幫我摘要",
        ",幫我摘要",
        "幫我摘要",
        "請問這是什麼",
        "這篇在講什麼",
        "摘要",
        "謝謝",
        "!好看",
    ],
    *["（很好看）", "(很好看)", "...好看", "~好看", ".然後呢", "?真的嗎"],
]
WHOLE = [
    "https://example.com",
    "http://example.com:8080/",
    "http://127.0.0.1:5000/a",
    "http://[::1]:5000/a",
    "https://例子.台灣/a",
    "https://example.com/a.html?x=1&y=%E5%8F%B0#top",
    "https://example.com?q=1",
    "https://zh.wikipedia.org/wiki/臺灣",
    "https://zh.wikipedia.org/wiki/昭和",
    "https://zh.wikipedia.org/wiki/摘要",
    "https://zh.wikipedia.org/wiki/約翰·藍儂",
    "https://zh.wikipedia.org/wiki/蘋果_(消歧義)",
    "https://zh.wikipedia.org/wiki/長城（電影）",
    "https://zh.wikipedia.org/wiki/Category:台灣",
    "https://ja.wikipedia.org/wiki/ラーメン",
    "https://th.wikipedia.org/wiki/ประเทศไทย",
    "https://fr.wikipedia.org/wiki/Café",
    "https://en.wikipedia.org/wiki/Power_(short)",
    "https://en.wikipedia.org/wiki/Moore's_law",
    "https://example.com/news/iPhone新機發表",
    "https://example.com/news/颱風天可以放假嗎",
    "https://example.com/檔案/報告(1).pdf",
    "https://example.com/search?q=台北+拉麵&page=2",
    "https://example.com/search?q=iPhone新機",
    "https://example.com/search?關鍵字=拉麵",
    "https://example.com/list?filter[post]=1&ids[]=2",
    "https://example.com/app#/x?_g=(time:(from:now,to:now))",
    "https://example.com/~amy/a;b,c",
    "https://www.google.com/maps/@25.03,121.56,15z/data=!3m1!4b1",
    "https://example.com/go?url=https://example.org/b",
    "https://www.google.com/search?q=site:www.example.com",
    "https://web.archive.org/web/2020/https://example.org/b",
    "https://medium.com/@amy/post-1a2b",
    "https://youtu.be/dQw4w9WgXc_",
]


def urls(text):
    return [link.url for link in links.split(text)[0]]


@pytest.mark.parametrize("opener", OPENERS)
def test_nothing_before_a_link_hides_it(opener):
    assert urls(opener + A) == [A]
    assert urls(f"{opener}www.example.com/a") == ["https://www.example.com/a"]


@pytest.mark.parametrize("closer", CLOSERS)
def test_nothing_after_a_link_joins_it_or_is_lost(closer):
    for url in (A, "https://example.com", "https://example.com/a?id=5"):
        assert (urls(url + closer), links.split(url + closer, "")[1]) == ([url], closer)


@pytest.mark.parametrize("url", WHOLE)
def test_an_address_survives_whole(url):
    for text in (url, f"看這篇{url}，幫我摘要", f"（{url}）", f"({url}).", f"[標題]({url})"):
        assert [step.args["url"] for step in plans.route(text)] == [url]


@pytest.mark.parametrize("between", ["、", "，", ",", ";", "|", "", "和", "跟", "還有", "或", "\n"])
def test_two_links_are_told_apart(between):
    assert urls(A + between + B) == [A, B]
    assert urls(f"{A}/台灣{between}{B}") == [f"{A}/台灣", B]
    if between:
        assert urls(f"{A}{between}youtu.be/dQw4w9WgXcQ") == [A, "https://youtu.be/dQw4w9WgXcQ"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("看www.example.com吧", ["https://www.example.com"]),
        ("example.com.tw/a", ["https://example.com.tw/a"]),
        ("1.youtu.be/dQw4w9WgXcQ", ["https://youtu.be/dQw4w9WgXcQ"]),
        ("看這篇 pse.is/5abcd", ["https://pse.is/5abcd"]),
        ("報名表forms.gle/AbC123", ["https://forms.gle/AbC123"]),
        ("請至 fee.example.top/tw 繳費", ["https://fee.example.top/tw"]),
        (
            "fee.example.co.za:8443/tw、docs.rs/a",
            ["https://fee.example.co.za:8443/tw", "https://docs.rs/a"],
        ),
        (f"http://{A}", [A]),
        ("https://HTTP://example.com/a", ["http://example.com/a"]),
        ("-www.example.com", ["https://www.example.com"]),
        ("Https://example.com/a", [A]),
        ("ｈｔｔｐｓ：／／ｅｘａｍｐｌｅ．ｃｏｍ／ａ", [A]),
        ("https：//example.com/a", [A]),
        (f"[{A}]({A})", [A]),
        (f'[x]({A} "title")', [A]),
        (f"_{A}_", [A]),
        (f"`{A}`", [A]),
        (f"{A}幫我看:{B}", [A, B]),
        ("youtu.be/dQw4w9WgXcQ好看嗎", ["https://youtu.be/dQw4w9WgXcQ"]),
        (f"{A}.pdf第三頁說什麼", [f"{A}.pdf"]),
        (f"{A}?id=5好看嗎", [f"{A}?id=5"]),
        (f"{A} {A}", [A]),
        (f"{A} http://EXAMPLE.com/a?utm_source=line#top", [A]),
        (f"{A}/台 {A}/%E5%8F%B0", [f"{A}/台"]),
        (
            "youtu.be/dQw4w9WgXcQ?si=x https://www.youtube.com/watch?v=dQw4w9WgXcQ",
            ["https://youtu.be/dQw4w9WgXcQ?si=x"],
        ),
        (f"{A}?p=1 {A}?p=2", [f"{A}?p=1", f"{A}?p=2"]),
    ],
)
def test_links_in_text(text, expected):
    assert urls(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        *["main.py", "README.md", "run.sh", "報告.pdf", "src/main.py", "node.js/react", "v1.2.3"],
        *["amy@example.com", "amy@www.example.com", "www.amy.chen@example.com", "a@example.com/b"],
        *["main.py/utils.py", "README.md/說明", "2.5mg/kg", "a.m./p.m.", "報告.docx/pdf"],
        *["Mr.Li/Ms.Wu", "100.ml/day"],
        *["ASP.NET/C#", "3.14/2", "https://", "www.", "wwww.好笑", "ftp://www.example.com/a"],
    ],
)
def test_what_is_no_link(text):
    assert links.split(f"看看 {text} 吧") == ([], f"看看 {text} 吧")


@pytest.mark.parametrize(
    ("typed", "first", "second"),
    [
        ("/a幫我摘要", "/a", "/a幫我摘要"),
        ("/a/幫我摘要", "/a/", "/a/幫我摘要"),
        ("/a好看嗎", "/a好看嗎", "/a"),
        ("/news/iPhone新機發表", "/news/iPhone新機發表", "/news/iPhone"),
        ("/wiki/台灣是什麼", "/wiki/台灣是什麼", "/wiki/台灣"),
        ("/wiki/你好，世界", "/wiki/你好，世界", "/wiki/你好"),
        ("/wiki/電影：續集！再見 好看嗎", "/wiki/電影：續集！再見", "/wiki/電影"),
        ("/wiki/你好，世界，幫我摘要", "/wiki/你好", "/wiki/你好，世界"),
        ("/wiki/台灣，其中提到氣候。", "/wiki/台灣", "/wiki/台灣，其中提到氣候"),
        ("/a,thanks", "/a,thanks", "/a"),
    ],
)
def test_both_readings_of_a_path_are_kept(typed, first, second):
    site = "https://example.com"
    assert links.split(site + typed)[0] == [links.Link(site + first, site + second)]


@pytest.mark.parametrize(
    ("text", "length"),
    [
        (f"{A}[短]", "short"),
        (f"[短]{A}", "short"),
        (f"{A} 【詳】", "detail"),
        (f"{A}（详细）", "detail"),
        (f"{A}［ＳＨＯＲＴ］", "short"),
        (f"{A} [ Post ]", "post"),
        (f"{A}(貼文)。", "post"),
        (f"[短\u200b] {A}", "short"),
    ],
)
def test_a_length_tag_is_neither_link_nor_question(text, length):
    (step,) = plans.route(text)
    assert (step.args, step.request) == ({"url": A, "length": length}, "")


def test_the_text_of_a_markdown_link_is_no_length_tag():
    assert plans.route(f"[post]({A})")[0].args == {"url": A}


def test_links_past_the_limit_are_named():
    sent = [f"{A}{n}" for n in range(7)]
    *read, notice = plans.route("、".join(sent))
    assert [step.args["url"] for step in read] == sent[:5]
    assert notice.args["links"].split() == sent[5:]


@settings(max_examples=300)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(OPENERS),
            st.sampled_from(WHOLE),
            st.sampled_from([c for c in CLOSERS if not any("一" <= x <= "鿿" for x in c)]),
        ),
        max_size=4,
    ),
    st.sampled_from([" ", "\n", "、", "。", "😀", "\u200b"]),
)
def test_any_mix_of_links_and_surroundings_gives_the_links(pieces, separator):
    sent = {links.canonical(url): url for _, url, _ in reversed(pieces)}
    expected = list(dict.fromkeys(sent[links.canonical(url)] for _, url, _ in pieces))
    assert urls(separator.join(map("".join, pieces))) == expected
