"""What a model's query may do."""

import pytest

from functions.content.tables import database, printing
from functions.content.tables.database import QueryError
from functions.content.tables.shaping import Column, Table

ALL = "SELECT * FROM t1"


def table(count=7):
    names = [("茶", "杯")[n % 2] for n in range(count)]
    return Table("表", [Column("品項", "text", names), Column("金額", "number", [0.1] * count)])


def test_a_sum_of_100000_rows_is_exact():
    figures = database.run(
        [table(100_000)], ALL, "SELECT sum(c2), sum(c2 * 3), avg(c2) FROM picked"
    )
    assert (figures.rows, figures.picked) == ([(10_000, 30_000, 0.1)], 100_000)


@pytest.mark.parametrize(
    ("select", "rows"),
    [
        ("SELECT count(*) / count(DISTINCT c1), '7/2' FROM picked;", [(3.5, "7/2")]),
        ('SELECT "c1" AS "品/項", sum(c2) FROM picked GROUP BY 1', [("杯", 0.3), ("茶", 0.4)]),
        ("WITH g AS (SELECT c1 FROM picked GROUP BY 1) SELECT count(*) FROM g", [(2,)]),
        ("SELECT sum(c2) OVER (ROWS 2 PRECEDING) FROM picked LIMIT 2 OFFSET 2", [(0.3,), (0.3,)]),
        ("SELECT median(c2), (SELECT count(*) FROM t1 WHERE c2 > 1) FROM picked", [(0.1, 0)]),
    ],
)
def test_ordinary_queries_run(select, rows):
    assert database.run([table()], ALL, select).rows == rows


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM t1",
        "UPDATE t1 SET c2 = 9 RETURNING (SELECT 1 FROM picked)",
        "DROP VIEW picked",
        "ATTACH ':memory:' AS picked",
        "PRAGMA query_only = OFF",
        "SELECT * FROM picked; DELETE FROM t1",
        "SELECT name FROM sqlite_master, picked",
        "SELECT * FROM picked, pragma_database_list",
        "SELECT length(zeroblob(1000000000)) FROM picked",
        "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) SELECT n FROM r, picked",
        'SELECT sum("c9") FROM picked',
        "SELECT sum(c1) FROM picked",
        "SELECT 42",
        "",
    ],
)
def test_anything_else_is_refused(query):
    with pytest.raises(QueryError):
        database.run([table()], ALL, query)
    if "sum(" not in query:
        with pytest.raises(QueryError):
            database.run([table()], query, "SELECT * FROM picked")


def test_a_runaway_is_stopped(monkeypatch):
    monkeypatch.setattr(database, "MAX_CPU_SECONDS", 0.05)
    with pytest.raises(QueryError, match="too long"):
        database.run([table(3000)], ALL, "SELECT count(*) FROM picked a, picked b, picked c")


def test_a_rounded_figure_says_so():
    shown = [printing.number(each) for each in (1234567.0, 0.1 + 0.2, 10 / 3, -0.0, 0.00001234)]
    assert shown == ["1,234,567", "0.3", "≈3.33", "0", "≈1.23e-05"]
    assert printing.number(123456789012.34) == "123,456,789,012.34"
