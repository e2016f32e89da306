"""The photos and pictures that a request could be about."""

from dataclasses import dataclass

from shared import subject
from shared.context import Context
from shared.media import attachments, downloads, publishing
from shared.outcomes import Answer
from shared.prompts import Blob
from shared.subject import Subject
from shared.text.truncation import clip

MAX_AT_ONCE = 3


@dataclass(frozen=True)
class Picture:
    reference: str
    """A photo's LINE message id or address, or the address of a picture that we made."""
    description: str
    source: Subject
    is_ours: bool = False

    def load(self, context: Context) -> Blob:
        if self.is_ours:
            return Blob(publishing.read(context, self.reference), "image/jpeg")
        return attachments.photo(downloads.load(context, self.reference).data)


def at_hand(context: Context) -> list[Picture]:
    """The candidates, latest first. If the request quotes or points at any, only those count."""
    named = subject.named(context)[::-1]
    is_quote = bool(context.quoted)
    found: dict[str, Picture] = {}
    for source in named if is_quote or any(map(_in, named)) else subject.recent(context):
        for picture in _in(source):
            found.setdefault(picture.reference, picture)
    return list(found.values())


def notes(chosen: list[Picture], context: Context) -> tuple[str, ...]:
    """Which photos were used, and whether there were too many."""
    sources = {each.source.turn: each.source for each in chosen[:MAX_AT_ONCE]}
    too_many = (context.texts("draw.too_many", limit=MAX_AT_ONCE),) * (len(chosen) > MAX_AT_ONCE)
    return (*subject.note(list(sources.values()), context), *too_many)


def _in(source: Subject) -> list[Picture]:
    """A marked photo gives its original, so marks do not pile up."""
    photos = source.all_photos
    return [
        Picture(each, f"a photo that the user sent ({number} of {len(photos)})", source)
        for number, each in enumerate(photos, 1)
    ] or [
        Picture(
            file.url, f"a picture that you made for: {clip(result.step.request, 100)}", source, True
        )
        for result in source.results
        if isinstance(result.outcome, Answer)
        for file in result.outcome.media
        if file.kind == "picture"
    ]
