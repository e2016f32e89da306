"""The photos and pictures that a request could be about."""

from dataclasses import dataclass

from shared import earlier
from shared.arguments import MediaArguments
from shared.context import Context, Result
from shared.media import attachments, downloads, publishing
from shared.outcomes import Answer
from shared.prompts import Blob
from shared.text.truncation import clip

MAX_AT_ONCE = 3
_PHOTO = "a photo that the user sent"


@dataclass(frozen=True)
class Subject:
    reference: str
    """A photo's LINE message id or address, or the address of a picture that we made."""
    description: str
    age: int = 0
    """How many turns ago it came. The photos of one set have the same age."""
    is_ours: bool = False

    def load(self, context: Context) -> Blob:
        if self.is_ours:
            return Blob(publishing.read(context, self.reference), "image/jpeg")
        return attachments.photo(downloads.load(context, self.reference).data)


def at_hand(context: Context) -> list[Subject]:
    """The candidates, latest first. If the request brings or quotes any, only those count."""
    if named := _photos(MediaArguments.of(context.step).media, 0) or _subjects_in(
        context.results, 0
    ):
        return named
    found: dict[str, Subject] = {}
    for age, results in enumerate(earlier.turns(context)):
        for subject in _subjects_in(results, age):
            found.setdefault(subject.reference, subject)
    return list(found.values())


def left_out(chosen: list[Subject], context: Context) -> tuple[str, ...]:
    """A note, if there are more than can be used."""
    return (context.texts("draw.too_many", limit=MAX_AT_ONCE),) * (len(chosen) > MAX_AT_ONCE)


def _subjects_in(results: list[Result], age: int) -> list[Subject]:
    """The pictures in results. A marked photo gives its original, so marks do not pile up."""
    found = []
    for result in results:
        if not isinstance(answer := result.outcome, Answer):
            continue
        if answer.material and answer.material.kind == "photos":
            found += _photos(answer.material.media, age)
        else:
            made = f"a picture that you made for: {clip(result.step.request, 100)}"
            found += [Subject(m.url, made, age, True) for m in answer.media if m.kind == "picture"]
    return found


def _photos(references: tuple[str, ...], age: int) -> list[Subject]:
    return [
        Subject(reference, f"{_PHOTO} ({number} of {len(references)})", age)
        for number, reference in enumerate(references, 1)
    ]
