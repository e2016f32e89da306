"""How often the search finds the right document, and what it costs as a library grows.

    python -m benchmarks.library.search DRCD_test.json [quality|cost]

DRCD is at github.com/DRCKnowledgeTeam/DRCD. Its paragraphs are kept without their titles.
"""

import json
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarks.library.shelf import Shelf
from functions.bookmarks.kinds import Document
from functions.bookmarks.kinds.library import Library
from functions.bookmarks.kinds.search import Match, Search

Question = tuple[str, list[str], str]
"""Its words, any related words, and the id of the document that answers it."""


def household(shelf: Shelf) -> list[Question]:
    questions = []
    for block in Path(__file__).with_name("household.txt").read_text().split("\n= ")[1:]:
        title, text, *asked = block.strip().splitlines()
        (id,) = shelf.keep([(title, text)])
        pairs = (line.removeprefix("? ").split(" | ") for line in asked)
        questions += [(question, related.split(), id) for question, related in pairs]
    return questions


def _for_a_list(library: Library, question: str, related: list[str]) -> list[Match]:
    return Search(library, question, related).page()[0]


def _for_a_question(library: Library, question: str, related: list[str]) -> list[Match]:
    return Search(library, "", [*related, question], loose=True).passages()


def score(
    name: str,
    shelf: Shelf,
    questions: list[Question],
    search: Callable[..., list[Match]] = _for_a_list,
) -> float:
    library, places = shelf.library(), []
    for question, related, id in questions:
        found = list(dict.fromkeys(e.document.id for e in search(library, question, related)))
        places.append(found.index(id) if id in found else len(questions))
    first, five = (sum(place < n for place in places) / len(places) for n in (1, 5))
    print(f"{name}: {len(places)} questions, first {first:.1%}, top five {five:.1%}", flush=True)
    return five


def quality(paragraphs: list[dict[str, Any]], folder: Path) -> bool:
    shelf = Shelf(folder / "quality.db")
    ids = shelf.keep([("", each["context"]) for each in paragraphs])
    asked: list[Question] = [
        (qa["question"], [], id) for p, id in zip(paragraphs, ids, strict=True) for qa in p["qas"]
    ]
    top_five = score("DRCD", shelf, asked)
    for name, among in (("alone", Shelf(folder / "household.db")), ("among DRCD", shelf)):
        questions = household(among)
        unaided: list[Question] = [(question, [], id) for question, _, id in questions]
        score(f"household {name}, /search", among, unaided)
        score(f"household {name}, a question", among, unaided, _for_a_question)
        score(f"household {name}, a question with related words", among, questions, _for_a_question)
    return top_five >= 0.98


def cost(paragraphs: list[dict[str, Any]], folder: Path) -> bool:
    """Each document is 3,000 characters of DRCD's paragraphs, drawn at random."""
    shelf, chance, ids = Shelf(folder / "cost.db"), random.Random(1), list[str]()
    questions = [qa["question"] for each in paragraphs for qa in each["qas"]]

    def text() -> str:
        return "\n".join(each["context"] for each in chance.sample(paragraphs, 14))[:3000]

    def delete(library: Library) -> None:
        library.delete(*library.documents.get_all([ids.pop()]))

    actions: dict[str, Callable[[Library], object]] = {
        "search, a question": lambda library: Search(library, chance.choice(questions)).page(),
        "search, one word": lambda library: Search(library, "臺灣").page(),
        "passages": lambda library: _for_a_question(library, *_with_related(chance, questions)),
        "save": lambda library: ids.append(library.keep(Document("題"), text()).id),
        "delete": delete,
    }
    reads, slowest = {}, 0.0
    for size in (200, 2000):
        ids += shelf.keep([(f"文件{n}", text()) for n in range(len(ids), size)])
        for name, action in actions.items():
            shelf.store.counts.clear()
            seconds = [_timed(action, shelf) for _ in range(20)]
            counts = {key: count / len(seconds) for key, count in shelf.store.counts.items()}
            reads[name, size], slowest = counts["reads"], max(slowest, *seconds)
            print(
                f"{size} documents, {name}: {statistics.median(seconds) * 1000:.0f} ms of CPU "
                f"(worst {max(seconds) * 1000:.0f}), {counts['reads']:.0f} reads, "
                f"{counts['bytes'] / 1e6:.2f} MB, {counts.get('writes', 0):.0f} writes"
            )
    return slowest < 0.3 and all(reads[name, 2000] <= 2 * reads[name, 200] for name in actions)


def _with_related(chance: random.Random, questions: list[str]) -> tuple[str, list[str]]:
    return chance.choice(questions), [chance.choice(questions)]


def _timed(action: Callable[[Library], object], shelf: Shelf) -> float:
    started = time.process_time()
    action(library := shelf.library())
    if library.draft.has_writes:
        library.draft.commit()
    return time.process_time() - started


def main(path: str, only: str = "") -> int:
    articles = json.loads(Path(path).read_bytes())["data"]
    paragraphs = [each for article in articles for each in article["paragraphs"]]
    with tempfile.TemporaryDirectory() as folder:
        parts = (each for each in (quality, cost) if only in ("", each.__name__))
        return sum(not each(paragraphs, Path(folder)) for each in parts)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
