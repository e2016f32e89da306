"""The signs of a scam, as pure functions. Made-up hosts end in .example or .test."""

import pytest

from shared import evidence
from shared.clients.fetch import Download
from shared.evidence import domains, pages

CARD = '<form><label for="a">信用卡卡號</label><p><b>*</b><input id="a"></form>'


def kinds(found):
    return [sign.kind for sign in found.signs]


def examined(url, title, body, encoding="utf-8"):
    html = f"<meta charset={encoding}><title>{title}</title>{body}".encode(encoding)
    return evidence.examine([url], pages.read(Download(html, url, "text/html")))


@pytest.mark.parametrize(
    ("url", "kind"),
    [
        ("https://www.post.gov.tw.parcel.example/a", "disguised"),
        ("https://mvdis-gov-tw.example/", "disguised"),
        ("https://tax.gov.tw.refund.test/", "disguised"),
        ("https://www.esunbank.com.tw@login.example/", "disguised"),
        ("https://www.example.com@login.example/", "disguised"),
        ("https://fetc.net.tw.zz/", "disguised"),
        ("https://WWW.PAYPA1.example./", "look_alike"),
        ("https://ta1shinbank.example/", "look_alike"),
        ("https://" + "раураl".encode("idna").decode() + ".example/", "look_alike"),
        ("https://shоp.example/", "mixed_alphabets"),
    ],
)
def test_a_deceptive_address_is_enough(url, kind):
    found = evidence.examine([url])
    assert found.strong and kind in kinds(found)


@pytest.mark.parametrize(
    "url",
    [
        "https://www.post.gov.tw/",
        "https://ebank.esunbank.com.tw/",
        "https://www-post-gov-tw.translate.goog/",
        "https://www.apple.com.cn/",
        "https://news.example/post.gov.tw?from=paypal.com",
        "https://robot.com.tw/",
        "https://cofacts.g0v.tw/",
        "https://john.doe@files.example/",
        "https://example-bot.com.tw/",
        "https://netflix.fans.example/",
        "https://中文.example/",
        "https://пример.example/",
        "http://192.0.2.1/",
        "https://xn--.example/",
        "https://[",
    ],
)
def test_an_ordinary_address_is_not(url):
    assert not evidence.examine([url]).strong


def test_the_real_domain_is_the_registered_one_at_the_end_of_the_redirects():
    found = evidence.examine(["https://short.example/a", "https://a.b.example.com.tw/"])
    assert (found.domain, kinds(found)) == ("example.com.tw", ["redirected"])
    assert domains.host_of("https://xn--fiq228c.example/") == "中文.example"


@pytest.mark.parametrize("encoding", ["utf-8", "big5"])
@pytest.mark.parametrize(
    ("title", "body", "asked"),
    [
        ("中華郵政｜包裹重新配送", CARD, "asks_card"),
        ("遠通電收 欠費繳納", '<input autocomplete="cc-number">', "asks_card"),
        ("登入 - 臺灣銀行網路銀行", '簡訊驗證碼<input name="x">', "asks_code"),
        ("登入", '<h1>國泰世華銀行</h1><input type="PASSWORD">', "asks_password"),
    ],
)
def test_posing_as_an_institution_and_asking_for_secrets(title, body, asked, encoding):
    found = examined("https://pay.example/", title, body, encoding)
    assert found.strong and kinds(found) == ["claims", asked]


@pytest.mark.parametrize(
    ("url", "title", "body"),
    [
        ("https://firstbank.example/", "Sign in", '<input type="password">'),
        ("https://shop.example/", "結帳｜好物商店", CARD),
        ("https://shop.example/", "國泰世華卡友95折｜好物商店", CARD),
        ("https://www.cathaybk.com.tw/", "國泰世華銀行", CARD + '<input type="password">'),
        ("https://forum.example/", "中華郵政 - 論壇", '<input type="password">' + "<p>討論" * 900),
        ("https://news.example/", "中華郵政", '別給卡號<input type="search">圖形驗證碼<input>'),
    ],
)
def test_a_shop_a_bank_and_an_article_get_no_warning(url, title, body):
    assert not examined(url, title, body).strong


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("【中華郵政】包裹配送", "中華郵政"),
        ("中華郵政包裹補繳運費 | 線上付款", "中華郵政"),
        ("衛生福利部中央健康保險署 | 退費", "衛生福利部"),
        ("經濟部", "經濟部"),
        ("台電 電費催繳", "台電"),
        ("歡迎使用玉山銀行網路銀行", "玉山銀行"),
        ("台新國際商業銀行", "台新銀行"),
        ("國泰世華網路銀行登入 | CUBE", "國泰世華"),
        ("7-ELEVEN賣貨便", "賣貨便"),
    ],
)
def test_the_warning_gives_the_name_that_the_page_took(title, name):
    found = examined("https://pay.example/", title, CARD)
    assert found.strong and found.signs[0].other == name


@pytest.mark.parametrize(
    ("title", "body"),
    [
        ("台電：明年電價不漲 | 某新聞網", "簡訊驗證碼<input>" + "<p>內文" * 900),
        ("玉山銀行 | 標籤 | 某新聞網", "簡訊驗證碼<input>" + "<p>內文" * 900),
        ("衛福部：流感疫苗開打", '<input type="password">'),
        ("台電大樓站美食地圖", CARD),
        ("結帳 - PayPal - 好物商店", CARD),
        ("Pay with PayPal", CARD),
        ("Etagere Shop", CARD),
        ("", "<svg><title>PayPal</title></svg>" + CARD),
    ],
)
def test_a_mention_is_no_claim(title, body):
    assert "claims" not in kinds(examined("https://site.example/", title, body))


def test_a_backslash_ends_the_host_as_it_does_in_a_browser():
    found = evidence.examine(["https://pay.example\\@www.post.gov.tw/"])
    assert (found.domain, kinds(found)) == ("pay.example", [])


@pytest.mark.parametrize(
    ("host", "expected"),
    [
        ("mvdis-gov.example", ["similar"]),
        ("post.govtw.example", ["similar"]),
        ("esunbanktw.example", ["similar"]),
        ("watergovernance.example", []),
        ("post.gov.hk", []),
    ],
)
def test_a_name_that_runs_on_is_similar(host, expected):
    assert kinds(evidence.examine([f"https://{host}/"])) == expected


def test_a_misspelled_name_counts_once_it_asks_for_a_card():
    assert kinds(evidence.examine(["https://esunbnak.example/"])) == ["similar"]
    assert examined("https://esunbnak.example/", "付款", CARD).strong


@pytest.mark.parametrize("data", [b"", b"<", b"<![x", b"\0<\xff\xfe" * 99, b"<b>" * 9000])
def test_broken_markup_shows_nothing(data):
    assert pages.read(Download(data, "", "text/html", "no-such-charset")).asks_for == ()
