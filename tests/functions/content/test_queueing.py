"""Chats take turns at the parser."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from functions.content.queueing import Queue
from shared.capacity.shares import WORK_SECONDS, CrowdedError
from tests.support.bot import eventually


def test_a_link_waits_for_only_the_file_that_is_being_parsed():
    queue, order, finish = Queue(), [], threading.Event()

    def parse(chat):
        with queue.turn(chat, 100):
            order.append(chat)
            finish.wait()

    with ThreadPoolExecutor(10) as threads:
        for number, chat in enumerate(["slow"] * 9 + ["link"]):
            threads.submit(parse, chat)
            eventually(lambda number=number: order and len(queue._waiting) == number)
        finish.set()
    assert order == ["slow", "link", *["slow"] * 8]


def test_a_file_whose_turn_would_come_too_late_is_refused():
    queue = Queue()
    with queue.turn("a", 100), pytest.raises(CrowdedError), queue.turn("b", WORK_SECONDS):
        pass
    with queue.turn("b", WORK_SECONDS):
        assert not queue._waiting
