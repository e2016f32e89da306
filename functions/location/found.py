"""The places and reviews behind an answer that is grounded in Google Maps."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from shared.outcomes import Source
from shared.prompts import Generated


@dataclass(frozen=True)
class Found:
    text: str
    places: tuple[Source, ...] = ()
    reviews: tuple[Source, ...] = ()
    details: dict[str, str] = field(default_factory=dict)
    """What Google Maps says of each place, by its address."""

    @classmethod
    def of(cls, generated: Generated) -> "Found":
        """A review is a further chunk with its place's id, or a snippet in the place's chunk."""
        by_place: dict[str, list[Any]] = {}
        for chunk in generated.maps:
            by_place.setdefault(chunk.place_id or chunk.uri, []).append(chunk)
        places, reviews = [], []
        for group in by_place.values():
            # A review's title is the place's with words added, in whatever language.
            places.append(place := min(group, key=lambda chunk: len(_title(chunk))))
            reviews += [(_title(chunk), chunk.uri) for chunk in group if chunk.uri != place.uri]
            if inside := place.place_answer_sources:
                snippets = inside.review_snippets or inside.review_snippet or ()
                reviews += [
                    (each.title or _title(place), each.google_maps_uri) for each in snippets
                ]
        details = {place.uri: place.text for place in places if place.text}
        named = _sources((_title(place), place.uri) for place in places)
        return cls(generated.text, named, _sources(reviews), details)


def _title(chunk: Any) -> str:
    return str(chunk.title or chunk.uri).removesuffix(" - Google Maps")


def _sources(found: Iterable[tuple[str | None, str | None]]) -> tuple[Source, ...]:
    titles = {url: title or url for title, url in found if url}
    return tuple(Source(title, url) for url, title in titles.items())
