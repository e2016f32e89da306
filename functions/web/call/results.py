"""A turn's answer, taken from the messages that `reply` made of it, for the page and the model."""

import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from functions.web.kinds import FUNCTION, HOME
from shared.outcomes import Answer, Ask
from shared.protocol.fan_in import TurnRecord
from shared.protocol.plans import Outcomes
from shared.protocol.signed_links import MARK
from shared.settings import Settings


@dataclass(frozen=True)
class Choice:
    """A button, with the data of a tap or an address."""

    label: str
    tap: str = ""
    url: str = ""


@dataclass(frozen=True)
class Block:
    text: str
    choices: tuple[Choice, ...] = ()


@dataclass(frozen=True)
class Result:
    blocks: tuple[Block, ...]
    """One for each bubble or card, so that a button stays with what it acts on."""
    outside: bool = False
    asks: bool = False

    @property
    def text(self) -> str:
        return "\n".join(filter(None, (each.text for each in self.blocks)))

    def offers(self, action: str) -> bool:
        taps = (choice.tap for each in self.blocks for choice in each.choices)
        return any(re.match(rf"on:\w+:{action}:", each) for each in taps)

    def for_page(self) -> dict[str, Any]:
        return {"type": "result", "blocks": [asdict(each) for each in self.blocks]}


def of(record: TurnRecord, outcomes: Outcomes, settings: Settings) -> Result:
    send = record.sends[-1]
    bubbles = [
        bubble
        for message in send.messages
        for bubble in [e for e in _nodes(message) if e.get("type") == "bubble"] or [message]
    ]
    footer = tuple(Choice(each.label, each.data) for each in send.footer_buttons)
    last = Block(send.footer, footer + _block(send.quick, settings).choices)
    blocks = (*(_block(each, settings) for each in bubbles), last)
    answers = [each for each in outcomes.values() if isinstance(each, Answer)]
    return Result(
        tuple(each for each in blocks if each.text or each.choices),
        # A tap can show stored messages, of which no outcome tells.
        outside=not outcomes or any(each.from_outside for each in answers),
        asks=any(a.asks for a in answers) or any(isinstance(o, Ask) for o in outcomes.values()),
    )


def _block(part: object, settings: Settings) -> Block:
    """LINE's pickers of time and place are left out: the user can say those."""
    lines, choices = [], []
    for node in _nodes(part):
        match node.get("type"):
            case "text":
                lines.append(node["text"])
            case "postback":
                choices.append(Choice(node["label"], tap=node["data"]))
            case "uri" if MARK in node["uri"]:  # A link to sign in with, and the user has.
                choices.append(Choice(node["label"], url=settings.address_of(FUNCTION) + HOME))
            case "uri" if node["uri"].startswith(("https://", "http://")):
                choices.append(Choice(node.get("label", node["uri"]), url=node["uri"]))
            case "image" | "audio" if "originalContentUrl" in node:
                sign = "🖼️" if node["type"] == "image" else "🔊"
                choices.append(Choice(sign, url=node["originalContentUrl"]))
    return Block("\n".join(lines), tuple(choices))


def _nodes(value: object) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    for each in value if isinstance(value, list | tuple) else ():
        yield from _nodes(each)
