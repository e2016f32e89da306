"""Keeping a thing in a step, with a receipt that says what was kept of it and what was not."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from functions.bookmarks.kinds import sheets, versions
from functions.bookmarks.kinds.documents import Document
from functions.bookmarks.kinds.index import MAX_LAPSE_SECONDS
from functions.bookmarks.kinds.library import KEPT, Library
from functions.bookmarks.kinds.versions import Replacing
from shared import routing
from shared.arguments import Tap
from shared.context import Context, Result
from shared.outcomes import Answer, Button, Card, Material
from shared.records import Record
from shared.text import links, markdown
from shared.text.truncation import clip

MAX_OLD_SHOWN = 3
_SOURCES = {"photos": "photo", "recording": "recording", "youtube": "summary"}
_READERS_NOTE = "Note from the file reader:"


def keep(
    context: Context,
    document: Document,
    text: str,
    packed: str = "",
    notes: Sequence[str] = (),
    replacing: Replacing | None = None,
) -> Answer:
    """Keep it, unless the library has as much of it already. `replacing` defaults to the step's."""
    texts, library = context.texts, Library(context.draft)
    everything = Button(texts("button.bookmarks"), (routing.command("list"),), once=False)
    kept = library.documents.get(id := library.id_of(document.url, packed or text))
    replacing = replacing or Replacing.of(context.step)
    old, is_sure = versions.earlier(library, document.title, text, id, replacing)
    staying = tuple(_staying(each, context) for each in old[:MAX_OLD_SHOWN])
    if kept:
        document = replace(document, warning=document.warning or kept.value.warning)
    warning = document.caution(texts)
    is_less = not text or (document.source == "summary" and kept and kept.value.parts)
    if kept and (is_less or (library.text_of(kept), library.sheets_of(kept)) == (text, packed)):
        already = texts("bookmarks.already", title=kept.value.name(texts))
        return Answer(already, cards=staying, buttons=(everything,), warning=warning, outside=True)
    if kept:  # `Library.keep` replaces the copy of the same link, and nothing else should go.
        notes = [*notes, texts("bookmarks.replaced", name=named(kept, context))]
    elif is_sure and text and _fits_one_change(old[0].value, packed):
        library.delete(old[0], replaced=True)
        notes, staying = [*notes, texts("bookmarks.replaced", name=named(old[0], context))], ()
    elif replacing.replaces:
        notes = [*notes, texts("bookmarks.not_replaced" if old else "bookmarks.none_replaced")]
    document = library.keep(document, text, packed).value
    what = "sheet" if packed else "grounded" if document.until else document.source
    key, days = f"bookmarks.kept_{what if text else 'nothing'}", MAX_LAPSE_SECONDS // (24 * 3600)
    lines = [document.name(texts), texts(key, count=len(text), days=days), *notes]
    receipt = Card(texts("bookmarks.saved"), "\n".join(lines), (context.undo_button,))
    return Answer(cards=(receipt, *staying), buttons=(everything,), warning=warning, outside=True)


def day(record: Record[Document], context: Context) -> str:
    return f"{datetime.fromtimestamp(record.at, context.settings.zone):%Y-%m-%d}"


def named(record: Record[Document], context: Context) -> str:
    """With its day, which tells versions apart."""
    name = record.value.name(context.texts)
    return context.texts("bookmarks.named", name=name, day=day(record, context))


def delete_button(record: Record[Document], context: Context) -> Button:
    step = Tap(action="delete", ids=(record.id,)).step("bookmarks")
    return Button(context.texts("button.delete"), (step,))


def _staying(old: Record[Document], context: Context) -> Card:
    title = context.texts("bookmarks.old_stays")
    return Card(title, named(old, context), (delete_button(old, context),))


def _fits_one_change(old: Document, packed: str) -> bool:
    """A deleted spreadsheet is written again for Undo, in the same commit as the new one."""
    return len(old.cells) * sheets.PIECE_BYTES + len(packed) <= sheets.MAX_PACKED_BYTES


def is_a_reading(result: Result) -> bool:
    """Whether it was made from something sent, and not from the library."""
    material = _material(result)
    return bool(material and not any(each.startswith(KEPT) for each in material.media))


def needs_the_original(read: Result) -> bool:
    material = _material(read)
    return bool(
        material and (material.cut or material.table or material.kind not in ("text", "youtube"))
    )


def as_read(read: Result | None, url: str, name: str) -> tuple[Document, str]:
    """The document and its text, from the step that read it. `name` is the user's own for it."""
    if not read or not isinstance(answer := read.outcome, Answer):
        return Document(name, url), ""
    material = answer.material or Material("text")
    lines = (line for line in material.text.split("\n") if not line.startswith(_READERS_NOTE))
    text, summary = "\n".join(lines), markdown.to_text(answer.text)
    # An answer to a question does not describe the page, so the page's opening is used.
    if material.text and (links.split(read.step.request)[1].strip() or not answer.markdown):
        summary = "" if material.table else text
    title = clip(summary, 60) if material.kind == "youtube" else material.title or answer.title
    title = versions.JOINER.join(dict.fromkeys(filter(None, [name, title])))
    url = answer.link or url
    if not (title or url) and material.kind in ("text", "scan"):  # LINE names no quoted file.
        title = clip(text or summary, 30)
    source = _SOURCES.get(
        material.kind, "summary" if not text and not material.media else "link" if url else "file"
    )
    return Document(title, url, summary, answer.warning, source), text or summary


def _material(result: Result) -> Material | None:
    return result.outcome.material if isinstance(result.outcome, Answer) else None
