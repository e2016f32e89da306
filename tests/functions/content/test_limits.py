"""No input can take more than its share of the function's memory and time."""

import sys

import pytest

from functions.content import answers, isolation
from functions.content.isolation import Isolated
from functions.content.reading import MAX_CHARS, Reading
from shared import manifest
from shared.capacity import shares
from shared.clients import fetch
from shared.clients.fetch import Download
from shared.outcomes import StepError
from tests.support import samples

TEN_MB = 10 * 2**20


@pytest.fixture(scope="module")
def parser():
    running = Isolated("functions.content.parsing")
    yield running
    running.stop()


@pytest.fixture(autouse=True)
def _ample_time(monkeypatch):
    """So that a slow machine gives the same results."""
    monkeypatch.setattr(isolation, "MAX_CPU_SECONDS", 300)


def page(markup):
    return Download(f"<html><body>{markup}".encode(), "https://site.test/", "text/html", "utf-8")


def test_the_ceiling_leaves_room_for_the_function_within_half_its_memory():
    function_itself = 150 * 2**20
    half = manifest.functions()["content"].memory_mb * 2**20 / 2
    assert isolation.MAX_MEMORY_BYTES + function_itself <= half


@pytest.mark.parametrize(
    "piece",
    ["<p>{}：" + "這是一段很長的內文。" * 12 + "</p>", "<b>{} dense words</b> "],
    ids=["prose", "dense"],
)
def test_a_ten_megabyte_page_is_read_under_the_ceiling_and_said_to_be_cut(parser, piece):
    count = TEN_MB // len(piece.encode())
    reading = parser(page("".join(map(piece.format, range(count)))))
    assert (reading.text[0], reading.cut) == ("0", True)
    assert str(count - 1) in reading.text[-200:]
    assert 0.9 * MAX_CHARS < len(reading.text) <= MAX_CHARS


def test_an_article_behind_ten_megabytes_of_script_is_read_whole(parser):
    reading = parser(page(f"<script>{'x<y;' * (TEN_MB // 4)}</script><p>{'The story. ' * 20}</p>"))
    assert (reading.text, reading.cut) == (("The story. " * 20).strip(), False)


def test_ten_megabytes_of_nesting(parser):
    reading = parser(page("<div>words " * (TEN_MB // 11)))
    assert reading.text.startswith("words")
    assert reading.cut


def test_parsing_is_stopped_at_its_time_limit_and_the_next_file_is_read(parser, monkeypatch):
    with monkeypatch.context() as patched, pytest.raises(StepError, match="too_complex"):
        patched.setattr(isolation, "MAX_CPU_SECONDS", 0.2)
        parser(Download(b"<meta " * (TEN_MB // 6), name="bait.html"))  # Quadratic in a pattern.
    assert parser(Download(b"next")).text == "next"


def test_a_zip_bomb_is_refused_and_the_next_file_is_read(parser):
    bomb = samples.word(*["a"] * 1_500_000)
    assert len(bomb) < 2**20
    with pytest.raises(StepError, match="too_complex"):
        parser(Download(bomb))
    assert parser(Download(samples.word("next"))).text == "next"


@pytest.mark.skipif(sys.platform != "linux", reason="memory is limited only on Linux")
def test_a_child_that_stays_large_is_replaced(parser, monkeypatch):
    parser(Download(b"first"))
    assert child_of(parser)
    monkeypatch.setattr(isolation, "MAX_IDLE_BYTES", 2**20)
    assert parser(Download(b"next")).text == "next" and not child_of(parser)


def test_while_the_parser_works_there_is_room_to_send_one_large_file(bot, person, monkeypatch):
    def read(download):
        soon = bot.now + shares.WORK_SECONDS
        with (
            shares.sending(fetch.MAX_BYTES, soon),
            pytest.raises(shares.CrowdedError),
            shares.sending(TEN_MB, soon),
        ):
            pass
        return Reading(text="read")

    monkeypatch.setattr(answers, "read_download", read)
    bot.model.will("摘要")
    assert "摘要" in bot.send(person.file(b"text", "a.txt")).text


def test_a_child_that_was_killed_is_replaced(parser):
    parser(Download(b"first"))
    (killed := child_of(parser)).kill()
    killed.wait()
    assert parser(Download(b"next")).text == "next"


def test_the_child_ends_when_its_parent_is_gone(parser):
    parser(Download(b"first"))
    child_of(parser).stdin.close()
    assert child_of(parser).wait() == 0


def child_of(parser):
    return parser._child
