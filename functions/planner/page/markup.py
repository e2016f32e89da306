"""A model's Markdown as HTML, in which whatever it wrote stays text and loads nothing."""

import re
from collections import Counter
from collections.abc import Callable
from html import unescape

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from markupsafe import Markup, escape

from shared.text import links
from shared.text.markdown_source import prepared, unmasked

PHONE_LETTERS, MIN_COLUMN_LETTERS = 25, 7
_PARSER = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
_PARSER.disable(["reference", "entity", "code", "escape"])
_PARSER.normalizeLink = _PARSER.normalizeLinkText = str  # type: ignore[method-assign,assignment]
_PLAIN_TAGS = {"p", "ul", "li", "blockquote", "strong", "em", "s", "tr", "th"}
_MISSED_BOLD = re.compile(r"\*\*([^\s*][^*]*)\*\*")
"""CommonMark does not see `**重點：**內容` as bold, since punctuation precedes the closing `**`."""
_MISSED_STRIKE = re.compile(r"~~([^\s~](?:[^~]*[^\s~])?)~~")
"""The same goes for `原價~~$990~~`, where punctuation follows the opening `~~`."""
_LIST_NUMBER = re.compile(r"^(?:[ \t>*+-]|\d+[.)](?!\S))+", re.MULTILINE)
_CELL_BREAK = re.compile(r"<br\s*/?>")


def is_web_address(url: str) -> bool:
    return bool(re.match(r"https?://[^\s/]", url, re.IGNORECASE))


def from_text(text: str) -> Markup:
    paragraph = Markup('<p class="plain">{}</p>')
    return Markup().join(paragraph.format(_linked(each)) for each in text.split("\n\n"))


def from_markdown(text: str) -> Markup:
    source = prepared(text)
    try:
        html = _inside(SyntaxTreeNode(_PARSER.parse(source)))
    except RecursionError:
        html = Markup()
    # The parser drops surplus table cells and very deep nesting. Markup is better than a loss.
    lost = _characters(_LIST_NUMBER.sub("", source)) - _characters(unescape(html))
    return from_text(unmasked(source)) if lost else html


def _characters(text: str) -> Counter[str]:
    return Counter(filter(str.isalnum, text))


def _inside(node: SyntaxTreeNode) -> Markup:
    return Markup().join(map(_element, node.children))


def _element(node: SyntaxTreeNode) -> Markup:
    match node.type:
        case "text":
            return _words(node)
        case "softbreak" | "hardbreak":
            return Markup("<br>")
        case "code_inline":
            return Markup("<code>{}</code>").format(unmasked(node.content))
        case "fence":
            code = Markup('<pre title="{}"><code>{}</code></pre>')
            return code.format(unmasked(node.info), unmasked(node.content))
        case "link" | "image":
            url = unmasked(str(node.attrs.get("href") or node.attrs.get("src") or ""))
            return _link(url, _inside(node) or escape(url))
        case "heading":
            return Markup("<h{0}>{1}</h{0}>").format(_level(node), _inside(node))
        case "ordered_list":
            return Markup('<ol start="{}">{}</ol>').format(
                node.attrs.get("start", 1), _inside(node)
            )
        case "table":
            return _table(node)
        case "hr":
            return Markup("<hr>")
        case "s" if _is_two_ranges(node):
            return Markup("{0}{1}{0}").format(node.markup, _inside(node))
    if node.tag in _PLAIN_TAGS and not node.hidden:
        return Markup("<{0}>{1}</{0}>").format(node.tag, _inside(node))
    return _inside(node)


def _level(heading: SyntaxTreeNode) -> int:
    """The page has the first two levels, so the answer's highest becomes the third."""
    used = {each.tag for each in heading.siblings if each.type == "heading"}
    return min(3 + sum(tag < heading.tag for tag in used), 6)


def _table(table: SyntaxTreeNode) -> Markup:
    """On a phone, each row of a wide table becomes a card, whose cells carry their headings."""
    head, *rows = (row for part in table.children for row in part.children)
    labels = [_inside(cell) for cell in head.children]
    html = Markup("<thead>{}</thead><tbody>").format(_element(head))
    for row in rows:
        cells = (
            Markup('<td data-label="{}"><div>{}</div></td>').format(
                label.striptags(), _inside(cell)
            )
            for label, cell in zip(labels, row.children, strict=False)
        )
        html += Markup("<tr>{}</tr>").format(Markup().join(cells))
    kind = "table" if _fits_a_phone([head, *rows]) else "table wide"
    return Markup('<div class="{}"><table>{}</tbody></table></div>').format(kind, html)


def _fits_a_phone(rows: list[SyntaxTreeNode]) -> bool:
    """A column is at least as wide as its longest word or number, which is never broken."""
    widths = []
    for cells in zip(*(row.children for row in rows), strict=False):
        words = re.findall("[!-~]+", " ".join(_inside(cell).striptags() for cell in cells))
        widths.append(max([MIN_COLUMN_LETTERS, *map(len, words)]))
    return sum(widths) <= PHONE_LETTERS


def _is_two_ranges(node: SyntaxTreeNode) -> bool:
    """`3~~5 或 7~~9` only looks struck."""
    before, after = node.previous_sibling, node.next_sibling
    if before is None or after is None:
        return False
    return before.content[-1:].isdecimal() and after.content[:1].isdecimal()


def _words(node: SyntaxTreeNode) -> Markup:
    around, parent = set(), node.parent
    while parent:
        around.add(parent.type)
        parent = parent.parent
    show = escape if around & {"link", "image"} else _linked
    lines = _CELL_BREAK.split(node.content) if "table" in around else [node.content]

    def struck(text: str) -> Markup:
        return _tagged(text, _MISSED_STRIKE, "s", lambda piece: show(unmasked(piece)))

    return Markup("<br>").join(_tagged(line, _MISSED_BOLD, "strong", struck) for line in lines)


def _tagged(text: str, marked: re.Pattern[str], tag: str, show: Callable[[str], Markup]) -> Markup:
    """Puts each match's group in the tag. Every piece, inside or out, goes through `show`."""
    return Markup().join(
        Markup("<{0}>{1}</{0}>").format(tag, show(piece)) if number % 2 else show(piece)
        for number, piece in enumerate(marked.split(text))
    )


def _linked(text: str) -> Markup:
    html, taken = Markup(), 0
    for link, start, end in links.find(text):
        html += escape(text[taken:start]) + _link(link.url, escape(text[start:end]))
        taken = end
    return html + text[taken:]


def _link(url: str, label: Markup) -> Markup:
    if is_web_address(url):
        return Markup('<a href="{}">{}</a>').format(url, label)
    return Markup("{} ({})").format(label, url)
