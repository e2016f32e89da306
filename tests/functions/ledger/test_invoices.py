"""Photos of receipts, and the QR codes of e-invoices."""

import base64

import pytest

from functions.ledger import barcodes
from functions.ledger.kinds.invoices import Invoice
from infra.standins.gemini import called, failed
from tests.support.ledger import change, entries, entry, left_code, photo_of, reading, tell

ITEMS = "許功蓋便當:1:95.5:紅茶:2:20:"
"""In Big5, the first three characters each end in a backslash."""
INVOICE = Invoice("AB12345678", "2026-12-14")
PHOTO = photo_of(left_code(items=b":**********:2:2:0:"), b"**" + ITEMS.encode())
YES = "好，就這樣"


def send(bot, person, photo, *read):
    bot.wait(1)
    bot.model.will(called([("enter_receipt", {})]), reading(*read))
    return bot.send(person.photo(photo))


@pytest.mark.parametrize(
    ("flag", "items"),
    [
        (b"0", ITEMS.encode("cp950")),
        (b"0", ITEMS.encode()),
        (b"1", ITEMS.removesuffix(":").encode()),
        (b"2", base64.b64encode(ITEMS.encode())),
    ],
)
def test_both_codes_are_read_from_a_tilted_photo(flag, items):
    left = left_code(items=b":**********:2:3:" + flag + b":" + items[:5])
    found = barcodes.scan(photo_of(left, b"**" + items[5:]))
    assert found == [barcodes.Scanned(INVOICE, 135, ("許功蓋便當", "紅茶"))]


def test_other_codes_are_no_invoices():
    codes = [b"https://example.com/", left_code(day="1151314"), left_code()[:76], b"**"]
    assert barcodes.scan(photo_of(*codes)) == []
    assert barcodes.parse(left_code(items=b":**********:1:1:2:\xff\xff")).total == 135


def test_the_code_outranks_the_model_and_nothing_is_kept_before_the_tap(bot, person):
    misread = entry("全家", 735, day="2026-12-11", invoice="AB12845678", category="food", photo=1)
    proposal = send(bot, person, PHOTO, misread)
    assert "1. 12/14 全家 $135・餐飲・發票 AB12345678" in proposal.text
    assert entries(bot, person) == []
    bot.tap(person, proposal, YES)
    assert [each.invoice for each in entries(bot, person)] == [INVOICE]


def test_an_invoice_is_never_entered_twice(bot, person):
    one, other = (send(bot, person, PHOTO, entry("全家", 135)) for _ in range(2))
    bot.tap(person, one, YES)
    bot.tap(person, other, YES)
    assert "已經記過了" in send(bot, person, PHOTO, entry("全家", 135)).text
    typed = entry("全家", 135, invoice="ab-12345678", day="2026-11-02")
    assert "已經記過了" in tell(bot, person, "發票", typed).text
    assert len(entries(bot, person)) == 1
    tell(bot, person, "上一期的", typed | {"day": "2026-10-31"})
    assert len(entries(bot, person)) == 2


def test_each_invoice_is_one_entry_however_the_model_counts(bot, person):
    items = [entry("便當", 95, photo=1), entry("紅茶", 40, photo=1), entry("停車", 30)]
    lines = send(bot, person, PHOTO, *items).text.splitlines()[-2:]
    assert lines == ["1. 12/14 便當 $135・其他・發票 AB12345678", "2. 12/15 停車 $30・其他"]
    two = photo_of(left_code(), left_code("CD00000001", total=9, buyer="12345675"))
    proposal = send(bot, person, two, entry("郵票", 90, invoice="CD00000001", photo=1))
    assert "12/14 郵票 $9・其他・發票 CD00000001（有統編）" in proposal.text
    assert "12/14 $135" in proposal.text


def test_the_model_reads_what_has_no_code_or_no_total(bot, person):
    receipt = entry("ラーメン", 1200, currency="JPY", photo=1)
    assert "1. 12/15 ラーメン $246" in send(bot, person, photo_of(), receipt).text
    overseas = photo_of(left_code(total=0))
    assert "1. 12/14 訂閱 $390" in send(bot, person, overseas, entry("訂閱", 390)).text
    assert "沒看到可以記的帳" in send(bot, person, photo_of()).text


def test_a_code_is_enough_when_the_model_fails(bot, person):
    bot.say(person, "/記帳")
    bot.wait(1)
    bot.model.otherwise = failed(403, "No.")
    assert "1. 12/14 許功蓋便當、紅茶 $135" in bot.send(person.photo(PHOTO)).text


def test_an_invoice_can_join_the_entry_that_was_typed_for_it(bot, person):
    bot.say(person, "/spend 135 昨天午餐")
    assert "金額相同的帳：12/14 午餐" in send(bot, person, PHOTO, entry("全家", 135)).text
    bot.model.will('{"means": "correct"}', reading(change(invoice="AB12345678")))
    bot.tap(person, bot.say(person, "是同一筆", to="memory"), YES)
    assert [(each.text, each.invoice) for each in entries(bot, person)] == [("午餐", INVOICE)]


def test_a_group_quotes_the_photo_and_splits_it(bot, family):
    bot.post(photo := family[1].photo(PHOTO))
    bot.model.will(reading(entry("晚餐", 1, shares=["me", "哥哥", "妹妹"], photo=1)))
    proposal = bot.say(family[0], "/記帳 我們三個平分", quote=photo["message"]["id"])
    assert "媽媽 $45、哥哥 $45、妹妹 $45" in proposal.text
    assert entries(bot, family[0]) == []


def test_a_doubt_about_a_photo_still_ends_in_a_proposal(bot, person, feeds):
    feeds.rates.clear()
    receipt = entry("ラーメン", 1200, currency="JPY", photo=1)
    assert "查不到" in send(bot, person, photo_of(), receipt).text
    assert YES in tell(bot, person, "250", receipt | {"charged": "250"}).labels
    assert "inlineData" in bot.model.sent()
