"""Answering a question from the passages that match it, or from a kept spreadsheet."""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Annotated

from functions.bookmarks import listing, wishes
from functions.bookmarks.kinds import Document, keeping
from functions.bookmarks.kinds.library import KEPT, Library
from functions.bookmarks.kinds.search import Match, Search, joined
from functions.bookmarks.wishes import Wish
from shared import briefing, manifest
from shared.arguments import Common, MediaArguments
from shared.context import Context
from shared.outcomes import Answer, Delegate, Outcome, StepError
from shared.prompts import Prompt, Said, data, instructions
from shared.records import Record
from shared.turns import Step

MAX_DOCUMENTS = 8
MAX_PASSAGES = 16
MAX_FROM_ONE = 5
"""So that a long document leaves room for its newer version."""
WHOLE_DOCUMENTS = 3
"""The best matches are given whole, if they are of one part."""
MAX_TABLES = 3
MAX_TABLE_PIECES = 20
TASK = """
Answer the user's question from the documents that this chat has kept, and from nothing else. Keep
names and figures exact. Where two are versions of one thing, go by the newer, and say so if the
older differs. Of a document that is shown only in part, never total or count as if you had seen it
all. Words such as "today" in a document refer to its own date. What you know about the user only
tells you whom or what they mean.
"""


@dataclass(frozen=True)
class Finding:
    documents: Annotated[
        tuple[int, ...], "The numbers of those that hold the answer. Empty if none does."
    ] = ()
    answer: Annotated[str, "Empty if none holds it."] = ""


def answer(wish: Wish, step: Step, context: Context) -> Outcome:
    library, matches = _matches(wish, context)
    may_compute = wish.computes or (matches and matches[0].document.value.cells)
    if may_compute and (tables := _tables(library, matches)):
        return _computing(tables, "table", step)
    return _from_passages(library, matches, context)


def from_text(step: Step, context: Context) -> Outcome:
    """The spreadsheets turned out not to answer it."""
    return _from_passages(*_matches(wishes.read(context), context), context)


def chart(step: Step, context: Context) -> Outcome:
    """Neither the conversation nor the chat's other records had its figures."""
    if not Library(context.draft).size.tables:
        raise StepError("tables.no_figures")
    return _computing(_tables(*_matches(wishes.read(context), context)), "chart", step)


def _matches(wish: Wish, context: Context) -> tuple[Library, list[Match]]:
    library = Library(context.draft)
    search = Search(library, wish.keyword, [*wish.related, context.own_words], loose=True)
    return library, search.passages(*wish.period(context))


def _tables(library: Library, matches: list[Match]) -> list[Record[Document]]:
    """The spreadsheets that match, or else the newest. Of those with one name, only the newest."""
    kept = library.size.tables
    matching = [each.document.id for each in matches if each.document.id in kept]
    newest = sorted(kept, key=kept.__getitem__, reverse=True)
    found = library.documents.get_all(list(dict.fromkeys([*matching, *newest]))[: 5 * MAX_TABLES])
    versions: dict[str, Record[Document]] = {}
    for each in found:
        versions[each.value.title] = max(
            versions.get(each.value.title, each), each, key=lambda e: e.at
        )
    chosen = list(versions.values())[:MAX_TABLES]
    while chosen[1:] and sum(len(each.value.cells) for each in chosen) > MAX_TABLE_PIECES:
        chosen.pop()
    return chosen


def _computing(tables: list[Record[Document]], command: str, step: Step) -> Delegate:
    files = MediaArguments(tuple(KEPT + each.id for each in tables))
    arguments = replace(Common.of(step), command=command).stored()
    return Delegate(
        (files.added_to(Step("1", manifest.receiver("file"), step.request, arguments)),)
    )


def _from_passages(library: Library, matches: list[Match], context: Context) -> Answer:
    texts = context.texts
    # Google's terms allow an answer from Search or Maps to be shown again, but not worked on.
    if matches and matches[0].document.value.until and matches[0].has_every_word:
        return listing.opened(matches[0].document, 0, context)
    grounded = {each.document.id: each for each in matches if each.document.value.until}
    chosen = _chosen([each for each in matches if each.document.id not in grounded])
    used, text = _finding(library, chosen, context) if chosen else ([], "")
    if not (used and text):
        near = list(grounded.values())[:3]
        cards = tuple(listing.card(each.document, each.passage, context) for each in near)
        key = "bookmarks.maybe_these" if near else "bookmarks.no_answer"
        return Answer(texts(key), cards=cards, outside=bool(near))
    names = (keeping.named(each, context) for each in used)
    return Answer(
        text,
        markdown=True,
        notes=(texts("bookmarks.from", names=texts("common.comma").join(names)),),
        buttons=(listing.read_button(used[0], 0, context),),
        warning="\n\n".join(dict.fromkeys(filter(None, (e.value.caution(texts) for e in used)))),
        outside=True,
    )


def _chosen(matches: list[Match]) -> list[list[Match]]:
    """By document, the best first."""
    by_document: dict[str, list[Match]] = defaultdict(list)
    for each in matches:
        if each.document.id in by_document or len(by_document) < MAX_DOCUMENTS:
            own = by_document[each.document.id]
            has_room = sum(map(len, by_document.values())) < MAX_PASSAGES
            own += [each] * (not own or (has_room and len(own) < MAX_FROM_ONE))
    return list(by_document.values())


def _finding(
    library: Library, chosen: list[list[Match]], context: Context
) -> tuple[list[Record[Document]], str]:
    whole = [own[0].document for own in chosen[:WHOLE_DOCUMENTS]]
    chosen = sorted(chosen, key=lambda own: own[0].document.at)
    documents, parts = [own[0].document for own in chosen], []
    for number, (document, own) in enumerate(zip(documents, chosen, strict=True), 1):
        value = document.value
        is_whole = document in whole and value.parts == 1 and not value.cells
        passages = joined(own)
        heading = f"Document {number}: {value.title}\nKept on {keeping.day(document, context)}."
        heading += " Shown only in part." * (not is_whole)
        heading += " A later document has the same name." * any(
            each.value.title == value.title for each in documents[number:]
        )
        parts.append(data(heading, library.text_of(document) if is_whole else passages))
    parts += [*briefing.recent_exchanges(context), *briefing.request(context)]
    task = instructions(context.settings, TASK, context.local_time())
    system = "\n\n".join([task, *briefing.facts(context)])
    found = context.generate(Prompt(system, [Said(parts)], schema=Finding)).parsed(Finding)
    numbers = sorted(set(found.documents), reverse=True)
    return [documents[n - 1] for n in numbers if 1 <= n <= len(documents)], found.answer.strip()
