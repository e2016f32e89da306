"""The messages of day.txt sent through a release, with a model that always decides correctly."""

import contextlib
import io
import json
import time
from dataclasses import dataclass, replace
from pathlib import Path

from PIL import Image

from benchmarks.speed.rig import ANSWER, Served, World
from infra.standins import offline_lists, offline_places
from infra.standins.events import Event, Person
from infra.standins.gemini import Asked, Json, called, said
from shared.costs.prices import Usage
from shared.settings import Settings

# Assumed, since no real model was measured. They are the same for every release.
BYTES_PER_TOKEN = 3
"""One Chinese character."""
ANSWER_CHARS, SHORT_ANSWER_CHARS = 250, 15
"""The short one is for small talk, and for confirming a change to a list."""
THINKING_PER_TOKEN = 1
"""The main model thinks for as many tokens as it writes. The fast one is set not to think."""
PHOTO_TOKENS = 1120
VIDEO_TOKENS = 12 * 60 * 100
"""Twelve minutes, at 100 tokens a second."""

IDLE_SECONDS = 20
"""Conversations are set to end this soon, so that learning from them is part of the run."""
LEARNING = "learning"
_VIDEO = "https://www.youtube.com/watch?v=abcdefghijk"
_AGENTS = {"forecast": "weather", "list": "notes", "link": "content"}


@dataclass(frozen=True)
class Message:
    kind: str
    words: str
    needs_search: bool
    tool_call: tuple[str, ...]
    item: int
    """Which message, counted from 1, brought the latest link, photo or video."""


def conversations() -> list[list[Message]]:
    text = Path(__file__).with_name("day.txt").read_text(encoding="utf-8")
    found = []
    for block in text.strip().split("\n\n")[1:]:
        messages, items = [], 0
        for number, line in enumerate(block.splitlines(), 1):
            sent, _, call = line.partition(" | ")
            kind, _, words = sent.partition(" ")
            items = number if kind in ("link", "photo", "video") else items
            messages.append(Message(kind.rstrip("+"), words, "+" in kind, (*call.split(),), items))
        found.append(messages)
    return found


def usage(release: Path, data: Path) -> list[tuple[str, Usage]]:
    """Every model call of the day, with the kind of message that caused it."""
    model = _Model()
    with contextlib.closing(World(model.respond)) as world:
        world.delay_models(False)
        world.environment["FANLINE_SESSION_MINUTES"] = str(IDLE_SECONDS / 60)
        with Served(world, data, "--warm", release=release) as served:
            for conversation in conversations():
                person = world.person()
                for model.message in conversation:
                    served.seconds(_event(model.message, person, world))
            time.sleep(IDLE_SECONDS + 3)
    return model.calls


def _event(message: Message, person: Person, world: World) -> Event:
    if message.kind == "photo":
        Image.new("RGB", (1600, 1200)).save(photo := io.BytesIO(), "JPEG")
        return person.photo(photo.getvalue())
    if message.kind == "link":
        return person.text(f"{world.link()} {message.words}".strip())
    return person.text(_VIDEO if message.kind == "video" else message.words)


class _Model:
    """Messages are sent one at a time, so any call but learning's is about the latest."""

    message: Message

    def __init__(self) -> None:
        self.calls: list[tuple[str, Usage]] = []

    def respond(self, asked: Asked) -> Json:
        if "facts" in asked.schema_fields:
            kind, answer = LEARNING, said('{"facts": []}')
        else:
            kind, answer = self.message.kind, _answer(asked, self.message)
        written = sum(map(_tokens, answer["content"]["parts"]))
        thought = 0 if asked.model == Settings.fast_model else written * THINKING_PER_TOKEN
        used = Usage(asked.model, _input_tokens(asked), written + thought)
        # Release 1.0 can take a question about the weather for one to look up.
        if "googleSearch" in asked.tools and (self.message.needs_search or kind == "forecast"):
            used = replace(used, queries=1)
        self.calls.append((kind, used))
        return answer


def _answer(asked: Asked, message: Message) -> Json:
    if message.kind == "thanks":
        return said(ANSWER[:SHORT_ANSWER_CHARS])
    if "hand_over" in asked.functions:
        wish = {"agent": _AGENTS.get(message.kind, "chat"), "request": asked.texts[-1]}
        items = [message.item] * (message.kind == "about")
        return called([("hand_over", {**wish, "items": items} if message.item else wish)])
    if reading := offline_places.read(asked):
        return said(json.dumps(reading, ensure_ascii=False))
    if "country_code" in asked.schema_fields:  # Release 1.0's way to name a place.
        return said('{"name": "Taipei", "country_code": "TW"}')
    if "about_lists" in asked.schema_fields:
        return said(json.dumps(_about_a_list(asked, message)))
    if asked.schema_fields:
        raise RuntimeError(f"the day has no answer for a schema with {asked.schema_fields}")
    return said(ANSWER[:ANSWER_CHARS])


def _about_a_list(asked: Asked, message: Message) -> Json:
    action, name, *items = message.tool_call
    if action == "remove_item":
        return offline_lists.removal(asked, items[0])
    if action == "add_item":
        return {"edits": [{"action": "add", "list_name": name, "item": each} for each in items]}
    return {action.removesuffix("_list"): [name]}


def _input_tokens(asked: Asked) -> int:
    parts = [part for turn in asked.body["contents"] for part in turn["parts"]]
    schema = asked.body["generationConfig"].get("responseSchema")
    declared = [*asked.functions.values(), *[schema] * bool(schema)]
    return sum(map(_tokens, [{"text": asked.system}, *parts, *declared]))


def _tokens(part: Json) -> int:
    """Of a text or an attachment, or else of the JSON of a call, a declaration or a schema."""
    if "inlineData" in part:
        return PHOTO_TOKENS
    if "fileData" in part:
        return VIDEO_TOKENS
    fields = {name: value for name, value in part.items() if name != "thoughtSignature"}
    text = part.get("text") or json.dumps(fields, ensure_ascii=False, separators=(",", ":"))
    return round(len(text.encode()) / BYTES_PER_TOKEN)
