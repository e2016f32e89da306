"""Photos, from a signed webhook to the reply."""

import io

import pytest
from PIL import Image

from shared.clients import fetch
from tests.support.samples import image, opened

pytestmark = pytest.mark.bot(to="chat")

RED, GREEN, BLUE = (image(colour) for colour in ("red", "green", "blue"))


def shown(asked):
    return [data for _, data in asked.blobs]


def content(bot, event):
    return bot.line.contents[event["message"]["id"]]


def answer_to_set(bot, person, count=1):
    """A set is answered on the token of whichever of its events was stored first."""
    bot.until(lambda: len(bot.received(person).deliveries) >= count)
    return bot.received(person)


def test_a_photo_is_described_and_seen_again_for_a_question(bot):
    person = bot.person()
    bot.model.will("一張菜單", "炒飯")
    assert "一張菜單" in bot.send(person.photo(RED)).text
    assert "translate" in bot.model.calls[0].system
    bot.say(person, "第二道菜是什麼？")
    assert [shown(call) for call in bot.model.calls] == [[RED], [RED]]


def test_a_set_out_of_order_gets_one_ordered_look(bot):
    bot.model.will("一", "二")
    person = bot.person()
    first, second, third = person.photos([RED, GREEN, BLUE])
    bot.post(third, first, first, second)
    assert len(answer_to_set(bot, person).deliveries) == 1
    bot.say(person, "哪一張最亮？")
    assert [shown(call) for call in bot.model.calls] == [[RED, GREEN, BLUE]] * 2


def test_an_incomplete_set_is_answered_and_so_is_the_late_photo(bot):
    bot.model.will("一", "二")
    person = bot.person()
    first, late, third = person.photos([RED, GREEN, BLUE])
    bot.post(third, first)
    note = bot.texts("vision.incomplete", expected=3, got=2)
    assert note in answer_to_set(bot, person).text
    bot.post(late)
    answer_to_set(bot, person, 2)
    assert [shown(call) for call in bot.model.calls] == [[RED, BLUE], [GREEN]]


def test_a_bad_photo_in_a_set_is_named_and_the_others_keep_their_numbers(bot):
    bot.model.will("描述")
    person, texts = bot.person(), bot.texts
    bot.post(*person.photos([RED, b"damaged", BLUE]))
    note = texts("vision.photo_failed", number=2, cause=texts("media.bad_image"))
    assert note in answer_to_set(bot, person).text
    assert bot.model.calls[0].texts[:2] == ["Photo 1:", "Photo 3:"]


def test_a_large_photo_is_scaled_for_both_looks(bot):
    bot.model.will("一", "二")
    person = bot.person()
    bot.send(person.photo(image(size=(4000, 3000))))
    bot.say(person, "這是什麼顏色？")
    assert [opened(*shown(call)).size for call in bot.model.calls] == [(2048, 1536)] * 2


def test_only_the_first_frame_is_seen_and_that_is_said(bot):
    bot.model.will("描述")
    frames = [Image.new("RGB", (9, 9), colour) for colour in ("red", "blue")]
    frames[0].save(saved := io.BytesIO(), "GIF", save_all=True, append_images=frames[1:])
    reply = bot.send(bot.person().file(saved.getvalue(), "a.gif"))
    assert bot.texts("vision.first_frame", number=1) in reply.text


def test_an_expired_and_an_oversized_photo(bot):
    expired = bot.person().photo(RED)
    content(bot, expired).status = 404
    assert bot.texts("media.gone") in bot.send(expired).text
    oversized = bot.person().photo(RED + bytes(fetch.MAX_BYTES))
    assert bot.texts("fetch.too_large", megabytes=20) in bot.send(oversized).text
    assert bot.model.calls == []


def test_a_question_about_a_photo_that_has_since_expired(bot):
    bot.model.will("一", "二")
    person = bot.person()
    bot.send(photo := person.photo(RED))
    content(bot, photo).status = 404
    assert bot.texts("media.from_memory") in bot.say(person, "這是什麼顏色？").text


def test_a_photo_hosted_elsewhere_is_not_sent_the_channel_token(bot, web):
    bot.model.will("描述")
    event, url = bot.person().photo(b""), web.file(RED, "image/jpeg")
    event["message"]["contentProvider"] = {"type": "external", "originalContentUrl": url}
    bot.send(event)
    assert shown(bot.model.calls[0]) == [RED]
    assert "authorization" not in web.requests[-1].headers
