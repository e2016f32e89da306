"""Markdown as readable plain text, because LINE renders none."""

import re
from collections import Counter
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from shared.text.markdown_source import prepared, unmasked
from shared.text.tables import table_text

_CELL_BREAK = re.compile(r"<br\s*/?>")
_MISSED_BOLD = re.compile(
    r"\*\*([^\s*][^*]*)\*\*(?=[^\x00-\x7f])|(?<=[^\x00-\x7f])\*\*|\*\*(?=[^\x00-\x7f])"
)
"""CommonMark does not see `**重點：**內容` as bold, since punctuation precedes the closing `**`."""


class _Parser(MarkdownIt):
    """Leaves addresses exactly as written."""

    def normalizeLink(self, url: str) -> str:
        return url

    def normalizeLinkText(self, link: str) -> str:
        return link

    def validateLink(self, url: str) -> bool:
        return True


# Escapes are off because a model's backslash is far more often part of a path or a pattern.
_PARSER = _Parser("commonmark", {"html": False}).enable("table")
_PARSER.disable(["reference", "entity", "code", "escape"])


def to_text(markdown: str) -> str:
    # The text contains the characters used as masks, so it cannot be parsed safely.
    if unmasked(markdown) != markdown:
        return markdown
    source = prepared(markdown)
    unparsed = unmasked(source)
    try:
        root = SyntaxTreeNode(_PARSER.parse(source))
        text = unmasked("\n\n".join(_blocks(root)))
        dropped = "".join(_dropped_on_purpose(node) for node in root.walk())
    except RecursionError:
        return unparsed
    # The parser drops surplus table cells and very deep nesting. Markup is better than a loss.
    return unparsed if _letters(unparsed) - _letters(text + dropped) else text


def _letters(text: str) -> Counter[str]:
    """Counts the characters that cannot be markup, emoji included."""
    return Counter(c for c in text if c.isalnum() or not (c.isascii() or c.isspace()))


def _dropped_on_purpose(node: SyntaxTreeNode) -> str:
    if node.type == "fence":
        return node.info if re.fullmatch(r"[\w+#-]{0,20}", node.info.strip(), re.ASCII) else ""
    if node.type == "text" and _in_table(node):
        return "".join(_CELL_BREAK.findall(node.content))
    # A link whose label is its address shows it once.
    repeated = node.type == "link" and node.markup != "autolink" and _span(node) == _address(node)
    return _address(node) if repeated else ""


def _blocks(parent: SyntaxTreeNode) -> Iterator[str]:
    for node in parent.children:
        match node.type:
            case "heading":
                yield f"【{_inline(node)}】"
            case "fence":
                yield node.content.rstrip("\n")
            case "hr":
                yield "──────"
            case "blockquote":
                yield _indented("\n".join(_blocks(node)), "│ ", "│ ")
            case "bullet_list" | "ordered_list":
                yield "\n".join(_item(item) for item in node.children)
            case "table":
                rows = (row for section in node.children for row in section.children)
                yield table_text(
                    [[unmasked(_inline(cell)) for cell in row.children] for row in rows]
                )
            case _:
                yield _inline(node)


def _item(item: SyntaxTreeNode) -> str:
    marker = f"{item.info}. " if item.info else "• "
    return _indented("\n".join(_blocks(item)), marker, "  ")


def _indented(text: str, first: str, rest: str) -> str:
    return first + text.replace("\n", f"\n{rest}")


def _inline(parent: SyntaxTreeNode) -> str:
    return "".join(map(_span, parent.children, [None, *parent.children]))


def _span(node: SyntaxTreeNode, before: SyntaxTreeNode | None = None) -> str:
    match node.type:
        case "text":
            text = _MISSED_BOLD.sub(r"\1", node.content)
            return _CELL_BREAK.sub(" ", text) if _in_table(node) else text
        case "code_inline":
            return node.content
        case "softbreak" | "hardbreak":
            return "\n"
        case "link" | "image":
            label, url = _inline(node), _address(node)
            shown = url if unmasked(label) in ("", url) else f"{label} ( {url} )"
            return f"{shown} {node.attrs['title']}" if node.attrs.get("title") else shown
        case "em" | "strong":
            text = _inline(node)
            literal = _is_literal(node.markup, text, before)
            return f"{node.markup}{text}{node.markup}" if literal else text
    return _inline(node)


def _address(node: SyntaxTreeNode) -> str:
    return unmasked(str(node.attrs.get("href") or node.attrs.get("src") or ""))


def _is_literal(markup: str, text: str, before: SyntaxTreeNode | None) -> bool:
    """`2*3*4` and `__init__` only look like emphasis."""
    if before and before.type == "text" and re.search(r"[A-Za-z0-9)]$", before.content):
        return bool(re.match(r"[A-Za-z0-9(]", text))
    return markup == "__" and bool(re.fullmatch(r"[a-z_]+", text))


def _in_table(node: SyntaxTreeNode) -> bool:
    return node.parent is not None and (node.parent.type in ("td", "th") or _in_table(node.parent))
