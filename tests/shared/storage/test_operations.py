"""What a chat turn costs in Firestore operations. Counted, not timed."""

from benchmarks.speed.counting import InlineChat
from infra.local.sqlite_store import SqliteStore
from tests.support.model import handing_over


def test_a_chat_turn_is_eight_reads_seven_writes_and_one_task(bot_with, tmp_path):
    bot = bot_with()
    bot.model.triage_otherwise, bot.model.otherwise = handing_over("chat"), "好"
    inline, person = InlineChat(bot.stack.settings, SqliteStore(tmp_path / "db")), bot.person()
    counts = [inline.turn(person.text(f"第 {number} 句")) for number in range(12)]
    assert len(bot.received(person).deliveries) == 12
    assert counts[1] == counts[-1] == {"reads": 8, "writes": 7, "tasks": 1, "calls": 5}
