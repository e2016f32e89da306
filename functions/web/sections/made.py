"""The pictures and pages that the bot has made in this chat."""

from collections.abc import Iterator
from datetime import datetime

from flask import Response

from functions.web import pages, rows
from functions.web.rows import Block, Row
from functions.web.visit import Visit
from shared.storage import bucket
from shared.storage.published import Published
from shared.storage.store import LAST_RANK

PAGE_SIZE = 12


def page(visit: Visit, cursor: str) -> tuple[list[Published], str]:
    """The newest first, and the cursor for the rest."""
    start = f"{visit.turn.chat}/"
    found = visit.services.documents.ranked(
        Published, start, start + (cursor or LAST_RANK), PAGE_SIZE + 1
    )
    files = list(found.values())
    rest = files[PAGE_SIZE - 1].filing().rank if len(files) > PAGE_SIZE else ""
    return files[:PAGE_SIZE], rest.removeprefix(start)


def every_file(visit: Visit) -> Iterator[Published]:
    files, cursor = page(visit, "")
    yield from files
    while cursor:
        files, cursor = page(visit, cursor)
        yield from files


def show(visit: Visit) -> Response:
    texts, settings = visit.texts, visit.services.settings
    files, cursor = page(visit, visit.query.get("after", ""))
    pictures, reports = [], []
    for each in files:
        when = f"{datetime.fromtimestamp(each.at, settings.zone):%-m/%-d %H:%M}"
        url = settings.public_url + bucket.ROUTE + each.name
        if each.name.endswith(".jpg"):
            pictures.append(Row(texts("web.picture", when=when), when, url))
        else:
            reports.append(Row(texts("web.report"), when, url))
    note = texts("web.made_kept", days=bucket.KEPT_SECONDS // 86400)
    more = rows.next_page(visit, after=cursor)
    block = Block("", reports, "" if files else texts("web.nothing"), more, note)
    response = rows.section(visit, texts("web.made"), [block], "made.html", pictures=pictures)
    policy, media = pages.HEADERS["Content-Security-Policy"], settings.public_url + bucket.ROUTE
    response.headers["Content-Security-Policy"] = policy.replace("img-src", f"img-src {media}")
    return response
