"""Messages as text alone, for when LINE refuses a card."""

from dataclasses import replace

from functions.reply import flex, limits
from shared.protocol.records import LineMessage, Send


def as_plain(send: Send) -> Send:
    """The same content with no cards."""
    messages = tuple(plain for message in send.messages for plain in in_words(message))
    return replace(send, messages=messages, plain=True)


def in_words(message: LineMessage) -> list[LineMessage]:
    return flex.text_messages(words(message))


def words(message: LineMessage, *, buttons: bool = True) -> str:
    """A message's texts and addresses. A button becomes a command to type."""
    lines = []
    for node in limits.walk(message):
        match node.get("type"):
            case "bubble":
                lines.append("")
            case "text":
                lines.append(node["text"])
            case "uri":
                lines.append(node["uri"])
            case "postback" if buttons:
                lines.append(f"{node['label']} → /more {node['data']}")
    return "\n".join(lines).strip("\n")
