"""What was stored by a release must open, whole, in every later one.

The files under `v1` never change. For a new field or collection, add a sample under `added`.
"""

import dataclasses
import json
import sqlite3
import typing
from pathlib import Path

import pytest

from functions.bookmarks.kinds.old_forms import Bookmark, BookmarkShard
from functions.content.cache import CachedSummary
from functions.memory.kinds import Profile
from functions.notes.kinds import ListBook
from functions.reminders.kinds.released import Book
from functions.web.call.caller import LatestCall
from functions.web.kinds import SignIn
from infra.local.sandbox import Sandbox
from infra.standins.events import new_id
from shared.base import codec
from shared.conversation.groups import Group
from shared.conversation.overheard import Overheard
from shared.conversation.sessions import Session
from shared.protocol.fan_in import StepRecord, TurnRecord
from shared.protocol.messages import Message
from shared.protocol.probes import Report
from shared.records import Overview
from shared.records.changes import Change, Proposal
from shared.records.stored import Stored
from shared.runtime.daily_limit import DailyUsage
from shared.runtime.spending import Spending
from shared.storage.published import Published
from tests.support.bot import Bot, clean_environment
from tests.support.kept import wish
from tests.support.stored import COLLECTIONS

V1 = Path(__file__).with_name("v1")


@dataclasses.dataclass(frozen=True)
class Aloud:
    chat: str
    at: float
    tags: tuple[str, ...] = ()


MOVED = {"facts": Profile, "lists": ListBook, "aloud": Aloud}
LASTING = [Bookmark, BookmarkShard]
EXPIRING = [
    Book,
    TurnRecord,
    StepRecord,
    Session,
    DailyUsage,
    CachedSummary,
    Overheard,
    Group,
    Report,
    Published,
    Spending,
    Stored,
    Overview,
    Change,
    Proposal,
    SignIn,
    LatestCall,
]
FORMATS = {"messages": Message, **MOVED, **{kind.COLLECTION: kind for kind in LASTING + EXPIRING}}
SAMPLES = sorted([*V1.glob("*.json"), *V1.with_name("added").glob("*.json")])


def opened(path):
    return codec.loads(FORMATS[path.name.split(".")[0]], path.read_bytes())


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.stem)
def test_a_sample_opens_whole(path):
    assert json.loads(codec.dumps(opened(path))) == json.loads(path.read_bytes())


def declared(hint, seen=()):
    """Every (class, field) that a value of this type can hold."""
    if not dataclasses.is_dataclass(hint):
        return {pair for each in typing.get_args(hint) for pair in declared(each, seen)}
    if hint in seen:
        return set()
    hints, names = (
        typing.get_type_hints(hint),
        [f.name for f in dataclasses.fields(hint) if f.name != "unknown"],
    )
    nested = (pair for name in names for pair in declared(hints[name], (*seen, hint)))
    return {*((hint, name) for name in names), *nested}


def filled(value):
    """Every (class, field) that this value has set."""
    if dataclasses.is_dataclass(value):
        own = {
            (type(value), name)
            for name, key, _ in codec._defaults(type(value))
            if key in codec.encode(value)
        }
        return own | filled(tuple(vars(value).values()))
    items = value.values() if isinstance(value, dict) else value if isinstance(value, tuple) else ()
    return {pair for item in items for pair in filled(item)}


def test_every_collection_and_every_field_has_a_sample():
    assert FORMATS.keys() - {"messages"} == COLLECTIONS.keys()
    wanted = {pair for kind in FORMATS.values() for pair in declared(kind)}
    assert wanted - filled(tuple(map(opened, SAMPLES))) == set()


def test_another_releases_fields_outlive_a_rewrite():
    stored = {
        "v": 1,
        "entries": [{"turn": "t", "user": "u", "at": 1, "received_at": 1, "a": 2}],
        "b": 3,
    }
    rewritten = dataclasses.replace(codec.loads(Session, json.dumps(stored)), cleared_at=5)
    assert json.loads(codec.dumps(rewritten)) == {**stored, "cleared_at": 5}


def test_each_format_has_a_version_of_its_own(monkeypatch):
    monkeypatch.setattr(Change, "FORMAT", 2, raising=False)
    change = Change("chat", "user", 1, ())
    assert json.loads(codec.dumps(change))["v"] == 2
    assert codec.loads(Change, codec.dumps(change)) == change
    assert json.loads(codec.dumps(Session()))["v"] == 1
    with pytest.raises(codec.NewerFormatError):
        codec.loads(Session, '{"v": 2}')


def test_a_released_data_folder_still_serves_its_user(tmp_path):
    for name in ("store", "queue"):
        database = sqlite3.connect(tmp_path / f"{name}.db")
        database.executescript((V1 / f"{name}.sql").read_text())
        database.close()
    with Sandbox(clean_environment(), tmp_path) as sandbox:
        bot = Bot(sandbox)
        person = bot.person(new_id("U", "sample"))
        assert "我吃素" in bot.say(person, "/memory").text
        bot.model.will(wish(show=["購物清單"]))
        assert "蛋 2 盒 $130" in bot.say(person, "清單上有什麼", to="notes").text
        for command in ("/list", "/search 愛文"):
            assert bot.say(person, command).links == ["https://example.com/mango"]
        assert "已經收藏過了" in bot.say(person, "/save https://example.com/mango").text
