"""Serving files, and erasing them."""

import re

import pytest
from bs4 import BeautifulSoup

from infra.standins.events import turn_id
from shared.storage.bucket import KEPT_SECONDS
from shared.storage.published import Published
from shared.storage.store import UnavailableError
from tests.support.media import (
    ADDRESS,
    addresses,
    draw,
    fetch,
    image,
    kinds,
    only_file,
    picture,
    research,
    say,
    speech,
    wish,
)
from tests.support.stored import everything_stored

pytestmark = pytest.mark.bot(FANLINE_PUBLIC_URL=ADDRESS)


def edit(bot, person):
    bot.model.will("一張照片。", wish("change"), picture())
    bot.send(person.photo(image(kind="JPEG")))
    return bot.say(person, "改成水彩", to="draw")


MAKERS = [draw, edit, say, research]


def unsend(bot, person, message_id):
    bot.post(person.unsend(message_id))
    bot.wait(5)


def forget(bot, person):
    asked = bot.say(person, "/forget")
    assert bot.tap(person, asked, asked.labels[0]).text == bot.texts("forget.done")


def first_message(bot):
    """The id of the first message that the bot answered."""
    return re.search(r'"messages":\["(\d+)"', everything_stored(bot))[1]


@pytest.mark.parametrize(
    ("make", "kind"),
    [(draw, "image/jpeg"), (say, "audio/mpeg"), (research, "text/html; charset=utf-8")],
)
def test_a_file_is_served_with_its_type_whole_or_in_ranges(bot, make, kind):
    (url,) = addresses(make(bot, bot.person()))
    whole = fetch(bot, url)
    assert (whole.status, whole.headers["Content-Type"]) == (200, kind)
    assert "noindex" in whole.headers["X-Robots-Tag"] and whole.headers["Accept-Ranges"] == "bytes"
    size = len(whole.body)
    for asked, start, end in [("0-1", 0, 2), ("10-", 10, size), ("-5", size - 5, size)]:
        part = fetch(bot, url, range=f"bytes={asked}")
        assert (part.status, part.body) == (206, whole.body[start:end])
        assert part.headers["Content-Range"] == f"bytes {start}-{end - 1}/{size}"
    assert fetch(bot, url, range=f"bytes={size}-").status == 416
    assert fetch(bot, url, **{"if-none-match": whole.headers["ETag"]}).status == 304


def test_anything_else_is_not_found(bot):
    (url,) = addresses(draw(bot, bot.person()))
    name = url.rpartition("/")[2]
    later = re.sub(r"-\w", "-f", name)
    for path in ["", "../store.db", f"{name}/", name[1:], name.replace("jpg", "html"), later]:
        response = fetch(bot, f"{ADDRESS}/media/{path}")
        page = BeautifulSoup(response.body, "lxml")
        assert (response.status, page.p.text) == (404, bot.texts("media.not_found"))
        assert page.find("meta", {"name": "viewport"})


def test_a_file_lasts_30_days(bot):
    (url,) = addresses(draw(bot, bot.person()))
    bot.wait(KEPT_SECONDS - 60)
    bot.sandbox.bucket.expire(bot.now)
    assert fetch(bot, url).status == 200
    bot.wait(60)
    assert fetch(bot, url).status == 404
    bot.sandbox.bucket.expire(bot.now)
    assert not bot.sandbox.bucket.names()


def test_a_step_that_runs_twice_publishes_one_file(bot, monkeypatch):
    store, outages = bot.sandbox.store, [UnavailableError("down")]
    put = store.put

    def failing_once(collection, id, body, *rest):
        if collection == "steps" and '"outcome"' in body and outages:
            raise outages.pop()
        return put(collection, id, body, *rest)

    monkeypatch.setattr(store, "put", failing_once)
    monkeypatch.setattr("shared.runtime.paid.fingerprint", lambda _: str(len(bot.model.calls)))
    bot.model.will(speech(1), speech(3))
    reply = bot.say(bot.person(), "/say 你好")
    assert len(bot.model.calls) == 2 and len(bot.sandbox.bucket.names()) == 1
    assert reply.messages[1]["duration"] == pytest.approx(1000, abs=100)


@pytest.mark.parametrize("make", MAKERS)
def test_unsending_deletes_the_file(bot, make):
    (url,) = addresses(make(bot, person := bot.person()))
    (file,) = bot.documents.tagged(Published, person.user).items()
    (message,) = bot.sandbox.record(file[0].partition(":")[0]).turn.own_messages
    (others,) = addresses(make(bot, bot.person()))
    unsend(bot, person, message)
    assert (fetch(bot, url).status, fetch(bot, others).status) == (404, 200)
    assert url.rpartition("/")[2] not in everything_stored(bot)


@pytest.mark.parametrize("make", MAKERS)
def test_forget_deletes_a_file_that_has_outlived_its_turn_and_spares_a_newer(bot, make):
    make(bot, person := bot.person())
    bot.say(person, "/aloud on")
    bot.say(person, "/memory off")
    bot.wait(10 * 24 * 3600)
    forget(bot, person)
    assert not bot.sandbox.bucket.names()
    assert bot.say(person, "/aloud").text == bot.texts("speech.aloud_off")
    newer = draw(bot, person)
    bot.wait(3600)
    assert only_file(bot, newer).startswith(b"\xff\xd8")


@pytest.mark.parametrize("make", MAKERS)
def test_a_file_outlives_the_unsend_of_a_message_that_did_not_ask_for_it(bot, make):
    bot.model.will("你是說？")
    bot.model.will_hand_over("chat")
    bot.send(typo := (person := bot.person()).text("打錯了"))
    (url,) = addresses(make(bot, person))
    unsend(bot, person, typo["message"]["id"])
    bot.wait(1000)
    assert fetch(bot, url).status == 200


def test_a_members_file_outlives_anothers_forget(bot):
    amy, bob = bot.group()
    bot.model.will("三點出發。", speech())
    bot.say(amy, "@小幫手 幾點出發", to="chat")
    (url,) = addresses(bot.say(bob, "/say"))
    forget(bot, bot.person(amy.user))
    assert fetch(bot, url).status == 200


def test_a_turn_erased_while_the_model_draws_leaves_no_file(bot):
    person = bot.person()
    bot.model.will(wish("make"), bot.after(20, picture()))
    bot.post(request := person.text("/draw 我家的貓"))
    bot.wait(5)
    unsend(bot, person, request["message"]["id"])
    reply = bot.answer_to(request)
    bot.until(lambda: bot.sandbox.record(turn_id(request)).erased)
    assert kinds(reply) == ["text"] and not bot.sandbox.bucket.names() and not bot.line.refused


def test_an_erasure_between_the_record_and_the_upload_leaves_no_file(bot, monkeypatch):
    create, person = bot.sandbox.bucket.create, bot.person()
    monkeypatch.setattr(
        bot.sandbox.bucket, "create", lambda *file: bot.kernel.sleep(20) or create(*file)
    )
    bot.model.will(speech())
    bot.post(request := person.text("/say 祕密"))
    bot.wait(5)
    unsend(bot, person, request["message"]["id"])
    assert not addresses(bot.answer_to(request)) and not bot.sandbox.bucket.names()
