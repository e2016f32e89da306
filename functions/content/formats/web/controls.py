"""Writes what a page's controls show as text: tick boxes, filled fields, choices and tabs."""

from functions.content.formats import notation
from functions.content.formats.archive import Element

MAX_OPTIONS = 12
"""More choices than this are a list of countries or years."""
_SHOWN_TYPES = ("text", "number", "date", "time", "tel", "email")
_TAB_TARGETS = ("aria-controls", "data-bs-target", "data-target", "href")


def write_out(tree: Element) -> None:
    for control in list(tree.iter("input", "select")):
        text = _choices(control) if control.tag == "select" else _value(control)
        control.clear(keep_tail=True)
        control.tag, control.text = "span", text
    _head_panes(tree)


def _value(field: Element) -> str:
    kind = field.get("type", "text").lower()
    if kind in ("checkbox", "radio") and _is_labelled(field):
        return notation.tick_box(field.get("checked") is not None)
    return f" {field.get('value', '')} " if kind in _SHOWN_TYPES else ""


def _is_labelled(box: Element) -> bool:
    """With no words beside it, a tick box is a switch that opens a menu."""
    if next(box.iterancestors("p", "td", "li"), None) is not None:
        return True
    near = (*box.iterancestors("label"), box.getprevious(), box.getnext())
    labels = (each for each in near if each is not None and each.tag in ("label", "span"))
    return any(map(str.isalnum, (box.tail or "") + "".join(e.text_content() for e in labels)))


def _choices(select: Element) -> str:
    """What is chosen, or else what can be: a form may list its sessions nowhere else."""
    if select.get("onchange") and select.xpath("boolean(.//option[contains(@value, '/')])"):
        return ""  # A menu of other pages.
    options = select.xpath(".//option[@selected][not(@disabled or @value='')]")
    if options:
        return f" {', '.join(each.text_content() for each in options)} "
    options = [each.text_content() for each in select.iter("option")]
    return notation.aside("choices", "; ".join(options)) if len(options) <= MAX_OPTIONS else ""


def _head_panes(tree: Element) -> None:
    """Moves each tab's label to the top of its pane, so that it is clear which is whose."""
    tabs = tree.xpath(
        "//*[@role='tab' or @data-toggle='tab' or @data-bs-toggle='tab' or @data-toggle='pill'"
        " or @data-bs-toggle='pill']|//*[contains(@class, 'tab')]/li/a[starts-with(@href, '#')]"
    )
    panes = {each.get("id"): each for each in tree.xpath("//*[@id]")} if tabs else {}
    for tab in tabs:
        ids = (tab.get(name, "").removeprefix("#") for name in _TAB_TARGETS)
        pane = next((panes[each] for each in ids if each and each in panes), None)
        if pane is not None and pane is not tab and pane not in tab.iterancestors():
            heading = pane.makeelement("h3")
            heading.text, heading.tail, pane.text = tab.text_content(), pane.text, None
            pane.insert(0, heading)
            tab.clear(keep_tail=True)
