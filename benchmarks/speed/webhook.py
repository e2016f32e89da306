"""Prints the webhook's CPU time for the longest and most awkward messages.

It fails if one takes 0.1 s. LINE allows the webhook two seconds, and one instance serves everyone.
"""

import contextlib
import io
import sys
import time
from collections.abc import Iterator, Sequence

from benchmarks.speed.counting import posted
from benchmarks.speed.results import row, table
from functions import webhook
from functions.webhook.events import MAX_TEXT_CHARS
from infra.standins.events import Event, Person, new_id
from infra.standins.line import LineSimulator
from shared.protocol.queue import QueueMessage
from shared.runtime.services import Services
from shared.settings import Settings

LIMIT_SECONDS = 0.1
LINK = "https://a.tw/a"
FILLERS = {
    "Ordinary words": ("菜價為什麼上漲？", "why is it so ", "a", "1"),
    "Combining marks": ("\u0f73", "\u0301\u0316", "a" + "\u0f73" * 30, "\uff9e", "\u0344"),
    "Characters that expand": ("\ufdfa", "\u3316", "\ufb03", "İ", "\ufdfa\u0f73"),
    "Spaces and invisible characters": (" ", "\n", "\u200b", " \u200b", "\ufe0f", "\u3164"),
    "At signs": ("@", "＠ ", "@小幫", "@\u200b", "@\ufdfa", "a@", "@小\u0f73"),
    "Brackets": ("(", ")", "()", "[", "（", "[a](", "{[(", "<"),
    "Dots and dashes": (".", "a.", "a-", "www.", "a.b-", "1.", "字.", "a" * 60 + ".", "-a", "a+"),
    "Slashes and queries": ("/", "／", "?", "?a=", "&a=1", "%e5", "#", "/a.tw", ",a", "=", "?字"),
    "Links": (
        LINK,
        f"{LINK} ",
        "a.tw/",
        "a.tw/ ",
        "a.tw/{n} ",
        "http://",
        "http://{n} ",
        "http://a",
    ),
    "Links within links": (
        f"?u={LINK}",
        f"({LINK}",
        "=a.tw/",
        f"{LINK}幫我",
        "http://字",
        "(a.tw/",
    ),
    "Other links": ("ｈｔｔｐ：／／ａ", "ｗｗｗ．", "youtu.be/{n} ", "youtu.be/a字", "www.a.b,"),
    "Length tags": ("[短]", "[{n}]", "(\ufdfa)", "(" + "\ufdfa" * 12 + ")", "[post]("),
    "Emoji": ("😀", "1\ufe0f\u20e3", "👨\u200d👩\u200d", "[emoji ", "[emoji]", "$"),
    "Commands": ("/help ", "/搜尋", "/save", "@g ", "/more "),
    "Words that only ask for a summary": (
        "幫我摘要",
        "please summarise this ",
        "看",
        "請",
        "tl;dr ",
    ),
}
"""Each is repeated up to the limit, with a count in the place of {n}."""
FRAMES = (
    ("", ""),
    (LINK, ""),
    (f"{LINK} ", ""),
    ("", f" {LINK}"),
    ("/", ""),
    ("/搜尋", ""),
    ("/save ", LINK),
    ("@小幫手 ", "/help"),
)
"""What stands before and after it."""


class _Discarding:
    def publish(self, parcels: Sequence[QueueMessage]) -> None:
        pass


def events(filler: str) -> Iterator[Event]:
    """In a 1:1 chat, overheard in a group, and said to the bot there among LINE's own emoji."""
    line = LineSimulator("secret", "token")
    alone, member = Person(line, new_id("U")), Person(line, new_id("U"), new_id("C"))
    repeated = "".join(filler.replace("{n}", str(n)) for n in range(MAX_TEXT_CHARS))
    for before, after in FRAMES:
        text = (before + repeated)[: MAX_TEXT_CHARS - len(after)] + after
        yield alone.text(text)
        yield member.text(text)
        called = member.text(f"@bot{text[: -4 - len(after)]}{after}", mention="@bot")
        called["message"]["emojis"] = [{"index": n, "length": 1} for n in range(5000, 6000)]
        yield called


def cpu_seconds(services: Services, event: Event) -> float:
    request = posted(event, services.settings)
    with contextlib.redirect_stdout(io.StringIO()):
        started = time.process_time()
        _, status = webhook.receive(services, request)
        seconds = time.process_time() - started
    if status != 200:
        raise RuntimeError(f"the webhook answered {status}")
    return seconds


def main() -> int:
    services = Services(Settings.read({"LINE_CHANNEL_SECRET": "secret"}), publisher=_Discarding)
    table("10,000 characters of", "Messages", "Most CPU time, ms", "Repeating")
    worst = 0.0
    for kind, fillers in FILLERS.items():
        times = [(cpu_seconds(services, e), filler) for filler in fillers for e in events(filler)]
        seconds, filler = max(times)
        row(kind, len(times), f"{seconds * 1000:.0f}", f"`{filler[:12]!a}`")
        worst = max(worst, seconds)
    return int(worst >= LIMIT_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
