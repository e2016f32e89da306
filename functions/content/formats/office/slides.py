"""PowerPoint decks (.pptx), which Google Slides also exports.

What anydoc would drop is first rewritten in the XML as ordinary text and pictures: slide numbers,
comments, footers, charts, superscripts, symbols, Chinese numbering and pictures used as a fill.
"""

import copy
import re
from collections.abc import Iterator

import lxml.etree

from functions.content.formats import notation, numerals
from functions.content.formats.archive import (
    Archive,
    Element,
    attribute,
    name_of,
    paragraphs_text,
    relation_id,
    serialised,
)
from functions.content.formats.office import charts, converter
from functions.content.reading import Omission, Reading
from shared.outcomes import StepError

_EAST_ASIAN_LIST = re.compile("ea1|circleNum")


def read(archive: Archive, main: str) -> Reading:
    parts = {each.id: each.part for each in archive.relations(main)}
    edited, recordings = {}, set()
    templates: set[str] = set()
    for number, entry in enumerate(archive.xml(main).iterfind("{*}sldIdLst/{*}sldId"), 1):
        part = parts[relation_id(entry)]
        slide = archive.xml(part)
        if (shapes := slide.find(".//{*}spTree")) is None:
            raise StepError("content.corrupt")
        _edit_text(slide)
        _show_fills(slide, shapes)
        _show_charts(archive, part, shapes)
        shapes.extend(_text_shape(shapes, t) for t in _template_texts(archive, part, templates))
        hidden = slide.get("show") in ("0", "false")
        shapes.insert(0, _text_shape(shapes, f"[slide {number}{', hidden' * hidden}]"))
        for comments in archive.related(part, "comments"):
            for each in archive.xml(comments).iter("{*}cm"):
                text = each.findtext("{*}text") or paragraphs_text(each)
                shapes.append(_text_shape(shapes, notation.comment("", text)))
        edited[part] = serialised(slide)
        for notes in archive.related(part, "notesSlide"):
            edited[notes] = serialised(_labelled_notes(archive.xml(notes)))
        recordings |= set(archive.related(part, "video", "audio"))
    reading = converter.read(archive.with_parts(edited))
    if not re.sub(r"\[slide [^\]]*\]|\s", "", reading.text):
        raise StepError("content.empty_file")
    if recordings:
        return reading.with_omission(Omission("content.unread_recordings", count=len(recordings)))
    return reading


def _show_charts(archive: Archive, part: str, shapes: Element) -> None:
    parts = {each.id: each.part for each in archive.relations(part) if each.kind == "chart"}
    for frame in list(shapes.iter("{*}graphicFrame")):
        chart = frame.find(".//{*}chart")
        if chart is not None and relation_id(chart) in parts:
            text = charts.text_of(archive.xml(parts[relation_id(chart)]))
            frame.getparent().replace(frame, _text_shape(shapes, text))


def _template_texts(
    archive: Archive, part: str, seen: set[str], kind: str = "slideLayout"
) -> Iterator[str]:
    """Fixed text that a slide gets from its layout and master. Each is given only once."""
    for template in archive.related(part, kind):
        if template in seen:
            continue
        seen.add(template)
        for shape in archive.xml(template).iter("{*}sp"):
            # A placeholder's text is only a prompt, such as "Click to add a title".
            if shape.find(".//{*}ph") is None and (text := paragraphs_text(shape)):
                yield notation.aside("slide template", text)
        yield from _template_texts(archive, template, seen, "slideMaster")


def _labelled_notes(notes: Element) -> Element:
    for shape in notes.iter("{*}sp"):
        if attribute(shape.find(".//{*}ph"), "type") == "body" and paragraphs_text(shape):
            _edit_text(shape)
            first = shape.find(".//{*}t")
            first.text = f"[speaker notes] {first.text or ''}"
    return notes


def _edit_text(root: Element) -> None:
    for placeholder in list(root.iter("{*}ph")):
        # anydoc skips footer placeholders, so make them plain text boxes.
        if placeholder.get("type") in ("ftr", "dt"):
            placeholder.getparent().remove(placeholder)
    for run in root.iter("{*}r"):
        settings, text = run.find("{*}rPr"), run.find("{*}t")
        if settings is None or text is None:
            continue
        shown = notation.in_font(text.text or "", attribute(settings.find("{*}latin"), "typeface"))
        symbol_font = attribute(settings.find("{*}sym"), "typeface")
        shown = "".join(
            notation.in_font(each, symbol_font) if "\uf000" <= each <= "\uf0ff" else each
            for each in shown
        )
        height = float(settings.get("baseline", "0").rstrip("%"))
        looks: list[notation.Look] = ["superscript" if height > 0 else "subscript"]
        text.text = notation.marked(shown, looks if height else [])
    for body in root.iter("{*}txBody"):
        _number(body)
        _show_ticks(body)


def _show_ticks(body: Element) -> None:
    """A checklist can have its ticks and empty boxes as bullets."""
    for bullet in body.findall("{*}p/{*}pPr/{*}buChar"):
        settings = bullet.getparent()
        font = attribute(settings.find("{*}buFont"), "typeface")
        sign = notation.in_font(bullet.get("char", ""), font)
        if sign in notation.TICKS and (first := settings.getparent().find(".//{*}t")) is not None:
            first.text = f"{sign} {first.text or ''}"


def _number(body: Element) -> None:
    """Writes out the list numbers that anydoc would turn into 1, 2, 3."""
    counts: dict[int, int] = {}
    for paragraph in body.iterfind("{*}p"):
        if (first := paragraph.find(".//{*}t")) is None:
            continue
        depth = int(attribute(paragraph.find("{*}pPr"), "lvl", "0"))
        bullet = paragraph.find("{*}pPr/{*}buAutoNum")
        before = counts.get(depth, 0)
        counts = {level: count for level, count in counts.items() if level < depth}
        if bullet is not None and _EAST_ASIAN_LIST.match(scheme := bullet.get("type", "")):
            counts[depth] = before + 1
            style = "taiwaneseCounting" if scheme.startswith("ea1") else "decimalEnclosedCircle"
            label = numerals.written(int(bullet.get("startAt", 1)) + before, style)
            first.text = f"{label}{'.' * scheme.endswith('Period')} {first.text or ''}"
            bullet.tag = bullet.tag.replace("buAutoNum", "buNone")


def _show_fills(slide: Element, shapes: Element) -> None:
    """Design tools export a whole slide as a background picture, or as a shape's fill."""
    p = shapes.tag.removesuffix("spTree")
    for fill in list(slide.iter("{*}blipFill")):
        if name_of(fill.getparent()) != "pic":
            picture = lxml.etree.SubElement(shapes, f"{p}pic")
            lxml.etree.SubElement(picture, f"{p}blipFill").extend(copy.deepcopy(fill))


def _text_shape(shapes: Element, text: str) -> Element:
    p = shapes.tag.removesuffix("spTree")
    a = p.replace("presentationml", "drawingml")
    shape = lxml.etree.Element(f"{p}sp")
    paragraph = lxml.etree.SubElement(lxml.etree.SubElement(shape, f"{p}txBody"), f"{a}p")
    for number, line in enumerate(text.split("\n")):
        if number:
            lxml.etree.SubElement(paragraph, f"{a}br")
        lxml.etree.SubElement(lxml.etree.SubElement(paragraph, f"{a}r"), f"{a}t").text = line
    return shape
