"""What LINE refuses in a message. Written apart from the reply function's checks, to test them."""

import json
import re
from collections.abc import Iterator
from typing import Any

import regex

_URI = re.compile(r"(?=https?://[^/]|line:|tel:)(?:[!-$&-~]|%[0-9A-Fa-f]{2})*")
_COLOUR = re.compile(r"#[0-9A-Fa-f]{6}(?:[0-9A-Fa-f]{2})?")
_DATE, _TIME = r"(19\d\d|20\d\d|2100)-\d\d-\d\d", r"([01]\d|2[0-3]):[0-5]\d"
_PICKED = {"date": _DATE, "time": _TIME, "datetime": f"{_DATE}[Tt]{_TIME}"}
_PLACED = "flex margin position offsetTop offsetBottom offsetStart offsetEnd"
_FIELDS = {
    "carousel": "contents",
    "bubble": "size direction header hero body footer styles action",
    "box": f"""{_PLACED} layout contents spacing action background backgroundColor borderColor
        borderWidth cornerRadius width maxWidth height maxHeight justifyContent alignItems
        paddingAll paddingTop paddingBottom paddingStart paddingEnd""",
    "text": f"""{_PLACED} text contents size align gravity color weight style decoration wrap
        lineSpacing maxLines adjustMode scaling action""",
    "span": "text size color weight style decoration",
    "button": f"{_PLACED} action color style gravity height adjustMode scaling",
    "image": f"""{_PLACED} url align gravity size aspectRatio aspectMode backgroundColor animated
        action""",
    "icon": "url margin position offsetTop offsetBottom offsetStart offsetEnd size aspectRatio "
    "scaling",
    "separator": "margin color",
    "filler": "flex",
    "postback": "label data displayText text inputOption fillInText",
    "datetimepicker": "label data mode initial min max",
    "message": "label text",
    "uri": "label uri altUri",
}
"""What each part of a Flex message may have besides its `type`."""
_COMPONENTS = {"box", "text", "span", "button", "image", "icon", "separator", "filler"}


def violations(messages: Any) -> list[str]:
    if not isinstance(messages, list) or not 1 <= len(messages) <= 5:
        return ["messages: Size must be between 1 and 5"]
    try:
        return [f"messages[{n}].{each}" for n, m in enumerate(messages) for each in _message(m)]
    except (KeyError, TypeError, AttributeError) as error:
        return [f"messages: must be specified or has the wrong type: {error}"]


def menu_violations(menu: dict[str, Any]) -> list[str]:
    try:
        return list(_menu(menu))
    except (KeyError, TypeError, AttributeError) as error:
        return [f"must be specified or has the wrong type: {error}"]


def _menu(menu: dict[str, Any]) -> Iterator[str]:
    width, height = menu["size"]["width"], menu["size"]["height"]
    if not (800 <= width <= 2500 and 250 <= height <= width / 1.45):
        yield "size: invalid size"
    if not isinstance(menu["selected"], bool) or len(menu["areas"]) > 20:
        yield "areas: a menu has `selected`, and up to 20 areas"
    yield from _text("name", menu["name"], 300)
    yield from _text("chatBarText", menu["chatBarText"], 14)
    for area in menu["areas"]:
        box = area["bounds"]
        if box["x"] + box["width"] > width or box["y"] + box["height"] > height:
            yield "areas.bounds: outside the menu"
        yield from _action({"label": "optional", **area["action"]}, label_limit=20, quick=False)


def _message(message: dict[str, Any]) -> Iterator[str]:
    if message["type"] == "text":
        yield from _text("text", message["text"], 5000)
    elif message["type"] == "flex":
        yield from _text("altText", message["altText"], 1500)
        yield from _container(message["contents"])
        if "quoteToken" in message:
            yield "quoteToken: a Flex message cannot quote"
    elif message["type"] == "image":
        yield from _image("originalContentUrl", message["originalContentUrl"])
        yield from _image("previewImageUrl", message["previewImageUrl"])
    elif message["type"] == "audio":
        yield from _image("originalContentUrl", message["originalContentUrl"])
        if not isinstance(message["duration"], int) or message["duration"] < 1:
            yield "duration: must be a positive whole number"
    else:
        yield "type: not simulated"
    if "quickReply" in message:
        items = message["quickReply"]["items"]
        if not 1 <= len(items) <= 13:
            yield "quickReply.items: Size must be between 1 and 13"
        for item in items:
            if "imageUrl" in item:
                yield from _image("quickReply.imageUrl", item["imageUrl"])
            yield from _action(item["action"], label_limit=20, quick=True)


def _container(container: dict[str, Any]) -> Iterator[str]:
    carousel = container["type"] == "carousel"
    bubbles = container["contents"] if carousel else [container]
    if not 1 <= len(bubbles) <= 12 or len({bubble.get("size") for bubble in bubbles}) > 1:
        yield "contents: a carousel has 1 to 12 bubbles of one size"
    if carousel and _bytes(container) > 50_000:
        yield "contents: a carousel may be 50 KB"
    if carousel:
        yield from _fields(container)
    for bubble in bubbles:
        yield from _fields(bubble)
        blocks = [bubble[name] for name in ("header", "hero", "body", "footer") if name in bubble]
        if bubble["type"] != "bubble" or not blocks:
            yield "contents: At least one block must be specified"
        if _bytes(bubble) > 30_000:
            yield "contents: a bubble may be 30 KB"
        for block in blocks:
            yield from _component(block)


def _component(component: dict[str, Any]) -> Iterator[str]:
    kind = component["type"]
    if kind not in _COMPONENTS:
        yield "contents.type: invalid property"
    yield from _fields(component)
    if kind in ("image", "icon"):
        yield from _image("contents.url", component["url"])
    if kind == "box" and component["layout"] not in ("vertical", "horizontal", "baseline"):
        yield "contents.layout: invalid property"
    if kind == "text" and "contents" not in component and not component["text"]:
        yield "contents.text: must be non-empty text"
    if kind == "button" or "action" in component:
        yield from _action(component["action"], label_limit=40, quick=False)
    for child in component.get("contents", ()):
        yield from _component(child)


def _fields(part: dict[str, Any]) -> Iterator[str]:
    known = ["type", *_FIELDS.get(part["type"], "label").split()]
    for name, value in part.items():
        if name not in known:
            yield f"contents.{name}: unknown field"
        elif name.lower().endswith("color") and not _COLOUR.fullmatch(value):
            yield f"contents.{name}: invalid property"


def _image(name: str, url: str) -> Iterator[str]:
    if not url.startswith("https://") or len(url) > 2000 or not _URI.fullmatch(url):
        yield f"{name}: invalid uri scheme"


def _action(action: dict[str, Any], label_limit: int, quick: bool) -> Iterator[str]:
    if not 1 <= len(regex.findall(r"\X", action["label"])) <= label_limit:
        yield f"action.label: Length must be between 1 and {label_limit}"
    yield from _fields(action)
    match action["type"]:
        case "postback":
            yield from _text("action.data", action["data"], 300)
            if len(regex.findall(r"\X", action.get("displayText", ""))) > 300:
                yield "action.displayText: Length must be between 0 and 300"
        case "datetimepicker":
            yield from _text("action.data", action["data"], 300)
            times = [action[name] for name in ("min", "initial", "max") if name in action]
            if not all(re.fullmatch(_PICKED[action["mode"]], each) for each in times):
                yield "action.initial: invalid date or time"
            if times != sorted(times) or action.get("min", "") >= action.get("max", "~"):
                yield "action.min: must be less than max, with initial between them"
        case "message":
            yield from _text("action.text", action["text"], 300)
        case "uri":
            uri = action["uri"]
            if len(uri) > 1000 or not _URI.fullmatch(uri) or uri.endswith(".apk"):
                yield "action.uri: invalid uri"
        case "location" | "camera" | "cameraRoll" if quick:
            pass
        case _:
            yield "action.type: not allowed here"


def _text(name: str, text: str, limit: int) -> Iterator[str]:
    if not text.strip():
        yield f"{name}: May not be empty"
    if len(text.encode("utf-16-le", "surrogatepass")) // 2 > limit:
        yield f"{name}: Length must be between 0 and {limit}"


def _bytes(value: object) -> int:
    return len(json.dumps(value, separators=(",", ":")))
