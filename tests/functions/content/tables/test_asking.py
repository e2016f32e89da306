"""Questions and charts about tables, from a signed webhook to the reply."""

import json
from datetime import datetime

import pytest

from functions.content.tables import charts
from functions.readings.kinds import Reading
from tests.functions.content import office
from tests.support import media, samples
from tests.support.kept import keep
from tests.support.library import finding, query, wish

pytestmark = pytest.mark.bot(FANLINE_PUBLIC_URL=media.ADDRESS)

DAY = 24 * 3600
JUNE = query(
    "SELECT sum(c3) AS 營業額 FROM picked",
    "SELECT * FROM t1 WHERE c1 LIKE '2025-06%'",
    title="六月營業額",
)
BY_ITEM = query("SELECT c2 AS 品項, sum(c3) AS 金額 FROM picked GROUP BY 1", chart="bar")
ROWS = [f'114/{n // 250 + 1}/{n % 28 + 1},{"紅綠"[n % 2]}茶,"NT$1,200"' for n in range(3000)]
SALES = "\n".join(
    ["小林茶行", "日期,品項,金額", *ROWS, "114/6/9,紅茶,待補", "合計,,3600000"]
).encode()


def send_sales(bot, person):
    bot.model.will("一份銷售表")
    return bot.send(person.file(SALES, "銷售.csv"))


@pytest.mark.parametrize("how", ["after sending it", "quoting it", "with its link", "days later"])
def test_a_total_comes_from_all_the_rows(bot, person, web, how):
    asked, details = "六月賣了多少", {"to": "chat"}
    if how == "with its link":
        asked, details = f"{web.file(SALES, 'text/csv')} {asked}", {"to": "content"}
    elif how == "quoting it":
        details["quote"] = person.file(SALES, "銷售.csv")["message"]["id"]
    else:
        assert bot.texts("tables.offer") in send_sales(bot, person).text
    if how == "days later":
        assert "存下了每一列" in bot.say(person, "/save").text
        bot.wait(4 * DAY)
        bot.model.will(wish("ask", keyword="六月 銷售", computes=True))
        details = {"to": "bookmarks"}
    bot.model.will(JUNE)
    text = bot.say(person, asked, **details).text
    assert "營業額：300,000" in text and "3,001 列中的 251 列" in text
    assert "「待補」" in text and "第 3003 列" in text and "第 3004 列" in text
    assert len(bot.model.sent()) < 8000 and ("收藏）" in text) == (how == "days later")


@pytest.mark.parametrize(("rest", "is_said"), [("100", True), ("100元", False)])
def test_counting_our_money_with_plain_numbers_is_said(bot, person, rest, is_said):
    sent = person.file(f"品項,金額\n茶,NT$700\n杯,{rest}\n壺,{rest}".encode(), "帳.csv")
    bot.model.will(query("SELECT sum(c2) AS 合計 FROM picked", "SELECT * FROM t1"))
    text = bot.say(person, "一共多少", to="chat", quote=sent["message"]["id"]).text
    assert "合計：900" in text and ("「NT$700」（第 2 列）" in text) == is_said


def test_a_follow_up_is_computed_too_and_other_questions_are_not(bot, person):
    send_sales(bot, person)
    bot.model.will(JUNE, JUNE.replace("2025-06", "2030-07"), query(), "是茶行的")
    bot.say(person, "六月賣了多少", to="chat")
    bot.model.will_hand_over("chat", items=[2])
    assert bot.texts("tables.no_rows") in bot.say(person, "那2030年七月呢").text
    assert bot.say(person, "這是誰的表", to="chat").text == "是茶行的"
    assert "小林茶行" in bot.model.sent()


def test_a_kept_sheet_that_does_not_answer_leaves_it_to_the_text(bot, person):
    send_sales(bot, person)
    bot.say(person, "/save")
    asking = wish("ask", keyword="茶行")
    bot.model.will(asking, query(), asking, finding("小林茶行", 1))
    assert "出處：銷售.csv" in bot.say(person, "那間茶行叫什麼", to="bookmarks").text


def test_a_quoted_sheet_is_kept_under_its_headings(bot, person):
    bot.model.will("一份銷售表")
    receipt = bot.say(person, "/save", quote=person.file(SALES, "銷售.csv")["message"]["id"])
    assert "試算表：日期、品項、金額，共 3,001 列" in receipt.text


def test_a_failed_query_is_repaired_once(bot, person):
    send_sales(bot, person)
    wrong = query('SELECT sum("金額") FROM picked')
    bot.model.will(wrong, JUNE, wrong, query("DELETE FROM t1"))
    assert "300,000" in bot.say(person, "六月賣了多少", to="chat").text
    assert "no such column" in bot.model.sent()
    assert bot.texts("tables.failed") in bot.say(person, "全部呢", to="chat").text


def ask_of(bot, person, data, answer):
    """By quoting the file, so that it has no name."""
    bot.model.will(answer)
    quote = person.file(data, "表.xlsx")["message"]["id"]
    return bot.say(person, "各多少", to="chat", quote=quote).text


def order():
    """A supplier is written once for its rows, and no amount has been calculated."""
    rows = [office.row(1, A="廠商", B="品名", C="數量", D="單價", E="金額")]
    for n, supplier in enumerate(["大成", "", "義美", "", ""], 2):
        row = office.row(n, A=supplier, B=f"品{n}", C=n, D=n * 10)
        rows.append(row.replace("</row>", f'<c r="E{n}"><f>C{n}*D{n}</f></c></row>'))
    return office.workbook("".join(rows))


def test_a_label_written_once_is_filled_down_and_the_reply_says_so(bot, person):
    by_supplier = "SELECT c1 AS 廠商, sum(c3*c4) AS 金額 FROM picked GROUP BY 1"
    text = ask_of(bot, person, order(), query(by_supplier, fill_down=["t1.c1", "t1.c3"]))
    assert "大成：130\n• 義美：770" in text and "依據 這個檔案：" in text
    assert bot.texts("tables.skipped_filled", column="廠商") in text
    assert "no saved result" in bot.model.sent()


def test_empty_labels_and_uncalculated_amounts_are_named(bot, person):
    text = ask_of(bot, person, order(), query("SELECT c1, sum(c5) FROM picked GROUP BY 1"))
    assert "「廠商」有 3 格" in text and "「金額」有 5 格" in text
    assert (warning := bot.texts("tables.uncalculated")) in text
    bot.model.will("叫貨單")
    bot.send(person.file(order(), "叫貨單.xlsx"))
    assert warning in bot.say(person, "/save").text


@pytest.mark.parametrize("files", [1, 2])
def test_each_file_is_named_once_with_all_that_was_skipped(bot, person, files):
    rows = [["品項", "金額"], ["茶", 10], ["杯", 25], ["合計", 35]]
    sent = [(samples.excel(五月=rows, 六月=rows), "銷售.xlsx"), (SALES, "進貨.csv")]
    for data, name in reversed(sent[:files]):
        bot.model.will("一份表")
        bot.send(person.file(data, name))
        bot.say(person, "/save")
        bot.wait(5)
    picks = ["SELECT c2 FROM t1", "SELECT c2 FROM t2", "SELECT c3 FROM t3"][: files + 1]
    total = query("SELECT '合計' AS 項目, sum(c2) AS 金額 FROM picked", " UNION ALL ".join(picks))
    bot.model.will(wish("ask", keyword="銷售", computes=True), total)
    text = bot.say(person, "一共多少", to="bookmarks").text
    assert (text.count("銷售.xlsx"), text.count("進貨.csv")) == (1, files - 1)
    assert ["合計 金額：70", "合計 金額：3,600,070"][files - 1] in text
    where = ["五月 第 4 列；六月 第 4 列", "①五月 第 4 列；①六月 第 4 列；② 第 3004 列"]
    assert f"（{where[files - 1]}）" in text


def chart(bot, person, text, *answers, **options):
    bot.model.will(media.wish("chart"), *answers)
    bot.model.will_hand_over("draw", **options)
    reply = bot.say(person, text)
    assert not any("image" in call.model for call in bot.model.calls)
    return reply


def test_a_chart_is_drawn_from_the_figures(bot, person):
    send_sales(bot, person)
    reply = chart(bot, person, "各品項畫成長條圖", BY_ITEM, items=[1])
    assert "紅茶：1,800,000" in reply.text
    assert media.opened(media.only_file(bot, reply)).width == charts.WIDTH


def test_a_kept_sheet_can_be_charted(bot, person):
    send_sales(bot, person)
    bot.say(person, "/save")
    bot.wait(DAY)
    reply = chart(bot, person, "把存的銷售表畫成圖", query(), wish("ask", keyword="銷售"), BY_ITEM)
    assert "紅茶：1,800,000" in reply.text and media.addresses(reply)


def test_typed_figures_are_charted_and_invented_ones_are_not(bot, person):
    def points(*values):
        return json.dumps({"chart": "pie", "points": [{"label": "甲", "value": v} for v in values]})

    assert media.addresses(
        chart(bot, person, "房租 1.8萬、伙食 9,000 畫圓餅圖", points(18000, 9000))
    )
    for answer in (points(25, 40), query()):
        reply = chart(bot, person, "畫台灣人口的長條圖", answer, items=[])
        assert bot.texts("tables.no_figures") in reply.text and not media.addresses(reply)


def test_bars_are_as_long_as_their_figures():
    image = media.opened(charts.bars(charts.Chart("", ["甲", "乙", "丙"], {"": [100, 25, -50]})))
    blue = [
        sum(media.is_near(image.getpixel((x, y)), charts.COLOURS[0]) for x in range(image.width))
        for y in (image.height - charts.MARGIN - 35 - 70 * n for n in (2, 1, 0))
    ]
    assert [round(100 * each / blue[0]) for each in blue] == pytest.approx([100, 25, 50], abs=1)


def test_the_ledger_can_be_charted(bot, person):
    bot.tick_seconds = 20 * DAY
    bot.say(person, "/spend 500 舊帳")
    bot.wait(40 * DAY)
    bot.say(person, "/spend 120 午餐\n80 午餐\n300 計程車")
    since = f"{datetime.fromtimestamp(bot.now - DAY):%Y-%m-%d}"
    by_text = query(
        "SELECT c4 AS 項目, sum(c5) AS 支出 FROM picked GROUP BY 1",
        f"SELECT * FROM t1 WHERE c1 >= '{since}'",
        chart="pie",
        since=since,
    )
    reply = chart(bot, person, "這個月的花費畫成圓餅圖", by_text, items=[])
    assert "午餐：200" in reply.text and "計程車：300" in reply.text and "舊帳" not in reply.text
    assert media.addresses(reply)


def test_readings_can_be_charted_for_one_member(bot):
    amy, bob = bot.group()
    for who, day, values in ((amy, 3, (130, 80)), (bob, 2, (170, 99)), (amy, 1, (124, 78))):
        keep(bot, who, Reading("blood_pressure", values, "mmHg", bot.now - day * DAY))
    mine = query(
        "SELECT c1 AS 時間, c4 AS 收縮壓, c5 AS 舒張壓 FROM picked",
        "SELECT * FROM t1 WHERE c2 = 'blood_pressure' AND c8 = 'the user'",
        chart="line",
    )
    bot.model.will(json.dumps({"topic": "chart"}), mine)
    reply = bot.say(amy, "@小幫手 我的血壓畫成圖", to="readings")
    assert "收縮壓 130，舒張壓 80" in reply.text and "170" not in reply.text
    assert media.addresses(reply) and bob.user not in bot.model.sent()
