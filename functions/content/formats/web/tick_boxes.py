"""Writes a page's tick boxes and radio buttons as ☑ and ☐. The extractor would delete them."""

from functions.content.formats import notation
from functions.content.formats.archive import Element
from functions.content.formats.web.clutter import BLOCKS, in_article

_TEXT_BLOCKS = ("p", "td", "li")


def write_out(tree: Element) -> None:
    inputs = tree.iter("input")
    boxes = [each for each in inputs if each.get("type", "").lower() in ("checkbox", "radio")]
    for box in boxes:
        in_text = next(box.iterancestors(*_TEXT_BLOCKS), None) is not None
        labels = _labels(box)
        # With no words, a box is a switch that opens a menu.
        if not (in_text or _has_words(box, labels)):
            continue
        mark = notation.tick_box(box.get("checked") is not None)
        box.clear(keep_tail=True)
        box.tag, box.text = "span", mark
        for label in labels:  # The extractor deletes these too.
            label.tag = "span"
        if not in_text:
            _keep_line(box)
        if mark == notation.tick_box(True):
            _keep_form(box)


def _labels(box: Element) -> list[Element]:
    near = (*box.iterancestors("label"), box.getprevious(), box.getnext())
    return [each for each in near if each is not None and each.tag == "label"]


def _has_words(box: Element, labels: list[Element]) -> bool:
    holders = [
        *labels,
        *(each for each in [box.getnext()] if each is not None and each.tag == "span"),
    ]
    words = (box.tail or "") + "".join(each.text_content() for each in holders)
    return any(map(str.isalnum, words))


def _keep_line(box: Element) -> None:
    """The extractor passes over a <div> that holds only words."""
    line = next(box.iterancestors("div", "fieldset", "form"), None)
    if line is not None and line.tag == "div" and next(line.iterdescendants(*BLOCKS), None) is None:
        line.tag = "p"


def _keep_form(box: Element) -> None:
    """The extractor deletes forms, but a filled one in an article is a part of what it says."""
    for form in list(box.iterancestors("form", "fieldset")):
        if in_article(form):
            for caption in list(form.iter("legend")):
                caption.tag = "p"
            form.tag = "div"
