"""From what someone did on the page to LINE's events, and the lines that the chat shows."""

import base64
from dataclasses import dataclass, field
from typing import Any, Literal

from infra.playground import people
from infra.standins.events import Event, Person
from infra.standins.line import LineSimulator


class RefusedError(Exception):
    """The action is not carried out. Its text is shown on the page."""


@dataclass(frozen=True)
class Upload:
    name: str
    data: str
    """In Base64."""
    seconds: float = 0

    def decoded(self) -> bytes:
        return base64.b64decode(self.data, validate=True)


@dataclass(frozen=True)
class Action:
    kind: Literal[
        "text",
        "photos",
        "audio",
        "video",
        "file",
        "location",
        "sticker",
        "tap",
        "unsend",
        "edit",
        "arrive",
        "jump",
    ]
    chat: Literal["direct", "group"] = "direct"
    member: str = people.OPERATOR
    text: str = ""
    """The message, the place's name, or what a tapped button shows."""
    mention: bool = False
    """Whether the bot's name was picked, as from LINE's list, and not typed."""
    target: str = ""
    """The message to quote, edit or unsend, or the tapped button's data."""
    uploads: tuple[Upload, ...] = ()
    latitude: float = 0
    longitude: float = 0
    picked: str = ""
    """The time that was chosen, if the tapped button is a picker."""

    @property
    def sender(self) -> str:
        return self.member if self.chat == "group" else people.OPERATOR


@dataclass(frozen=True)
class ActionEvent:
    event: Event
    shown: dict[str, Any] = field(default_factory=dict)
    """What the chat shows for it, if anything."""


def events_for(action: Action, line: LineSimulator, bot_name: str) -> list[ActionEvent]:
    if action.sender not in people.MEMBERS:
        raise RefusedError("There is no such member.")
    group = people.CHATS["group"] if action.chat == "group" else ""
    person = Person(line, people.MEMBERS[action.sender], group)
    match action.kind:
        case "text" | "edit":
            return [_text(action, person, f"@{bot_name}")]
        case "location":
            return [_location(action, person)]
        case "sticker":
            return [ActionEvent(person.sticker(), {"type": "sticker"})]
        case "tap" if action.picked:
            shown = {"type": "notice", "text": f"{action.sender} picked {action.picked}"}
            return [ActionEvent(person.pick(action.target, action.picked), shown)]
        case "tap":
            shown = {"type": "text", "text": action.text} if action.text else {}
            return [ActionEvent(person.tap(action.target), shown)]
        case "unsend":
            return [ActionEvent(person.unsend(action.target))]
        case "arrive":
            what = f"invited {bot_name}" if group else f"added {bot_name} as a friend"
            return [
                ActionEvent(person.arrival(), {"type": "notice", "text": f"{action.sender} {what}"})
            ]
    return _media(action, person)


def _text(action: Action, person: Person, call: str) -> ActionEvent:
    if not action.text.strip():
        raise RefusedError("LINE does not send an empty message.")
    mention = call if action.mention and person.group and call in action.text else ""
    shown = {"type": "text", "text": action.text, "mention": mention}
    if action.kind == "edit":
        event = person.text(action.text, mention=mention)
        event["type"], event["message"]["id"] = "messageEdited", action.target
        return ActionEvent(event, {**shown, "edited": True})
    event = person.text(action.text, mention=mention, quote=action.target)
    return ActionEvent(event, {**shown, "quotes": action.target})


def _location(action: Action, person: Person) -> ActionEvent:
    if not (abs(action.latitude) <= 90 and abs(action.longitude) <= 180):
        raise RefusedError("Latitude is from -90 to 90, and longitude from -180 to 180.")
    event = person.location(action.latitude, action.longitude, action.text)
    return ActionEvent(event, dict(event["message"]))


def _media(action: Action, person: Person) -> list[ActionEvent]:
    if not action.uploads:
        raise RefusedError("No file was chosen.")
    if action.kind == "photos":
        photos = [upload.decoded() for upload in action.uploads]
        events = person.photos(photos) if photos[1:] else [person.photo(photos[0])]
    elif action.kind == "file":
        events = [person.file(upload.decoded(), upload.name) for upload in action.uploads]
    else:
        make = person.audio if action.kind == "audio" else person.video
        events = [make(upload.decoded(), upload.seconds) for upload in action.uploads]
    return [ActionEvent(event, dict(event["message"])) for event in events]
