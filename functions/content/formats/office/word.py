"""Word documents (.docx), which Google Docs also exports.

anydoc drops headers, comments, ruby, symbols and superscripts, renumbers Chinese lists and
misreads charts. Each of these is first rewritten in the XML as ordinary text.
"""

from dataclasses import replace

import lxml.etree

from functions.content.formats import notation
from functions.content.formats.archive import (
    Archive,
    Element,
    attribute,
    detached,
    is_on,
    name_of,
    paragraphs_text,
    relation_id,
    serialised,
)
from functions.content.formats.ends import both_ends
from functions.content.formats.office import charts, converter, word_fields
from functions.content.formats.office.word_numbering import Numbering
from functions.content.reading import Omission, Reading
from shared.outcomes import StepError
from shared.text.truncation import MIDDLE_LEFT_OUT

MAX_XML_BYTES = 40_000_000
MAX_ELEMENTS = 150_000
"""About 4 MB of XML. Of a longer body only the start and end are converted, to fit in memory."""
USUAL_SIZE = "22"
MIN_RISE = 4
"""Both are in half points."""


def read(archive: Archive, main: str, namespace: str) -> Reading:
    if archive.size(main) > MAX_XML_BYTES:
        raise StepError("content.too_complex")
    editor = _Editor(archive, main, namespace)
    body, is_cut = _body(archive, main, editor)
    notes = archive.related(main, "footnotes", "endnotes")
    edited = {
        part: serialised(editor.edited(archive.xml(part))) for part in notes if part in archive
    }
    margins = archive.related(main, "header", "footer")
    extras = [image for part in margins for image in archive.related(part, "image")]
    extras += archive.related(main, "aFChunk")  # Another document, inserted whole.
    reading = converter.read(
        archive.with_parts({main: body, **edited}),
        (archive.read(part) for part in dict.fromkeys(extras) if part in archive),
    )
    if is_cut:
        reading = reading.with_omission(Omission("content.size_cut"))
    headers, footers = (
        dict.fromkeys(
            notation.aside(kind, editor.text_of(archive.xml(part)))
            for part in archive.related(main, kind)
        )
        for kind in ("header", "footer")
    )
    return replace(reading, text="\n\n".join(filter(None, [*headers, reading.text, *footers])))


def _body(archive: Archive, main: str, editor: "_Editor") -> tuple[bytes, bool]:
    """The edited XML, and whether its middle was left out."""
    with archive.open(main) as stream:
        parser = lxml.etree.iterparse(stream, resolve_entities=False, remove_comments=True)
        blocks = detached(each for _, each in parser if _is_in_body(each))
        # The blocks that are dropped are edited too, because the later numbering depends on them.
        numbered = enumerate(map(editor.edited, blocks))
        kept, count = both_ends(
            numbered, lambda e: int(e[1].xpath("count(.//*)")) + 1, MAX_ELEMENTS
        )
    if (body := parser.root.find("{*}body")) is None:
        raise StepError("content.corrupt")
    body.extend(block for _, block in kept)
    if len(kept) < count:
        w = body.tag.removesuffix("body")
        gap = next(at for at, (index, _) in enumerate(kept) if at != index)
        body.insert(gap, paragraph := lxml.etree.Element(f"{w}p"))
        lxml.etree.SubElement(paragraph, f"{w}r").append(_text(w, MIDDLE_LEFT_OUT))
    return serialised(parser.root), len(kept) < count


def _is_in_body(element: Element) -> bool:
    return (parent := element.getparent()) is not None and parent.tag.endswith("}body")


class _Editor:
    def __init__(self, archive: Archive, main: str, namespace: str) -> None:
        self._namespace = namespace
        styles = archive.related_xml(main, "styles").iterfind("{*}style")
        self._styles = {attribute(each, "styleId"): each for each in styles}
        self._run_styles = {
            name: {name_of(each): each for each in self._of_style(name, "rPr")}
            for name in self._styles
        }
        lists = archive.related_xml(main, "numbering")
        # A text box is saved twice, the second time as a fallback, and must be counted once.
        self._numbering, self._fallback_numbering = Numbering(lists), Numbering(lists)
        self._archive = archive
        self._charts = {e.id: e.part for e in archive.relations(main) if e.kind == "chart"}
        self._comments: dict[str, str] = {}
        for each in archive.related_xml(main, "comments"):
            text = notation.comment(attribute(each, "author"), self.text_of(each))
            self._comments[attribute(each, "id")] = text

    def text_of(self, root: Element) -> str:
        """For a header, footer or comment, none of which goes through anydoc."""
        for copy in root.xpath(".//*[local-name()='Fallback'][.//*[local-name()='txbxContent']]"):
            copy.clear()  # A text box is saved twice.
        return notation.resolved(paragraphs_text(self.edited(root, with_strikes=True)))

    def edited(self, root: Element, *, with_strikes: bool = False) -> Element:
        """Struck text is otherwise left for anydoc to mark."""
        w = self._namespace
        for ruby in list(root.iter(f"{w}ruby")):
            run = ruby.getparent()
            for base in reversed(ruby.findall(f"{w}rubyBase/*")):
                run.addnext(base)
            run.remove(ruby)
        for deleted in root.iter(f"{w}delText"):  # A tracked deletion, which Word shows struck.
            deleted.tag, deleted.text = f"{w}t", notation.marked(deleted.text or "", ["struck"])
        lxml.etree.strip_tags(root, f"{w}del")
        _mark_prompts(root, w)
        _unwrap_rows(root, w)
        _show_drawn_fields(root, w)
        paragraph_styles = {
            each.getparent().getparent(): self._run_styles.get(attribute(each, "val"), {})
            for each in root.iter(f"{w}pStyle")
        }
        for run in root.iter(f"{w}r"):
            inherited = paragraph_styles.get(next(run.iterancestors(f"{w}p"), None), {})
            self._edit_run(run, inherited, w, with_strikes)
        for chart in list(root.iter("{*}chart")):
            self._show_chart(chart, w)
        for paragraph in root.iter(f"{w}p"):
            is_copy = next(paragraph.iterancestors("{*}Fallback"), None) is not None
            self._number(paragraph, self._fallback_numbering if is_copy else self._numbering, w)
        return root

    def _edit_run(
        self, run: Element, inherited: dict[str, Element], w: str, with_strikes: bool
    ) -> None:
        own = {name_of(each): each for group in run.iterchildren(f"{w}rPr") for each in group}
        of_style = self._run_styles.get(attribute(own.get("rStyle"), "val"), {})
        settings = inherited | of_style | own
        looks: list[notation.Look] = ["hidden"] if is_on(settings.get("vanish")) else []
        if attribute(settings.get("highlight"), "val", "none") not in ("none", "white"):
            looks.append("highlighted")
        if with_strikes and (is_on(settings.get("strike")) or is_on(settings.get("dstrike"))):
            looks.append("struck")
        if (height := attribute(settings.get("vertAlign"), "val")) in ("superscript", "subscript"):
            looks.append("superscript" if height == "superscript" else "subscript")
        elif _is_raised_by_hand(run, settings, w):
            looks.append("superscript")
        font = attribute(fonts := settings.get("rFonts"), "ascii") or attribute(fonts, "hAnsi")
        for child in list(run):
            if child.tag == f"{w}t":
                text = notation.in_font(child.text or "", font)
                child.text = notation.marked(text, looks)
            elif text := self._as_text(child):
                child.addprevious(_text(w, notation.marked(text, looks)))
                if name_of(child) in ("sym", "noBreakHyphen"):
                    run.remove(child)

    def _show_chart(self, chart: Element, w: str) -> None:
        drawing = next(chart.iterancestors(f"{w}drawing"), None)
        if drawing is None or not (part := self._charts.get(relation_id(chart))):
            return
        for line in charts.text_of(self._archive.xml(part)).split("\n"):
            drawing.addprevious(_text(w, line))
            drawing.addprevious(lxml.etree.Element(f"{w}br"))
        chart.getparent().remove(chart)

    def _as_text(self, element: Element) -> str:
        """What a run's child shows, if it is not text already."""
        match name_of(element):
            case "sym":
                code = chr(int(attribute(element, "char", "20"), 16))
                return notation.in_font(code, attribute(element, "font"))
            case "noBreakHyphen":
                return "-"
            case "pict":  # Older WordArt, and watermarks.
                return " ".join(each.get("string", "") for each in element.iter("{*}textpath"))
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
        of_style = self._of_style(attribute(own.find(f"{w}pStyle"), "val"), "pPr")
        lists = [each for each in (*of_style, *own) if each.tag == f"{w}numPr"]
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

    def _of_style(self, name: str, group: str) -> list[Element]:
        """A style's settings, after those of the styles it is based on, so the last one wins."""
        settings: list[Element] = []
        seen = set()
        while name in self._styles and name not in seen:
            seen.add(name)
            settings[:0] = self._styles[name].findall(f"{{*}}{group}/*")
            name = attribute(self._styles[name].find("{*}basedOn"), "val")
        return settings


def _is_raised_by_hand(run: Element, settings: dict[str, Element], w: str) -> bool:
    """A small exponent set by its position, as documents converted from PDF have them."""
    rise = attribute(settings.get("position"), "val")
    if (
        not rise.isdecimal()
        or (before := next(run.itersiblings(f"{w}r", preceding=True), None)) is None
    ):
        return False
    base = attribute(before.find(f"{w}rPr/{w}position"), "val", "0")
    size = attribute(settings.get("sz"), "val")
    usual = attribute(before.find(f"{w}rPr/{w}sz"), "val", USUAL_SIZE)
    is_smaller = size.isdecimal() and usual.isdecimal() and int(size) < 0.8 * int(usual)
    return is_smaller and int(rise) >= MIN_RISE and base == "0"


def _mark_prompts(root: Element, w: str) -> None:
    """An empty content control shows a prompt, which can look like an answer."""
    for control in list(root.iter(f"{w}sdt")):
        is_prompt = is_on(control.find(f"{w}sdtPr/{w}showingPlcHdr"))
        if is_prompt and (texts := control.findall(f"{w}sdtContent//{w}t")):
            texts[0].text = f"[not filled in: {texts[0].text or ''}"
            texts[-1].text = f"{texts[-1].text or ''}]"


def _unwrap_rows(root: Element, w: str) -> None:
    """anydoc drops table rows that are inside a content control, as a repeating section's are."""
    lxml.etree.strip_tags(root, f"{w}customXml")
    for table in list(root.iter(f"{w}tbl")):
        while (control := table.find(f"{w}sdt")) is not None:
            for row in control.findall(f"{w}sdtContent/*"):
                control.addprevious(row)
            table.remove(control)


def _show_drawn_fields(root: Element, w: str) -> None:
    for field in root.iter(f"{w}fldSimple"):
        if not len(field) and (shown := word_fields.drawn_by(attribute(field, "instr"))):
            lxml.etree.SubElement(field, f"{w}r").append(_text(w, shown))
    start, code = None, ""
    for each in list(root.iter(f"{w}fldChar", f"{w}instrText")):
        if name_of(each) == "instrText":
            code += each.text or ""
        elif attribute(each, "fldCharType") == "begin":
            start, code = each, ""
        elif start is not None:
            if shown := word_fields.drawn_by(code):
                start.addprevious(_text(w, shown))
            start = None


def _text(w: str, text: str) -> Element:
    element = lxml.etree.Element(
        f"{w}t", {"{http://www.w3.org/XML/1998/namespace}space": "preserve"}
    )
    element.text = text
    return element
