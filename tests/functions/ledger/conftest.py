import math

import pytest

from infra.standins.money_feeds import MoneyFeeds
from tests.support.ledger import NOON
from tests.support.reminders import is_learning


@pytest.fixture
def bot(staged, request):
    """At noon on Tuesday 15 December 2026."""
    mark = request.node.get_closest_marker("bot")
    made = staged(start=NOON, **mark.kwargs if mark else {})
    made.queue.delay = lambda message: math.inf if is_learning(message) else 0.01
    made.tick_seconds = math.inf
    return made


@pytest.fixture(autouse=True)
def feeds(web, request, monkeypatch):
    served = MoneyFeeds(lambda: request.getfixturevalue("bot").now)
    monkeypatch.setattr(web, "money", served)
    return served
