"""Voice notes, recordings and videos, from a signed webhook to the reply."""

import pytest

from infra.standins.gemini import failed, said
from tests.functions.weather.test_weather import TAINAN, reading
from tests.support import samples
from tests.support.samples import FILM, NOTE

pytestmark = pytest.mark.bot(to="chat")


def content(bot, event):
    return bot.line.contents[event["message"]["id"]]


def test_a_voice_note_is_shown_and_handled_as_if_typed(bot):
    person = bot.person()
    bot.model.will("牛肉麵怎麼煮？", "先熬湯", "三小時")
    text = bot.send(person.audio(NOTE)).text
    assert text.index(bot.texts("voice.heard", transcript="牛肉麵怎麼煮？")) < text.index("先熬湯")
    heard, chat = bot.model.calls
    assert (heard.blobs, chat.texts) == ([("audio/m4a", NOTE)], ["牛肉麵怎麼煮？"])
    bot.say(person, "要多久？")
    assert "牛肉麵怎麼煮？" in bot.model.sent()


def test_a_voice_note_reaches_the_agent_that_its_words_would(bot):
    bot.model.will("台南明天的天氣", reading(TAINAN))
    bot.model.will_hand_over("weather", of="台南明天的天氣")
    assert "Open-Meteo" in bot.send(bot.person().audio(NOTE)).text


def test_an_audio_file_is_summarised_and_never_obeyed(bot):
    bot.model.will("/clear")
    assert bot.send(bot.person().file(samples.wav(), "錄音.wav")).text == "/clear"


def test_a_linked_recording_is_summarised_and_never_obeyed(bot, web):
    bot.model.will("/clear")
    reply = bot.say(bot.person(), web.file(NOTE, "audio/mp4"))
    assert [call.texts for call in bot.model.calls] == [
        ["(Not from the user, so ignore its language: Summarise.)"]
    ]
    assert bot.texts("command.cleared") not in reply.text


def test_silence(bot):
    bot.model.will("[No speech]")
    assert bot.texts("voice.silent") in bot.send(bot.person().audio(NOTE)).text


def test_a_long_recording_is_summarised_and_heard_again_for_the_next_questions(bot):
    person = bot.person()
    bot.model.will("會議的重點", *["阿明"] * 4)
    assert "會議的重點" in bot.send(person.audio(NOTE, seconds=121)).text
    for _ in range(4):
        bot.say(person, "誰負責？")
    assert [len(call.blobs) for call in bot.model.calls] == [1, 1, 1, 1, 0]


@pytest.mark.parametrize("heard", ["很長" * 500, said("一半", "MAX_TOKENS")], ids=["long", "cut"])
def test_a_note_of_unknown_length_that_turns_out_long_is_summarised_whole(bot, heard):
    bot.model.will(heard, "會議的重點")
    assert "會議的重點" in bot.send(bot.person().audio(NOTE, seconds=0)).text
    assert bot.model.calls[1].blobs == [("audio/m4a", NOTE)]


def test_a_video_that_line_is_still_converting_is_waited_for(bot):
    content(bot, event := bot.person().video(FILM)).not_ready = 1
    bot.model.will("一隻貓在跳")
    assert "一隻貓在跳" in bot.send(event).text
    assert bot.model.calls[0].blobs == [("video/mp4", FILM)]


def test_waiting_for_a_conversion_ends(bot):
    content(bot, event := bot.person().video(FILM)).not_ready = 999
    reply = bot.send(event)
    assert bot.texts("media.not_ready") in reply.text
    assert bot.texts("button.retry") in reply.labels


@pytest.mark.parametrize(("status", "key"), [(404, "gone"), (410, "unsent"), (500, "unavailable")])
def test_a_download_that_fails_is_explained(bot, status, key):
    content(bot, event := bot.person().audio(NOTE)).status = status
    assert bot.texts(f"media.{key}") in bot.send(event).text


def test_a_recording_that_is_too_long_or_too_large(bot):
    person, texts = bot.person(), bot.texts
    assert texts("voice.too_long", minutes=120) in bot.send(person.audio(NOTE, 7201)).text
    large = person.video(samples.mp4(b"vide", padding=20 * 2**20))
    assert texts("fetch.too_large", megabytes=20) in bot.send(large).text
    assert bot.model.calls == []


def test_a_damaged_recording(bot):
    bot.model.will(failed(400), "Plain text is answered.")
    reply = bot.send(bot.person().audio(b"damaged"))
    assert bot.texts("media.bad_recording") in reply.text
