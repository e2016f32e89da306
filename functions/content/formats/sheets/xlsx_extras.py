"""What an .xlsx sheet holds besides its cells: merges, comments, links, text boxes and pictures."""

import re

import lxml.html

from functions.content.formats import notation
from functions.content.formats.archive import (
    Archive,
    Element,
    is_on,
    name_of,
    paragraphs_text,
    relation_id,
)
from functions.content.formats.office import charts
from functions.content.formats.pictures import Pictures
from functions.content.formats.sheets.tables import Sheet, margin_text, position


def add(sheet: Sheet, archive: Archive, part: str, root: Element, pictures: Pictures) -> None:
    """`root` is the sheet's XML without its rows."""
    for merge in root.iter("{*}mergeCell"):
        first, _, last = merge.get("ref", "").partition(":")
        (top, left), (bottom, right) = position(first), position(last or first)
        sheet.merges.append((range(top, bottom + 1), range(left, right + 1)))
    sheet.hidden_columns = [
        range(int(each.get("min", 1)) - 1, int(each.get("max", 0)))
        for each in root.iter("{*}col")
        if each.get("hidden") in ("1", "true")
    ]
    sheet.comments = _comments(archive, part)
    addresses = archive.addresses(part)
    for link in root.iterfind("{*}hyperlinks/*"):
        if address := addresses.get(relation_id(link)):
            sheet.links[position(link.get("ref", "").partition(":")[0])] = address
    asides = [
        margin_text("header" if name_of(each).endswith("Header") else "footer", each.text or "")
        for each in root.iterfind("{*}headerFooter/*")
    ]
    for drawing in archive.related(part, "drawing"):
        for box in archive.xml(drawing).iter("{*}txBody"):
            asides.append(notation.aside("text box", paragraphs_text(box)))
        for chart in archive.related(drawing, "chart", "chartEx"):
            asides.append(charts.described(archive.xml(chart)))
        for diagram in archive.related(drawing, "diagramData"):
            asides.append(notation.aside("diagram", paragraphs_text(archive.xml(diagram))))
        images = [image for image in archive.related(drawing, "image") if image in archive]
        asides += (pictures.add(archive.read(image)) for image in images)
    for embedded in archive.related(part, "oleObject", "package"):
        asides.append(pictures.add(archive.start(embedded)))
    for controls in archive.related(part, "vmlDrawing"):
        asides += _tick_boxes(archive.read(controls)) if controls in archive else []
    sheet.asides += filter(None, asides)


def has_strike_rules(root: Element, styles: Element) -> bool:
    """Whether conditional formatting may strike cells. Only Excel works out which ones."""
    looks = {str(index): each for index, each in enumerate(styles.iterfind("{*}dxfs/*"))}
    # A rule names its look by number, or in the newer form holds the look itself.
    used = (looks.get(rule.get("dxfId"), rule) for rule in root.iter("{*}cfRule"))
    return any(is_on(look.find(".//{*}strike")) for look in used)


def _comments(archive: Archive, part: str) -> dict[tuple[int, int], str]:
    """A discussion is also saved as a plain note, behind a long notice for older versions."""
    texts = {
        note.get("ref", ""): "".join(each.text or "" for each in note.iter("{*}t"))
        for note in archive.related_xml(part, "comments").iter("{*}comment")
    }
    discussions: dict[str, list[str]] = {}
    for each in archive.related_xml(part, "threadedComment"):
        discussions.setdefault(each.get("ref", ""), []).append(each.findtext("{*}text") or "")
    texts |= {place: " / ".join(posts) for place, posts in discussions.items()}
    return {position(place): notation.comment("", text) for place, text in texts.items()}


def _tick_boxes(vml: bytes) -> list[str]:
    """Form controls. Excel's VML is not always well-formed XML, so it is parsed as HTML."""
    if not re.search(rb'ObjectType="(?:Checkbox|Radio)"', vml):
        return []
    boxes = []
    for control in lxml.html.fromstring(vml, parser=lxml.html.HTMLParser(encoding="utf-8")).xpath(
        "//*[@objecttype='Checkbox' or @objecttype='Radio']"
    ):
        settings = {each.tag.rpartition(":")[2]: (each.text or "").strip() for each in control}
        label = "".join(control.getparent().xpath(".//div//text()"))
        anchor = re.findall(r"\d+", settings.get("anchor", ""))
        place = f" in row {int(anchor[2]) + 1}" if len(anchor) > 2 else ""
        box = notation.tick_box(settings.get("checked") == "1")
        boxes.append(notation.aside(f"tick box{place}", box + label.strip()))
    return boxes
