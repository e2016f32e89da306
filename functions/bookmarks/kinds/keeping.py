"""Keeping a thing in a step, with a receipt that says what was kept of it and what was not."""

from collections.abc import Sequence
from dataclasses import replace

from functions.bookmarks.kinds.documents import Document
from functions.bookmarks.kinds.index import MAX_LAPSE_SECONDS
from functions.bookmarks.kinds.library import KEPT, Library
from shared import routing
from shared.context import Context, Result
from shared.outcomes import Answer, Button, Card, Material
from shared.text import links, markdown
from shared.text.truncation import clip

_SOURCES = {"photos": "photo", "recording": "recording", "youtube": "summary"}
_READERS_NOTE = "Note from the file reader:"


def keep(
    context: Context,
    document: Document,
    text: str,
    packed: str = "",
    notes: Sequence[str] = (),
) -> Answer:
    """Keep it, unless the library has as much of it already."""
    texts, library = context.texts, Library(context.draft)
    everything = Button(texts("button.bookmarks"), (routing.command("list"),), once=False)
    kept = library.documents.get(library.id_of(document.url, packed or text))
    if kept:
        document = replace(document, warning=document.warning or kept.value.warning)
    warning = document.caution(texts)
    is_less = not text or (document.source == "summary" and kept and kept.value.parts)
    if kept and (is_less or (library.text_of(kept), library.sheets_of(kept)) == (text, packed)):
        already = texts("bookmarks.already", title=kept.value.name(texts))
        return Answer(already, buttons=(everything,), warning=warning, outside=True)
    document = library.keep(document, text, packed).value
    what = "sheet" if packed else "grounded" if document.until else document.source
    key, days = f"bookmarks.kept_{what if text else 'nothing'}", MAX_LAPSE_SECONDS // (24 * 3600)
    lines = [document.name(texts), texts(key, count=len(text), days=days), *notes]
    receipt = Card(texts("bookmarks.saved"), "\n".join(lines), (context.undo_button,))
    return Answer(cards=(receipt,), buttons=(everything,), warning=warning, outside=True)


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
    title = " · ".join(dict.fromkeys(filter(None, [name, title])))
    url = answer.link or url
    if not (title or url) and material.kind in ("text", "scan"):  # LINE names no quoted file.
        title = clip(text or summary, 30)
    source = _SOURCES.get(
        material.kind, "summary" if not text and not material.media else "link" if url else "file"
    )
    return Document(title, url, summary, answer.warning, source), text or summary


def _material(result: Result) -> Material | None:
    return result.outcome.material if isinstance(result.outcome, Answer) else None
