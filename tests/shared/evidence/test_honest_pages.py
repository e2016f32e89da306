"""Model-written honest pages that name an institution or have a login."""

import pytest

from tests.shared.evidence.test_evidence import CARD, examined, kinds

LOGIN = '<form><label>帳號<input name="u"></label><label>密碼<input type="password"></label></form>'
CODE = '<label>手機號碼<input name="m"></label><label>簡訊驗證碼<input name="c"></label>'
ARTICLE = "<p>步調緩慢，角色卻很立體，適合週末在家一口氣看完。" * 80


def field(label):
    return f'<form><label>{label}<input name="n"></label></form>'


PAGES = [
    ("clinic", "安心診所 | 全民健保特約", "<h1>網路掛號</h1>" + field("健保卡卡號")),
    ("pharmacy", "慢箋預約領藥", "<h1>健保署特約 康康藥局</h1>" + CODE),
    ("exam", "中華郵政職階人員甄試", "<p>本甄試由研訓院受託辦理。" + LOGIN),
    ("exam-fee", "台電新進僱員甄試 | 線上繳費", "<p>報名費 1,000 元。" + CARD),
    ("review", "Netflix | 週末影評", f"<h1>本月片單</h1>{ARTICLE}<div hidden>{CODE}</div>"),
    ("forum", "Netflix - 追劇討論區", "<h1>Netflix</h1><p>還沒有文章。" + LOGIN),
    ("wiki", "中華郵政", ARTICLE + LOGIN + CODE),
    ("course", "勞動部產業人才投資方案 | 學員登入", LOGIN),
    ("grant", "經濟部中小企業數位轉型補助申請", field("統一編號") + CODE),
    ("union", "台灣電力工會 會員專區", LOGIN),
    ("travel", "玉山銀行卡友專案 | 遠方旅行社", "<p>刷卡享九五折。" + CARD),
    ("shop", "國泰世華 線上付款", "<h1>好物商店 訂單 1024</h1>" + CARD),
    ("gifts", "Netflix 禮物卡 | 點數小舖", CARD),
    ("charity", "捐款 - 小樹基金會", "<h1>衛福部核准勸募</h1>" + CARD),
    ("garage", "監理站委託代檢 大順汽車", field("車牌號碼") + CODE),
    ("tracking", "郵局包裹查詢", "<p>輸入單號，一次查十家物流。" + LOGIN),
    ("library", "借閱查詢 | 內政部員工圖書室", field("借書證卡號") + LOGIN),
    ("tax", "國稅局報稅試算｜誠信記帳士事務所", LOGIN),
    ("shopee-helper", "Shopee 賣家出貨小工具", CODE + CARD),
    ("sandbank", "Checkout | Sandbank Surf", CARD),
    ("postmail", "Webmail", LOGIN),
    ("firstbank", "Activate your card", CARD + CODE),
]


@pytest.mark.parametrize(("host", "title", "body"), PAGES, ids=[page[0] for page in PAGES])
def test_an_honest_page_gets_no_forced_verdict(host, title, body):
    assert not examined(f"https://{host}.example/", title, body).strong


def test_a_doubtful_page_still_shows_its_signs():
    found = examined("https://pay.example/", "中華郵政 國際快捷關稅代收", CARD)
    assert (found.strong, kinds(found)) == (False, ["mentions", "asks_card"])


@pytest.mark.parametrize("label", ["健保卡卡號", "悠遊卡號", "Library card number", "id_card_no"])
def test_only_a_payment_card_is_a_sign(label):
    assert kinds(examined("https://site.example/", "申請", field(label))) == []
