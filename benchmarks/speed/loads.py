"""The heaviest things that users ordinarily ask of each function."""

import io
import random
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from PIL import Image

from benchmarks import furnishing
from benchmarks.speed.crowd import Crowd
from functions.reply.limits import walk
from infra.loopback import Request
from infra.standins.events import Event, Person, new_id, turn_id
from shared.conversation import overheard
from shared.conversation.groups import Group
from shared.conversation.overheard import Overheard
from shared.protocol.fan_in import TurnRecord, load_steps
from shared.storage import bucket
from shared.turns import digest, step_key
from tests.functions.content import office
from tests.support import samples

LARGE_BYTES = 19 * 2**20
TURNS_TO_FORGET = 300
_VIDEO, _M4A = b"\0\0\0\x18ftypmp42", b"\0\0\0\x18ftypM4A "

Events = Callable[[Crowd, int], list[Event]]
"""Does what has to come first, and gives the events that keep this many requests busy."""


@dataclass(frozen=True)
class Load:
    function: str
    name: str
    events: Events
    refusal: str = ""
    """The key of the one failure that its steps may end in."""


@dataclass(frozen=True)
class Fetches:
    """The load of a function that has a route, and so gets requests in place of events."""

    function: str
    name: str
    requests: Callable[[Crowd, int], list[Request]]


def _each(event: Callable[[Person], Event]) -> Events:
    return lambda crowd, users: [event(crowd.world.person()) for _ in range(users)]


def _saying(text: str) -> Events:
    return _each(lambda person: person.text(text))


def _follow_ups(
    send: Callable[[Person], list[Event]], large: Callable[[], bytes], text: str = "裡面有幾個人？"
) -> Events:
    """The files are small when first sent, which spares the set-up the work."""

    def events(crowd: Crowd, users: int) -> list[Event]:
        people = [crowd.world.person() for _ in range(users)]
        crowd.send(sent := [event for person in people for event in send(person)])
        for event in sent:
            crowd.world.line.contents[event["message"]["id"]].data = large()
        return [person.text(text) for person in people]

    return events


def _mixed(*loads: Events) -> Events:
    """An equal part of each, taking turns."""

    def events(crowd: Crowd, users: int) -> list[Event]:
        parts = [each(crowd, -(-users // len(loads))) for each in loads]
        return [event for together in zip(*parts, strict=True) for event in together]

    return events


@cache
def _full_chat(crowd: Crowd, prefix: str) -> str:
    """5,000 records of each kind, and 2,000 long documents."""
    chat = furnishing.furnished(crowd.services, 5000, new_id(prefix))
    furnishing.shelve(crowd.services, chat, 2000)
    return chat


def _in_a_full_group(*texts: str) -> Events:
    def events(crowd: Crowd, users: int) -> list[Event]:
        group = _full_chat(crowd, "C")
        members = [Person(crowd.world.line, new_id("U"), group) for _ in range(users)]
        return [each.text(texts[n % len(texts)]) for n, each in enumerate(members)]

    return events


def _receipts(crowd: Crowd, users: int) -> list[Event]:
    members = [Person(crowd.world.line, new_id("U"), new_id("C")) for _ in range(users)]
    return [e.text("/spend 午餐120", quote=e.photo(_photo(15))["message"]["id"]) for e in members]


def _pages(crowd: Crowd, users: int) -> list[Request]:
    cookie = furnishing.sign_in(crowd.services, _full_chat(crowd, "U"))
    search = Request("GET", "/my/library", cookie, query={"q": "押金"})
    export = Request("GET", "/my/download", cookie, query={"file": "everything.zip"})
    return [*[search] * (users - 2), export, export]


def _photo_sets(crowd: Crowd, users: int) -> list[Event]:
    return [e for _ in range(users) for e in crowd.world.person().photos([_photo(15)] * 3)]


def _huge_pages(before: str = "") -> Events:
    return lambda crowd, users: [
        crowd.world.person().text(before + crowd.world.link("huge")) for _ in range(users)
    ]


def _quotes(crowd: Crowd, users: int) -> list[Event]:
    group = new_id("C")
    members = [Person(crowd.world.line, new_id("U"), group) for _ in range(users)]
    video = members[0].video(_large(_VIDEO))["message"]["id"]
    return [each.text("@bot 這是什麼？", mention="@bot", quote=video) for each in members]


def _catch_ups(crowd: Crowd, users: int) -> list[Event]:
    """The kept messages are stored directly, which is quicker than sending them."""
    members = [Person(crowd.world.line, new_id("U"), new_id("C")) for _ in range(users)]
    crowd.send([each.text("/listen on") for each in members])
    for member in members:
        group, now = crowd.documents.get(Group, member.chat), time.time()
        assert group
        for number in range(overheard.MAX_MESSAGES):
            at, text = now - number, "菜價正在回穩。" * 70
            kept = Overheard(member.user, at, at, "", member.chat, text, group.listening_id)
            _store(crowd, digest(member.chat, str(number)), kept)
    return [each.text("/catchup") for each in members]


def _pictures(crowd: Crowd, users: int) -> list[Request]:
    names = [bucket.new_name("jpg", time.time() + 3600) for _ in range(users)]
    for name in names:
        crowd.bucket.create(name, _photo().ljust(3 * 2**20, b"\0"))
    return [Request("GET", bucket.ROUTE + name) for name in names]


def _store(crowd: Crowd, id: str, document: Any) -> None:
    crowd.documents.update(type(document), id, lambda _: document)


def _five_pages(crowd: Crowd, users: int) -> list[Event]:
    """Read once beforehand, so that the cache lets every turn reach `reply` together."""
    links = " ".join(crowd.world.link("long") for _ in range(5))
    crowd.send([crowd.world.person().text(links)])
    return _saying(links)(crowd, users)


def _forgetting(crowd: Crowd, users: int) -> list[Event]:
    """One turn is real, and the rest are copies of its records."""
    person, documents = crowd.world.person(), crowd.documents
    crowd.send([event := person.text(" ".join(crowd.world.link("long") for _ in range(5)))])
    record = documents.get(TurnRecord, turn_id(event))
    assert record
    steps = load_steps(documents, record.turn.id, record.plan)
    for number in range(1, TURNS_TO_FORGET):
        turn = replace(record.turn, id=digest(f"{record.turn.id} {number}"))
        _store(crowd, turn.id, replace(record, turn=turn))
        for id, step in steps.items():
            _store(crowd, step_key(turn.id, id), replace(step, turn=turn))
    crowd.send([person.text("/forget")])
    card = crowd.world.line.delivered[-1].messages
    confirm = next(each["data"] for each in walk(card) if each.get("type") == "postback")
    return [person.tap(confirm), *_saying("/remember 我吃素")(crowd, users - 1)]


@cache
def _large(start: bytes) -> bytes:
    return start + random.Random(0).randbytes(LARGE_BYTES)


@cache
def _noise(width: int, height: int) -> Image.Image:
    return Image.frombytes("RGB", (width, height), random.Random(0).randbytes(width * height * 3))


@cache
def _photo(megabytes: int = 0) -> bytes:
    """24 megapixels, padded to this size. With no size, a thumbnail."""
    size = (6000, 4000) if megabytes else (60, 40)
    _noise(1000, 750).resize(size).save(data := io.BytesIO(), "JPEG", quality=90)
    return data.getvalue().ljust(megabytes * 2**20, b"\0")


@cache
def _scan() -> bytes:
    page = _noise(2000, 2600)
    page.save(data := io.BytesIO(), "PDF", save_all=True, append_images=[page] * 5)
    return data.getvalue()


@cache
def _text_file() -> bytes:
    line = "颱風過後，中南部的蔬菜產區陸續復耕，批發市場的到貨量正逐日回升。\n".encode()
    return line * (LARGE_BYTES // len(line))


@cache
def _workbook() -> bytes:
    rows = [["114/3/5", f"A{n:07}", f"商品{n % 900}號", n % 9, n * 1.5] for n in range(100_000)]
    return bytes(samples.excel(表=[["日期", "單號", "品項", "數量", "金額"], *rows]))


@cache
def _too_complex() -> bytes:
    """As large as a scan, so that it reaches the parser among them."""
    return bytes(office.deck("<p:sp/>" * 4_000_000, [("video", "padding.bin", _large(b""))]))


_ABOUT_A_VIDEO = _follow_ups(lambda person: [person.video(_VIDEO)], lambda: _large(_VIDEO))
_ABOUT_A_PHOTO = _follow_ups(lambda person: [person.photo(_photo())], lambda: _photo(15))
_TEXT_FILES = _each(lambda person: person.file(_text_file(), "notes.txt"))
_SCANS = _each(lambda person: person.file(_scan(), "scan.pdf"))
_WORKBOOKS = _each(lambda person: person.file(_workbook(), "sales.xlsx"))
_TOO_COMPLEX = _each(lambda person: person.file(_too_complex(), "deck.pptx"))

LOADS: tuple[Load | Fetches, ...] = (
    Load("webhook", "10,000-character messages", _saying("菜價為什麼上漲？" * 1250)),
    Load("reply", "Turns of five long pages", _five_pages),
    Load("command", "`/status`", _saying("/status")),
    Load("chat", "Questions about a 19 MB video", _ABOUT_A_VIDEO),
    Load("chat", "Questions about a 15 MB photo", _ABOUT_A_PHOTO),
    Load("chat", "Both, mixed", _mixed(_ABOUT_A_VIDEO, _ABOUT_A_PHOTO)),
    Load("content", "10 MB pages", _huge_pages()),
    Load("content", "19 MB text files", _TEXT_FILES),
    Load("content", "18 MB scanned PDFs", _SCANS),
    Load(
        "content",
        "All those and workbooks of 100,000 rows, mixed",
        _mixed(_SCANS, _WORKBOOKS, _SCANS, _huge_pages(), _TEXT_FILES),
    ),
    Load(
        "content",
        "Scanned PDFs, and files that take the parser to its ceiling",
        _mixed(_SCANS, _SCANS, _SCANS, _TOO_COMPLEX),
        "content.too_complex",
    ),
    Load("vision", "Sets of three 15 MB photos", _photo_sets),
    Load("voice", "19 MB recordings", _each(lambda p: p.audio(_large(_M4A), seconds=3600))),
    Load("quote", "Members quoting a 19 MB video", _quotes),
    Load("location", "Searches for places", _saying("台北車站附近的拉麵")),
    Load("weather", "Forecasts", _saying("台南天氣")),
    Load("github", "Digests of 100 issues", _saying("@g owner/repo")),
    Load("planner", "`/research`", _saying("/research 離岸風電")),
    Load(
        "draw",
        "Changes to a 15 MB photo",
        _follow_ups(lambda person: [person.photo(_photo())], lambda: _photo(15), "改成水彩畫"),
    ),
    Load("speech", "1,000 characters read aloud", _saying("/say " + "菜價正在回穩當中了。" * 100)),
    Load("check", "`/check` of 10 MB pages", _huge_pages("/check ")),
    Load("family", "`/catchup` of 500 long messages", _catch_ups),
    Fetches("media", "3 MB files", _pictures),
    Load("notes", "List changes", _saying("把牛奶加到購物清單")),
    Load("reminders", "`/remind`", _saying("/remind 明天早上九點繳電費")),
    Load("bookmarks", "`/search` of a full library", _in_a_full_group("/search 押金")),
    Load("ledger", "15 MB photos of receipts", _receipts),
    Load("ledger", "A full ledger, mixed", _in_a_full_group("/spent", "/spend 65 茶", "/balance")),
    Load("readings", "`/readings`", _in_a_full_group("/readings")),
    Load("signin", "`/my`", _saying("/my")),
    Load("call", "`/call`", _saying("/call")),
    Fetches("web", "Searches of a full library, and two exports", _pages),
    Load("memory", "One `/forget` of 300 turns of five long pages, and `/remember`s", _forgetting),
)
