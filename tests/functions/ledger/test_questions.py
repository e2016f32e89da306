"""Questions about a period, and what they cost."""

from datetime import date, timedelta

import pytest

from functions.ledger import reports
from functions.ledger.kinds import Entry
from functions.ledger.kinds.money import Cost
from functions.notes.kinds import Item
from tests.support.kept import items, keep
from tests.support.ledger import ask, entries, entry, reading, tell
from tests.support.library import query

NOVEMBER = {"first": "2026-11-01", "last": "2026-11-30"}


@pytest.fixture
def owner(bot, person):
    keep(
        bot,
        person,
        Entry("2026-11-03", Cost(200), "拿鐵", category="food"),
        Entry("2026-11-30", Cost(5000), "外套", category="shopping"),
        Entry("2026-12-01", Cost(900), "火鍋", category="food"),
        Entry("2026-12-05", Cost(45000), "薪水", "income", "salary"),
        Entry("2026-12-09", Cost(300), "ＵＢＥＲ", category="transport"),
        Entry("2026-12-15", Cost(60), "黑咖啡", category="food"),
    )
    return person


def test_the_month_comes_first_and_then_its_bars(bot, owner):
    month = bot.say(owner, "/帳本")
    assert [each["type"] for each in month.messages] == ["text", "flex"]
    assert month.text.splitlines() == [
        "12 月支出 $1,260",
        "比 11 月（$5,200）少 $3,940",
        "只算到今天：比 11/1–11/15 期間（$200）多 $1,060",
        "12 月",
        "餐飲 $960 · 76%",
        "▇" * 12,
        "交通 $300 · 24%",
        "▇" * 4,
        "",
        "共 3 筆，平均每天 $84",
        "收入 $45,000，結餘 $43,740",
    ]
    assert bot.tap(owner, month, "11 月").text == bot.say(owner, "/spent 2026-11").text
    assert "看不懂這個月份" in bot.say(owner, "/spent 2026-13").text


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ({"category": "food", **NOVEMBER}, "11 月「餐飲」支出 $200"),
        ({"first": "2026-11-30", "last": "2026-12-01"}, "11/30–12/1 期間支出 $5,900"),
        (
            {"first": "2000-01-01", "words": ["咖啡", "拿鐵"]},
            "11/3–12/15 期間「咖啡/拿鐵」支出 $260",
        ),
        ({"words": ["uber"]}, "12 月「uber」支出 $300"),
        ({"topic": "income", "first": "2026-01-01", "last": "2026-12-31"}, "2026 年收入 $45,000"),
        ({"topic": "largest", **NOVEMBER}, "11 月最大的幾筆支出：\n11/30 外套"),
        ({"topic": "net"}, "12 月結餘 $43,740（收入 $45,000，支出 $1,260）"),
        ({"topic": "paid"}, "最多的是 我：$1,260"),
        ({"person": "me"}, "12 月「我」支出 $1,260"),
        ({"person": "路人"}, "帳本裡沒有「路人」"),
        ({"first": "2026-12-09", "last": "2026-12-01"}, "哪一段時間"),
    ],
)
def test_any_period_category_word_or_person(bot, owner, question, answer):
    assert answer in ask(bot, owner, **question).text


def test_entries_are_listed_a_page_at_a_time(bot, owner, monkeypatch):
    monkeypatch.setattr(reports, "PAGE_SIZE", 3)
    first = bot.tap(owner, bot.say(owner, "/spent"), "看明細")
    assert [line.split()[0] for line in first.text.splitlines()[1:]] == ["12/15", "12/9", "12/5"]
    assert bot.tap(owner, first, "更早的").text.splitlines()[1:] == ["12/1 火鍋 $900・餐飲"]


def test_a_search_that_is_cut_short_says_so(bot, owner, monkeypatch):
    monkeypatch.setattr(reports, "MAX_SEARCHED", 4)
    assert "只算到 12/1 以後" in ask(bot, owner, first="2026-01-01", words=["拿鐵"]).text


@pytest.mark.bot(FANLINE_TIMEZONE="America/Los_Angeles")
def test_an_entry_keeps_its_local_date(bot, person):
    assert "12/14 7-11 $85" in bot.say(person, "/spend 7-11 85").text
    assert "$85" in ask(bot, person, "entries", first="2026-12-14", last="2026-12-14").text


def test_a_month_and_the_balances_cost_the_same_reads_after_years(bot, owner, monkeypatch):
    store, rows = bot.sandbox.store, []

    def counted(read):
        def reading(collection, *arguments):
            found = read(collection, *arguments)
            rows.extend([collection] * max(len(found), 1) * (collection in ("records", "derived")))
            return found

        return reading

    def reads():
        rows.clear()
        bot.say(owner, "/spent"), bot.say(owner, "/balance")
        return sorted(rows)

    for name in ("get", "ranked"):
        monkeypatch.setattr(store, name, counted(getattr(store, name)))
    few = reads()
    days = (date(2026, 12, 15) - timedelta(9 * n) for n in range(400))
    keep(bot, owner, *(Entry(str(day), Cost(50)) for day in days))
    assert reads() == few != []


@pytest.mark.parametrize("unsent", [False, True])
def test_a_list_is_moved_over_by_a_proposal(bot, person, unsent):
    rows = [
        Item("記帳", "便當", 2, price=95),
        Item("記帳", "薪水", price=45000),
        Item("記帳", "待查"),
    ]
    keep(bot, person, *rows)
    bot.wait(24 * 3600)
    sorted_rows = '{"rows": [{"number": 2, "type": "income", "category": "salary"}]}'
    bot.model.will(reading(move_list="記帳"), sorted_rows)
    bot.model.will_hand_over("ledger")
    proposal = bot.send(asked := person.text("把記帳清單搬到帳本"))
    assert "1. 12/15 便當 $190・其他\n2. 12/15 [收入] 薪水 $45,000" in proposal.text
    assert "有 1 項沒有價錢" in proposal.text
    assert entries(bot, person) == []
    moved = bot.tap(person, proposal, "好，就這樣")
    assert items(bot, person) == {"記帳": ["待查"]}
    assert bot.say(person, "/spent").text.startswith("12 月支出 $190")
    if unsent:
        bot.post(person.unsend(asked["message"]["id"]))
        bot.wait(60)
    else:
        bot.tap(person, moved, "復原")
    assert (entries(bot, person), len(items(bot, person)["記帳"])) == ([], 3)


@pytest.mark.bot(FANLINE_PUBLIC_URL="https://bot.example")
def test_a_chart_is_left_to_the_agent_that_draws_tables(bot, owner):
    monthly = "SELECT substr(c1, 1, 7) AS 月份, sum(c6) AS 支出 FROM picked GROUP BY 1"
    bot.model.will(reading(chart=True), query(monthly, chart="bar"))
    drawn = bot.say(owner, "把每月支出畫成長條圖", to="ledger")
    assert "c6 spent" in bot.model.sent()
    assert "image" in [each["type"] for each in drawn.messages]
    assert "5,200" in drawn.text
    assert "1,260" in drawn.text


def test_one_category_has_no_bar_and_words_are_named_once(bot, owner):
    assert "▇" not in ask(bot, owner, category="food").text
    assert ask(bot, owner, words=["咖啡", "uber"]).text.count("咖啡/uber") == 1


@pytest.mark.parametrize("topic", ["spent", "income", "net", "paid", "entries", "balance"])
def test_an_empty_ledger_says_that_each_chat_has_its_own(bot, owner, family, topic):
    text = ask(bot, family[0], topic).text
    assert bot.texts("ledger.each_its_own") in text
    assert "$0" not in text


def test_who_paid_most_is_named_and_no_chart_comes_twice(bot, family):
    mum, brother, _ = family
    tell(bot, mum, "晚餐", entry("晚餐", 300, shares=["me", "阿公"], category="food"))
    tell(bot, brother, "住宿", entry("住宿", 900, shares=["媽媽", "阿公"], category="travel"))
    topics = [{"topic": each} for each in ("spent", "paid", "spent")]
    text = tell(bot, mum, "花多少 誰墊最多", questions=topics).text
    assert "最多的是 哥哥：$900" in text
    assert (text.count("旅遊 $900 · 75%"), text.count("哥哥 $900 · 75%")) == (1, 1)
    assert "最多的是 媽媽、阿公：$600" in ask(bot, mum, by_person=True).text


@pytest.mark.parametrize(("unable", "said"), [("換成日幣", "「換成日幣」"), ("別的字", "有一部分")])
def test_a_part_that_cannot_be_done_is_named(bot, owner, unable, said):
    asked = {"questions": [{"topic": "balance"}], "unable": unable}
    assert said in tell(bot, owner, "我欠多少 換成日幣", **asked).text


def test_figures_beside_a_proposal_say_that_they_leave_it_out(bot, family):
    mum, brother, _ = family
    bot.model.will("好。")
    bot.model.will_hand_over("chat")
    bot.send(said := brother.text("@小幫手 門票300"))
    bot.say(mum, "/spend 100 茶")
    bot.model.will(reading(entry("門票", 300), questions=[{"topic": "spent"}]))
    text = bot.say(mum, "/記帳 記一下，共花多少", quote=said["message"]["id"]).text
    assert text.index(bot.texts("ledger.before_proposal")) < text.index("支出 $100")
