"""Word documents (.docx), which Google Docs also exports.

anydoc drops headers, comments, ruby, symbols and superscripts, and renumbers Chinese lists. Each
of these is first rewritten in the XML as ordinary text.
"""

import re
from dataclasses import replace

import lxml.etree

from functions.content.formats import notation
from functions.content.formats.archive import (
    Archive,
    Element,
    attribute,
    is_on,
    name_of,
    paragraphs_text,
    serialised,
)
from functions.content.formats.office import converter
from functions.content.formats.office.word_numbering import Numbering
from functions.content.reading import Omission, Reading

MAX_XML_BYTES = 12_000_000
"""A larger body would not fit in memory as a tree."""
_RUBY_FIELD = re.compile(r"\s*EQ\b.*\\o\s*\\a\w\s*\(\\s\s*\\up\s*\d+\s*\(.*\)[,;](.*)\)\s*", re.I)
_ENCLOSED_FIELD = re.compile(r"\s*EQ\s*\\o\s*(?:\\ac\s*)?\((.)[,;](.*)\)\s*", re.I)


def read(archive: Archive, main: str, data: bytes) -> Reading:
    if archive.size(main) > MAX_XML_BYTES:
        return converter.read_body_only(data)
    editor = _Editor(archive, main)
    parts = [main, *archive.related(main, "footnotes", "endnotes")]
    edited = {part: serialised(editor.edited(part)) for part in parts if part in archive}
    reading = converter.read(archive.with_parts(edited))
    headers, footers = (
        dict.fromkeys(
            notation.aside(kind, notation.resolved(_margin_text(editor.edited(part))))
            for part in archive.related(main, kind)
        )
        for kind in ("header", "footer")
    )
    reading = replace(reading, text="\n\n".join(filter(None, [*headers, reading.text, *footers])))
    # Another document, inserted whole. Web apps export HTML this way.
    inserted = archive.related(main, "aFChunk")
    return (
        reading.with_omission(Omission("content.unread_pictures", count=len(inserted)))
        if inserted
        else reading
    )


def _margin_text(root: Element) -> str:
    lxml.etree.strip_elements(root, "{*}Fallback")  # A second copy of each text box.
    watermarks = (each.get("string", "") for each in root.iter("{*}textpath"))
    return " ".join([paragraphs_text(root), *watermarks])


class _Editor:
    def __init__(self, archive: Archive, main: str) -> None:
        self._archive = archive
        styles = archive.related_xml(main, "styles").iterfind("{*}style")
        self._styles = {attribute(each, "styleId"): each for each in styles}
        self._lists = archive.related_xml(main, "numbering")
        self._comments = {
            attribute(each, "id"): notation.comment(
                attribute(each, "author"), paragraphs_text(each)
            )
            for each in archive.related_xml(main, "comments")
        }

    def edited(self, part: str) -> Element:
        root = self._archive.xml(part)
        w = root.tag.removesuffix(name_of(root))
        for ruby in list(root.iter(f"{w}ruby")):
            run = ruby.getparent()
            for base in reversed(ruby.findall(f"{w}rubyBase/*")):
                run.addnext(base)
            run.remove(ruby)
        for deleted in root.iter(f"{w}delText"):  # A tracked deletion, which Word shows struck.
            deleted.tag, deleted.text = f"{w}t", notation.marked(deleted.text or "", ["struck"])
        lxml.etree.strip_tags(root, f"{w}del")
        _show_equation_fields(root, w)
        for run in root.iter(f"{w}r"):
            self._edit_run(run, w)
        # A text box is saved twice, the second time as a fallback, and must be counted once.
        numbering, in_fallbacks = Numbering(self._lists), Numbering(self._lists)
        for paragraph in root.iter(f"{w}p"):
            is_copy = next(paragraph.iterancestors("{*}Fallback"), None) is not None
            self._number(paragraph, in_fallbacks if is_copy else numbering, w)
        return root

    def _edit_run(self, run: Element, w: str) -> None:
        own = run.find(f"{w}rPr")
        settings = {name_of(each): each for each in self._inherited(own, "rStyle", "rPr")}
        looks: list[notation.Look] = ["hidden"] if is_on(settings.get("vanish")) else []
        if (height := attribute(settings.get("vertAlign"), "val")) in ("superscript", "subscript"):
            looks.append("superscript" if height == "superscript" else "subscript")
        fonts = settings.get("rFonts")
        for child in list(run):
            if child.tag == f"{w}t":
                text = notation.in_font(child.text or "", attribute(fonts, "ascii"))
                child.text = notation.marked(text, looks)
            elif text := self._as_text(child):
                child.addprevious(_text(w, notation.marked(text, looks)))
                if name_of(child) in ("sym", "noBreakHyphen"):
                    run.remove(child)

    def _as_text(self, element: Element) -> str:
        """What a run's child shows, if it is not text already."""
        match name_of(element):
            case "sym":
                code = chr(int(attribute(element, "char", "20"), 16))
                return notation.in_font(code, attribute(element, "font"))
            case "noBreakHyphen":
                return "-"
            case "commentReference":
                return self._comments.get(attribute(element, "id"), "")
            case "fldChar" if (box := element.find(".//{*}checkBox")) is not None:
                state = box.find("{*}checked")
                return notation.tick_box(is_on(box.find("{*}default") if state is None else state))
            case "fldChar" if (menu := element.find(".//{*}ddList")) is not None:
                chosen = int(attribute(menu.find("{*}result"), "val", "0"))
                entries = menu.findall("{*}listEntry")[chosen:]
                return attribute(entries[0], "val") if entries else ""
        return ""

    def _number(self, paragraph: Element, numbering: Numbering, w: str) -> None:
        if (own := paragraph.find(f"{w}pPr")) is None:
            return
        lists = [each for each in self._inherited(own, "pStyle", "pPr") if each.tag == f"{w}numPr"]
        settings = {name_of(each): attribute(each, "val") for found in lists for each in found}
        label = numbering.label(settings.get("numId", ""), int(settings.get("ilvl") or 0))
        if label is None:
            return
        lxml.etree.strip_elements(own, f"{w}numPr")
        # List 0 means "not numbered", and overrides the style.
        lxml.etree.SubElement(
            lxml.etree.SubElement(own, f"{w}numPr"), f"{w}numId", {f"{w}val": "0"}
        )
        own.addnext(run := lxml.etree.Element(f"{w}r"))
        run.append(_text(w, f"{label} ".lstrip()))

    def _inherited(self, own: Element | None, reference: str, group: str) -> list[Element]:
        """A run's or paragraph's settings, after those of its styles, so that the last one wins."""
        if own is None:
            return []
        settings, seen = list(own), set()
        name = attribute(own.find(f"{{*}}{reference}"), "val")
        while name in self._styles and name not in seen:
            seen.add(name)
            settings[:0] = self._styles[name].findall(f"{{*}}{group}/*")
            name = attribute(self._styles[name].find("{*}basedOn"), "val")
        return settings


def _show_equation_fields(root: Element, w: str) -> None:
    """Ruby from older versions, and a tick drawn over a box, are fields that have no result."""
    start, code = None, ""
    for each in list(root.iter(f"{w}fldChar", f"{w}instrText")):
        if name_of(each) == "instrText":
            code += each.text or ""
        elif attribute(each, "fldCharType") == "begin":
            start, code = each, ""
        elif start is not None:
            if ruby := _RUBY_FIELD.fullmatch(code):
                start.addprevious(_text(w, ruby[1]))
            elif enclosed := _ENCLOSED_FIELD.fullmatch(code):
                is_tick = enclosed[1] == "□" and enclosed[2].strip() in ("v", "V", "ˇ", "✓", "√")
                start.addprevious(_text(w, "☑" if is_tick else f"({enclosed[2]})"))
            start = None


def _text(w: str, text: str) -> Element:
    element = lxml.etree.Element(
        f"{w}t", {"{http://www.w3.org/XML/1998/namespace}space": "preserve"}
    )
    element.text = text
    return element
