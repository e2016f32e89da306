"""From an answer to the words that are read out."""

import regex

from shared.outcomes import Answer
from shared.text import links, markdown

_SILENT = regex.compile(
    r"[\p{Extended_Pictographic}\p{Emoji_Modifier}\p{Regional_Indicator}\u200d\ufe0f\u20e3]"
    r"|[\p{Block=Box_Drawing}•【】]|~{2,}|\[\d\d?(?:, ?\d\d?)*\]|[(（]\s*[)）]"
)
"""Emoji, the marks that stand for Markdown, citations, and the brackets that held a link."""
_SENTENCE_END = regex.compile(r"[。！？\n]|[.!?](?=\s)")


def written(answer: Answer) -> str:
    """What the chat shows of it, without our own remarks."""
    text = markdown.to_text(answer.text) if answer.markdown else answer.text
    cards = [] if text else [f"{card.title} {card.text}" for card in answer.cards]
    return "\n".join(filter(None, [answer.title, text, *cards]))


def spoken(text: str) -> str:
    """Empty if there is nothing to say."""
    text = markdown.to_text(text)
    for _, start, end in reversed(list(links.find(text))):
        text = f"{text[:start]} {text[end:]}"
    lines = (" ".join(line.split()) for line in _SILENT.sub(" ", text).splitlines())
    return "\n".join(line for line in lines if any(map(str.isalnum, line)))


def beginning(text: str, max_bytes: int) -> str:
    """As much as fits, in whole sentences if possible. Bytes measure speaking time fairly in both
    Chinese and English."""
    head = text.encode()[:max_bytes].decode(errors="ignore")
    ends = [found.end() for found in _SENTENCE_END.finditer(head, len(head) // 2)]
    return head if head == text or not ends else head[: ends[-1]].rstrip()
