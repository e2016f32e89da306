"""The links in a text."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from shared.text.addresses import canonical, host, is_youtube, youtube_id

__all__ = ["Link", "canonical", "find", "host", "is_youtube", "split", "youtube_id"]

_SIGN_OF_A_LINK = re.compile(r"://|www\.|\.[a-z]{2,24}(?::[0-9]{1,5})?/", re.IGNORECASE)
_WIDE_LINK = re.compile(
    "(?:[ｈＨ][ｔＴ]{2}[ｐＰ][ｓＳ]?：／／|[ｗＷ]{3}．)[０-９Ａ-Ｚａ-ｚ．／：＿－？＝＆％＃]+"
    "|(?i:https?)[:：][/／]{2}"
)


@dataclass(frozen=True)
class Link:
    url: str
    other_reading: str = ""
    """`/a幫我摘要` and `/news/iPhone新機發表` have the same shape; this is the less likely link."""

    @property
    def readings(self) -> list[str]:
        return [url for url in (self.url, self.other_reading) if url]


def split(text: str, mark: str = " ") -> tuple[list[Link], str]:
    """The different links in `text`, and the rest of it with `mark` where each stood."""
    text = _WIDE_LINK.sub(lambda wide: unicodedata.normalize("NFKC", wide[0]), text)
    links: dict[str, Link] = {}
    rest, taken = [], 0
    for link, start, end in find(text):
        links.setdefault(canonical(link.url), link)
        rest += [text[taken:start], mark]
        taken = end
    return list(links.values()), "".join(rest) + text[taken:]


def find(text: str) -> Iterator[tuple[Link, int, int]]:
    """Every link, repeats included, with where it starts and ends in `text`."""
    if _SIGN_OF_A_LINK.search(text):
        # Imported here, so that a cold function compiles those patterns only for a link.
        from shared.text.link_spans import spans

        for url, other_reading, start, end in spans(text):
            yield Link(url, other_reading), start, end
