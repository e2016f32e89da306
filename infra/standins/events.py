"""The webhook events that a person's actions in LINE give rise to."""

import time
import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from infra.standins.line import BOT_ID, Content, LineSimulator
from shared.turns import digest

Event = dict[str, Any]


def new_id(prefix: str, name: str = "") -> str:
    """A user's (U) or group's (C) id; the same for the same `name`."""
    return prefix + (digest(name) if name else uuid.uuid4().hex)


def turn_id(event: Event) -> str:
    """The id of the event's turn. Not for a photo in a set, whose turn is named after the set."""
    return digest(event["webhookEventId"])


@dataclass(frozen=True)
class Person:
    """Someone in a 1:1 chat with the bot, or in a group. Making an event does not send it."""

    line: LineSimulator
    user: str
    group: str = ""

    @property
    def chat(self) -> str:
        return self.group or self.user

    def text(self, text: str, *, mention: str = "", quote: str = "") -> Event:
        """`mention` is the part of `text` that was picked from the list as the bot's name."""
        fields: Event = {"text": text, "quoteToken": uuid.uuid4().hex}
        if mention:
            index, length = (
                len(s.encode("utf-16-le")) // 2 for s in (text.split(mention)[0], mention)
            )
            who = {"type": "user", "userId": BOT_ID, "isSelf": True}
            fields["mention"] = {"mentionees": [{"index": index, "length": length, **who}]}
        if quote:
            fields["quotedMessageId"] = quote
        return self._message("text", **fields)

    def photo(self, data: bytes, **fields: object) -> Event:
        return self._media("image", data, "image/jpeg", contentProvider={"type": "line"}, **fields)

    def photos(self, photos: Sequence[bytes]) -> list[Event]:
        set_id, total = uuid.uuid4().hex.upper(), len(photos)
        return [
            self.photo(data, imageSet={"id": set_id, "index": index, "total": total})
            for index, data in enumerate(photos, 1)
        ]

    def audio(self, data: bytes, seconds: float = 3) -> Event:
        fields = {"duration": int(seconds * 1000), "contentProvider": {"type": "line"}}
        return self._media("audio", data, "audio/x-m4a", **fields)

    def video(self, data: bytes, seconds: float = 3) -> Event:
        fields = {"duration": int(seconds * 1000), "contentProvider": {"type": "line"}}
        return self._media("video", data, "video/mp4", **fields)

    def file(self, data: bytes, name: str) -> Event:
        kind = "application/octet-stream"
        return self._media("file", data, kind, fileName=name, fileSize=len(data))

    def location(self, latitude: float, longitude: float, title: str = "") -> Event:
        named = {"title": title} if title else {}
        return self._message("location", latitude=latitude, longitude=longitude, **named)

    def sticker(self) -> Event:
        return self._message("sticker", packageId="1", stickerId="1", stickerResourceType="STATIC")

    def tap(self, data: str) -> Event:
        return self._event("postback", postback={"data": data})

    def pick(self, data: str, picked: str) -> Event:
        """Choosing a time, such as 2027-01-05T08:30, with a picker button."""
        return self._event("postback", postback={"data": data, "params": {"datetime": picked}})

    def departure(self) -> Event:
        """Blocking the bot, or removing it from the group."""
        event = self._event("leave" if self.group else "unfollow")
        del event["replyToken"]
        if self.group:
            event["source"].pop("userId", None)
        return event

    def leaving_group(self) -> Event:
        """This member leaves, and the bot stays."""
        members = [{"type": "user", "userId": self.user}]
        return {**self.departure(), "type": "memberLeft", "left": {"members": members}}

    def arrival(self) -> Event:
        """Adding the bot as a friend, or inviting it to the group."""
        return (
            self._event("join")
            if self.group
            else self._event("follow", follow={"isUnblocked": False})
        )

    def edit(self, message_id: str, text: str) -> Event:
        """LINE reports edits only from groups."""
        message = {"type": "text", "id": message_id, "text": text, "quoteToken": uuid.uuid4().hex}
        return self._event("messageEdited", message=message)

    def unsend(self, message_id: str) -> Event:
        if content := self.line.contents.get(message_id):
            content.status = 410
        event = self._event("unsend", unsend={"messageId": message_id})
        del event["replyToken"]
        return event

    def _media(self, kind: str, data: bytes, content_type: str, **fields: object) -> Event:
        event = self._message(kind, **fields)
        self.line.contents[event["message"]["id"]] = Content(data, content_type)
        return event

    def _message(self, kind: str, **fields: object) -> Event:
        return self._event("message", message={"type": kind, "id": self.line.new_id(), **fields})

    def _event(self, kind: str, **fields: object) -> Event:
        source = {"type": "group", "groupId": self.group} if self.group else {"type": "user"}
        return {
            "type": kind,
            "mode": "active",
            "timestamp": int(time.time() * 1000),
            "webhookEventId": uuid.uuid4().hex[:26].upper(),
            "deliveryContext": {"isRedelivery": False},
            "source": {**source, "userId": self.user} if self.user else source,
            "replyToken": self.line.issue_token(self.chat),
            **fields,
        }
