"""OpenDocument texts and presentations (.odt, .odp), as Taiwan's government publishes them.

As for Word, what anydoc would drop is first rewritten in the XML as ordinary text.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

import lxml.etree

from functions.content.formats import notation, numerals
from functions.content.formats.archive import Archive, Element, attribute, name_of, serialised
from functions.content.formats.office import converter
from functions.content.reading import Reading

MAX_XML_BYTES = 6_000_000
"""A larger body would not fit in memory as a tree."""
_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"


def read(archive: Archive, data: bytes) -> Reading:
    if archive.size("content.xml") > MAX_XML_BYTES:
        return converter.read_body_only(data)
    common, content = archive.xml("styles.xml"), archive.xml("content.xml")
    TextStyles(common, content).mark(content)
    TextStyles(common).mark(common)
    _number_lists(content, common)
    for note in list(content.iter("{*}annotation")):
        text = notation.comment(note.findtext("{*}creator") or "", plain_text(note))
        _replace(note, text)
    lxml.etree.strip_elements(content, f"{_TEXT}ruby-text", with_tail=False)
    lxml.etree.strip_tags(content, f"{_TEXT}ruby", f"{_TEXT}ruby-base")
    boxes = {attribute(each, "id"): each for each in content.iter("{*}checkbox")}
    for control in list(content.iter("{*}control")):
        if (box := boxes.get(attribute(control, "control"))) is not None:
            ticked = attribute(box, "current-state") == "checked"
            _replace(control, notation.tick_box(ticked) + attribute(box, "label"))
    for field in list(content.iter("{*}fieldmark")):  # A tick box that came from Word.
        if attribute(field, "type").endswith("FORMCHECKBOX"):
            _replace(field, notation.tick_box(any(attribute(e, "value") == "true" for e in field)))
    lxml.etree.strip_elements(content, f"{_TEXT}page-number", with_tail=False)
    _show_deletions(content)
    _show_deletions(common)
    for number, slide in enumerate(content.iterfind("{*}body/{*}presentation/{*}page"), 1):
        draw = slide.tag.removesuffix("page")
        as_title = {draw.replace("drawing", "presentation") + "class": "title"}  # Titles go first.
        slide.insert(0, frame := lxml.etree.Element(f"{draw}frame", as_title))
        box = lxml.etree.SubElement(frame, f"{draw}text-box")
        lxml.etree.SubElement(box, f"{_TEXT}p").text = f"[slide {number}]"
    reading = converter.read(archive.with_parts({"content.xml": serialised(content)}))
    headers, footers = (
        dict.fromkeys(
            notation.aside(kind, notation.resolved(plain_text(each)))
            for each in common.iterfind(".//{*}master-page/*")
            if name_of(each).startswith(kind)
        )
        for kind in ("header", "footer")
    )
    pieces = [*headers, reading.text, *footers, *dict.fromkeys(_on_every_slide(content, common))]
    return replace(reading, text="\n\n".join(filter(None, pieces)))


def _on_every_slide(content: Element, common: Element) -> Iterator[str]:
    """A deck's footers, and the fixed text of the masters that its slides use."""
    for each in content.iterfind("{*}body/{*}presentation/*"):
        if name_of(each).endswith("-decl"):
            yield notation.aside(name_of(each).removesuffix("-decl"), each.text or "")
    slides = content.iterfind("{*}body/{*}presentation/{*}page")
    used = {attribute(each, "master-page-name") for each in slides}
    for master in common.iterfind(".//{*}master-page"):
        if attribute(master, "name") in used:
            lxml.etree.strip_elements(master, "{*}notes", f"{_TEXT}page-number", with_tail=False)
            for shape in master:
                # The text of a title's or an outline's place is only a prompt to type there.
                if (kind := attribute(shape, "class")) in ("", "header", "footer", "date-time"):
                    text = notation.resolved(plain_text(shape))
                    yield notation.aside(kind or "slide template", text)


def plain_text(element: Element) -> str:
    """Its paragraphs, a line to each."""

    def text(each: Element) -> str:
        inside = (each.text or "") + "".join(text(child) + (child.tail or "") for child in each)
        return inside + {"s": " ", "tab": " ", "line-break": "\n"}.get(name_of(each), "")

    paragraphs = element.iter(f"{_TEXT}p", f"{_TEXT}h")
    return "\n".join(map(text, paragraphs)).strip()


class TextStyles:
    """Which named styles raise, lower, strike or hide text, or set a symbol font."""

    def __init__(self, *roots: Element) -> None:
        self._settings: dict[str, dict[str, str]] = {}
        # A font's name is only a key: a second use of Wingdings is named "Wingdings2".
        self._families = {
            attribute(each, "name"): attribute(each, "font-family").strip("'\"")
            for root in roots
            for each in root.iterfind("{*}font-face-decls/*")
        }
        for style in (each for root in roots for each in root.iterfind("*/{*}style")):
            own = style.find("{*}text-properties")
            settings = {k.rpartition("}")[2]: v for k, v in (() if own is None else own.items())}
            inherited = self._settings.get(attribute(style, "parent-style-name"), {})
            self._settings[attribute(style, "name")] = inherited | settings

    def mark(self, root: Element) -> None:
        for each in root.iter(f"{_TEXT}span", f"{_TEXT}p"):
            each.text = self.marked(each.text or "", each)
            for child in each:
                child.tail = self.marked(child.tail or "", each)

    def strikes(self, name: str) -> bool:
        return self._settings.get(name, {}).get("text-line-through-style", "none") != "none"

    def marked(self, text: str, holder: Element) -> str:
        name = attribute(holder, "style-name")
        settings = self._settings.get(name, {})
        looks: list[notation.Look] = ["struck"] if self.strikes(name) else []
        if settings.get("display") == "none":
            looks.append("hidden")
        height = settings.get("text-position", "0")
        if not re.match(r"0%?(?:\s|$)", height):
            looks.append("subscript" if height.startswith(("sub", "-")) else "superscript")
        font = settings.get("font-name", "")
        return notation.marked(notation.in_font(text, self._families.get(font, font)), looks)


def _replace(element: Element, text: str) -> None:
    inline = next(element.iterancestors(f"{_TEXT}p", f"{_TEXT}h"), None) is not None
    element.clear(keep_tail=True)
    element.tag, element.text = _TEXT + ("span" if inline else "p"), text


def _show_deletions(root: Element) -> None:
    """Tracked deletions are saved apart from the text. Each goes back in its place, struck."""
    deleted = {}
    for deletion in root.iterfind(f".//{_TEXT}changed-region/{_TEXT}deletion"):
        lxml.etree.strip_elements(deletion, "{*}change-info")
        deleted[attribute(deletion.getparent(), "id")] = " ".join(plain_text(deletion).split())
    lxml.etree.strip_elements(root, f"{_TEXT}tracked-changes", with_tail=False)
    for place in list(root.iter(f"{_TEXT}change")):
        _replace(place, notation.marked(deleted.get(attribute(place, "change-id"), ""), ["struck"]))


def _number_lists(content: Element, common: Element) -> None:
    """Writes each numbered item's label into its text, and takes the item out of its list."""
    styles = {
        attribute(e, "name"): e for root in (common, content) for e in root.iter("{*}list-style")
    }
    counted: dict[str, dict[int, int]] = {}
    """The counts so far, by a list's id and by its style's name, for lists that continue it."""
    for top in content.xpath("//t:list[not(ancestor::t:list)]", namespaces={"t": _TEXT[1:-1]}):
        name = attribute(top, "style-name")
        numbered = styles[name].findall("{*}list-level-style-number") if name in styles else []
        levels = {int(attribute(each, "level", "1")): each for each in numbered}
        continues = attribute(top, "continue-numbering") == "true"
        counts = counted.get(attribute(top, "continue-list") or name * continues or "-", {})
        counted[name] = counted[attribute(top, "id")] = counts
        labelled = False
        for item in top.iter(f"{_TEXT}list-item"):
            depth = sum(1 for _ in item.iterancestors(f"{_TEXT}list"))
            if depth in levels and len(item) and name_of(item[0]) != "list":
                item[0].text = f"{_label(item, depth, levels, counts)} {item[0].text or ''}"
                labelled = True
        if labelled:
            for each in list(top.iter(f"{_TEXT}list", f"{_TEXT}list-item", f"{_TEXT}list-header")):
                each.tag = "unlisted"
    lxml.etree.strip_tags(content, "unlisted")


def _label(item: Element, depth: int, levels: dict[int, Element], counts: dict[int, int]) -> str:
    level = levels[depth]
    following = counts[depth] + 1 if depth in counts else attribute(level, "start-value", "1")
    counts[depth] = int(attribute(item, "start-value") or following)
    for deeper in [each for each in counts if each > depth]:
        del counts[deeper]
    shown = range(depth - int(attribute(level, "display-levels", "1")) + 1, depth + 1)
    formats = {
        at: numerals.BY_SAMPLE.get(attribute(levels.get(at), "num-format")[:1], "") for at in shown
    }
    number = ".".join(numerals.written(counts.get(at, 1), formats[at]) for at in shown)
    return attribute(level, "num-prefix") + number + attribute(level, "num-suffix")
