"""Bookmarks that releases 1.0 and 1.1 stored."""

import json
from pathlib import Path

from functions.bookmarks.kinds.old_forms import Bookmark, BookmarkShard
from shared.base import codec
from shared.protocol.fan_in import message_tag
from shared.storage.store import IndexFields, time_rank
from shared.text.addresses import canonical
from shared.turns import digest
from tests.support.library import documents
from tests.support.stored import everything_stored


def store_old(bot, person, url, title, at=1, message="", indexed_only=False):
    store, id = bot.stack.services.store, digest(person.chat, canonical(url))
    old = Bookmark(person.chat, url, at, title, f"{title}的摘要", (message,) * bool(message))
    filing = IndexFields(
        rank=f"{person.chat}/{time_rank(at)}{id}", tags=(message_tag(person.chat, message),)
    )
    if not indexed_only:
        store.put(Bookmark.COLLECTION, id, codec.dumps(old).decode(), filing, None)
    bot.documents.update(
        BookmarkShard,
        f"{person.chat}:{int(id, 16) % 32}",
        lambda shard: BookmarkShard({**(shard.texts if shard else {}), id: title}),
    )


def test_links_get_the_ids_that_release_1_gave():
    ids = json.loads(Path(__file__).with_name("released_ids.json").read_text())["bookmarks"]
    assert {url: digest("U1", canonical(url)) for url in ids} == ids


def test_they_move_whole_and_leave_nothing_behind(bot):
    person, store = bot.person(), bot.stack.services.store
    for number in range(60):
        store_old(bot, person, f"https://a.tw/{number}", f"第{number}篇", number + 1)
    found = bot.say(person, "/search 第7篇")
    assert found.links[0] == "https://a.tw/7" and "第7篇的摘要" in found.text
    bot.tap(person, found, "刪除")
    left = [(each.title, each.summary) for each in reversed(documents(bot, person))]
    assert left == [(f"第{n}篇", f"第{n}篇的摘要") for n in range(60) if n != 7]
    assert store.scan("bookmarks", "", 1) == store.scan("bookmark_index", "", 1) == []


def test_saving_one_again_adds_its_text(bot, web):
    person, url = bot.person(), web.page("芒果", "玉井的果園。")
    store_old(bot, person, url, "芒果")
    bot.model.will("新的摘要")
    bot.say(person, f"/save {url}")
    assert bot.say(person, "/search 玉井").links == [url] and len(documents(bot, person)) == 1


def test_unsend_and_forget_reach_them(bot):
    person = bot.person()
    event = person.text("/help")
    bot.send(event)
    store_old(bot, person, "https://a.tw/1", "收回的", message=event["message"]["id"])
    store_old(bot, person, "https://a.tw/2", "留著的")
    bot.post(person.unsend(event["message"]["id"]))
    bot.wait(5)
    assert "收回的" not in everything_stored(bot) and "留著的" in everything_stored(bot)

    other = bot.person()
    store_old(bot, other, "https://a.tw/3", "只在索引裡", indexed_only=True)
    asked = bot.say(other, "/forget")
    bot.tap(other, asked, asked.labels[0])
    assert "只在索引裡" not in everything_stored(bot)
