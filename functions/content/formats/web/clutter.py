"""Removes what is surely not a page's content. No rule is for one site.

A lost date or price is a wrong answer, and a kept menu costs a few tokens. So a page is not
searched for what to keep: everything stays unless a rule here removes it.

| Page | Loses |
|---|---|
| Any | its furniture: menus, readers' comments, the cookie notice and the copyright line |
| One that is not short | also its margins: footers, advertisements and boxes of links |
| An article that is not short | also whatever else surrounds the story |

The last two spare a box that states a price, opening hours, a date or a phone number.
"""

import re
from collections.abc import Callable

from functions.content.formats.archive import Element
from functions.content.formats.web import figures
from functions.content.formats.web.outline import FEW_LINKS, Outline, Sizes, named
from functions.content.formats.web.writing import BLOCKS, HEADINGS, is_hidden

SHORT_PAGE_BYTES = 2500
LONG_STORY_BYTES = 450
"""Beside less prose than this, a list of links may be what the page is for."""
BOX_BYTES = 800
"""A box up to this size is spared whole, so that its figure keeps its label."""
LABEL_BYTES = 40
MENU_ITEM_BYTES = 30

_MENUS = named("nav navbar navbox navigation menu breadcrumb pagination pager skip")
_BOXES = named(
    "aside sidebar side complementary widget banner header foot dialog modal popup sponsor"
    " sponsored promo subscribe subscription login social sns recommend recommended popular"
    " trending toolbar meta tag"
)
"""A notice or a price list may give its content these names too, so they are never enough."""
_LINK_HOLDERS = BLOCKS - {"tr", "td", "th", *HEADINGS}
_CREDITS = named("byline author credit")
_POSTER = named("avatar profile signature sig")
_PANES = re.compile(r"tab(?!le)|pane|collapse|accordion", re.IGNORECASE)
_SLIDES = named("gallery slideshow")
_COPYRIGHT = re.compile(r"©|copyright|版權所有", re.IGNORECASE)


def remove(page: Outline) -> None:
    pruner, sizes = _Pruner(page), page.sizes
    pruner.drop(pruner.is_furniture, spare_figures=False)
    if sizes.text[page.tree] > SHORT_PAGE_BYTES or sizes.links[page.tree] > FEW_LINKS:
        pruner.drop(pruner.is_margin)
        if page.is_article:
            pruner.drop(pruner.surrounds_story)
            _drop_repeats(page)
        elif page.is_forum:
            pruner.drop(lambda each: each.tag == "button" or _POSTER.search(page.names[each]))
    for each in page.names:
        if each not in page.spine and _is_out_of_sight(each):
            _label_hidden(each)


class _Pruner:
    def __init__(self, page: Outline) -> None:
        self.page = page
        self.left = page.sizes
        """The sizes after what has been dropped. The page's own are from before."""

    def drop(self, is_clutter: Callable[[Element], object], *, spare_figures: bool = True) -> None:
        page = self.page
        pending, emptied = [page.tree], []
        while pending:
            each = pending.pop()
            if not self.left.text[each]:
                continue
            if each in page.spine or _is_in_sentence(each) or not is_clutter(each):
                pending += () if each.tag == "table" else each  # Any cell of a table is data.
            elif not (spare_figures and self._states_figures(each)):
                emptied.append(each.getparent())
                each.clear(keep_tail=True)
            elif self.left.text[each] > BOX_BYTES and each not in page.body and each.tag != "table":
                pending += each
        if emptied:
            self.left = Sizes(page.tree)
        for box in emptied:  # All that is left of a box may be its heading, such as "Most read".
            size = self.left.text[box]
            is_heading = 0 < size <= LABEL_BYTES and size * 4 < page.sizes.text[box]
            if box in page.body:
                is_heading = is_heading and any(self.left.text[e] for e in box.iter(*HEADINGS))
            if is_heading and box not in page.spine and not self._states_figures(box):
                box.clear(keep_tail=True)

    def is_furniture(self, element: Element) -> bool:
        page = self.page
        if element in page.comments or self._is_menu(element) or _is_references(element):
            return True
        if page.is_cookie_notice(element):
            return not self._states_figures(element)
        if page.is_named_margin(element) and page.sizes.text[element] < 3 * LABEL_BYTES:
            is_claim = _COPYRIGHT.search(element.text_content())
            return bool(is_claim) and not self._states_figures(element)
        return False

    def is_margin(self, element: Element) -> bool:
        page = self.page
        links = page.sizes.link_share(element)
        if links < 0.2 and element in page.body and page.sizes.text[element] > BOX_BYTES:
            return False  # Whatever its name, this is more of the story.
        if page.is_named_margin(element) or (_BOXES.search(page.names[element]) and links > 0.3):
            return True
        if not page.story_size or element in page.story:
            return False
        if element in page.body:
            return page.story_size >= LONG_STORY_BYTES and self._leads_away(element)
        return links > 0.2 or element in page.teasers or element in page.above or is_hidden(element)

    def surrounds_story(self, element: Element) -> bool:
        page, name = self.page, self.page.names[element]
        if element not in page.body:
            return element not in page.sequel or bool(_BOXES.search(name))
        is_reply_form = element.tag == "form" and element.find(".//textarea") is not None
        is_credit = _CREDITS.search(name) and page.sizes.text[element] <= BOX_BYTES
        if is_credit or _SLIDES.search(name) or is_reply_form or _is_out_of_sight(element):
            return True
        if element in page.story:
            is_list = element.tag in ("ul", "div") and page.sizes.links[element] > 1
            return is_list and page.sizes.link_share(element) > 0.8
        return self._leads_away(element) or bool(_BOXES.search(name) and page.sizes.links[element])

    def _leads_away(self, element: Element) -> bool:
        """A short link alone may be a session's name, and one in a table a doctor's."""
        sizes = self.page.sizes
        links = sizes.links[element]
        return element in self.page.teasers or (
            element.tag in _LINK_HOLDERS
            and (links > 1 or sizes.linked[element] > MENU_ITEM_BYTES)
            and sizes.link_share(element) > 0.5
            and sizes.unlinked(element) <= links * MENU_ITEM_BYTES
        )

    def _is_menu(self, element: Element) -> bool:
        page, sizes = self.page, self.page.sizes
        links = sizes.links[element]
        if links and "breadcrumb" in page.names[element]:  # Its last step is no link.
            return sizes.text[element] <= BOX_BYTES / 2
        if element.tag == "nav" or element.get("role") == "navigation":
            return sizes.link_share(element) > 0.3
        if _MENUS.search(page.names[element]):
            is_menu = sizes.link_share(element) > 0.5
        else:
            is_menu = (
                links >= 3
                and element.tag in ("ul", "ol", "div", "section", "center", "header", "footer")
                and not (page.has_frame and element in page.body)
                and sizes.unlinked(element) <= links * 3
                and sizes.linked[element] <= links * MENU_ITEM_BYTES
            )
        return is_menu and not figures.offered(element)

    def _states_figures(self, element: Element) -> bool:
        page = self.page
        if (
            page.is_article
            and element not in page.story
            and element.find(".//table") is None
            and _is_out_of_sight(element)
        ):
            return False
        if page.sizes.link_share(element) < 0.3 and element not in page.teasers:
            return figures.stated(element)
        return (element in page.body or not page.is_article) and figures.offered(element)


def _drop_repeats(page: Outline) -> None:
    """A slide show repeats its captions, and the model is given the title apart from the text."""
    seen = set()
    for each, name in page.names.items():
        is_caption = "caption" in name and each.tag != "caption"
        if is_caption and not any("caption" in page.names.get(e, "") for e in each):
            if (text := each.text_content().strip()) in seen:
                each.clear(keep_tail=True)
            seen.add(text)
    if page.repeated_title is not None:
        page.repeated_title.clear(keep_tail=True)


def _is_in_sentence(element: Element) -> bool:
    if element.tag in BLOCKS:
        return False
    previous = element.getprevious()
    before = element.getparent().text if previous is None else previous.tail
    return any(map(str.isalnum, (before or "") + (element.tail or "")))


def _is_out_of_sight(element: Element) -> bool:
    """Whether it is hidden, and is no tab's pane or answer that opens from its heading."""
    if not is_hidden(element) or _PANES.search(f"{element.get('class')} {element.get('id')}"):
        return False
    return not element.xpath(
        "(preceding-sibling::*[1]|*[1])/descendant-or-self::*"
        "[self::h2 or self::h3 or self::h4 or self::button or self::dt]"
    )


def _label_hidden(element: Element) -> None:
    """A page may hold a "sold out" that its scripts show only when it is true."""
    if texts := element.xpath(".//text()[normalize-space()]"):
        for text, form in ((texts[0], "[hidden text: {}"), (texts[-1], "{}]")):
            holder, place = text.getparent(), "tail" if text.is_tail else "text"
            setattr(holder, place, form.format(getattr(holder, place).strip()))


def _is_references(element: Element) -> bool:
    """A list of references can fill half of what a model is given."""
    cited = "li[.//cite][.//a[starts-with(@href, '#')]]"
    is_list = element.tag == "ol" and len(element) > 4
    return is_list and len(element.xpath(cited)) * 2 > len(element)
