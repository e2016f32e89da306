"""Downloads and model requests are admitted against an instance's memory."""

import gzip
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from functions import voice
from infra.loopback import Response
from shared import manifest
from shared.arguments import MediaArguments
from shared.capacity import shares
from shared.capacity.pool import Pool
from shared.clients import fetch
from shared.media import attachments, downloads
from shared.outcomes import Answer

FILE = 100_000
VIDEO = b"\0\0\0\x18ftypmp42".ljust(FILE, b"\0")


@pytest.fixture
def bot(staged, monkeypatch):
    """Each instance has room for four files, three in one step, and two on their way to Gemini."""
    pools = lambda _: shares.Capacity(  # noqa: E731
        Pool(4 * FILE, 3 * FILE), Pool(2 * FILE * shares.SENDING_COPIES)
    )
    monkeypatch.setattr(shares.Capacity, "of", pools)
    monkeypatch.setattr(shares, "SMALL_BYTES", 1000)
    monkeypatch.setattr(shares, "_return_freed_memory", lambda: None)
    return staged()


def videos(bot, count, data=VIDEO):
    events = [bot.person().video(data) for _ in range(count)]
    bot.post(*events)
    return events


def agent(monkeypatch, work):
    """Makes `work(context, reference)` the agent that videos go to."""

    def run(step, context):
        return Answer(work(context, MediaArguments.of(step).media[0]) or "done")

    monkeypatch.setattr(voice, "run", run)


def test_large_requests_take_turns_and_hold_up_no_small_one(bot):
    bot.model.otherwise = lambda asked: bot.after(5 * (len(asked.blobs[0][1]) == FILE), "ok")(asked)
    large = videos(bot, 6)
    bot.wait(1)
    assert len(bot.model.calls) == 2
    started = bot.now
    assert bot.send(bot.person().video(VIDEO[:100])).text == "ok"
    assert bot.now - started < 1
    assert [bot.answer_to(each).text for each in large] == ["ok"] * 6


@pytest.mark.parametrize("source", ["LINE", "link", "compressed link"])
def test_steps_that_each_want_several_files_all_finish_within_the_budget(
    bot, monkeypatch, web, source
):
    url = {
        "LINE": "",
        "link": web.file(VIDEO),
        "compressed link": web.serve(
            Response(200, gzip.compress(VIDEO), {"Content-Encoding": "gzip"})
        ),
    }[source]
    held, totals = {}, []

    def work(context, reference):
        for _ in range(3):
            allowed = context.settings.fetch_allow
            got = fetch.fetch(url, allowed) if url else downloads.load(context, reference)
            assert got.data == VIDEO
            held[reference] = held.get(reference, 0) + 1
            totals.append(sum(held.values()))
            bot.kernel.sleep(1)
        del held[reference]

    agent(monkeypatch, work)
    assert [bot.answer_to(each).text for each in videos(bot, 5)] == ["done"] * 5
    assert max(totals) == 4


def test_a_step_that_gets_no_room_in_time_says_so_and_can_be_retried(bot, monkeypatch):
    def work(context, reference):
        for _ in range(3):
            downloads.load(context, reference)
        bot.kernel.sleep(manifest.functions()["voice"].deadline_seconds - 1)

    agent(monkeypatch, work)
    videos(bot, 1)
    bot.wait(1)
    bot.post((person := bot.person()).video(VIDEO))
    bot.wait(145)
    bot.until(lambda: any(line.get("cause") == "media.crowded" for line in bot.logs))
    bot.wait(10)
    told = str([each.messages for each in bot.line.delivered if each.chat == person.chat])
    assert bot.texts("media.crowded") in told and bot.texts("button.retry") in told


def test_a_step_that_fails_or_wants_too_much_gives_its_share_back(bot, monkeypatch):
    agent(monkeypatch, lambda context, id: [downloads.load(context, id) for _ in range(4)])
    for event in videos(bot, 3):
        assert bot.texts("fetch.too_large", megabytes=0) in bot.answer_to(event).text


def test_a_follow_up_that_gets_no_room_is_not_told_that_the_file_is_gone(bot, monkeypatch):
    bot.model.will("A video.")
    bot.send((person := bot.person()).video(VIDEO))
    monkeypatch.setattr(Pool, "grow", lambda *_: False)
    bot.model.will_hand_over("chat")
    bot.post(person.text("裡面有幾個人？"))
    bot.wait(130)
    assert bot.texts("media.crowded") in str([each.messages for each in bot.line.delivered])


def test_a_photo_counts_at_the_size_that_it_is_sent_at(bot, monkeypatch):
    Image.new("RGB", (180, 180)).save(bitmap := io.BytesIO(), "BMP")

    def work(context, reference):
        return str(
            len([attachments.photo(downloads.load(context, reference).data) for _ in "x" * 20])
        )

    agent(monkeypatch, work)
    assert bot.answer_to(*videos(bot, 1, bitmap.getvalue())).text == "20"


def test_a_files_type_is_learned_from_its_start_with_no_share(bot, monkeypatch):
    def work(context, reference):
        head = downloads.head(context, reference)
        return f"{downloads.agent_for(head)} {len(head) < FILE}"

    agent(monkeypatch, work)
    assert bot.answer_to(*videos(bot, 1, VIDEO * 10)).text == "voice True"


def test_only_the_agent_that_reads_a_file_downloads_all_of_it(bot, monkeypatch, web):
    taken = []
    monkeypatch.setattr(shares.Share, "try_take", lambda _, size: taken.append(size) or True)
    bot.model.otherwise, person = "A video.", bot.person()
    bot.model.will_hand_over("chat")
    quoting = person.text("這是什麼？", quote=person.video(VIDEO)["message"]["id"])
    for event in (quoting, person.file(VIDEO, "a.bin"), person.text(web.file(VIDEO))):
        assert "A video." in bot.send(event).text
    assert taken == [FILE] * 3


def test_waiting_for_room_is_not_held_against_a_site(bot, monkeypatch, web):
    """The fetch's own limit is in real time, which this test moves along with the simulated."""
    monkeypatch.setattr(fetch, "time", type("Time", (), {"monotonic": bot.kernel.now}))
    url = web.file(VIDEO)

    def work(context, _):
        for _ in range(3):
            downloads.load(context, url)
        bot.kernel.sleep(fetch.MAX_SECONDS + 1)

    agent(monkeypatch, work)
    assert [bot.answer_to(each).text for each in videos(bot, 2)] == ["done"] * 2


@given(st.lists(st.lists(st.integers(1, 20), min_size=1, max_size=3), max_size=8), st.randoms())
def test_no_order_of_requests_overdraws_a_pool_or_deadlocks(wishes, random):
    pool, waiting, held = Pool(80, 60), dict(enumerate(wishes)), dict.fromkeys(range(8), 0)
    while waiting:
        order = random.sample(list(waiting), len(waiting))
        step = next(s for s in order if not waiting[s] or pool.grow(s, held[s] + waiting[s][0]))
        if waiting[step]:
            held[step] += waiting[step].pop(0)
        else:
            pool.shrink(step)
            del waiting[step], held[step]
        assert sum(held.values()) <= pool.size


def test_every_function_has_room_for_the_largest_file():
    for function in manifest.functions().values():
        assert shares.Capacity.of(function.memory_mb).downloads.most >= fetch.MAX_BYTES
