"""Linking a relative, and what they are told."""

import json
import re
from urllib.parse import unquote

import pytest

from tests.functions.reminders.test_looking_after import PILLS, pushed_to, until
from tests.functions.reminders.test_with_other_features import photograph
from tests.support.reminders import DAY, add, ask, at, reading
from tests.support.stored import everything_stored

WATCH = {"action": "watch", "numbers": [1], "minutes": 30}
DONE = {"action": "done", "numbers": [1]}


@pytest.fixture
def invited(monday):
    """A bot, a person with two reminders, their daughter, and what her link would send."""
    bot = monday(real_ticks=True)
    mother, daughter = bot.person(), bot.person()
    bot.line.names = {mother.user: "阿母", daughter.user: "小美"}
    ask(bot, mother, "吃藥", PILLS, add("秘密", repeat="days", times=["20:30"]))
    invitation = ask(bot, mother, "我如果沒吃就跟我女兒講", WATCH).text
    link = re.search(r"https://line\.me/R/oaMessage/%40fanline/\?(\S+)", invitation)
    return bot, mother, daughter, unquote(link[1])


@pytest.fixture
def linked(invited):
    bot, mother, daughter, words = invited
    bot.say(daughter, words)
    bot.wait(5)
    question = pushed_to(bot, mother)[-1]
    assert "「小美」" in question.text
    bot.tap(mother, question, "是，通知對方")
    bot.wait(5)
    assert "阿母 確認了" in pushed_to(bot, daughter)[-1].text
    return bot, mother, daughter


def test_a_relative_is_told_only_of_a_watched_dose_that_is_not_done(linked):
    bot, mother, daughter = linked
    until(bot, "01-05 08:20")
    bot.tap(mother, pushed_to(bot, mother)[-1], "完成")
    until(bot, "01-05 10:00")
    (alert,) = pushed_to(bot, daughter)[1:]
    assert "阿母 的「吃藥」" in alert.text and "20:00" in alert.text
    assert alert.deliveries[0].at == pytest.approx(at("2027-01-04 20:30"), abs=5)
    assert "阿母" in bot.say(daughter, "/care").text and "小美" in bot.say(mother, "/care").text
    for command in ("/reminders", "/doses"):
        bot.say(daughter, command)
    assert "秘密" not in bot.received(daughter).text


def test_an_invitation_works_once_and_tells_nothing_before_it_is_confirmed(invited):
    bot, mother, daughter, words = invited
    assert "自己的邀請" in bot.say(mother, words).text
    assert "一對一" in bot.say(bot.group()[0], words).text
    bot.say(daughter, words.lower())
    assert "用過" in bot.say(bot.person(), words).text
    until(bot, "01-04 22:00")
    assert pushed_to(bot, daughter) == []


def test_an_invitation_expires(invited):
    bot, _, daughter, words = invited
    bot.tick_seconds = DAY
    bot.wait(3 * DAY + 1)
    assert "過期" in bot.say(daughter, words).text


def by_button(bot, person):
    bot.tap(person, bot.say(person, "/care"), "結束家人通知")


def by_forgetting(bot, person):
    bot.tap(person, bot.say(person, "/forget"), "確定刪除")


def by_blocking(bot, person):
    bot.post(person.departure())


@pytest.mark.parametrize("end", [by_button, by_forgetting, by_blocking])
@pytest.mark.parametrize("side", [0, 1])
def test_either_side_can_end_the_link_and_the_other_is_told(linked, end, side):
    bot, *pair = linked
    until(bot, "01-04 20:10")
    end(bot, pair[side])
    until(bot, "01-04 22:00")
    assert "結束" in "".join(each.text for each in pushed_to(bot, pair[1 - side]))
    assert "還沒有標記完成" not in bot.received(pair[1]).text
    assert "取消了" not in bot.received(pair[1]).text


def cancel(bot, person, *numbers):
    return ask(bot, person, "不用了", {"action": "cancel", "numbers": numbers})


def test_a_relative_is_told_when_a_watched_reminder_stops_and_when_it_is_back(linked):
    bot, mother, daughter = linked
    until(bot, "01-04 20:05")
    fired = pushed_to(bot, mother)[-1]
    bot.tap(mother, fired, "完成")
    cancelled = bot.tap(mother, fired, "不再提醒")
    assert "我會告訴家人" in cancelled.text
    until(bot, "01-05 10:00")
    bot.tap(mother, cancelled, "復原")
    until(bot, "01-05 11:00")
    assert [each.text.splitlines()[0] for each in pushed_to(bot, daughter)[1:]] == [
        bot.texts(key, name="阿母", text="吃藥") for key in ("news.stopped", "news.resumed")
    ]


def test_a_relative_hears_nothing_of_a_slip_or_of_another_reminder(linked):
    bot, mother, daughter = linked
    bot.tap(mother, cancel(bot, mother, 1), "復原")
    assert "家人" not in cancel(bot, mother, 2).text
    until(bot, "01-04 11:00")
    assert pushed_to(bot, daughter)[1:] == []


def test_a_relative_is_told_once_when_an_unsend_ends_their_reminders(monday):
    bot = monday(real_ticks=True)
    mother, daughter = bot.person(), bot.person()
    bot.line.names = {mother.user: "阿母"}
    bot.model.will(reading(PILLS, add("量血壓", repeat="days", times=["21:00"])))
    bot.model.will_hand_over("reminders")
    bot.send(message := mother.text("吃藥，量血壓"))
    invitation = ask(bot, mother, "沒做就跟我女兒講", {**WATCH, "numbers": [1, 2]})
    bot.say(daughter, re.search(r"/care \w+", invitation.text)[0])
    bot.tap(mother, bot.say(mother, "/care"), "是，通知對方")
    bot.post(mother.unsend(message["message"]["id"]))
    until(bot, "01-04 11:00")
    (told,) = pushed_to(bot, daughter)[1:]
    assert told.text == bot.texts("care.stopped", name="阿母")


def test_forgetting_reaches_what_the_relative_was_told(linked):
    bot, mother, _ = linked
    until(bot, "01-04 20:40")
    by_forgetting(bot, mother)
    bot.wait(60)
    assert "吃藥" not in everything_stored(bot)


def codes(reply):
    return re.findall(r"/care \w{16}", reply.text)


def told(bot, daughter):
    return [each.text for each in pushed_to(bot, daughter)[1:]]


def answer(bot, person, words, means):
    bot.model.will_hand_over("reminders", answers_question=True)
    bot.model.script.appendleft(json.dumps({"means": means}))
    return bot.say(person, words)


def test_accepting_a_proposed_link_gives_its_invitation(monday):
    bot = monday()
    mother, daughter = bot.person(), bot.person()
    photograph(bot, mother, PILLS, {"action": "watch", "new_texts": ["吃藥"]})
    card = bot.say(mother, "照藥袋")
    assert not codes(card) and "要通知家人的提醒是：吃藥" in card.text
    (code,) = codes(bot.tap(mother, card, "好，就這樣"))
    assert "收到了" in bot.say(daughter, code).text


def test_asking_again_gives_the_same_invitation(invited):
    bot, mother, _, words = invited
    for numbers in ([1], [2]):
        assert codes(ask(bot, mother, "跟我女兒講", {**WATCH, "numbers": numbers})) == [words]
    links = bot.say(mother, "/care")
    assert codes(links) == [words] and "吃藥、秘密" in links.text


@pytest.mark.parametrize(("means", "shown"), [("yes", "會通知 小美"), ("no", "已結束家人通知")])
def test_the_relative_can_be_confirmed_or_refused_in_words(invited, means, shown):
    bot, mother, daughter, words = invited
    bot.wait(3600)
    bot.say(daughter, words)
    bot.wait(5)
    assert shown in answer(bot, mother, "是啦", means).text
    assert "小美" not in bot.model.sent()


def test_a_yes_after_a_reminder_confirms_nobody_until_it_is_asked_again(invited):
    bot, mother, daughter, words = invited
    until(bot, "01-04 19:55")
    bot.say(daughter, words)
    until(bot, "01-04 20:01")
    assert "是你要通知的家人嗎" in answer(bot, mother, "好", "yes").text
    assert "會通知 小美" in answer(bot, mother, "是", "yes").text


def test_a_reply_about_something_else_is_carried_out(invited):
    bot, mother, daughter, words = invited
    bot.say(daughter, words)
    bot.wait(5)
    bot.model.will(reading(add("關火", in_seconds=600)))
    assert "關火" in answer(bot, mother, "十分鐘後叫我關火", "other").text


def test_a_new_reminder_is_offered_to_the_link_and_the_relative_hears_of_it(linked):
    bot, mother, daughter = linked
    new = ask(bot, mother, "胃藥", add("吃胃藥", repeat="days", times=["12:00"]))
    assert bot.texts("care.not_covered") in new.text
    receipt = bot.tap(mother, new, "這個也通知家人")
    assert "會通知 小美" in receipt.text and not codes(receipt)
    until(bot, "01-04 13:00")
    news, alert = told(bot, daughter)
    assert "也請你留意「吃胃藥」" in news and "「吃胃藥」還沒有標記完成" in alert


def test_a_reminder_that_is_shared_by_mistake_can_be_taken_back_unseen(linked):
    bot, mother, daughter = linked
    bot.tap(mother, ask(bot, mother, "這個也講", {**WATCH, "numbers": [2]}), "復原")
    until(bot, "01-04 22:00")
    assert "秘密" not in bot.received(daughter).text


def test_with_two_relatives_the_user_picks_who_is_told(linked):
    bot, mother, daughter = linked
    assert codes(ask(bot, mother, "也跟我兒子講", {**WATCH, "another": True}))
    choice = ask(bot, mother, "這個也講", {**WATCH, "numbers": [2]})
    assert "哪一位" in choice.text and "「秘密」" in choice.text
    assert "會通知 小美" in bot.send(mother.tap(choice.buttons("通知這一位")[0])).text
    until(bot, "01-04 11:00")
    assert "秘密" in told(bot, daughter)[0]


def test_no_alert_follows_the_news_that_its_reminder_was_cancelled(linked):
    bot, mother, daughter = linked
    until(bot, "01-04 20:05")
    cancel(bot, mother, 2)  # It has fired, so it is now the later one.
    until(bot, "01-04 22:00")
    (news,) = told(bot, daughter)
    assert "「吃藥」提醒取消了" in news
    by_forgetting(bot, mother)
    bot.wait(60)
    assert "吃藥" not in everything_stored(bot)


def test_a_relative_is_told_of_a_pause_but_not_of_a_new_hour(linked):
    bot, mother, daughter = linked
    for when in ({"times": ["08:00", "20:10"]}, {"date": "2027-01-08"}):
        ask(bot, mother, "改一下", {"action": "change", "numbers": [1], "when": when})
        bot.wait(3600)
    (news,) = told(bot, daughter)
    assert "「吃藥」提醒暫停了" in news and "1/8（週五）08:00" in news


@pytest.mark.parametrize("early", [False, True])
def test_a_relative_is_told_when_a_series_runs_out(linked, early):
    bot, mother, daughter = linked
    end = {"action": "change", "numbers": [1], "when": {"last_date": "2027-01-04"}}
    ask(bot, mother, "吃到今天", end)
    until(bot, "01-04 19:30")
    if early:
        ask(bot, mother, "吃了", DONE)
    until(bot, "01-04 22:00")
    (news,) = told(bot, daughter)
    assert "都結束了" in news and ("還沒有標記完成" in news) != early


def test_an_alert_is_followed_by_word_that_the_dose_is_done(linked):
    bot, mother, daughter = linked
    until(bot, "01-05 08:10")
    for fired in pushed_to(bot, mother):
        if "吃藥" in fired.text and "完成" in fired.labels:
            bot.tap(mother, fired, "完成")
    until(bot, "01-05 10:00")
    _, news = told(bot, daughter)
    assert "「吃藥」已經標記完成了" in news and "1/4（週一）20:00" in news


def test_a_relative_who_asks_about_the_doses_is_told_whose_they_are(linked):
    bot, _, daughter = linked
    marked = ask(bot, daughter, "幫我媽記一下", {"action": "done"})
    for reply in (marked, ask(bot, daughter, "我媽吃了沒", topic="history")):
        assert bot.texts("care.their_own") in reply.text and "目前沒有提醒" not in reply.text
    assert "設定好了" in ask(bot, daughter, "提醒我", add("開會", in_seconds=600)).text


@pytest.mark.parametrize("named", [[], ["吃胃藥"]])
def test_a_new_reminder_is_shared_only_if_the_watch_names_it(linked, named):
    bot, mother, daughter = linked
    new = (add(text, date="2027-01-05", times=["09:00"]) for text in ("看精神科", "吃胃藥"))
    receipt = ask(bot, mother, "加兩個，藥的跟女兒講", {**WATCH, "new_texts": named}, *new)
    assert f"「{'、'.join(['吃藥', *named])}」過了 30 分鐘" in receipt.text
    until(bot, "01-05 10:00")
    heard = bot.received(daughter).text
    assert "精神科" not in heard and ("胃藥" in heard) == bool(named)


@pytest.mark.parametrize("named", [[], ["別的"]])
def test_a_watch_that_names_no_reminder_is_asked_about(linked, named):
    bot, mother, _ = linked
    new = add("看精神科", date="2027-01-05", times=["09:00"])
    asked = ask(bot, mother, "跟女兒講", new, {"action": "watch", "new_texts": named})
    assert "哪一個提醒" in asked.text and "看精神科" in asked.text
    assert "精神科" not in bot.say(mother, "/care").text


@pytest.mark.parametrize("beside", [[], [WATCH]])
def test_another_relative_gets_an_invitation_of_their_own(invited, beside):
    bot, mother, daughter, words = invited
    for_the_son = {**WATCH, "numbers": [2], "another": True}
    reply = ask(bot, mother, "秘密那個跟我兒子講", for_the_son, *beside)
    assert len({*codes(reply)} - {words}) == 1 and "「秘密」過了" in reply.text
    bot.say(daughter, words)
    bot.wait(5)
    bot.tap(mother, pushed_to(bot, mother)[-1], "是，通知對方")
    until(bot, "01-04 21:30")
    assert "秘密" not in bot.received(daughter).text


def pause(bot, person, day, number=1):
    return ask(
        bot, person, "暫停", {"action": "change", "numbers": [number], "when": {"date": day}}
    )


def skip(bot, person, *days):
    skips = ({"action": "cancel", "numbers": [1], "only_on": f"2027-01-{n:02}"} for n in days)
    return ask(bot, person, "停幾天", *skips)


def test_a_pause_that_is_corrected_is_still_told(linked):
    bot, mother, daughter = linked
    pause(bot, mother, "2027-01-20")
    bot.wait(60)
    pause(bot, mother, "2027-01-15", number=2)
    until(bot, "01-04 12:00")
    (news,) = told(bot, daughter)
    assert "「吃藥」提醒暫停了" in news and "1/15" in news


def test_a_cancellation_just_after_a_resumption_is_told(linked):
    bot, mother, daughter = linked
    paused = pause(bot, mother, "2027-01-20")
    bot.wait(3600)
    bot.tap(mother, paused, "復原")
    cancel(bot, mother, 1)
    until(bot, "01-04 13:00")
    _, news = told(bot, daughter)
    assert "「吃藥」提醒取消了" in news


def test_a_pause_from_tomorrow_is_told_with_its_days_and_so_is_its_undoing(linked):
    bot, mother, daughter = linked
    paused = skip(bot, mother, 5, 6, 7, 8)
    bot.wait(3600)
    bot.tap(mother, paused, "復原")
    bot.wait(3600)
    news, undone = told(bot, daughter)
    assert "1/5（週二）08:00 起暫停，1/9（週六）08:00 恢復" in news and "提醒恢復了" in undone


def test_a_skipped_day_is_no_pause_until_the_next_is_skipped_too(linked):
    bot, mother, daughter = linked
    for day, notices in ((6, 0), (7, 1)):
        skip(bot, mother, day)
        bot.wait(3600)
        assert len(told(bot, daughter)) == notices


def test_a_pause_that_is_undone_does_not_hide_that_the_reminder_is_shared(linked):
    bot, mother, daughter = linked
    ask(bot, mother, "這個也講", {**WATCH, "numbers": [2]})
    bot.tap(mother, pause(bot, mother, "2027-01-20", number=2), "復原")
    bot.wait(3600)
    (news,) = told(bot, daughter)
    assert "也請你留意「秘密」" in news and "暫停" not in news


def test_no_all_clear_comes_without_an_alert(linked):
    bot, mother, daughter = linked
    until(bot, "01-04 20:05")
    fired = pushed_to(bot, mother)[-1]
    receipt = bot.tap(mother, fired, "完成")
    until(bot, "01-04 20:45")
    bot.tap(mother, receipt, "復原")
    assert "提醒已標記完成" in bot.tap(mother, fired, "完成").text
    until(bot, "01-04 21:30")
    assert told(bot, daughter) == []
