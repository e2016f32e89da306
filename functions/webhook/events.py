"""From one LINE event to a turn and its plan."""

import re
from dataclasses import dataclass, replace

from functions.webhook import mentions
from functions.webhook.fields import Fields, MalformedEventError
from shared import routing
from shared.routing import commands, links
from shared.routing.folding import fold, trim
from shared.settings import Settings
from shared.turns import Place, Plan, Step, Turn, digest

MAX_TEXT_CHARS = 10_000
MAX_PHOTOS = 20
_OPEN_TO_ALL = {"status", "forget", "unsend"}
"""What works for people outside FANLINE_ALLOW: finding their id, and having their data erased."""
_TAKE_A_QUOTE = {"save", "research"}
_TYPED_TAP = re.compile(r"/more\s+(\S+)")
_AGENT_BY_TYPE = {"image": "vision", "audio": "voice", "video": "voice", "file": "content"}


@dataclass(frozen=True)
class Event:
    turn: Turn
    plan: Plan
    photo: int = 0


def read_event(value: object, settings: Settings, received_at: float) -> Event | None:
    """None for an event that asks nothing of the bot."""
    fields = Fields(value)
    kind = fields.text("type")
    if fields.text("mode") == "standby":
        return None
    if kind not in ("message", "postback", "follow", "join", "unsend"):
        return None
    source = fields["source"]
    chat_field = {"group": "groupId", "room": "roomId"}.get(source.text("type"), "userId")
    event_id = fields.text("webhookEventId")
    if not event_id or (kind != "unsend" and not fields.text("replyToken")):
        raise MalformedEventError("webhookEventId or replyToken")
    turn = Turn(
        id=digest(event_id),
        chat=source.required_id(chat_field),
        user=source.id("userId"),
        at=(fields.number("timestamp") or received_at * 1000) / 1000,
        received_at=received_at,
        reply_token=fields.text("replyToken"),
    )
    event = _by_kind(kind, fields, turn, settings)
    if event is None or settings.allows(turn.user, turn.chat) or event.turn.tap:
        return event
    if all(step.args.get("command") in _OPEN_TO_ALL for step in event.plan):
        return event
    return None if event.turn.quiet else Event(turn, (routing.notice("not_allowed", id=turn.chat),))


def _by_kind(kind: str, fields: Fields, turn: Turn, settings: Settings) -> Event | None:
    if kind == "unsend":
        args = {"command": "unsend", "message": fields["unsend"].required_id("messageId")}
        return Event(replace(turn, quiet=True), (Step("1", "memory", args=args),))
    if kind == "postback":
        return Event(replace(turn, tap=fields["postback"].text("data") or "?"), ())
    if kind in ("follow", "join"):
        return Event(turn, (routing.command("welcome"),))

    message = fields["message"]
    turn = replace(turn, messages=(message.required_id("id"),))
    message_type = message.text("type")
    if message_type == "text":
        return _text(message, turn, settings)
    if message_type == "location":
        return _location(message, turn)
    if turn.in_group:
        return None
    if message_type in _AGENT_BY_TYPE:
        return _media(message, turn)
    return Event(turn, (routing.notice("sticker" if message_type == "sticker" else "unsupported"),))


def _text(message: Fields, turn: Turn, settings: Settings) -> Event | None:
    typed = message.text("text", MAX_TEXT_CHARS + 1)
    if not typed:
        raise MalformedEventError("text")
    called = mentions.without_call(typed, message, settings.bot_name)
    text = trim(typed) if called is None else called
    if tap := _TYPED_TAP.fullmatch(fold(text)):
        return Event(replace(turn, tap=tap[1]), ())
    if turn.in_group:
        if called is None and not commands.parse(text):
            return _overheard(text, turn)
        turn = replace(turn, quote_token=message.text("quoteToken"))
    if len(typed) > MAX_TEXT_CHARS:
        return Event(turn, (routing.notice("too_long", limit=str(MAX_TEXT_CHARS)),))

    plan = routing.route(text)
    command = plan[0].args.get("command")
    quoted = message.id("quotedMessageId")
    if quoted and (not command or not text or (command in _TAKE_A_QUOTE and not plan[0].request)):
        messages = (*turn.messages, quoted)
        turn = replace(turn, text=text or "[quote]", typed=not command, messages=messages)
        return Event(turn, (Step("1", "quote", text, {"quoted": quoted}, may_answer=not command),))
    if command and plan[0].agent not in ("planner", "github"):
        return Event(turn, plan)
    # Words beside a link are often its headline, so they do not count as the user's own.
    typed_by_user = not command and plan[0].agent != "content"
    return Event(replace(turn, text=text, typed=typed_by_user), plan)


def _overheard(text: str, turn: Turn) -> Event | None:
    """Of a group message that is not for the bot, only the links leave this function."""
    found, _ = links.split(text)
    if not found:
        return None
    step = Step("1", "quote", " ".join(link.url for link in found), {"command": "overhear"})
    return Event(replace(turn, quiet=True, reply_token=""), (step,))


def _location(message: Fields, turn: Turn) -> Event:
    latitude, longitude = message.number("latitude"), message.number("longitude")
    if latitude is None or longitude is None or abs(latitude) > 90 or abs(longitude) > 180:
        raise MalformedEventError("latitude or longitude")
    place = Place(latitude, longitude, message.text("title", 200) or message.text("address", 200))
    # A location cannot mention the bot, so in a group it counts only as the answer to a question.
    turn = replace(turn, text=f"[location] {place.name}", place=place, quiet=turn.in_group)
    return Event(turn, (Step("1", "location", args={"command": "shared"}, may_answer=True),))


def _media(message: Fields, turn: Turn) -> Event:
    kind, name = message.text("type"), message.text("fileName", 255)
    provider = message["contentProvider"]
    external = provider.text("type") == "external"
    args = {
        "media": provider.text("originalContentUrl", 2000) if external else turn.messages[0],
        "kind": kind,
        "name": name,
        "bytes": str(int(message.number("fileSize") or 0)),
        "seconds": str(int((message.number("duration") or 0) / 1000)),
    }
    args = {key: value for key, value in args.items() if value not in ("", "0")}
    if "media" not in args:
        raise MalformedEventError("originalContentUrl")
    step = Step("1", _AGENT_BY_TYPE[kind], args=args, label=name)
    turn = replace(turn, text=f"[{kind}] {name}".strip())

    photo_set = message["imageSet"]
    index, total = int(photo_set.number("index") or 0), int(photo_set.number("total") or 0)
    if kind == "image" and not external and photo_set.text("id") and 1 <= index <= total > 1:
        # Each MAX_PHOTOS of a larger set make a turn of their own.
        batch, position = divmod(index - 1, MAX_PHOTOS)
        size = min(MAX_PHOTOS, total - batch * MAX_PHOTOS)
        set_id = digest(turn.chat, photo_set.text("id"), str(batch))
        return Event(replace(turn, id=set_id), (replace(step, args={}, photos=size),), position + 1)
    return Event(turn, (step,))
