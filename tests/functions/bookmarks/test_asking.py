"""Searching the library, and answering from it."""

from benchmarks.library.shelf import Shelf
from functions.bookmarks.kinds import index, terms
from functions.bookmarks.kinds.search import Search
from infra.standins import offline_model
from tests.support.library import documents, finding, shelve, wish

DAY = 24 * 3600


def ask(bot, person, *answers, **fields):
    bot.model.will(wish("ask", **{"keyword": "押金", **fields}), *answers)
    return bot.say(person, "租約的押金是多少", to="bookmarks")


def test_the_answer_names_its_document_and_is_told_which_is_newer(bot, person):
    shelve(bot, person, "租約.pdf", "保證金三萬元。", at=bot.now - 400 * DAY)
    shelve(bot, person, "食譜", "醬油兩匙。")
    filler = "雙方應誠信履行。\n" * 2000
    shelve(bot, person, "租約.pdf", f"{filler}保證金四萬元。\n{filler}", at=bot.now - 3 * DAY)
    reply = ask(bot, person, finding("四萬元", 2), related=["保證金"])
    older, newer = (text for text in bot.model.calls[-1].texts if "Document" in text)
    assert "三萬" in older and "later document has the same name" in older
    assert "四萬" in newer and "only in part" in newer and len(newer) < 5000
    day = newer.split("Kept on ")[1][:10]
    assert "四萬元" in reply.text and f"出處：租約.pdf（{day} 收藏）" in reply.text
    assert "保證金" not in str(bot.model.calls[0].body) + str(bot.model.triages[0].body)


def test_it_says_so_when_nothing_answers(bot, person):
    assert ask(bot, person).text == bot.texts("bookmarks.no_answer")
    shelve(bot, person, "租約", "押金另議。")
    for answer in (finding("大概三萬"), finding("大概三萬", 7)):
        assert ask(bot, person, answer).text == bot.texts("bookmarks.no_answer")


def test_a_date_puts_that_periods_documents_first(bot, person):
    for month in range(12):
        shelve(bot, person, f"帳單{month}", f"押金 {month}", at=bot.now - month * 30 * DAY)
    ask(bot, person, finding("11", 1), kept_until="2026-02-15")
    assert "帳單11" in bot.model.sent()


def test_what_triage_is_told_does_not_grow(bot, person):
    sizes = []
    for count in (0, 1, 30):
        for number in range(count):
            shelve(bot, person, f"祕密標題{number}", f"內容{count} {number}")
        bot.say(person, "/clear")
        bot.model.will_triage("好")
        bot.say(person, "你好")
        sizes.append(len(told := "".join(bot.model.triages[-1].texts)))
    assert sizes[0] < sizes[1] == sizes[2] and "library" in told and "祕密" not in told


def test_search_puts_all_the_words_first_and_shows_the_passage(bot, person):
    shelve(bot, person, "甲", "押金押金押金。")
    shelve(bot, person, "乙", "退還的規定。" + "其他事項。" * 400 + "押金於交屋時處理。")
    shelve(bot, person, "丙", "退還押花。")
    shown = bot.say(person, "/search 押金 退還").text
    assert shown.index("乙") < shown.index("甲") and "丙" in shown
    assert "押金於交屋時處理" in bot.say(person, "/search 交屋").text
    assert bot.model.calls == bot.model.triages == []


def test_a_document_that_only_mentions_a_word_is_not_deleted_by_it(bot, person):
    shelve(bot, person, "租約", "不得在陽台烤肉。")
    bot.model.will(wish("delete", keyword="烤肉"))
    assert bot.texts("bookmarks.which") in bot.say(person, "刪掉烤肉那篇", to="bookmarks").text
    assert len(documents(bot, person)) == 1


def test_pages_give_every_match_once_and_reads_do_not_grow(tmp_path):
    shelf, ids, reads = Shelf(tmp_path / "store.db"), [], []
    for size in (45, 450):
        ids += shelf.keep([(f"文件{n}", f"共同 編號 {n}") for n in range(len(ids), size)])
        shelf.store.counts.clear()
        assert Search(shelf.library(), "共同 7").page()[0][0].document.id == ids[7]
        reads.append(shelf.store.counts["reads"])
        if size == 45:
            search, seen, start = Search(shelf.library(), "共同"), [], 0
            while start or not seen:
                found, start = search.page(start)
                seen += [each.document.id for each in found]
            assert sorted(seen) == sorted(ids)
    assert reads[0] == reads[1]


def test_an_index_read_in_several_goes_ranks_the_same(tmp_path, monkeypatch):
    shelf = Shelf(tmp_path / "store.db")
    ids = shelf.keep([(f"文件{n}", "共同 " * (n % 5) + f"編號 {n}") for n in range(200)])
    at_once = Search(shelf.library(), "共同 編號").passages()
    monkeypatch.setattr(index, "_CHARACTERS_AT_ONCE", 500)
    assert at_once and Search(shelf.library(), "共同 編號").passages() == at_once
    assert sorted(each.id for each in shelf.library().listed()) == sorted(ids)


def test_pieces_lose_nothing():
    for text in ("", "字" * 25, "一二三。\n\n四五六七八九十，" * 9, "a b. " * 30):
        assert "".join(found := list(terms.pieces(text, 10))) == text
        assert all(0 < len(each) <= 10 for each in found)


def test_advice_can_draw_on_kept_passages(bot, person):
    shelve(bot, person, "健檢報告", "尿酸 7.8，偏高。")
    shelve(bot, person, "Lease", "No pets.")
    bot.model.will("少喝啤酒")
    bot.model.will_hand_over("chat", records_of=["bookmarks"])
    bot.say(person, "根據我的健檢報告，飲食要注意什麼")
    assert "尿酸 7.8" in bot.model.sent() and "No pets" not in bot.model.sent()


def test_the_offline_model_keeps_finds_and_adds_up(bot, person):
    bot.model.otherwise = bot.model.triage_otherwise = offline_model.respond
    bot.send(
        person.file("日期,品項,金額\n114/5/1,茶,7\n114/6/1,茶,20\n114/6/2,杯,5\n".encode(), "a.csv")
    )
    assert "金額：25" in bot.say(person, "六月賣了多少").text
    for words in ("這份存起來", "幫我存：租約的押金是三萬元"):
        assert bot.texts("bookmarks.saved") in bot.say(person, words).text
    bot.say(person, "/clear")
    assert "三萬元" in bot.say(person, "租約的押金是多少").text
    assert bot.say(person, "護照號碼是多少").text == bot.texts("bookmarks.no_answer")
