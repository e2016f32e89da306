"""Finds a page's parts: its headline, its story, and the rows of teasers and comments around them.

Sizes are in UTF-8 bytes without white space, in which Chinese and English say about as much.
"""

import itertools
import re
from collections import Counter
from collections.abc import Iterable

from functions.content.formats.archive import Element
from functions.content.formats.web import figures
from functions.content.formats.web.writing import BLOCKS, HEADINGS

PROSE_BYTES = 60
"""A block with less text of its own is a label."""
STORY_BYTES = 120
ARTICLE_BYTES = 1000
"""On a site with more than a few links, so long a story makes a page an article."""
FEW_LINKS = 30
FOOTERS = "//footer|//*[@id='footer' or @class='footer']"
OPENING_CHARS = 20
TEASER_BYTES = 1500
_CONTENT_LINK = re.compile(r"^(?:tel|mailto):[^?]|\.(?:pdf|docx?|xlsx?|od[ts])(?:$|\?)", re.I)
"""A link to a phone number or an attachment is itself something that the page says."""
_FORUM_ADDRESS = re.compile(
    r"[/.](?:forums?|bbs|discuss(?:ions?)?|community|(?:show|view)?(?:thread|topic)s?|topicdetail"
    r"|questions|t)(?:[/.?]|-\d)",
    re.IGNORECASE,
)
_FORUM_TYPES = re.compile("DiscussionForumPosting|QAPage")
_ARTICLE_TYPES = re.compile("(?m)^article(?:Body|:published_time)?$|NewsArticle|BlogPosting")


def named(words: str) -> re.Pattern[str]:
    """Matches any of the words, or its plural, among an element's names."""
    return re.compile(rf"(?<![a-z])(?:{'|'.join(words.split())})s?(?![a-z])")


_COMMENTS = named("comment commentlist disqus")
_MARGINS = named(
    "footer contentinfo copyright noscript ad advert advertisement newsletter share sharing related"
)


def declared_types(tree: Element) -> str:
    """What the page tells search engines that it is. Call it before scripts are removed."""
    return "\n".join(
        tree.xpath(
            "//script[@type='application/ld+json']/text()|//@itemtype|//@itemprop"
            "|//meta/@property|//meta[@property='og:type']/@content"
        )
    )


class Sizes:
    """How much text each element holds."""

    def __init__(self, tree: Element) -> None:
        self.text: Counter[Element] = Counter()
        self.linked: Counter[Element] = Counter()
        """The part of an element's text that is inside links."""
        self.links: Counter[Element] = Counter()
        self.prose: dict[Element, int] = {}
        """The text that a block holds itself, outside links and inner blocks."""
        inline: Counter[Element] = Counter()
        for each in reversed(list(tree.iter())):
            words = "".join([each.text or "", *(child.tail or "" for child in each)]).split()
            own = len("".join(words).encode(errors="replace"))
            self.text[each] += own
            if not self.text[each]:
                continue
            inline[each] += own
            address = each.get("href") if each.tag == "a" else None
            if address is not None and not _CONTENT_LINK.search(address):
                self.linked[each], self.links[each], inline[each] = self.text[each], 1, 0
            if each.tag in BLOCKS and (size := inline.pop(each)) >= PROSE_BYTES:
                self.prose[each] = size
            for counts in (self.text, self.linked, self.links, inline):
                counts[each.getparent()] += counts[each]

    def unlinked(self, element: Element) -> int:
        return self.text[element] - self.linked[element]

    def link_share(self, element: Element) -> float:
        return self.linked[element] / max(self.text[element], 1)


class Outline:
    """Each part is a set that has all the elements inside that part."""

    def __init__(self, tree: Element, url: str, title: str, description: str, types: str) -> None:
        self.tree = tree
        self.sizes = Sizes(tree)
        self.names = {each: _name(each) for each in tree.iter() if self.sizes.text[each]}
        self.teasers = _teasers(tree, self.sizes)
        self.is_forum = bool(_FORUM_ADDRESS.search(url) or _FORUM_TYPES.search(types))
        self.comments = set() if self.is_forum else set(filter(self._holds_comments, self.names))

        headline = _headline(tree, title)
        doubted = self._doubted(headline)
        story = self._story(description, doubted)
        if not self.comments.isdisjoint(_lineage(story)):  # Then they are a thread's posts.
            self.comments = set()
        self.spine = {tree, *_lineage(headline), *_lineage(story)}
        """All that enclose the headline or the story. Whatever their names, they stay."""
        self.story = _inside([] if story is None else [story])
        told = sum(self.sizes.prose.get(each, 0) for each in self.story - doubted)
        self.story_size = told if told >= STORY_BYTES else 0

        around = set(_lineage(story if headline is None else headline))
        body = next((each for each in _lineage(story) if each in around), tree)
        if body.tag == "section" and body.xpath("boolean(../section[2])"):
            body = body.getparent()
        body = next((e for e in _lineage(body)[:3] if e.tag in ("article", "main")), body)
        self.body = _inside([body])
        """The headline, the story, and all between and beside them."""
        self.has_frame = body.tag not in ("html", "body")
        later = (e for each in _lineage(body)[:2] for e in each.itersiblings())
        self.sequel = _inside(each for each in later if self.sizes.link_share(each) < 0.2)
        """What follows the body closely and has few links, so that it may go on from there."""
        earlier = (e for each in _lineage(body) for e in each.itersiblings(preceding=True))
        self.above = _inside(() if headline is None else earlier)
        is_declared = bool(_ARTICLE_TYPES.search(types))
        is_long = told >= ARTICLE_BYTES and self.sizes.links[tree] > FEW_LINKS
        is_found = (
            (told >= STORY_BYTES or (body.tag == "article" and is_declared))
            and headline is not None
            and not self.is_forum
        )
        self.is_article = is_found and (is_declared or is_long or body.tag == "article")
        said = "" if headline is None else _letters(headline.text_content())
        is_only = body.findall(".//h1") == [headline]  # Any other heading may label a section.
        is_repeat = is_declared and is_only and said in _letters(title)
        self.repeated_title = headline if is_repeat else None

    def is_named_margin(self, element: Element) -> bool:
        return bool(_MARGINS.search(self.names[element]))

    def is_cookie_notice(self, element: Element) -> bool:
        return "cookie" in self.names[element] and "cookie" in element.text_content().lower()

    def _holds_comments(self, element: Element) -> bool:
        """A remark in a table or under a price may also be named "comment"."""
        name = self.names[element]
        if not _COMMENTS.search(name) or element.tag not in ("div", "section", "ol", "ul", "aside"):
            return False
        inner = (e for e in element.iterdescendants() if _COMMENTS.search(self.names.get(e, "")))
        return "comments" in name or next(inner, None) is not None

    def _doubted(self, headline: Element | None) -> set[Element]:
        """Where the story is unlikely to be, however much prose there is."""
        around_headline, doubted = _lineage(headline), set()
        for each in self.names:
            is_aside = each in self.comments or each in self.teasers or each.tag in ("nav", "aside")
            is_aside = is_aside or self.is_named_margin(each) or self.is_cookie_notice(each)
            if each.getparent() in doubted or (is_aside and each not in around_headline):
                doubted.add(each)
        for article in (each for each in around_headline if each.tag == "article"):
            if self.sizes.unlinked(article) - self.sizes.text[headline] > 2 * STORY_BYTES:
                return doubted | (self.names.keys() - _inside([article]))
        return doubted

    def _story(self, description: str, doubted: set[Element]) -> Element | None:
        """The element that most directly holds the most prose."""
        opening = _letters(description)[:OPENING_CHARS]
        scores: dict[Element, float] = {}
        for block, size in self.sizes.prose.items():
            score = size * (0.1 if block in doubted else 1)
            if len(opening) == OPENING_CHARS and opening in _letters(block.text_content()[:500]):
                score *= 3  # A page's description is mostly its story's first words.
            is_box = block.tag in ("div", "article", "section", "main", "body", "center")
            holders = itertools.chain([block] * is_box, block.iterancestors())
            for each, share in zip(holders, (1, 0.6, 0.3), strict=False):
                scores[each] = scores.get(each, 0) + score * share
        return max(scores, key=scores.__getitem__, default=None)


def _name(element: Element) -> str:
    """What the markup calls it, as words in lower case."""
    said = " ".join([element.tag, *(element.get(key, "") for key in ("class", "id", "role"))])
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", said).lower()


def _inside(elements: Iterable[Element]) -> set[Element]:
    return {each for element in elements for each in element.iter()}


def _headline(tree: Element, title: str) -> Element | None:
    """The heading that the page's title repeats most of, or else its only <h1>."""
    title = _letters(title)
    footers = _inside(tree.xpath(FOOTERS))  # They repeat the site's name.
    headings = (each for each in tree.iter(*HEADINGS) if each not in footers)
    texts = {each: _letters(each.text_content()) for each in headings}
    repeated = [e for e, text in texts.items() if len(text) * 3 > len(title) and text in title]
    mains = [each for each, text in texts.items() if each.tag == "h1" and text]
    best = max(repeated, key=lambda each: (len(texts[each]), each.tag == "h1"), default=None)
    return best if best is not None or len(mains) != 1 else mains[0]


def _teasers(tree: Element, sizes: Sizes) -> set[Element]:
    """Rows of other pages' headlines and openings, which can outweigh a short article."""
    rows: dict[Element, set[Element]] = {}
    for link in tree.xpath("(//h2|//h3|//h4|//h5)//a[@href]|//a[@href][.//h2|.//h3|.//h4|.//p]"):
        if "#" not in link.get("href"):
            for item in [link, *itertools.islice(link.iterancestors(), 5)]:
                rows.setdefault(item.getparent(), set()).add(item)
    found: set[Element] = set()
    for items in rows.values():
        short = [each for each in items if sizes.text[each] < TEASER_BYTES]
        is_row = len(short) >= 3 and len({item.tag for item in items}) == 1
        if is_row and sum(map(figures.offered, short)) * 2 < len(short):
            found.update(short)
    return found


def _lineage(element: Element | None) -> list[Element]:
    """The element and all that enclose it, from the inside out."""
    return [] if element is None else [element, *element.iterancestors()]


def _letters(text: str) -> str:
    """For comparing texts whose spacing and marks differ."""
    return re.sub(r"[\W_]+", "", text)
