"""A new version of something kept: replacing the old one, keeping both, and deleting one."""

from datetime import datetime

import pytest

from tests.support import samples
from tests.support.library import documents, finding, shelve, texts, wish

DAY = 24 * 3600


def day(bot, days_ago):
    moment = datetime.fromtimestamp(bot.now - days_ago * DAY, bot.stack.services.settings.zone)
    return f"{moment:%Y-%m-%d}"


def titles(bot, person):
    return [each.title for each in documents(bot, person)]


def replace_with(bot, person, sent, *written, **fields):
    """The event that asks for it, and its answer."""
    bot.model.will("摘要")
    bot.send(sent)
    bot.model.will(wish("save", replaces=True, **fields), *written)
    bot.model.will_hand_over("bookmarks", items=[1])
    return (asked := person.text("這份新的 把舊的換掉")), bot.send(asked)


def delete(bot, person, **fields):
    bot.model.will(wish("delete", **fields))
    return bot.say(person, "那份刪掉", to="bookmarks")


@pytest.mark.parametrize("back", ["undo", "unsend"])
@pytest.mark.parametrize(
    ("name", "fields"),
    [
        ("租約.txt", {}),
        ("租約.txt", {"title": "新版租約", "keyword": "租約"}),
        ("合約.txt", {"keyword": "租約"}),
        ("租約.csv", {"keyword": "租約"}),
    ],
)
def test_the_one_match_is_replaced_in_one_change(bot, person, name, fields, back):
    shelve(bot, person, "租約.txt", "租金 28000", at=bot.now - DAY)
    sent = person.file("項目,金額\n租金,30000".encode(), name)
    asked, receipt = replace_with(bot, person, sent, **fields)
    assert f"已換掉舊的：租約.txt（{day(bot, 1)} 收藏）" in receipt.text
    assert ["30000" in each for each in texts(bot, person)] == [True]
    if back == "undo":
        bot.tap(person, receipt, "復原")
    else:
        bot.post(person.unsend(asked["message"]["id"]))
        bot.wait(5)
    assert texts(bot, person) == ["租金 28000"]


def test_a_photo_or_a_note_replaces_what_the_keyword_names(bot, person):
    shelve(bot, person, "蛋行報價", "920 元", at=bot.now - DAY)
    replace_with(bot, person, person.photo(samples.image()), "報價單\n1,010 元", keyword="報價")
    assert texts(bot, person) == ["1,010 元"]
    bot.wait(5)
    bot.model.will(wish("note", replaces=True, keyword="報價"))
    bot.say(person, "報價改成 990", to="bookmarks")
    assert texts(bot, person) == ["報價改成 990"]


@pytest.mark.parametrize(
    ("kept", "keyword", "offered"),
    [(["店面租約", "住家租約"], "租約", 2), (["保單 · scan.txt"], "租約", 1), (["保單"], "", 0)],
)
def test_when_it_is_unclear_nothing_is_deleted_and_it_says_so(bot, person, kept, keyword, offered):
    for title in kept:
        shelve(bot, person, title, f"{title[:2]}的內容", at=bot.now - DAY)
    _, receipt = replace_with(bot, person, person.file(b"new", "scan.txt"), keyword=keyword)
    assert (
        bot.texts("bookmarks.not_replaced" if offered else "bookmarks.none_replaced")
        in receipt.text
    )
    assert len(receipt.buttons("刪除")) == offered and len(titles(bot, person)) == len(kept) + 1


@pytest.mark.parametrize("keyword", ["", "租約"])
@pytest.mark.parametrize(
    ("title", "text"), [("保單 · scan.txt", "新的租約"), ("scan.txt", "火災保單，須附上租約")]
)
def test_an_unrelated_scan_is_not_replaced(bot, person, title, text, keyword):
    shelve(bot, person, title, text, at=bot.now - DAY)
    sent = person.file("新的租約，押金兩個月".encode(), "scan.txt")
    _, receipt = replace_with(bot, person, sent, title="租約2027", keyword=keyword)
    assert text in texts(bot, person) and bot.texts("bookmarks.not_replaced") in receipt.text


def test_what_only_mentions_the_keyword_is_not_offered_as_the_old_one(bot, person):
    shelve(bot, person, "支出.xlsx", "水電 雜貨 租約印花稅 薪資", at=bot.now - DAY)
    shelve(bot, person, "IMG_1.txt", "房屋租約 租金 28000", at=bot.now - DAY)
    sent = person.file("房屋租約 租金 30000".encode(), "新.txt")
    _, receipt = replace_with(bot, person, sent, keyword="租約")
    assert len(receipt.buttons("刪除")) == 1 and "IMG_1.txt" in receipt.text


@pytest.mark.parametrize("file", ["", " · scan.txt"])
def test_the_old_one_of_different_papers_is_asked_for(bot, person, file):
    for days, title in ((9, "店面租約"), (5, "住家租約"), (1, "住家租約")):
        shelve(bot, person, title + file, f"{title} {days}", at=bot.now - days * DAY)
    assert "要刪哪一份" in delete(bot, person, keyword="租約", age="oldest").text
    assert len(titles(bot, person)) == 3


def test_the_old_one_is_not_another_paper_with_the_same_file_name(bot, person):
    shelve(bot, person, "保單 · scan.txt", "保單的內容", at=bot.now - DAY)
    bot.model.will("摘要")
    bot.send(person.file("新租約".encode(), "scan.txt"))
    bot.say(person, "/save 租約")
    assert "要刪哪一份" in delete(bot, person, age="oldest").text


@pytest.mark.parametrize("how", ["button", "words"])
def test_saving_beside_a_namesake_says_that_it_stays(bot, person, how):
    shelve(bot, person, "租約.txt", "舊的", at=bot.now - DAY)
    bot.model.will("摘要")
    receipt = bot.tap(person, bot.send(person.file("新的".encode(), "租約.txt")), "收藏")
    assert bot.texts("bookmarks.old_stays") in receipt.text and len(titles(bot, person)) == 2
    gone = (
        bot.tap(person, receipt, "刪除") if how == "button" else delete(bot, person, age="oldest")
    )
    assert day(bot, 1) in gone.text and texts(bot, person) == ["新的"]
    for keyword in ("", "租約"):
        assert "要刪哪一份" in delete(bot, person, age="oldest", keyword=keyword).text


@pytest.fixture
def sales(bot, person):
    for days_ago, amount in ((5, 980), (2, 4480)):
        rows = f"## 12月\n| 銷售明細 | | |\n| 蛋餅 | | {amount} |"
        shelve(bot, person, "銷售.xlsx", rows, at=bot.now - days_ago * DAY)


@pytest.mark.parametrize(("which", "left"), [("oldest", "4480"), ("newest", "980"), (5, "4480")])
def test_age_or_a_day_says_which_to_delete(bot, person, sales, which, left):
    days = {"kept_from": day(bot, 5), "kept_until": day(bot, 5)}
    delete(bot, person, keyword="銷售", **(days if which == 5 else {"age": which}))
    assert [left in each for each in texts(bot, person)] == [True]


@pytest.mark.parametrize(
    ("keyword", "days_ago", "offered"), [("蛋餅", 5, 1), ("", 5, 1), ("銷售", 9, 2), ("", 9, 2)]
)
def test_a_day_narrows_the_choice(bot, person, sales, keyword, days_ago, offered):
    then = day(bot, days_ago)
    shown = delete(bot, person, keyword=keyword, kept_from=then, kept_until=then)
    assert len(shown.buttons("刪除")) == offered and len(titles(bot, person)) == 2
    assert day(bot, 5) in shown.text


def test_a_preview_of_a_table_has_no_borders(bot, person, sales):
    assert "12月 · 銷售明細 · 蛋餅 · 980\n" in bot.say(person, "/search 蛋餅").text


def test_an_answer_knows_the_users_facts_but_never_in_a_group(bot):
    member, _ = bot.group()
    bot.say(alone := bot.person(member.user), "/remember 弟弟叫陳宥辰")
    for who in (alone, member):
        shelve(bot, who, "保單", "意外門診 30,000 元")
        bot.model.will(wish("ask", keyword="保單"), finding("可以", 1))
        bot.say(who, "@小幫手 弟弟的保單能賠嗎", to="bookmarks")
        assert ("陳宥辰" in bot.model.calls[-1].system) == (who is alone)


@pytest.mark.parametrize("days", [0, 7])
def test_unsending_a_replacement_brings_the_old_one_back_for_good(bot, person, days):
    bot.tick_seconds = DAY
    shelve(bot, person, "租約.txt", "租金 28000", at=bot.now - DAY)
    asked, _ = replace_with(bot, person, person.file("租金 30000".encode(), "租約.txt"))
    bot.model.will('{"facts": []}')
    bot.wait(days * DAY)
    bot.post(person.unsend(asked["message"]["id"]))
    bot.wait(9 * DAY)
    assert texts(bot, person) == ["租金 28000"]
