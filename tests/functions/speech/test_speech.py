"""Reading aloud."""

import io
import json
import wave

import pytest

from infra.checks.features import _TONE
from infra.standins.gemini import failed, made, said
from infra.standins.line_media import mp3_milliseconds
from tests.support.media import ADDRESS, kinds, only_file, research, speech, wish
from tests.support.web import PHISHING

pytestmark = pytest.mark.bot(FANLINE_PUBLIC_URL=ADDRESS)


def voice_note(bot, person, words, agent, *answers):
    bot.model.will(words, *answers)
    bot.model.will_hand_over(agent)
    return bot.send(person.audio(_TONE.read_bytes()))


@pytest.mark.parametrize("seconds", [0.5, 61])
def test_say_gives_the_text_and_an_mp3_with_its_true_duration(bot, seconds):
    bot.model.will(speech(seconds))
    reply = bot.say(bot.person(), "／唸　阿嬤，記得吃藥")
    assert (kinds(reply), reply.text) == (["text", "audio"], "阿嬤，記得吃藥")
    duration = reply.messages[1]["duration"]
    assert duration == pytest.approx(mp3_milliseconds(only_file(bot, reply)), abs=1)
    assert duration == pytest.approx(seconds * 1000, abs=100)
    (asked,) = bot.model.calls
    assert (asked.model, asked.texts) == ("gemini-3.8-flash-lite-tts", ["阿嬤，記得吃藥"])


def test_the_last_answer_is_read_without_its_links_and_markup(bot):
    person = bot.person()
    bot.model.will(
        "## 玉山\n- **高度：**3,952 公尺 ⛰️\n- 見[官網](https://ysnp.example/a_b)",
        '{"action": "last"}',
        speech(),
    )
    answer = bot.say(person, "台灣最高的山", to="chat")
    bot.send(person.sticker())
    reply = bot.say(person, "唸給我聽", to="speech")
    assert (kinds(reply), reply.text) == (["text", "audio"], answer.text)
    assert bot.model.calls[-1].texts == ["玉山\n高度：3,952 公尺\n見官網 ( ysnp.example 的連結 )"]


def test_after_a_report_its_conclusion_is_read(bot):
    research(bot, person := bot.person())
    bot.model.will(speech())
    bot.say(person, "/say")
    assert bot.model.calls[-1].texts[0].startswith("結論\n值得買。\n該不該買洗碗機")


def test_a_quoted_answer_is_the_one_read(bot, web):
    person = bot.person()
    bot.model.will("茶要用熱水泡。", "第二個回答。", speech())
    summary = bot.say(person, web.page("泡茶", "烏龍茶要用滾水沖泡，第一泡約一分鐘。" * 20))
    bot.say(person, "還有呢", to="chat")
    bot.say(person, "/say", quote=summary.ids[0])
    assert "茶要用熱水泡。" in bot.model.calls[-1].texts[0]


def test_words_to_read_are_taken_from_the_users_own_message(bot):
    bot.model.will_hand_over("speech", "/say 床前……霜")
    bot.model.will(wish("read", text="床前明月光，疑是地上霜"), speech())
    assert bot.say(bot.person(), "幫我唸：床前明月光，疑是地上霜").text == "床前明月光，疑是地上霜"


def heard(bot):
    return "".join(each.texts[0] for each in bot.model.calls if "tts" in each.model)


@pytest.mark.parametrize("quoting", [False, True])
def test_the_warning_is_read_first_and_the_notes_too_however_long_the_answer(bot, web, quoting):
    person = bot.person()
    bot.model.will(said("請立刻付款。" * (3 if quoting else 300), finish="MAX_TOKENS"))
    warned = bot.say(person, web.file(PHISHING))
    bot.model.otherwise = speech()
    for _ in range(2):
        bot.model.calls.clear()
        reply = bot.say(person, "/唸", quote=warned.ids[0] if quoting else None)
        assert heard(bot).startswith("注意， 小心，這個連結很可能是詐騙")
        assert heard(bot).index("165") < heard(bot).index("請立刻付款")
        assert heard(bot).count("165") == heard(bot).count(bot.texts("model.cut_off")) == 1
        assert reply.text.startswith(bot.texts("scam.heading"))


def test_cards_are_read_with_their_heading(bot):
    bot.say(person := bot.person(), "/remember 我對花生過敏")
    bot.say(person, "/memory")
    bot.model.will(speech())
    bot.say(person, "/say")
    assert "我對花生過敏" in heard(bot)


LONG = "".join(f"這是第{n}句話。" for n in range(400))


def test_a_long_text_is_made_in_pieces_side_by_side_and_says_where_it_ends(bot):
    bot.model.otherwise = bot.after(20, speech(2))
    started = bot.now
    reply = bot.say(bot.person(), f"/say {LONG}")
    read, rest, _ = heard(bot).replace("\n", "").partition(bot.texts("speech.rest"))
    assert rest and LONG.startswith(read) and read.endswith("。") and 900 < len(read) < len(LONG)
    assert LONG in reply.text and bot.texts("speech.cut", ending=read[-12:]) in reply.text
    assert bot.now - started < 25 and all(len(each.texts[0]) < 260 for each in bot.model.calls)
    duration = reply.messages[-1]["duration"]
    assert duration == pytest.approx(mp3_milliseconds(only_file(bot, reply)), abs=1)
    assert duration == pytest.approx(2000 * len(bot.model.calls), rel=0.05)


def test_the_sound_ends_at_a_piece_that_failed_and_says_so(bot):
    bot.model.will(speech(2), failed(404))
    bot.model.otherwise = speech(2)
    reply = bot.say(bot.person(), f"/say {LONG}")
    assert reply.messages[-1]["duration"] == pytest.approx(2000, abs=100)
    assert bot.texts("speech.stopped") in reply.text


@pytest.mark.parametrize("answer", [failed(404), made(b"not a wave", "audio/wav"), "slow"])
def test_if_speech_fails_the_text_still_arrives(bot, answer):
    bot.model.will(bot.after(500, speech()) if answer == "slow" else answer)
    reply = bot.say(bot.person(), "/say 記得吃藥")
    assert "audio" not in kinds(reply)
    assert f"記得吃藥\n\n{bot.texts('speech.failed', cause='')}" in reply.text


def wav(rate, channels=1, sample_bytes=2):
    """One second of silence."""
    with wave.open(saved := io.BytesIO(), "wb") as sound:
        sound.setparams((channels, sample_bytes, rate, 0, "NONE", ""))
        sound.writeframes(bytes(rate * channels * sample_bytes))
    return saved.getvalue()


@pytest.mark.parametrize(
    "answer",
    [
        made(wav(44_100, channels=2), "audio/wav"),
        made(wav(24_000)[:-1], "audio/wav"),
        made(bytes(32_000), "audio/L16;codec=pcm;rate=16000"),
    ],
    ids=["stereo", "cut in a sample", "no header"],
)
def test_sound_in_another_shape_keeps_its_duration(bot, answer):
    bot.model.will(answer)
    reply = bot.say(bot.person(), "/say 記得吃藥")
    assert reply.messages[1]["duration"] == pytest.approx(1000, abs=150)


@pytest.mark.parametrize("shape", [{"channels": 6}, {"sample_bytes": 3}])
def test_sound_that_cannot_be_encoded_still_leaves_the_text(bot, shape):
    bot.model.will(made(wav(8000, **shape), "audio/wav"))
    reply = bot.say(bot.person(), "/say 記得吃藥")
    assert "audio" not in kinds(reply) and reply.text.startswith("記得吃藥")


def test_with_nothing_to_read_it_explains_itself(bot):
    assert bot.say(bot.person(), "/say").text == bot.texts("speech.usage")


def test_voice_notes_are_answered_aloud_from_when_that_is_asked_until_it_is_not(bot):
    person = bot.person()
    silent = voice_note(bot, person, "幾點了", "chat", "三點。")
    assert kinds(silent) == ["text", "text"]
    bot.model.will(wish("on"))
    assert bot.texts("speech.aloud_on") in bot.say(person, "以後用語音回我", to="speech").text

    spoken = voice_note(bot, person, "幾點了", "chat", "三點。", speech())
    assert (kinds(spoken), spoken.text) == (["text", "text", "audio"], silent.text)
    assert bot.model.calls[-1].texts == ["三點。"]
    assert "三點。" in voice_note(bot, person, "幾點了", "chat", "三點。", failed(404)).text
    bot.model.will("四點。")
    assert kinds(bot.say(person, "現在呢", to="chat")) == ["text"]
    assert "audio" not in kinds(voice_note(bot, bot.person(), "幾點了", "chat", "三點。"))

    assert "audio" not in kinds(voice_note(bot, person, "不要再唸了", "speech", wish("off")))
    status = bot.say(person, "/aloud")
    assert status.text == bot.texts("speech.aloud_off")
    turned_on = bot.tap(person, status, bot.texts("button.aloud_on"))
    assert bot.texts("speech.aloud_on") in turned_on.text


@pytest.mark.parametrize("in_group", [False, True])
def test_the_interpreter_speaks_its_translation_of_a_voice_note(staged, in_group):
    bot = staged(FANLINE_PUBLIC_URL=ADDRESS, FANLINE_GROUP_MEMORY="on")
    elder, carer = bot.group() if in_group else [bot.person()] * 2
    bot.say(elder, "/語音回覆 開")
    bot.model.will(wish("interpret", language="印尼文", greeting="Halo"))
    bot.say(elder, "/translate 印尼文")
    bot.wait(1)
    bot.model.will(json.dumps({"translation": "吃藥了嗎", "heard": "Sudah minum obat?"}), speech())
    reply = bot.send(carer.audio(_TONE.read_bytes()))
    assert kinds(reply) == ["text", "audio"] and bot.model.calls[-1].texts == ["吃藥了嗎"]
    assert [each.via for each in reply.deliveries] == ["reply"]


def test_a_question_and_what_an_unsend_did_are_spoken_too(bot, person):
    bot.say(person, "/aloud on")
    bot.send(mistake := person.text("/remind 2h 回診"))
    bot.post(person.unsend(mistake["message"]["id"]))
    bot.wait(60)
    reply = voice_note(bot, person, "買了菜", "ledger", '{"doubt": "amount"}', speech())
    assert "audio" in kinds(reply)
    assert all(each in bot.model.calls[-1].texts[0] for each in ("金額是多少", "已經取消了"))
