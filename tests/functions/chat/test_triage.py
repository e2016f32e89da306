"""Triage: who answers a message in words, what that costs, and what it is shown."""

import json
from dataclasses import replace

import pytest

from functions import github
from functions.memory.kinds import MAX_FACT_CHARS, MAX_FACTS, Fact
from functions.notes.kinds import MAX_LISTS, Item
from infra.standins.gemini import called, failed
from shared import manifest
from shared.outcomes import Answer, Ask
from shared.texts import Texts
from tests.support.kept import keep
from tests.support.model import hand_over

VIDEO = "https://youtu.be/abcdefghijk"


@pytest.fixture
def echoing(monkeypatch):
    """The github agent stands for any specialist: it says what it was given."""
    monkeypatch.setattr(github, "run", lambda s, c: Answer(f"{s.request}|{c.own_words}"))


def seen(call):
    return json.dumps(call.body, ensure_ascii=False)


def tokens(call):
    """At three bytes each, which is one for a Chinese character and generous for English."""
    tools = json.dumps(call.body["tools"], separators=",:")
    return len("".join([call.system, *call.texts, tools]).encode()) / 3


def test_thanks_is_one_fast_call_and_sends_no_video_again(bot, person):
    bot.model.will("影片摘要")
    bot.say(person, VIDEO)
    bot.model.will_triage("不客氣！")
    assert bot.say(person, "謝謝").text == "不客氣！"
    (triage,) = bot.model.triages
    assert (triage.model, len(bot.model.calls)) == (bot.stack.settings.fast_model, 1)
    assert triage.tools == {"functionDeclarations"}
    assert triage.functions.keys() == {"hand_over", "wait_for_more"}
    assert "fileData" not in seen(triage)


def test_a_question_is_one_fast_call_and_one_main_call_with_the_users_own_words(bot, person):
    bot.model.will_hand_over("chat", "台灣最高的山是哪一座？")
    bot.model.will("玉山")
    assert bot.say(person, "最高的山勒").text == "玉山"
    (main,) = bot.model.calls
    assert (main.model, main.tools) == (bot.stack.settings.model, {"googleSearch"})
    assert (len(bot.model.triages), main.texts) == (1, ["最高的山勒"])


@pytest.mark.parametrize(("items", "attached"), [([], False), ([1], True), (None, True)])
def test_a_video_is_sent_again_only_if_it_may_be_meant(bot, person, items, attached):
    bot.model.will("影片摘要", "答案")
    bot.say(person, VIDEO)
    bot.model.will_hand_over("chat", items=items)
    bot.say(person, "問題")
    assert "1. (content answered) User: [link]" in seen(bot.model.triages[0])
    assert ("fileData" in bot.model.sent()) == attached


@pytest.mark.parametrize(("items", "fast"), [([], False), ([1], True), (None, False)])
def test_a_video_and_questions_known_to_be_about_it_use_the_fast_model(bot, person, items, fast):
    bot.model.will("影片摘要", "答案")
    bot.say(person, VIDEO)
    bot.model.will_hand_over("chat", items=items)
    bot.say(person, "問題")
    assert [call.model == bot.stack.settings.fast_model for call in bot.model.calls] == [True, fast]


def test_a_specialist_gets_the_request_and_the_users_words(bot, person, echoing):
    bot.model.will_hand_over("github", "台北後天的天氣")
    assert bot.say(person, "那後天呢").text == "台北後天的天氣|那後天呢"


def test_several_wishes_run_side_by_side_and_come_in_one_reply(bot, person, echoing):
    calls = [hand_over("chat", "美金匯率"), hand_over("github", "a/b"), hand_over("github", "a/b")]
    bot.model.will_triage(called(calls))
    bot.model.will("32 元")
    reply = bot.say(person, "匯率和 a/b")
    assert [m["text"] for m in reply.messages] == ["關於「美金匯率」\n\n32 元", "a/b|匯率和 a/b"]


def test_any_plannable_agent_is_offered_with_its_purpose(bot, person, monkeypatch):
    dice = replace(manifest.functions()["github"], name="dice", purpose="Rolls dice.", commands=())
    monkeypatch.setitem(manifest.functions(), "dice", dice)
    bot.model.will_triage("嗨")
    bot.say(person, "嗨")
    (triage,) = bot.model.triages
    agents = triage.functions["hand_over"]["parameters"]["properties"]["agent"]["enum"]
    assert agents == list(manifest.plannable())
    assert "- dice: Rolls dice." in triage.system


@pytest.mark.parametrize(
    "answer",
    [
        failed(503),
        failed(400),
        "",
        called([hand_over("vision", "a")]),
        called([hand_over("nobody", "a")]),
        called([("hand_over", {"agent": "chat"})]),
        called([("launch", {})]),
        called([hand_over("content", "https://evil.example/?secret")]),
        "slow",
    ],
)
def test_when_the_fast_models_triage_fails_the_main_model_does_it(bot, person, echoing, answer):
    started, settings = bot.now, bot.stack.settings
    bot.model.will_triage(bot.after(60, "太遲了") if answer == "slow" else answer)
    assert bot.say(person, "a/b 的 issue", to="github").text.startswith("a/b 的 issue|")
    assert bot.now - started < 5.5
    assert [each.model for each in bot.model.triages] == [settings.fast_model, settings.model]


@pytest.mark.parametrize("answer", [failed(503), failed(400), called([hand_over("nobody", "a")])])
def test_when_both_fail_the_user_is_told_that_nothing_was_done(bot, person, echoing, answer):
    bot.model.triage_otherwise = answer
    reply = bot.say(person, "每天晚上把購物清單清空")
    assert bot.texts("triage.failed") in reply.text
    bot.model.will_hand_over("github")
    assert bot.tap(person, reply, bot.texts("button.retry")).text.startswith("每天晚上")


def test_a_specialist_hands_back_once(bot, person, monkeypatch):
    monkeypatch.setattr(github, "run", lambda _, context: context.hand_back())
    bot.model.will("重開藍牙試試")
    assert bot.say(person, "wifi/bluetooth issues", to="github").text == "重開藍牙試試"
    assert len(bot.model.triages) == 1


@pytest.fixture
def asked(bot, person, monkeypatch):
    def run(step, context):
        answer = step.args.get("answer")
        return Answer(f"{step.request}@{answer}") if answer else Ask("哪裡？", step, True)

    monkeypatch.setattr(github, "run", run)
    assert bot.say(person, "附近的拉麵", to="github").text == "哪裡？"


def test_triage_says_that_a_message_answers_the_pending_question(bot, person, asked):
    bot.model.will_hand_over("github", answers_question=True)
    assert bot.say(person, "我家樓下").text == "附近的拉麵@我家樓下"
    assert "github asked where" in seen(bot.model.triages[-1])


def test_a_question_that_was_put_off_is_resumed_only_if_triage_is_sure(bot, person, asked):
    bot.model.will_triage("好喔")
    assert bot.say(person, "晚點再說").text == "好喔"
    assert bot.say(person, "附近的咖啡", to="github").text == "哪裡？"
    assert "In exchange 1, github asked where. Only a message" in seen(bot.model.triages[-1])
    bot.say(person, "/help")
    bot.model.will_hand_over("github", answers_question=True, items=[3])
    assert bot.say(person, "剛剛那個在台北").text == "附近的咖啡@剛剛那個在台北"
    bot.model.will_triage("不客氣")
    bot.say(person, "謝謝")
    assert "Pending question" not in seen(bot.model.triages[-1])


def test_a_reply_to_an_older_question_answers_that_one(bot, person, asked):
    first = bot.received(person).ids[0]
    bot.model.will_hand_over("github", answers_question=False)
    bot.say(person, "附近的咖啡")
    bot.model.will_hand_over("github", answers_question=True)
    assert bot.say(person, "台北", quote=first).text == "附近的拉麵@台北"


def test_a_link_with_no_words_skips_triage(bot, person, web):
    bot.model.will("一", "二")
    bot.say(person, web.page("甲"))
    bot.say(person, f"{web.page('乙')} 👍！")
    assert (len(bot.model.triages), len(bot.model.calls)) == (0, 2)


@pytest.mark.parametrize("agent", ["content", "chat"])
def test_a_question_beside_a_long_link_reaches_the_page(bot, person, web, agent):
    url = web.page("甲", "門票三百元。", path="/" + "long" * 200)
    bot.model.will("三百")
    assert "三百" in bot.say(person, f"{url} 門票多少", to=agent).text
    assert "longlong" not in seen(bot.model.triages[0])
    assert all(each in bot.model.sent() for each in ("門票三百元", "門票多少"))


def test_a_link_that_triage_leaves_out_is_still_read(bot, person, web, echoing):
    bot.model.will_hand_over("github", "a/b")
    bot.model.will("摘要")
    text = bot.say(person, f"看 a/b 還有 {web.page('甲')}").text
    assert text.index("a/b|") < text.index("摘要")


def test_links_past_the_limit_are_named(bot, person, web):
    urls = [web.page(f"第{n}篇") for n in range(7)]
    bot.model.otherwise = "答案"
    text = bot.say(person, " ".join(urls) + " 各自的作者是誰", to="content").text
    assert bot.texts("notice.links_skipped", limit=5, links="\n".join(urls[5:])) in text
    assert len(bot.model.calls) == 5 + 1


def test_triage_does_not_answer_a_message_that_it_saw_only_part_of(bot, person):
    bot.model.will_triage("好的")
    bot.model.will("翻譯")
    assert bot.say(person, "翻成英文：" + "很長" * 2000).text == "翻譯"
    assert "很長" * 2000 in bot.model.sent()


def test_a_triage_request_stays_under_3000_tokens_with_everything_full(bot, person, web, asked):
    keep(bot, person, *(Fact(f"{n}" + "事" * (MAX_FACT_CHARS - 2)) for n in range(MAX_FACTS)))
    keep(bot, person, *(Item(f"{n}" + "單" * 58, "蛋") for n in range(MAX_LISTS)))
    bot.model.otherwise = "答" * 5000
    for _ in range(8):
        bot.say(person, web.page("題" * 200))
    for _ in range(5):
        bot.say(person, "問" * 5000, to="chat")
    bot.say(person, "附近的拉麵", to="github")
    bot.say(person, "問" * 10_000, to="chat")
    assert max(map(tokens, bot.model.triages)) < 3000
    triage = bot.model.triages[-1]
    assert all(each in seen(triage) for each in ("事事", "單單", "問問", "asked where"))


def test_a_groups_triage_stays_under_3000_tokens_with_two_more_agents(
    bot, family, web, monkeypatch
):
    for name in ("another", "yet_another"):
        agent = replace(manifest.functions()["github"], name=name, purpose="x" * 130, commands=())
        monkeypatch.setitem(manifest.functions(), name, agent)
    keep(bot, family[0], *(Item(f"{n}" + "單" * 58, "蛋") for n in range(MAX_LISTS)))
    bot.model.otherwise = "答？"
    for _ in range(10):
        last = bot.say(family[0], "@小幫手 " + "問" * 5000, to="chat")
    bot.say(family[0], f"@小幫手 {web.page('題')} " + "問" * 5000, to="chat", quote=last.ids[0])
    assert max(map(tokens, bot.model.triages)) < 3000
    assert "10. (chat asked something) User: 問" in seen(bot.model.triages[-1])


def test_the_bot_is_told_what_it_can_do_and_where_it_is(bot):
    member, _ = bot.group()
    bot.model.will("答案")
    bot.say(member, "@小幫手 剛剛第二個點子再展開", to="chat")
    (triage,), (main,) = bot.model.triages, bot.model.calls
    assert all(purpose in triage.system for purpose in manifest.plannable().values())
    assert manifest.functions()["vision"].purpose in triage.system
    assert all(each in main.system for each in (*manifest.plannable(), "/help", "photos"))
    for call in (triage, main):
        assert all(
            each in call.system for each in ("group chat", "has expired", "another language")
        )


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("show my status", "en"),
        ("状態を見せて", "en"),
        ("我的 status", "zh-TW"),
        ("我の狀態", "zh-TW"),
        ("附近有すき家嗎", "zh-TW"),
        ("東京ディズニーランド明天天氣", "zh-TW"),
        ("東京タワーの天気", "en"),
        ("明日の九份の天気は？", "en"),
        ("九份はどこですか", "en"),
        ("明天天气怎么样", "zh-TW"),
        ("tolong ingatkan saya", "en"),
    ],
)
def test_the_bots_own_words_follow_the_senders_language(bot, person, text, language):
    bot.model.will('{"control": "status"}')
    assert ("Your id" in bot.say(person, text, to="command").text) == (language == "en")


def test_past_the_daily_limit_no_model_is_called(staged):
    bot = staged(FANLINE_DAILY_LIMIT="0")
    assert bot.texts("notice.daily_limit", limit=0) in bot.say(bot.person(), "嗨").text
    assert bot.model.triages == bot.model.calls == []


def test_a_call_to_a_tool_that_was_not_offered_is_a_failure_with_a_retry(bot, person):
    bot.model.will(called([("launch", {})]))
    reply = bot.say(person, "問題", to="chat")
    assert bot.texts("model.empty") in reply.text
    assert reply.labels == [bot.texts("button.retry")]


def test_a_name_in_latin_letters_does_not_change_the_conversations_language(bot, person):
    bot.model.will_triage("你好")
    bot.say(person, "嗨")
    bot.model.will(json.dumps({"look_in": "unknown", "area": ""}))
    assert "你在哪裡" in bot.say(person, "Costco", to="location").text


def test_a_failure_of_the_main_model_is_in_the_senders_language(bot, person):
    bot.model.will(called([("launch", {})]))
    assert Texts("en")("model.empty") in bot.say(person, "how tall is Yushan", to="chat").text


@pytest.mark.parametrize("number", [0, 2])
def test_a_page_is_not_withheld_because_triage_miscounted(bot, person, web, number):
    bot.model.will("摘要", "六月")
    bot.say(person, web.page("水果月曆", "愛文芒果六月盛產。"))
    bot.model.will_hand_over("chat", items=[number])
    bot.say(person, "幾月盛產")
    assert "愛文芒果六月盛產" in bot.model.sent()
