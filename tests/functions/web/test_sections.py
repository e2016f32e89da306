from datetime import timedelta

import pytest

from benchmarks.speed.counting import CountingStore
from functions.ledger.kinds import Entry
from functions.ledger.kinds.money import Cost
from functions.ledger.kinds.people import Person, Share
from functions.memory.kinds import Fact
from functions.notes.kinds import Item
from functions.readings.kinds import Reading
from tests.support import dropped_in, media
from tests.support.household import daily, furnish, today
from tests.support.kept import items, keep
from tests.support.library import shelve
from tests.support.signed_in import Visitor

MARKUP = '<img src=x onerror=a()>"{{7*7}}'


def walk(visitor, address):
    """The text of each row, page after page."""
    found = []
    while address:
        page = visitor.get(address)
        found += [each.text for each in page.tree.xpath('//ul[last()]//span[@class="text"]')]
        address = next(iter(page.tree.xpath('//a[.="看更多"]/@href')), "")
    return found


@pytest.mark.parametrize(
    ("section", "words"),
    [
        ("提醒", ["吃血壓藥", "回診", "沒有回覆"]),
        ("清單", ["牛奶 2 瓶 $190", "待辦 1", "合計 $190"]),
        ("帳本", ["$12,460", "餐飲 27% $3,320", "還剩 $7,540", "高鐵"]),
        ("收藏", ["房屋租約", "每月五日"]),
        ("量測紀錄", ["128/82 mmHg"]),
        ("我記得的事", ["對花生過敏"]),
        ("設定", ["每月預算 $20,000"]),
    ],
)
def test_each_section_shows_its_own_users_records(bot, person, section, words):
    furnish(bot, person)
    visitor, other = Visitor(bot, person), Visitor(bot, bot.person())
    address = visitor.home.link(section)
    own, others = visitor.get(address), other.get(address)
    assert [each for each in words if each not in own.text] == []
    assert others.status == 200 and words[0] not in others.text
    assert Visitor(bot).get(address).status == 401


def test_it_is_in_the_language_that_asked(staged):
    bot = staged(FANLINE_PUBLIC_URL=media.ADDRESS, FANLINE_LANGUAGE="en")
    home = Visitor(bot, bot.person()).home
    assert home.tree.get("lang") == "en" and "Reminders" in home.text


def test_paging_misses_and_repeats_nothing(bot, person):
    first = today(bot).replace(day=1)
    entries = [
        Entry(
            str(first + timedelta(n % 20)), Cost(1), f"帳{n}", category="food" if n % 9 else "fun"
        )
        for n in range(230)
    ]
    keep(bot, person, *entries, daily(bot, times=("08:00", "12:00", "20:00"), days_ago=20))
    visitor = Visitor(bot, person)
    assert sorted(walk(visitor, "/my/ledger")) == sorted(each.text for each in entries)
    fun = walk(visitor, visitor.get("/my/ledger").link("娛樂"))
    assert sorted(fun) == sorted(each.text for each in entries[::9])
    assert len(walk(visitor, "/my/reminders")) == 60
    assert "帳1" not in visitor.get("/my/ledger?month=2001-01").text


def test_reads_do_not_grow_with_the_records(bot, person, monkeypatch):
    visitor, counts = Visitor(bot, person), []
    counting = CountingStore(bot.stack.services.store)
    for _ in range(2):
        keep(bot, person, *[Entry(str(today(bot)), Cost(1), "茶")] * 40)
        keep(bot, person, *[Reading("weight", (60,), "kg", bot.now)] * 40)
        with monkeypatch.context() as patch:
            patch.setattr(type(bot.stack.services), "store", counting)
            for address in ("/my/", "/my/ledger", "/my/records?kind=readings.Reading"):
                assert visitor.get(address).status == 200
        counts.append(counting.counts.pop("reads"))
    assert counts[0] == counts[1]


def test_the_library_is_searched_and_read_in_pages(bot, person):
    furnish(bot, person)
    shelve(bot, person, "長文", "開頭。" + "很長的內容。" * 3000 + "結尾。")
    visitor = Visitor(bot, person)
    found = visitor.get("/my/library?q=押金")
    assert "退租時返還" in found.text and "滷肉飯" not in found.text
    first = visitor.get(visitor.get("/my/library").link("長文"))
    second = visitor.get(first.link("看更多"))
    assert "開頭" in first.text and "結尾" not in first.text and "結尾" in second.text


def test_a_scam_or_a_script_is_never_a_link(bot, person):
    warned = shelve(bot, person, "領獎", url="https://prize.example/a", warning="可能是詐騙")
    script = shelve(bot, person, "書籤", url="javascript:alert(1)")
    visitor = Visitor(bot, person)
    assert "可能是詐騙" in visitor.get("/my/library").text
    for each in (warned, script):
        links = visitor.get(f"/my/document?id={each.id}").tree.xpath("//a/@href")
        assert links and all(link.startswith("/my/") for link in links)


def test_users_text_stays_text(bot, person):
    entry = Entry(str(today(bot)), Cost(1), MARKUP, category=MARKUP[:12])
    keep(bot, person, entry, Item(MARKUP, MARKUP), Fact(MARKUP), daily(bot, MARKUP))
    shelve(bot, person, MARKUP, MARKUP, summary=MARKUP)
    visitor = Visitor(bot, person)
    for name in ("ledger", "lists", "reminders", "library", "records?kind=memory.Fact"):
        section = visitor.get(f"/my/{name}")
        opened = visitor.get(section.tree.xpath('//a[@class="row"]/@href')[0])
        for page in (section, opened):
            assert MARKUP in page.text and not page.tree.xpath("//img | //*[@onerror]")


def test_pictures_and_pages_are_listed_in_their_own_chat(bot, person):
    picture = media.addresses(media.draw(bot, person))[0]
    report = media.addresses(media.research(bot, person))[0]
    media.say(bot, person)
    page = Visitor(bot, person).get("/my/made")
    assert page.tree.xpath("//img/@src") == [picture]
    assert page.tree.xpath('//a[@class="row"]/@href') == [report.partition("?")[0]]
    assert media.ADDRESS not in Visitor(bot, bot.person()).get("/my/made").body.decode()


@pytest.mark.parametrize(
    "address",
    """ledger?month=9999-12 ledger?month=x&after=%00 reminders?until=² reminders?until=5
    library?q=%22*&start=999 lists?name=/&change=../x made?after=/ records?kind=.. a/b/
    records?kind=a/b.C edit?kind=notes.Item&id=/ document download?file=x""".split(),  # noqa: SIM905
)
def test_a_mangled_address_is_no_error(bot, person, address):
    assert Visitor(bot, person).get(f"/my/{address}").status in (200, 404)


def test_a_group_is_shown_only_to_its_current_members(bot, family):
    mother, father = (Person(name, each.user) for name, each in zip("媽爸", family, strict=False))
    shares = (Share(mother), Share(father))
    dinner = Entry(str(today(bot)), Cost(900), "晚餐", payers=shares[:1], shares=shares)
    keep(bot, family[0], dinner, Item("購物清單", "牛奶"))
    keep(bot, bot.person(family[1].user), Fact("對花生過敏"))
    group = f"/my/{family[0].chat}/"
    visitor = Visitor(bot, family[1], f"/my {family[0].chat}")
    ledger, lists = visitor.get(visitor.home.link("帳本")), visitor.get(group + "lists")
    assert "媽：應收 $450" in ledger.text and "爸 給 媽 $450" in ledger.text
    assert "花生" not in visitor.home.text and "花生" in visitor.get("/my/").text
    assert visitor.get(group + "records?kind=memory.Fact").status == 404
    assert visitor.get(group + "forget").status == 404

    bot.line.outside.add((family[0].chat, family[1].user))
    for outsider in (visitor, Visitor(bot, bot.person())):
        asked = [outsider.get(group + each) for each in ("", "ledger", "download?file=ledger.csv")]
        for page in (*asked, outsider.press(lists, "勾掉 牛奶")):
            assert page.status == 403 and "晚餐" not in page.text
    assert items(bot, family[0]) == {"購物清單": ["牛奶"]}


def test_a_group_stays_closed_while_line_does_not_answer(bot, family):
    keep(bot, family[0], Item("購物清單", "牛奶"))
    visitor = Visitor(bot, family[0])
    bot.line.access_token = "another"
    page = visitor.get(f"/my/{family[0].chat}/lists")
    assert page.status == 503 and "牛奶" not in page.text


def test_an_operators_own_kind_appears_and_can_be_changed(staged, tmp_path, monkeypatch):
    files, entries = dropped_in.from_the_manual()
    files["scores/kinds.py"] += '    EDITABLE = ("points",)\n'
    with dropped_in.dropped_in(tmp_path, monkeypatch, files, entries):
        bot = staged(FANLINE_PUBLIC_URL=media.ADDRESS)
        bot.say(person := bot.person(), "/score darts 180")
        visitor = Visitor(bot, person)
        form = visitor.get(visitor.get(visitor.home.link("Score")).link("darts 180"))
        assert "不是整數" in visitor.press(form, "儲存", new_points="1.5").text
        assert visitor.press(form, "儲存", was_game="darts", new_game="x").status == 409
        assert "darts 180 → darts -60" in visitor.press(form, "儲存", new_points="－６０").text
        assert b"darts,-60" in visitor.get(visitor.get("/my/export").link("Score")).body
