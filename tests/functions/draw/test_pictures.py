"""Making, changing and marking pictures."""

import io
import json
import random

import pytest
from PIL import Image

from functions.draw import jpeg, marking
from infra.standins.events import turn_id
from infra.standins.gemini import failed
from shared.costs import prices
from tests.support.media import (
    ADDRESS,
    addresses,
    draw,
    image,
    is_near,
    kinds,
    only_file,
    opened,
    picture,
    wish,
)

pytestmark = pytest.mark.bot(FANLINE_PUBLIC_URL=ADDRESS)


def send_photo(bot, person, colour="green"):
    bot.model.will("一張菜單。")
    event = person.photo(image(colour, (1000, 800), "JPEG"))
    bot.send(event)
    return event


def marks(*boxes, remark="找到了。"):
    found = [{"label": f"菜{n}", "box_2d": box} for n, box in enumerate(boxes, 1)]
    return json.dumps({"marks": found, "remark": remark})


def test_a_greeting_in_plain_words_is_lettered_exactly_and_priced(bot):
    bot.model.will(wish("make", lettering="早安\n平安喜樂"), picture("red"))
    bot.model.will_hand_over("draw")
    event = bot.person().text("幫我做一張早安圖")
    reply = bot.send(event)
    assert kinds(reply) == ["image"] and not bot.line.refused
    assert is_near(opened(only_file(bot, reply)).getpixel((5, 5)), "red")
    asked = bot.model.calls[-1]
    assert asked.model == "gemini-nano-banana-2.1" and ":\n早安\n平安喜樂\n\n" in asked.texts[0]
    assert asked.texts[0].endswith("the picture alone.)")
    (call,) = (each for each in bot.sandbox.record(turn_id(event)).usage if each.image_tokens)
    assert prices.cost([call]) == pytest.approx(0.0336, abs=0.001)


def test_another_is_a_tap_away_and_the_bare_command_costs_nothing(bot):
    person = bot.person()
    usage = bot.say(person, "／畫")
    assert bot.texts("draw.usage") in usage.text and not bot.model.calls
    bot.model.will(wish("make"), picture(), wish("make"), picture())
    first = bot.tap(person, usage, bot.texts("button.draw_example"))
    second = bot.tap(person, first, bot.texts("button.draw_again"))
    assert len({*addresses(first), *addresses(second)}) == 2
    assert not bot.model.calls[-1].blobs


def test_the_latest_of_a_photo_and_a_picture_is_the_one_changed(bot):
    person = bot.person()
    draw(bot, person, colour="red")
    send_photo(bot, person, "green")
    for before, after in [("green", "yellow"), ("yellow", "blue")]:
        bot.model.will(wish("change"), picture(after))
        reply = bot.say(person, "換個顏色", to="draw")
        ((_, given),) = bot.model.calls[-1].blobs
        assert is_near(opened(given).getpixel((5, 5)), before)
        assert is_near(opened(only_file(bot, reply)).getpixel((5, 5)), after)


def test_quoting_an_older_picture_changes_that_one(bot):
    person = bot.person()
    older = draw(bot, person, colour="red")
    draw(bot, person, colour="blue")
    bot.model.will(wish("change"), picture())
    bot.say(person, "加上帽子", to="draw", quote=older.ids[0])
    assert is_near(opened(bot.model.calls[-1].blobs[0][1]).getpixel((5, 5)), "red")


def test_code_draws_the_models_boxes_on_the_users_own_photo(bot):
    person = bot.person()
    send_photo(bot, person)
    bot.model.will(wish("mark"), marks([250, 200, 500, 600], [900, 900, 100, 100]))
    reply = bot.say(person, "把素食的菜圈起來", to="draw")
    assert kinds(reply) == ["text", "image"] and "1. 菜1" in reply.text
    assert bot.texts("draw.not_marked", names="菜2") in reply.text
    marked = opened(only_file(bot, reply))
    assert marked.size == (1000, 800) and is_near(marked.getpixel((400, 194)), marking.RED)
    assert all(is_near(marked.getpixel(at), "green") for at in [(400, 300), (800, 700)])
    assert {call.makes for call in bot.model.calls} == {"TEXT"}

    bot.model.will(wish("mark"), marks(remark="沒有辣的菜。"))
    again = bot.say(person, "那辣的呢", to="draw")
    assert (kinds(again), again.text) == (["text"], "沒有辣的菜。\n\n（根據：10:20 的圖片）")
    assert is_near(opened(bot.model.calls[-1].blobs[0][1]).getpixel((400, 194)), "green")


def test_a_scan_with_16_bit_greys_is_not_whitened_by_marking(bot):
    Image.new("I;16", (300, 300), 128 * 256).save(scan := io.BytesIO(), "PNG")
    person = bot.person()
    bot.model.will("一張掃描", wish("mark"), marks([400, 400, 600, 600]))
    bot.send(person.photo(scan.getvalue()))
    reply = bot.say(person, "圈出簽名", to="draw")
    assert is_near(opened(only_file(bot, reply)).getpixel((5, 5)), "grey")


def test_in_a_group_a_photo_is_marked_by_quoting_it(bot):
    sender, asker = bot.group()
    photo = sender.photo(image("green", kind="JPEG"))
    bot.post(photo)
    bot.model.will(wish("mark"), marks([100, 100, 500, 500]))
    reply = bot.say(asker, "@小幫手 圈出素食", to="draw", quote=photo["message"]["id"])
    assert kinds(reply) == ["text", "image"]


def test_with_nothing_to_change_it_asks_for_the_photo(bot):
    bot.model.will(wish("mark"))
    assert bot.say(bot.person(), "圈出素食", to="draw").text == bot.texts("draw.no_picture")


def test_what_wants_no_picture_is_handed_back(bot):
    bot.model.will(wish("other"), "先打草稿。")
    assert bot.say(bot.person(), "素描怎麼畫", to="draw").text == "先打草稿。"


@pytest.mark.parametrize("reason", ["IMAGE_SAFETY", "IMAGE_PROHIBITED_CONTENT", "IMAGE_RECITATION"])
def test_a_refusal_says_so(bot, reason):
    bot.model.will(wish("make"), {"finishReason": reason})
    reply = bot.say(bot.person(), "/draw 某位名人")
    assert bot.texts("draw.refused") in reply.text and not bot.sandbox.bucket.names()


def test_pictures_have_their_own_daily_limit_and_failures_are_free(staged):
    bot = staged(FANLINE_PUBLIC_URL=ADDRESS, FANLINE_DAILY_PICTURES="2")
    person = bot.person()
    bot.model.will(wish("make"), {"finishReason": "IMAGE_SAFETY"}, wish("make"), failed(404))
    assert [kinds(bot.say(person, "/draw 貓")) for _ in range(2)] == [["text"]] * 2
    assert draw(bot, person).text == bot.texts("draw.left", count=1)
    assert draw(bot, person).text == bot.texts("draw.last")
    bot.model.will(wish("make"), "還能聊天。")
    assert bot.texts("draw.limit", limit=2) in bot.say(person, "/draw 貓").text
    assert bot.say(person, "在嗎", to="chat").text == "還能聊天。"
    assert addresses(draw(bot, bot.person()))
    bot.say(person, "/memory off")
    bot.wait(24 * 3600)
    assert addresses(draw(bot, person))


def test_without_an_address_pictures_and_speech_say_that_they_are_off(staged):
    bot = staged()
    assert bot.say(bot.person(), "/draw 貓").text == bot.texts("draw.off")
    assert bot.say(bot.person(), "/say 你好").text == bot.texts("speech.off")


def test_a_picture_that_line_cannot_take_arrives_as_a_link(staged):
    bot = staged(FANLINE_PUBLIC_URL="http://bot.example")
    assert draw(bot, bot.person()).text.startswith("http://bot.example/media/")


def test_a_detailed_picture_still_fits_a_preview():
    noise = Image.frombytes("RGB", (1024, 1024), random.Random(1).randbytes(3 * 1024 * 1024))
    assert jpeg.MAX_BYTES / 2 < len(jpeg.of(noise)) <= jpeg.MAX_BYTES


def test_a_box_with_fractions_is_drawn(bot):
    send_photo(bot, person := bot.person())
    bot.model.will(wish("mark"), marks([100.4, 200.0, 500.5, 799.6]))
    reply = bot.say(person, "圈出素食", to="draw")
    assert "1. 菜1" in reply.text
    assert is_near(opened(only_file(bot, reply)).getpixel((500, 74)), marking.RED)
