"""What a chat turn costs in Firestore operations. Counted, not timed."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from benchmarks.speed.counting import InlineChat
from functions.memory.kinds import MAX_FACTS, Fact
from functions.notes.kinds import MAX_ITEMS, MAX_LISTS, Item
from infra.local.sqlite_store import SqliteStore
from shared.runtime.services import Services
from tests.support.kept import keep
from tests.support.model import handing_over


@pytest.mark.parametrize(("budget", "reads", "writes"), [(None, 8, 7), (20, 10, 8)])
def test_what_a_chat_turn_costs_with_the_most_facts_and_lists(
    bot_with, tmp_path, budget, reads, writes
):
    bot, store = bot_with(), SqliteStore(tmp_path / "db")
    bot.model.triage_otherwise, bot.model.otherwise = handing_over("chat"), "好"
    settings, person = replace(bot.stack.settings, monthly_budget=budget), bot.person()
    own = SimpleNamespace(stack=SimpleNamespace(services=Services(settings, store=lambda: store)))
    rows = [Item(f"清單{n}", "蛋") for n in range(MAX_LISTS)] * MAX_ITEMS
    keep(own, person, *rows, *(Fact(f"事實{n}") for n in range(MAX_FACTS)))
    inline = InlineChat(settings, store)
    counts = [inline.turn(person.text(f"第 {number} 句")) for number in range(12)]
    assert len(bot.received(person).deliveries) == 12
    for each in counts[1:]:
        assert each["reads"] <= reads and each["writes"] <= writes
        assert (each["tasks"], each["calls"]) == (1, 5)
