"""Scores the text that Fanline reads from pages: `python -m benchmarks.extraction FOLDER`.

A page is NAME.html.gz, as it came over the wire, and NAME.json, which has its `url`,
`content_type` and `script` and one of two labels:

- `text`, the whole main text, compared as runs of four words;
- `with` and `without`, snippets that must and must not be in what is read.

Every page weighs the same, and a page that is refused scores nothing.
"""

import argparse
import gzip
import json
import re
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, median
from typing import Any

from functions.content.reading import read_download
from shared.clients.fetch import Download
from shared.outcomes import StepError

RUN = 4
# Thai, kana, Han and Hangul, where each character counts as a word.
_UNSPACED = "ก-๎ぁ-ヺー-ヿ㐀-鿿\uf900-\ufaff\U00020000-\U0003134f가-힣"


@dataclass(frozen=True)
class Scored:
    name: str
    script: str
    text: str
    precision: float
    recall: float
    seconds: float
    error: str


def overlap(label: dict[str, Any], text: str) -> tuple[float, float]:
    """Precision and recall."""
    if "text" in label:
        wanted, read = (_runs(each, label.get("script") == "cjk") for each in (label["text"], text))
        right, offered, expected = (wanted & read).total(), read.total(), wanted.total()
    else:
        right, expected = _found(label["with"], text), len(label["with"])
        offered = right + _found(label.get("without", []), text)
    return (right / offered, right / expected) if right else (0, 0)


def score(path: Path) -> Scored:
    """`path` is the label's. The reader is told only what a server would have told it."""
    label = json.loads(path.read_text(encoding="utf-8"))
    data = gzip.decompress(path.with_suffix(".html.gz").read_bytes())
    download = Download.of(data, label["url"], {"Content-Type": label["content_type"]})
    started, text, error = time.perf_counter(), "", ""
    try:
        text = read_download(download).text
    except StepError as refusal:
        error = refusal.key
    seconds = time.perf_counter() - started
    return Scored(path.stem, label["script"], text, *overlap(label, text), seconds, error)


def summary(group: str, pages: list[Scored]) -> str:
    precision, recall = fmean(p.precision for p in pages), fmean(p.recall for p in pages)
    f1 = 2 * precision * recall / (precision + recall) if precision else 0
    return f"{group:<6} {len(pages):>3} pages  P {precision:.3f}  R {recall:.3f}  F1 {f1:.3f}"


def main() -> None:
    parser = argparse.ArgumentParser(description="Score text extraction on labelled pages.")
    parser.add_argument("folder", type=Path, help="holds NAME.html.gz and NAME.json for each page")
    parser.add_argument("--each", action="store_true", help="also print every page's score")
    parser.add_argument("--save", type=Path, metavar="DIR", help="write what was read as NAME.txt")
    arguments = parser.parse_args()
    pages = [score(path) for path in sorted(arguments.folder.glob("*.json"))]
    if not pages:
        parser.error(f"there are no labelled pages in {arguments.folder}")
    for page in pages:
        if arguments.each or page.error:
            print(f"{page.name:<45} P {page.precision:.2f}  R {page.recall:.2f}  {page.error}")
        if arguments.save:
            arguments.save.mkdir(parents=True, exist_ok=True)
            (arguments.save / f"{page.name}.txt").write_text(page.text, encoding="utf-8")
    print(summary("all", pages))
    for script in sorted({page.script for page in pages}):
        print(summary(script, [page for page in pages if page.script == script]))
    seconds = [page.seconds for page in pages]
    print(f"Time a page: median {median(seconds):.3f} s, longest {max(seconds):.3f} s")


def _runs(text: str, by_character: bool) -> Counter[tuple[str, ...]]:
    words = re.findall(rf"[{_UNSPACED}]|[^\W{_UNSPACED}]+" if by_character else r"\w+", text)
    if 0 < len(words) < RUN:
        return Counter([tuple(words)])
    return Counter(zip(*(words[start:] for start in range(RUN)), strict=False))


def _found(snippets: list[str], text: str) -> int:
    unspaced = re.sub(r"\s", "", text)
    return sum(re.sub(r"\s", "", snippet) in unspaced for snippet in snippets)


if __name__ == "__main__":
    main()
