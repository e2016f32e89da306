"""Unsend and /forget: what goes, what stays, and that nothing comes back."""

import json
import uuid
from collections import Counter

import pytest

from functions.memory.erasing import passes
from functions.memory.erasing.erasure import Erasure
from functions.notes.kinds import Item
from infra.standins.events import turn_id
from shared.protocol.messages import RunStep
from shared.runtime.timers import SWEEP_AFTER_SECONDS
from shared.storage.store import UnavailableError
from tests.functions.quote.test_groups import png
from tests.support.kept import adding, items, keep, wish
from tests.support.model import handing_over
from tests.support.stored import everything_stored

SECRET = "zebra7731"


@pytest.fixture
def bot(staged):
    """Triage hands everything to the main model, unless a test says otherwise."""
    made = staged()
    made.model.triage_otherwise = handing_over("chat")
    return made


def unsend(bot, person, event):
    bot.post(person.unsend(event["message"]["id"]))
    bot.wait(1)


def forget(bot, person):
    return bot.tap(person, bot.say(person, "/forget"), bot.texts("button.forget"))


def gone(bot):
    bot.wait(1)
    return SECRET not in everything_stored(bot)


def next_prompts(bot, person, prefix=""):
    bot.model.will("好")
    bot.say(person, f"{prefix}剛剛說到哪")
    return str(bot.model.triages[-1].body) + bot.model.sent()


def test_unsend_removes_the_answers_that_were_shown_it_whatever_their_words(bot, web):
    person = bot.person()
    bot.model.will("先前的回答", "你好", "Your name is Ming", "連結的摘要")
    bot.say(person, "先前的問題")
    bot.wait(1)
    bot.send(event := person.text(f"我叫{SECRET}"))
    bot.say(person, "用英文說我的名字")
    bot.say(person, web.page("甲"))
    unsend(bot, person, event)

    assert gone(bot)
    assert "Ming" not in everything_stored(bot)
    prompts = next_prompts(bot, person)
    assert all(each in prompts for each in ("先前的回答", "用英文說我的名字"))


def test_an_answer_made_after_the_unsend_stays_through_the_sweep(bot):
    person = bot.person()
    bot.model.will("一", "二", "之後的回答")
    bot.say(person, "之前")
    bot.send(event := person.text(SECRET))
    unsend(bot, person, event)
    bot.say(person, "之後")
    bot.wait(SWEEP_AFTER_SECONDS + 10)
    assert "之後的回答" in next_prompts(bot, person)


def test_unsending_what_the_bot_never_kept_costs_no_answer(bot):
    amy, bob = bot.group()
    bot.model.will("留著的回答")
    bot.post(chatter := amy.text("閒聊"))
    bot.say(bob, "@小幫手 第一句")
    unsend(bot, amy, chatter)
    assert "留著的回答" in next_prompts(bot, bob, "@小幫手 ")


def test_unsend_removes_a_links_page_and_the_answers_drawn_from_it(bot, web):
    person = bot.person()
    bot.model.will("摘要", f"裡面寫著{SECRET}")
    bot.send(link := person.text(web.page("文章", "只有原文才有的細節。")))
    bot.say(person, "裡面寫什麼")
    unsend(bot, person, link)
    assert gone(bot)
    assert "只有原文" not in next_prompts(bot, person)


def test_unsend_removes_what_the_message_stored_and_the_answers_that_read_it(bot, web):
    person = bot.person()
    bot.model.will("摘要", adding(SECRET), f"你說過{SECRET}")
    bot.model.will_hand_over("notes", of=f"加{SECRET}")
    texts = (f"/remember {SECRET}", f"/save {web.page('甲')}?utm_term={SECRET}", f"加{SECRET}")
    events = [person.text(text) for text in texts]
    for event in events:
        bot.send(event)
    for text in ("/clear", "你記得什麼", "/list", "/memory"):
        bot.say(person, text)
    for event in events:
        unsend(bot, person, event)
    assert gone(bot)


def test_a_duplicate_of_an_unsent_message_is_not_answered_again(bot):
    person = bot.person()
    bot.model.will("好")
    bot.send(event := person.text(SECRET))
    unsend(bot, person, event)
    bot.post(event)
    assert gone(bot)
    assert len(bot.received(person).deliveries) == len(bot.model.calls) == 1


@pytest.mark.parametrize("text", [SECRET, f"/remember {SECRET}", f"/save https://a.tw/{SECRET}"])
@pytest.mark.parametrize("erasure", ["unsend", "forget"])
@pytest.mark.parametrize("late", [1, 10 * 3600])
@pytest.mark.parametrize("in_group", [False, True])
def test_a_message_that_its_erasure_overtook_leaves_nothing(bot, text, erasure, late, in_group):
    person = bot.group()[0] if in_group else bot.person()
    event, overheard = person.text(f"@小幫手 {text}"), person.text(f"https://a.tw/{SECRET}")
    bot.wait(1)
    if erasure == "forget":
        forget(bot, bot.person(person.user))
    else:
        unsend(bot, person, event)
        unsend(bot, person, overheard)
    bot.wait(late)
    bot.post(event, overheard)
    bot.wait(5)
    assert bot.sandbox.record(turn_id(event)).closed
    assert gone(bot)
    assert bot.model.triages == bot.model.calls == []


def test_a_turn_unsent_while_open_is_answered_and_then_emptied(bot):
    person = bot.person()
    bot.model.will(bot.after(5, SECRET))
    bot.post(event := person.text(SECRET))
    bot.wait(1)
    unsend(bot, person, event)
    assert bot.answer_to(event).text == SECRET
    assert gone(bot)


def test_an_answer_in_flight_that_repeats_an_unsent_message_is_not_kept(bot):
    person = bot.person()
    bot.model.will("好", bot.after(5, f"你說{SECRET}"))
    bot.send(event := person.text(SECRET))
    bot.post(question := person.text("我說什麼"))
    bot.wait(1)
    unsend(bot, person, event)
    assert bot.answer_to(question).messages
    assert gone(bot)


def test_an_answer_in_flight_during_forget_shows_nothing_that_was_deleted(bot):
    person = bot.person()
    keep(bot, person, Item("購物清單", SECRET))
    bot.model.will_hand_over("notes")
    bot.model.will(bot.after(5, wish(show=["購物清單"])))
    bot.post(event := person.text("清單上有什麼"))
    bot.wait(1)
    forget(bot, person)
    assert bot.answer_to(event).text == bot.texts("notice.forgotten")
    assert gone(bot)


def test_a_change_whose_message_is_unsent_while_it_is_being_made_is_not_made(bot, person):
    bot.model.will_hand_over("notes")
    bot.model.will(bot.after(5, adding(SECRET)))
    bot.post(event := person.text(f"把{SECRET}加進去"))
    bot.wait(1)
    unsend(bot, person, event)
    assert bot.texts("notice.erased") in bot.answer_to(event).text
    assert gone(bot)


def add_during_anothers_forget(bot, seconds):
    amy, bob = bot.group()
    bot.model.will("好", bot.after(seconds, adding("米")))
    bot.say(amy, f"@小幫手 {SECRET}")
    bot.model.will_hand_over("notes")
    bot.post(event := bob.text("@小幫手 加米"))
    bot.wait(1)
    forget(bot, bot.person(amy.user))
    return bob, bot.answer_to(event)


def test_a_change_made_during_anothers_forget_is_not_said_to_have_failed(bot):
    bob, reply = add_during_anothers_forget(bot, seconds=5)
    assert bot.texts("notice.forgotten_but_done") in reply.text
    assert items(bot, bob) == {"購物清單": ["米"]}
    bot.tap(bob, reply, "復原")
    assert items(bot, bob) == {}


def test_an_answer_dropped_at_the_end_of_its_window_holds_up_no_later_change(bot):
    bob, _ = add_during_anothers_forget(bot, seconds=55)
    bot.wait(60)

    bot.model.will_hand_over("notes")
    bot.model.will(adding("蛋"))
    bot.say(bob, "@小幫手 加蛋")

    assert "蛋" in items(bot, bob)["購物清單"]


def test_a_step_that_is_delivered_after_its_turn_was_emptied_leaves_nothing(bot):
    person = bot.person()
    bot.queue.delay = lambda m: 7200 if isinstance(m, RunStep) and not m.turn.quiet else 0.01
    bot.send(event := person.text(SECRET))
    unsend(bot, person, event)
    bot.wait(7200)
    assert gone(bot)


def test_forget_deletes_everything_about_the_user_and_nobody_elses(bot, web):
    friend, _ = bot.group()
    person = bot.person()
    member = bot.person(person.user, friend.group)
    bot.model.will("好", adding(SECRET), adding("米"), "好", f"他說{SECRET}")
    bot.post(member.text(f"https://a.tw/{SECRET}"))
    for text in (SECRET, f"/remember {SECRET}", f"/save {web.url}/{SECRET}"):
        bot.say(person, text)
    bot.say(person, f"加{SECRET}", to="notes")
    bot.say(friend, "@小幫手 加米", to="notes")
    bot.send(said := member.text(f"@小幫手 {SECRET}"))
    bot.say(friend, "/clear")
    bot.say(friend, "@小幫手 他說什麼", quote=said["message"]["id"])

    assert forget(bot, person).text == bot.texts("forget.done")
    assert gone(bot)
    assert items(bot, friend) == {"購物清單": ["米"]}
    assert "他說什麼" in next_prompts(bot, friend, "@小幫手 ")


def test_what_is_stored_after_forget_outlives_the_sweep(bot, web):
    person = bot.person()
    forget(bot, person)
    bot.model.will("摘要", adding("豆腐"))
    bot.say(person, "/remember 我吃素")
    bot.say(person, f"/save {web.page('芒果')}")
    listing = bot.say(person, "加豆腐", to="notes")
    bot.wait(SWEEP_AFTER_SECONDS + 10)
    assert "我吃素" in bot.say(person, "/memory").text
    assert "芒果" in bot.say(person, "/search 芒果").text
    assert bot.tap(person, listing, "✓ 豆腐").text.endswith("豆腐")


def test_forget_keeps_the_choice_not_to_be_learned_from(bot):
    person = bot.person()
    bot.say(person, "/memory off")
    forget(bot, person)
    assert bot.texts("memory.is_off") in bot.say(person, "/memory").text


def test_forget_reaches_a_group_conversation_that_has_ended(bot):
    member, _ = bot.group()
    bot.model.will("好")
    bot.say(member, f"@小幫手 {SECRET}")
    bot.wait(40 * 60)
    forget(bot, bot.person(member.user))
    assert gone(bot)


def test_forgetting_a_tap_leaves_the_message_that_it_was_under(bot, web):
    amy, bob = bot.group()
    bot.model.otherwise = "摘要"
    link = amy.text(f"@小幫手 {web.page('芒果')}")
    bot.tap(bob, bot.send(link), bot.texts("length.short"))
    forget(bot, bob)
    assert "芒果" in bot.say(amy, "@小幫手 摘要", quote=link["message"]["id"]).text


@pytest.mark.parametrize("collection", ["turns", "steps", "sessions"])
def test_an_unreadable_record_does_not_stop_an_erasure(bot, web, collection):
    person = bot.person()
    bot.model.will("摘要", adding(SECRET))
    bot.say(person, f"/remember {SECRET}")
    bot.say(person, f"/save {web.page('甲')}?utm_term={SECRET}")
    bot.say(person, f"加{SECRET}", to="notes")
    query = "UPDATE documents SET body = 'broken' || body WHERE collection = ? AND instr(body, ?)"
    bot.sandbox.store.database.run(query, collection, SECRET)
    passes.erase(bot.stack.services, Erasure(person.user, user=person.user, before=bot.now), "key")
    assert gone(bot)


def test_an_outcome_that_release_1_saved_unchecked_is_answered_as_a_failure(bot):
    person = bot.person()
    bot.queue.delay = lambda message: 5 if message.TYPE == "finished" else 0.01
    bot.post(event := person.text("/help"))
    bot.wait(1)
    query = (
        "UPDATE documents SET body = json_set(body, '$.outcome.text', 7) WHERE collection = 'steps'"
    )
    bot.sandbox.store.database.run(query)
    assert bot.texts("step.unexpected") in bot.answer_to(event).text


def test_an_erasure_that_fails_at_any_write_is_finished_later(staged, monkeypatch):
    for failing in range(1, 100):
        bot = staged()
        person, store, writes = bot.person(), bot.sandbox.store, Counter()
        bot.model.will("好", f"你說{SECRET}")
        bot.model.triage_otherwise = handing_over("chat")
        bot.send(event := person.text(SECRET))
        bot.say(person, "我說什麼")

        def put(*arguments, real=store._write, writes=writes, failing=failing):
            writes["made"] += 1
            if writes["made"] == failing:
                raise UnavailableError if failing % 2 else RuntimeError
            return real(*arguments)

        monkeypatch.setattr(store, "_write", put)
        unsend(bot, person, event)
        bot.wait(SWEEP_AFTER_SECONDS + 10)
        assert gone(bot), failing
        if writes["made"] < failing:
            break
    assert failing > 6


def test_a_sweep_that_fails_is_set_again(bot, monkeypatch):
    person, failures = bot.person(), iter([RuntimeError, TimeoutError])
    bot.say(person, f"/remember {SECRET}")

    def erase(*arguments, real=passes.erase):
        if error := next(failures, None):
            raise error
        return real(*arguments)

    monkeypatch.setattr(passes, "erase", erase)
    assert bot.texts("forget.done") not in forget(bot, person).text
    assert SECRET not in bot.say(person, "/memory").text
    bot.wait(2 * SWEEP_AFTER_SECONDS + 10)
    assert gone(bot)
    assert bot.texts("memory.none") in bot.say(person, "/memory").text


def test_a_kind_whose_code_fails_keeps_no_record(bot, person, monkeypatch):
    keep(bot, person, Item("購物清單", SECRET))
    bot.say(person, f"/remember {SECRET}")
    monkeypatch.setattr(Item, "derive", lambda *_: 1 / 0)
    forget(bot, person)
    assert gone(bot)


def test_unsending_one_photo_of_a_set_makes_no_later_message_wait(bot):
    person = bot.person()
    bot.model.will(bot.after(3, "三張照片"), "好")
    bot.post(*(photos := person.photos([png()] * 3)))
    bot.wait(1)
    unsend(bot, person, photos[1])
    bot.wait(5)
    started = bot.now
    bot.say(person, "下一個問題")
    assert bot.now - started < 1


def test_a_late_photo_of_an_erased_set_is_answered_and_a_duplicate_is_not(bot):
    person = bot.person()
    bot.model.will("前兩張", "第三張")
    photos = person.photos([png()] * 3)
    bot.post(*photos[:2])
    bot.wait(15)
    unsend(bot, person, photos[0])
    bot.post(*photos[1:])
    bot.wait(15)
    assert [each.messages[0]["text"][:3] for each in bot.line.delivered] == ["前兩張", "第三張"]


def test_a_shared_summary_holds_nothing_of_its_first_readers_address(bot, web):
    amy, bob, url = bot.person(), bot.person(), web.page("甲", path=f"/{uuid.uuid4().hex}")
    bot.model.will("摘要", "答案")
    bot.say(amy, f"{url}?utm_term={SECRET}@example.com#token={SECRET}")
    bot.say(bob, url)
    bot.say(bob, "作者是誰")
    assert SECRET not in json.dumps([call.body for call in bot.model.calls]) + str(web.requests[-1])
    forget(bot, amy)
    assert gone(bot)
