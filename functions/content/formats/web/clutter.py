"""Removes what misleads the main-text extractor from a page's tree. No rule is for one site."""

import re
from urllib.parse import urljoin

from functions.content.formats.archive import Element
from shared.text import links

BLOCKS = (
    *("p", "div", "section", "article", "table", "tr", "ul", "ol", "li", "dl", "pre"),
    *("blockquote", "figure", "h1", "h2", "h3", "h4", "h5", "h6"),
)
MAX_TEASER_CHARS = 1000
MAX_CELL_CHARS = 300
_BODY = re.compile(r"(?:article|entry|post|story)[-_]*(?:body|content|text)", re.IGNORECASE)


def size(element: Element) -> int:
    """The length of its text, without white space."""
    return len("".join(element.text_content().split()))


def drop_teasers(tree: Element, url: str) -> None:
    """Rows of other pages' headlines and openings, which can outweigh a short article.

    Inside the article they stay: there they are the article, as in a list of best books.
    """
    rows: dict[Element, set[Element]] = {}
    for link in tree.xpath("(//h2|//h3|//h4|//h5)//a[@href]|//a[@href][.//h2|.//h3|.//h4|.//p]"):
        if _leads_elsewhere_on_site(link.get("href"), url):
            for item in [link, *link.iterancestors()][:6]:
                rows.setdefault(item.getparent(), set()).add(item)
    for row, items in rows.items():
        if len(items) < 3 or row is None or in_article(row):
            continue
        teasers = [i for i in items if size(i) < MAX_TEASER_CHARS and i.find(".//h1") is None]
        if len(teasers) >= 3 and len({item.tag for item in items}) == 1:
            for teaser in teasers:
                teaser.drop_tree()


def drop_citations(tree: Element) -> None:
    """A list of references can fill half of what a model is given."""
    for listing in tree.xpath("//ol[count(li[.//cite]) * 2 > count(li)][count(li) > 4]"):
        if listing.xpath("count(li[.//a[starts-with(@href, '#')]]) * 2 > count(li)"):
            listing.drop_tree()


def flatten_layout_tables(tree: Element) -> None:
    """A table that holds one long story, or tables but no data of its own, lays out the page."""
    for table in list(tree.iter("table")):
        cells = table.xpath("(tr|*/tr)/td")
        story = any(
            len(cell.xpath(".//p|.//br")) > 3 and size(cell) > MAX_CELL_CHARS for cell in cells
        )
        if (story or table.find(".//table") is not None) and not holds_data(table):
            for part in [table, *table.xpath("tbody|thead|tfoot|tr|*/tr"), *cells]:
                part.tag = "div"


def holds_data(table: Element) -> bool:
    """Whether it has headings, or is a grid of short cells of which most hold no further table."""
    if table.xpath("boolean((tr|*/tr)/th)"):
        return True
    if len(table.xpath("(tr|*/tr)[td[2]]")) < 2:
        return False
    cells = table.xpath("(tr|*/tr)/td")
    plain = sum(cell.find(".//table") is None and size(cell) > 0 for cell in cells)
    return plain * 2 >= len(cells) and all(size(cell) <= MAX_CELL_CHARS for cell in cells)


def mark_paragraphs(tree: Element) -> None:
    """Blog editors write each line as a bare <div>, which the extractor passes over."""
    for element in tree.xpath("//div[not(@class or @id)]"):
        if next(element.iterdescendants(*BLOCKS), None) is None and in_article(element):
            element.tag = "p"


def _leads_elsewhere_on_site(address: str, url: str) -> bool:
    try:
        target = urljoin(url, address)
    except ValueError:
        return False
    elsewhere = target.partition("#")[0] != url.partition("#")[0] and "#" not in address
    return elsewhere and links.host(target) == links.host(url)


def in_article(element: Element) -> bool:
    return any(
        _BODY.search(f"{each.get('class')} {each.get('itemprop')}")
        or (each.tag == "article" and each.find(".//h1") is not None)
        for each in (element, *element.iterancestors())
    )
