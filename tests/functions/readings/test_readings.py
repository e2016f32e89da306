"""Keeping and listing health readings, as a user meets them."""

import json

import pytest

from functions.readings import RECENT
from infra.standins import offline_model
from infra.standins.gemini import called
from tests.support import media
from tests.support.reminders import DAY
from tests.support.samples import image


def tell(bot, person, words, *entries, topic="change", **fields):
    bot.model.will(json.dumps({"topic": topic, "entries": entries, **fields}))
    return bot.say(person, words, to="readings")


def add(measure, *values, **fields):
    return {"action": "add", "measure": measure, "values": values, **fields}


def test_readings_are_listed_by_period_with_their_mean_and_no_judgement(monday):
    bot = monday()
    person = bot.person()
    kept = tell(bot, person, "血壓128/82 心跳70", add("blood_pressure", 128, 82), add("pulse", 70))
    assert "血壓 1/4 10:00 128/82 mmHg" in kept.text and "復原" in kept.labels
    tell(bot, person, "上個月1號 150/95", add("blood_pressure", 150, 95, day="2026-12-01"))
    bot.wait(DAY)
    tell(bot, person, "昨晚 131/85", add("blood_pressure", 131, 85, day="2027-01-04", note="晚上"))
    period = {"first_day": "2027-01-04", "measures": ["blood_pressure"]}
    listed = tell(bot, person, "這週血壓正常嗎", topic="judge", **period).text
    assert "血壓：2 筆\n平均 129.5/83.5，範圍 128–131 / 82–85" in listed
    assert "1/4 131/85 mmHg 晚上" in listed and "不會判斷" in listed
    assert "150" not in listed and "脈搏" not in listed
    assert "沒有" in bot.say(bot.person(), "/readings").text


def test_a_correction_changes_one_figure_of_one_reading(monday):
    bot = monday()
    person = bot.person()
    tell(bot, person, "體重62", add("weight", 62))
    tell(bot, person, "前天 63", add("weight", 63, day="2027-01-02", time="07:30"))
    tell(bot, person, "剛剛那筆是61.5", {"action": "change", "number": 1, "values": [61.5]})
    assert "1/2 07:30 61.5 kg\n1/4 10:00 62 kg" in bot.say(person, "/readings").text


def test_the_last_one_entered_can_be_corrected_however_early_its_date(monday):
    bot = monday()
    person = bot.person()
    tell(bot, person, "這週的體重", *[add("weight", 62)] * RECENT)
    bot.wait(60)
    tell(bot, person, "上個月1號 65", add("weight", 65, day="2026-12-01"))
    changed = tell(bot, person, "是66", {"action": "change", "number": 1, "values": [66]})
    assert "2026/12/1 66 kg" in changed.text


def test_in_a_group_the_model_can_tell_which_readings_are_the_users(monday):
    bot = monday()
    mother, father = bot.group()
    tell(bot, mother, "@小幫手 血壓120/80", add("blood_pressure", 120, 80))
    tell(bot, father, "@小幫手 血壓140/90", add("blood_pressure", 140, 90))
    tell(bot, mother, "@小幫手 我的是125才對")
    assert "140/90 mmHg | entered by another member" in bot.model.sent()
    assert "120/80 mmHg | entered by the user" in bot.model.sent()


@pytest.mark.parametrize(
    ("entry", "question"),
    [
        (add("blood_pressure", 128), "各是多少"),
        (add("blood_pressure", 82, 128), "不太像"),
        (add("temperature", 365), "不太像"),
        (add("blood_sugar", 5.6), "單位"),
        (add("weight", 60, day="2027-01-05"), "還沒到"),
        ({"action": "delete", "number": 9}, "哪一筆"),
    ],
)
def test_a_doubtful_entry_is_asked_about_and_nothing_is_kept(monday, entry, question):
    bot = monday()
    person = bot.person()
    assert question in tell(bot, person, "記一下", add("pulse", 70), entry).text
    assert "沒有" in bot.say(person, "/readings").text


def test_a_photo_only_proposes(monday):
    bot = monday()
    person = bot.person()
    bot.model.will("血壓計")
    photo = person.photo(image())
    bot.send(photo)
    bot.model.will(json.dumps({"topic": "change", "entries": [add("blood_pressure", 135, 88)]}))
    card = bot.say(person, "記下來", to="readings", quote=photo["message"]["id"])
    assert "135/88" in card.text and "沒有" in bot.say(person, "/readings").text
    bot.tap(person, card, "好，就這樣")
    assert "135/88" in bot.say(person, "/readings").text


def test_a_photo_of_a_meter_is_proposed_unasked(bot, person):
    read = {"topic": "change", "entries": [add("blood_pressure", 156, 92)]}
    bot.model.will(called([("enter_readings", {})]), json.dumps(read))
    card = bot.send(person.photo(media.image()))
    assert bot.model.calls[-1].blobs
    assert "156/92" in bot.tap(person, card, "好，就這樣").text


def test_two_members_readings_are_not_averaged_together(bot, family):
    for member, weight in zip(family, (50, 80), strict=False):
        tell(bot, member, f"@小幫手 體重{weight}", add("weight", weight))
    listed = bot.say(family[0], "/readings").text
    assert listed.count("體重：1 筆") == 2 and "平均" not in listed


def test_the_offline_model_keeps_and_lists(monday):
    bot = monday()
    person = bot.person()
    bot.model.otherwise = bot.model.triage_otherwise = offline_model.respond
    bot.say(person, "血壓 128/82")
    assert "128/82" in bot.say(person, "這個月的血壓").text
