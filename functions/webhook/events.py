"""From one LINE event to a turn and its plan."""

import re
from dataclasses import dataclass, replace

from functions.webhook import mentions
from functions.webhook.fields import Fields, MalformedEventError
from shared import manifest, routing
from shared.arguments import Common, MediaArguments, OverheardArguments, UnsendArguments
from shared.routing import commands
from shared.settings import Settings
from shared.text import links
from shared.text.folding import plain
from shared.turns import Place, Plan, Step, Turn, digest

MAX_TEXT_CHARS = 10_000
MAX_PHOTOS = 20
_TYPED_TAP = re.compile(r"/more\s+(on:.+|\S+)", re.IGNORECASE)
_TOKENLESS = ("messageEdited", "unsend", "unfollow", "leave", "memberLeft")
_MEDIA: tuple[manifest.Input, ...] = ("image", "audio", "video", "file")


@dataclass(frozen=True)
class Event:
    turn: Turn
    plan: Plan
    photo: int = 0
    copy: "Event | None" = None
    """For a group that may be listening: the same message, to be kept like any other."""


def read_event(value: object, settings: Settings, received_at: float) -> Event | None:
    """None for an event that asks nothing of the bot."""
    fields = Fields(value)
    kind = fields.text("type")
    if fields.text("mode") == "standby":
        return None
    if kind not in ("message", "postback", "follow", "join", *_TOKENLESS):
        return None
    source = fields["source"]
    chat_field = {"group": "groupId", "room": "roomId"}.get(source.text("type"), "userId")
    event_id = fields.text("webhookEventId")
    if not event_id or (kind not in _TOKENLESS and not fields.text("replyToken")):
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
    command = commands.run_by(event.plan[0])
    if (kind in _TOKENLESS and kind != "messageEdited") or (command and command.open_to_all):
        return event
    return None if event.turn.quiet else Event(turn, (routing.notice("not_allowed", id=turn.chat),))


def _by_kind(kind: str, fields: Fields, turn: Turn, settings: Settings) -> Event | None:
    if kind == "unsend":
        unsent = UnsendArguments("unsend", message_id=fields["unsend"].required_id("messageId"))
        step = Step("1", manifest.receiver("unsend"), args=unsent.stored())
        return Event(replace(turn, quiet=True), (step,))
    if kind in ("unfollow", "leave"):
        return _broadcast("left", turn)
    if kind == "memberLeft":
        users = " ".join(each.id("userId") for each in fields["left"].each("members")).strip()
        return _broadcast("member_left", turn, users) if users else None
    if kind == "postback":
        postback = fields["postback"]
        picked = postback["params"].text("datetime", 16)
        return Event(replace(turn, tap=postback.text("data") or "?", picked=picked), ())
    if kind in ("follow", "join"):
        return Event(turn, (routing.command("welcome"),))

    message = fields["message"]
    turn = replace(turn, messages=(message.required_id("id"),))
    message_type = message.text("type")
    if kind == "messageEdited":
        return _edited(message, turn, settings) if message_type == "text" else None
    if message_type == "text":
        return _text(message, turn, settings)
    if message_type == "location":
        return _location(message, turn)
    if turn.in_group and message_type == "audio" and settings.group_memory:
        note = _media("audio", message, turn).plan[0]
        step = replace(note, agent=manifest.receiver("overheard"))
        return Event(replace(turn, quiet=True), (Common("overhear").added_to(step),))
    if turn.in_group:
        return None
    if message_type in _MEDIA:
        return _media(message_type, message, turn)
    return Event(turn, (routing.notice("sticker" if message_type == "sticker" else "unsupported"),))


def _edited(message: Fields, turn: Turn, settings: Settings) -> Event:
    """The old wording is erased, and the new one is treated as if it had just been sent."""
    arguments = UnsendArguments("edit", message_id=turn.messages[0], before=turn.at)
    edit = Step("1", manifest.receiver("unsend"), args=arguments.stored())
    event = _text(message, turn, settings)
    if event is None or event.turn.tap:
        return Event(replace(turn, quiet=True), (edit,))
    kept = event if event.turn.quiet else event.copy
    unheard = [OverheardArguments(edited=True).added_to(step) for step in kept.plan] if kept else []
    if not event.turn.quiet or event.turn.messages[1:]:  # A reply may be to the bot.
        text, _ = mentions.read(message.text("text", MAX_TEXT_CHARS), message, settings.bot_name)
        edit = replace(edit, request=text)
    copy = Event(replace(turn, id=digest(turn.id, "kept"), reply_token="", quiet=True), (*unheard,))
    return Event(replace(event.turn, reply_token=turn.reply_token), (edit,), copy=copy)


def _broadcast(kind: manifest.Broadcast, turn: Turn, request: str = "") -> Event | None:
    steps = [Step("", name, request, Common(kind).stored()) for name in manifest.receivers(kind)]
    return Event(replace(turn, quiet=True), routing.numbered(steps)) if steps else None


def _text(message: Fields, turn: Turn, settings: Settings) -> Event | None:
    typed = message.text("text", MAX_TEXT_CHARS + 1)
    if not typed:
        raise MalformedEventError("text")
    text, called = mentions.read(typed, message, settings.bot_name)
    if tap := _TYPED_TAP.fullmatch(plain(text[:400])):
        # Records' ids are taken as they are. The other codes have no capitals.
        data = tap[1] if tap[1].startswith("on:") else tap[1].lower()
        return Event(replace(turn, tap=data), ())
    if turn.in_group:
        if not called and not commands.parse(text):
            return _overheard(text, message, turn, settings)
        quote_token = message.text("quoteToken")
        turn = replace(turn, quote_token=quote_token, mentioned=mentions.users(message))
    event = _addressed(text, typed, message, turn)
    if not (turn.in_group and settings.group_memory and text) or commands.parse(text):
        return event
    kept = replace(turn, id=digest(turn.id, "kept"), reply_token="", quote_token="", quiet=True)
    words = f"@{settings.bot_name} {text[:MAX_TEXT_CHARS]}"
    step = Step("1", manifest.receiver("overheard"), words, OverheardArguments("keep").stored())
    return replace(event, copy=Event(kept, (step,)))


def _addressed(text: str, typed: str, message: Fields, turn: Turn) -> Event:
    if len(typed) > MAX_TEXT_CHARS:
        return Event(turn, (routing.notice("too_long", limit=str(MAX_TEXT_CHARS)),))

    plan = routing.message_steps(text)
    is_command, command = bool(Common.of(plan[0]).command), commands.run_by(plan[0])
    wants_quote = not is_command or not text or (command and command.is_for_quote(plan[0].request))
    if wants_quote and (quoted := message.id("quotedMessageId")):
        messages = (*turn.messages, quoted)
        turn = replace(turn, text=text or "[quote]", typed=not is_command, messages=messages)
        return Event(turn, (routing.quote_step(text, quoted),))
    if not commands.in_history(plan[0]):
        return Event(turn, plan)
    # Words beside a link are often its headline, so they do not count as the user's own.
    typed_by_user = not is_command and not links.split(text)[0]
    return Event(replace(turn, text=text, typed=typed_by_user), plan)


def _overheard(text: str, message: Fields, turn: Turn, settings: Settings) -> Event | None:
    """A group message that is not for the bot. Usually only its links leave here.

    All of it does if the group may have opted in, or if it is a reply and so may be to the bot.
    Only the store can tell.
    """
    quoted = message.id("quotedMessageId")
    if settings.group_memory or quoted:
        messages = (*turn.messages, quoted) if quoted else turn.messages
        turn = replace(turn, messages=messages, quote_token=message.text("quoteToken"))
    else:
        text = " ".join(link.url for link in links.split(text)[0])
        turn = replace(turn, reply_token="")
    arguments = OverheardArguments("overhear", replies_to=quoted).stored()
    step = Step("1", manifest.receiver("overheard"), text, arguments)
    return Event(replace(turn, quiet=True), (step,)) if text else None


def _location(message: Fields, turn: Turn) -> Event:
    latitude, longitude = message.number("latitude"), message.number("longitude")
    if latitude is None or longitude is None or abs(latitude) > 90 or abs(longitude) > 180:
        raise MalformedEventError("latitude or longitude")
    place = Place(latitude, longitude, message.text("title", 200) or message.text("address", 200))
    # A location cannot mention the bot, so in a group it counts only as the answer to a question.
    turn = replace(turn, text=f"[location] {place.name}", place=place, quiet=turn.in_group)
    agent = manifest.receiver("location")
    return Event(turn, (Step("1", agent, args=Common("shared").stored(), may_answer=True),))


def _media(kind: manifest.Input, message: Fields, turn: Turn) -> Event:
    name, provider = message.text("fileName", 255), message["contentProvider"]
    external = provider.text("type") == "external"
    reference = provider.text("originalContentUrl", 2000) if external else turn.messages[0]
    if not reference.strip():
        raise MalformedEventError("originalContentUrl")
    arguments = MediaArguments(
        (reference.strip().replace(" ", "%20"),),
        kind,
        name,
        size=int(message.number("fileSize") or 0),
        seconds=int((message.number("duration") or 0) / 1000),
    )
    step = Step("1", manifest.receiver(kind), args=arguments.stored(), label=name)
    turn = replace(turn, text=f"[{kind}] {name}".strip(), attachment=kind)

    photo_set = message["imageSet"]
    index, total = int(photo_set.number("index") or 0), int(photo_set.number("total") or 0)
    if kind == "image" and not external and photo_set.text("id") and 1 <= index <= total > 1:
        # A larger set is split into turns of MAX_PHOTOS each.
        batch, position = divmod(index - 1, MAX_PHOTOS)
        size = min(MAX_PHOTOS, total - batch * MAX_PHOTOS)
        set_id = digest(turn.chat, photo_set.text("id"), str(batch))
        return Event(replace(turn, id=set_id), (replace(step, args={}, photos=size),), position + 1)
    return Event(turn, (step,))
