"""Totals of a large sheet through the limited child process, against sums made in decimal.

python -m benchmarks.library.tables [ROWS]
"""

import random
import sys
import time
from decimal import Decimal
from functools import partial

from functions.content import reading
from functions.content.tables import printing, work
from shared.clients.fetch import Download
from tests.support import samples

BY_MONTH = "SELECT substr(c1, 1, 7), sum(c5), sum(c4 * c6) FROM picked GROUP BY 1"


def main(count: int) -> int:
    chance, expected = random.Random(1), dict[str, list[Decimal]]()
    rows: list[list[object]] = [
        ["銷售明細"],
        ["日期", "單號", "品項", "數量", "金額", "單價", "門市"],
    ]
    for month in range(1, 11):
        sums = expected[f"2025-{month:02}"] = [Decimal(0), Decimal(0)]
        for _ in range(count // 10):
            price, units = Decimal(chance.randrange(1, 500_000)) / 100, chance.randrange(1, 9)
            day, item = f"114/{month}/{chance.randrange(1, 29)}", f"商品{chance.randrange(900)}號"
            amount, shop = f"NT${price * units:,}", chance.choice(["台北", "台中", "高雄"])
            rows.append([day, f"A{len(rows):07}", item, units, amount, float(price), shop])
            sums[:] = [each + price * units for each in sums]
        rows.append([f"{month}月小計", "", "", "", float(sums[0])])
    wanted = [[month, *(f"{e.normalize():,f}" for e in sums)] for month, sums in expected.items()]
    text = "\n".join(",".join(f'"{cell}"' for cell in row) for row in rows)
    wrong, workbook = 0, samples.excel(表=rows)
    for name, data in {"csv": text.encode(), "xlsx": workbook}.items():
        started = time.monotonic()
        sheets = reading.in_child(partial(work.packed_sheets, Download(data)))
        tables = reading.in_child(partial(work.load, [(name, sheets)])).tables
        figures = reading.in_child(
            partial(work.compute, tables, "SELECT * FROM t1", BY_MONTH)
        ).figures
        found = [[month, *map(printing.number, sums)] for month, *sums in figures.rows]
        wrong += found != wanted
        print(
            f"{name}: {len(data) / 1e6:.1f} MB, {len(sheets) / 1e6:.1f} MB kept, "
            f"{figures.picked} rows, {'exact' if found == wanted else 'WRONG'}, "
            f"{time.monotonic() - started:.1f} s"
        )
    return wrong


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 100_000))
