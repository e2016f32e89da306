"""LINE's message JSON. Only labels are shortened: a card that is too large is sent as text."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

from functions.reply import limits, units
from shared.outcomes import Media, Picker
from shared.protocol.fan_in import LineMessage

Json = dict[str, Any]

_INK = "#1F1F1F"
_GREY = "#5E5E5E"
"""With normal weight and `xs`, it meets Google Maps' rules for attribution."""
_LINK_BLUE = "#1A66CC"


def text_messages(text: str) -> list[LineMessage]:
    pieces = (piece.strip("\n") for piece in units.split(text, limits.TEXT))
    return [{"type": "text", "text": piece} for piece in pieces if piece.strip()]


def media(file: Media) -> LineMessage:
    if file.kind == "sound":
        return {"type": "audio", "originalContentUrl": file.url, "duration": file.milliseconds}
    return {"type": "image", "originalContentUrl": file.url, "previewImageUrl": file.url}


def postback(label: str, data: str) -> Json:
    label = _label(label)
    return {"type": "postback", "label": label, "data": data, "displayText": label}


def time_picker(label: str, data: str, picker: Picker) -> Json:
    action = {"type": "datetimepicker", "label": _label(label), "data": data, "mode": "datetime"}
    times = {"initial": picker.initial, "min": picker.earliest}
    return action | {name: time for name, time in times.items() if time}


def link(label: str, url: str) -> Json | None:
    """None if LINE would refuse the address, which then has to be shown as text."""
    uri = quote(url, safe="%/:?#@!$&'()*+,;=~", errors="replace")
    action = {"type": "uri", "label": _label(label), "uri": uri}
    return action if limits.action_fits(action) else None


def location_picker(label: str) -> Json:
    return {"type": "location", "label": _label(label)}


def bubble(title: str = "", text: str = "", actions: Sequence[Json] = (), credit: str = "") -> Json:
    lines = [
        _line(title, weight="bold", color=_INK),
        _line(text, size="sm", color=_INK),
        _line(credit, size="xs", color=_GREY, wrap=False),
    ]
    buttons = [
        {"type": "button", "style": "link", "height": "sm", "action": action} for action in actions
    ]
    boxes = {"body": [line for line in lines if line["text"].strip()], "footer": buttons}
    return _bubble({name: _box(contents) for name, contents in boxes.items() if contents})


def link_list(title: str, links: Sequence[tuple[str, Json]]) -> Json:
    heading = _line(title, size="xs", color=_GREY)
    rows = [_line(name, size="sm", color=_LINK_BLUE, action=action) for name, action in links]
    return _bubble({"body": _box([heading, *rows])})


def cards(bubbles: Sequence[Json], alt_text: str) -> list[LineMessage]:
    """As few messages as will hold the bubbles."""
    groups: list[list[Json]] = []
    for each in bubbles:
        if groups and limits.carousel_fits([*groups[-1], each]):
            groups[-1].append(each)
        else:
            groups.append([each])
    return [
        {
            "type": "flex",
            "altText": units.shortened(alt_text.strip() or "…", 400),
            "contents": group[0] if len(group) == 1 else {"type": "carousel", "contents": group},
        }
        for group in groups
    ]


def _label(label: str) -> str:
    return units.shortened(label.strip() or "…", limits.LABEL)


def _bubble(boxes: Json) -> Json:
    return {"type": "bubble", "size": "kilo", **boxes}


def _box(contents: list[Json]) -> Json:
    return {"type": "box", "layout": "vertical", "spacing": "sm", "contents": contents}


def _line(text: str, **style: object) -> Json:
    return {"type": "text", "text": text, "wrap": True, **style}
