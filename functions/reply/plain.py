"""Messages as text alone, for when LINE refuses a card."""

from dataclasses import replace
from itertools import zip_longest
from typing import cast

from functions.reply import flex, limits
from shared.protocol.fan_in import LineMessage, Send


def as_plain(send: Send) -> Send:
    """The same content with no cards."""
    pairs = [
        (plain, origin)
        for message, origin in zip_longest(send.messages, send.origins, fillvalue=())
        for plain in in_words(cast(LineMessage, message))
    ]
    # Quick replies are not sent with plain text, so the addresses among them are written out.
    links = "\n".join(action["uri"] for action in send.quick if "uri" in action)
    pairs += [(plain, ()) for plain in flex.text_messages(links)]
    return replace(
        send,
        messages=tuple(message for message, _ in pairs),
        origins=tuple(origin for _, origin in pairs),
        plain=True,
    )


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
            case "image" | "audio":
                lines.append(node["originalContentUrl"])
            case "postback" if buttons:
                lines.append(f"{node['label']} → /more {node['data']}")
    return "\n".join(lines).strip("\n")
