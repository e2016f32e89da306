"""The offline model's part in the library and in tables: word lists, and a few kinds of query."""

import re

from functions.bookmarks.kinds import terms
from infra.standins.gemini import Asked, Json
from shared.text import links
from shared.texts import Texts

SAVES = re.compile(
    r"存起來|存下來|(?:幫我|^|這[個篇份張])收藏(?![過的])|幫我存|^(?:bookmark|save|keep) ", re.I
)
_NOTE = re.compile(r"^(?:幫我)?(?:存|存起來|存下來|收藏|save)[:：]\s*\S", re.I)
_OF_THE_LIBRARY = re.compile(r"收藏|書籤|存[過的]|上次那|bookmark", re.I)
_QUESTION = re.compile(r"多少|多久|什麼|幾|哪|誰|上次那|\b(?:what|when|how|who)\b", re.I)
_KEYWORD = re.compile(r"(?:存的|存過哪些|收藏過?的|把|上次那.)(?:那篇)?(.+?)(?:的|那篇|刪|$)")
_CHARTS = {"pie": "圓餅|pie", "line": "折線|趨勢|line", "bar": "長條|柱狀|圖表|畫成圖|chart|graph"}
_SUMS = re.compile(r"多少|合計|總|加起來|平均|幾筆|最[多高好]|排名|total|sum|average|how m", re.I)
_MONEY = re.compile("賣|賺|花|錢|總|合計|平均|幾筆|total|sum", re.I)
_COLUMN = re.compile(r"^(c\d+) (.*?) \((text|number|date)[^)]*\): (.*)$", re.M)
_MONTHS = ("十一", "十二", "一", "二", "三", "四", "五", "六", "七", "八", "九", "十")
_MONTH = re.compile(rf"({'|'.join(_MONTHS)}|\d\d?) ?月")


def chart_in(text: str) -> str:
    kinds = (kind for kind, words in _CHARTS.items() if re.search(words, text, re.I))
    return next(kinds, "none") if re.search("圖|chart|graph", text, re.I) else "none"


def is_wanted(asked: Asked, last_agent: str) -> bool:
    """For a message that no other specialist takes. A question may be about what is kept."""
    text, keeps = asked.texts[-1], any("\nlibrary: " in each for each in asked.texts[:-1])
    may_ask = keeps and last_agent not in ("content", "vision") and _QUESTION.search(text)
    return bool(SAVES.search(text) or _OF_THE_LIBRARY.search(text) or may_ask)


def read(asked: Asked, texts: Texts) -> Json | None:
    """None for a schema that is not one of these agents'."""
    text, fields = asked.texts[-1] if asked.texts else "", set(asked.schema_fields)
    if "kept_from" in fields:
        return _wish(text)
    if fields == {"documents", "answer"}:
        return _finding(asked, texts)
    return _query(asked, texts) if {"pick", "select"} <= fields else None


def _wish(text: str) -> Json:
    keyword = found[1] if (found := _KEYWORD.search(text)) else ""
    if _NOTE.match(text):
        return {"action": "note"}
    if re.search("刪|delete|remove", text):
        return {
            "action": "delete_all" if re.search("全部|all", text) else "delete",
            "keyword": keyword,
        }
    if links.split(text)[0] or SAVES.search(text):
        return {"action": "save"}
    if re.search("哪些|在哪", text) or not (_QUESTION.search(text) or chart_in(text) != "none"):
        return {"action": "search", "keyword": keyword}
    return {"action": "ask", "keyword": keyword or text, "computes": chart_in(text) != "none"}


def _finding(asked: Asked, texts: Texts) -> Json:
    """The sentence that shares the most pairs of characters with the question."""
    wanted, found = set(terms.asked_in(asked.texts[-1])), [(0, 0, "")]
    for part in asked.texts:
        if document := re.match(r"<data>\nDocument (\d+):.*?\n\n(.*)</data>", part, re.S):
            for sentence in re.split(r"(?<=[。！？])|(?<=\.) |\n", document[2]):
                shared = len(wanted & set(terms.asked_in(sentence)))
                found += [(shared, int(document[1]), sentence)] * bool(shared)
    shared, number, sentence = max(found)
    return {
        "documents": [number] * bool(shared),
        "answer": f"{sentence}\n\n{texts('offline.mark')}",
    }


def _query(asked: Asked, texts: Texts) -> Json:
    """A sum, mean or count of the first table, for a month or value, by a column."""
    text, chart = asked.texts[-1], chart_in(asked.texts[-1])
    typed = re.findall(r"([^\s\d、,，:：]+)[ :：]*(\d+(?:\.\d+)?)(?![月\d])", text)
    if chart != "none" and len(typed) > 1:
        points = [{"label": label, "value": float(value)} for label, value in typed]
        return {"title": texts("offline.mark"), "chart": chart, "points": points}
    columns = _COLUMN.findall(asked.texts[0].split("\nTable t2")[0])
    by_type = {kind: [c for c in columns if c[2] == kind] for kind in ("text", "number", "date")}
    days = by_type["date"] or [c for c in columns if c[1] in ("day", "at")]
    named = set(terms.asked_in(text)) & set(terms.asked_in(asked.texts[0]))
    is_sum = _SUMS.search(text) and (named or _MONTH.search(text) or _MONEY.search(text))
    if not by_type["number"] or not (is_sum or chart != "none"):
        return {"pick": ""}
    name, label, *_ = next((c for c in by_type["number"] if c[1] in text), by_type["number"][-1])
    conditions = ["1"]
    if days and (month := _MONTH.search(text)):
        number = int(month[1]) if month[1].isdigit() else (_MONTHS.index(month[1]) + 10) % 12 + 1
        conditions.append(f"substr({days[0][0]}, 6, 2) = '{number:02}'")
    for column, _, _, values in by_type["text"]:
        common = values.partition("such as ")[2].split(" | ")
        conditions += [f"{column} = '{v}'" for v in common if v[1:] and v in text and "'" not in v][
            :1
        ]
    figure = "count(*)" if "幾筆" in text else f"{'avg' if '平均' in text else 'sum'}({name})"
    figure += " AS [{}]".format(label.replace("]", ""))
    groups = [c[0] for c in by_type["text"] if c[1] in text]
    if days and (re.search("每.?月|各月|month", text) or chart == "line"):
        groups = [f"substr({days[0][0]}, 1, {7 if re.search('月|month', text) else 10})"]
    elif chart != "none":
        groups += [c[0] for c in sorted(by_type["text"], key=lambda c: c[1] != "category")]
    select = f"SELECT {figure} FROM picked"
    if groups:
        order = "1" if "substr" in groups[0] else "2 DESC"
        select = f"SELECT {groups[0]} AS [ ], {figure} FROM picked GROUP BY 1 ORDER BY {order}"
    pick = f"SELECT * FROM t1 WHERE {' AND '.join(conditions)}"
    return {"title": texts("offline.mark"), "pick": pick, "select": select, "chart": chart}
