"""Publishing a picture, a sound or a page at a URL. The agent needs the `files` right."""

from dataclasses import dataclass

from shared.context import Context
from shared.conversation.marks import ErasedError
from shared.outcomes import StepError
from shared.protocol.fan_in import message_tag
from shared.storage import bucket
from shared.storage.documents import ABSENT
from shared.storage.published import Published


@dataclass(frozen=True)
class File:
    url: str
    data: bytes
    """What the address serves. After a repeat, that is the first attempt's file."""


def publish(context: Context, extension: str, data: bytes, number: int = 1) -> File:
    """However often the step runs, it has one file for each `number`."""
    services, turn = context.services, context.turn
    expires_at = turn.received_at + bucket.KEPT_SECONDS
    tags = (turn.user, *(message_tag(turn.chat, each) for each in context.asked_by))
    name = bucket.new_name(extension, expires_at)
    first = Published(name, turn.chat, turn.began, expires_at, tags, turn.worded_at)
    context.check()
    # The record comes first, so that there is never a file that an erasure cannot find.
    held = services.documents.update(
        Published, f"{context.key}:{number}", lambda stored: stored or first, known=ABSENT
    )
    name = (held.value or first).name
    if not services.bucket.create(name, data):
        data = services.bucket.read(name) or data
    try:
        context.check()
    except ErasedError:  # The erasure may have looked for the file before it was there.
        services.bucket.delete(name)
        raise
    return File(context.settings.public_url + bucket.ROUTE + name, data)


def read(context: Context, url: str) -> bytes:
    """A file that an earlier answer published."""
    if (data := context.services.bucket.read(url.rpartition("/")[2])) is None:
        raise StepError("media.deleted")
    return data
