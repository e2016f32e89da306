"""A scam warning stays with a link that is saved."""

import pytest

from tests.support.library import shelve
from tests.support.web import PHISHING


@pytest.mark.parametrize("how", ["with the link", "after the link", "quoting the warning"])
def test_a_saved_scam_is_warned_of_wherever_it_shows(bot, web, how):
    person, url = bot.person(), web.file(PHISHING)
    bot.model.will("請支付運費", "芒果的摘要")
    if how == "with the link":
        saved = bot.say(person, f"/save {url}")
    elif how == "after the link":
        bot.say(person, url)
        saved = bot.say(person, "/save")
    else:
        warned = bot.say(person, url)
        bot.say(person, web.page("芒果"))
        saved = bot.say(person, "/save", quote=warned.ids[0])
    again = bot.say(person, f"/save {url}")
    for reply in (saved, again, bot.say(person, "/search 運費"), bot.say(person, "/list")):
        assert bot.texts("scam.heading") in reply.text and "自稱「中華郵政」" in reply.text
        assert reply.text.count("165") == 1 and url not in reply.text and reply.links == []
    assert saved.text.startswith("🚨") and "包裹重新配送" not in reply.text
    bot.model.will("VERDICT: scam\n理由")
    assert bot.tap(person, reply, "查證").text.startswith(bot.texts("ruling.scam"))


def test_a_bookmark_stored_without_a_warning_is_judged_by_its_address(bot):
    person = bot.person()
    shelve(bot, person, "郵局", url="https://post.gov.tw.parcel.example/")
    listed = bot.say(person, "/list")
    assert "真正的網域卻是 parcel[.]example" in listed.text and listed.links == []
