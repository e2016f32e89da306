"""Forum threads, where an article extractor keeps one post and drops the answers."""

import re
from collections import defaultdict
from dataclasses import dataclass

from functions.content.formats import notation
from functions.content.formats.archive import Element
from functions.content.formats.web.clutter import BLOCKS

_FORUM_ADDRESS = re.compile(
    r"[/.](?:forums?|bbs|discuss(?:ions?)?|community|(?:show|view)?(?:thread|topic)s?|topicdetail"
    r"|questions|t)(?:[/.?]|-\d)",
    re.IGNORECASE,
)
_FORUM_MARKUP = (
    "//script[@type='application/ld+json']"
    "[contains(., 'DiscussionForumPosting') or contains(., 'QAPage')]"
    "|//*[contains(@itemtype, 'DiscussionForumPosting') or contains(@itemtype, 'QAPage')]"
)
_POST_CLASS = re.compile("post|message|reply|comment|answer", re.IGNORECASE)
_CONTAINERS = ("div", "td", "article", "section", "li", "dd")
_NOT_POSTS = ("a", "nav", "aside", "header", "footer", "button", "select", "label", "head")
SEPARATOR = "\n\n---\n"


@dataclass(frozen=True)
class Posts:
    kind: str = ""
    """The CSS class that they share."""
    texts: tuple[str, ...] = ()


def is_forum(tree: Element, url: str) -> bool:
    return bool(_FORUM_ADDRESS.search(url) or tree.xpath(_FORUM_MARKUP))


def repeated_posts(tree: Element) -> Posts:
    """The likely posts: the elements of the repeated CSS class that holds the most text.

    Texts that differ only in digits count once, so that dates and "Posts: 1,024" add nothing.
    """
    boxes: dict[str, dict[Element, None]] = defaultdict(dict)
    words: dict[str, set[str]] = defaultdict(set)
    pending: list[tuple[Element, Element, str]] = [(tree, None, "")]
    while pending:
        element, box, kind = pending.pop()
        if element.tag in _CONTAINERS and (own_kind := _kind(element)):
            box, kind = element, own_kind
        children = list(element)
        own = "".join([element.text or "", *[child.tail or "" for child in children]]).strip()
        if kind and own and (said := re.sub(r"[\W\d]+", "", own)):
            boxes[kind][box] = None
            words[kind].add(said)
        pending += [(child, box, kind) for child in children[::-1] if child.tag not in _NOT_POSTS]
    repeated = [kind for kind in boxes if len(boxes[kind]) > 1 and len(words[kind]) > 1]
    if not repeated:
        return Posts()
    kind = max(repeated, key=lambda each: sum(map(len, words[each])))
    outermost = (b for b in boxes[kind] if not any(a in boxes[kind] for a in b.iterancestors()))
    return Posts(kind, tuple(dict.fromkeys(map(plain_text, outermost))))


def with_posts(article: str, posts: Posts, *, forum: bool) -> str:
    """The whole thread, if `article` is a part of one. A blog's comments are not its text."""
    thread, kept = letters("".join(posts.texts)), letters(article)
    lead = "\n".join(line for line in article.splitlines() if letters(line) not in thread)
    among_posts = len(posts.texts) > 2 and len(letters(lead)) < len(kept) / 3
    if len(posts.texts) < 2 or not (forum or (among_posts and _POST_CLASS.search(posts.kind))):
        return article
    lines = (letters(line) for post in posts.texts for line in post.splitlines())
    if sum(len(line) for line in lines if line not in kept) <= len(kept) / 20:
        return article
    return SEPARATOR.join(filter(None, [lead, *posts.texts]))


def plain_text(element: Element) -> str:
    """All of an element's text, a line to each block."""
    pieces: list[str] = []
    pending: list[Element | str] = [element]
    while pending:
        if isinstance(each := pending.pop(), str):
            pieces.append(each)
            continue
        if each.tag == "tr" and len(each) > 1 and not each.xpath(".//div|.//table"):
            pieces.append(f"\n{notation.table_row(map(plain_text, each))}\n")
            continue
        edge = "\n" if each.tag in BLOCKS or each.tag == "br" else " " * (each.tag in ("td", "th"))
        pending.append(edge)
        for child in reversed(each):
            pending += [child.tail or "", child]
        pieces += [edge, each.text or ""]
    lines = (" ".join(line.split()) for line in "".join(pieces).splitlines())
    return "\n".join(filter(None, lines))


def _kind(element: Element) -> str:
    """Its first class: later ones tell odd rows from even, or the opening post from replies."""
    names = element.get("class", "").split()
    return re.sub(r"\d+", "", names[0]) if names else ""


def letters(text: str) -> str:
    """For comparing texts whose spacing and marks differ."""
    return re.sub(r"[\W_]+", "", text)
