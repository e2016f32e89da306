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


def test_a_similar_name_counts_once_it_asks_for_a_card():
    assert kinds(evidence.examine(["https://esunbnak.example/"])) == ["similar"]
    assert examined("https://esunbnak.example/", "付款", CARD).strong


@pytest.mark.parametrize("data", [b"", b"<", b"<![x", b"\0<\xff\xfe" * 99, b"<b>" * 9000])
def test_broken_markup_shows_nothing(data):
    assert pages.read(Download(data, "", "text/html", "no-such-charset")).asks_for == ()
