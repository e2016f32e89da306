"""The ledger's model answers, and invoices to photograph."""

import io
import json
from datetime import datetime
from zoneinfo import ZoneInfo

import zxingcpp
from PIL import Image

from functions.ledger.kinds import Entry
from tests.support.kept import draft, kept

NOON = datetime(2026, 12, 15, 12, 1, tzinfo=ZoneInfo("Asia/Taipei")).timestamp()


def entry(text="", amount="", **details):
    for side in ("payers", "shares"):
        details[side] = [{"name": n} if isinstance(n, str) else n for n in details.get(side, ())]
    return {"text": text, "amount": str(amount), **details}


def change(number=1, **details):
    return entry(action="change", number=number, **details)


def reading(*entries, **others):
    return json.dumps({"entries": entries, **others})


def tell(bot, person, words, *entries, **others):
    """Says it to the ledger, whose model reads it as given."""
    bot.wait(1)
    bot.model.will(reading(*entries, **others))
    return bot.say(person, "@小幫手 " * bool(person.group) + words, to="ledger")


def ask(bot, person, /, topic="spent", **question):
    return tell(bot, person, "查帳", questions=[{"topic": topic, **question}])


def entries(bot, person):
    return kept(bot, person, Entry)


def balances(bot, person):
    members = Entry.members(draft(bot, person).archive)
    return {each.person.label(bot.texts): each.balance for each in members}


def left_code(number="AB12345678", day="1151214", total=135, buyer="00000000", items=b""):
    head = f"{number}{day}4821{0:08x}{total:08x}{buyer}24536806{'A' * 22}=="
    return head.encode() + items


def photo_of(*codes):
    """A tilted JPEG with these QR codes side by side."""
    page = Image.new("L", (420 * len(codes) + 100, 700), "white")
    for number, code in enumerate(codes):
        drawn = zxingcpp.create_barcode(code, zxingcpp.BarcodeFormat.QRCode).to_image(scale=6)
        page.paste(Image.frombytes("L", drawn.shape[::-1], bytes(drawn)), (60 + 420 * number, 150))
    page.rotate(7, Image.Resampling.BICUBIC, fillcolor="white").save(saved := io.BytesIO(), "JPEG")
    return saved.getvalue()
