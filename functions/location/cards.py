"""A grounded answer as one card for each place, so that no name is read twice.

Google's terms forbid altering the answer, and want each source right after the text that it
supports. So a line moves whole onto its place's card, and any other line stays as it is.
"""

import re
from urllib.parse import urlencode

from functions.location.found import Found
from shared.outcomes import Button, Card, Source
from shared.text import markdown
from shared.text.folding import fold
from shared.text.truncation import clip
from shared.texts import Texts

ATTRIBUTION = "Google Maps"
"""Google's terms forbid translating it, changing its case or wrapping it."""
FORMAT = """
Begin with one short sentence that answers the request and names no place. Then give each place
one line, in exactly this form, leaving out what Google Maps does not tell you:
its name exactly as Google Maps has it | ★ rating (reviews) | opening hours | address or distance \
| why it fits
"""
MAX_QUERY_CHARS = 60
MAX_DETAIL_CHARS = 160
REVIEWS_A_CARD = 3
_LIST_MARK = re.compile(r"^\s*(?:[-*•]|\d{1,2}[.)])\s+")
_BAR = re.compile("[|｜]")


def split(answer: Found, texts: Texts) -> tuple[str, tuple[Card, ...]]:
    """The text that belongs to no place, and the cards in the order that the model ranked them."""
    unplaced, rest = list(answer.places), []
    details: dict[Source, str] = {}
    for line in answer.text.splitlines():
        fields = _BAR.split(_LIST_MARK.sub("", line).strip().strip("|"))
        if len(fields) > 1 and (found := _match(fields, unplaced)):
            place, name_fields = found
            unplaced.remove(place)
            lines = (markdown.to_text(each.strip()) for each in fields[name_fields:])
            details[place] = "\n".join(filter(None, lines))
        else:
            rest.append(line)
    # A source that no line names is still owed its credit.
    details |= {place: _from_maps(place, answer) for place in unplaced}
    cards = tuple(
        Card(place.title, text, (Button(texts("button.map"), url=place.url),), ATTRIBUTION)
        for place, text in details.items()
    )
    return re.sub(r"\n{3,}", "\n\n", "\n".join(rest)).strip(), cards + _reviews(answer, texts)


def _from_maps(place: Source, answer: Found) -> str:
    """The start of what Google Maps itself says of a place, without the line that names it."""
    lines = markdown.to_text(answer.details.get(place.url, "")).splitlines()
    kept = (line for line in lines if line.strip() and place.title not in line)
    return clip("\n".join(kept), MAX_DETAIL_CHARS)


def _reviews(answer: Found, texts: Texts) -> tuple[Card, ...]:
    """Last, and on cards of their own, since a list of sources has no place for the credit."""
    numbered = list(enumerate(answer.reviews, 1))
    groups = (numbered[at : at + REVIEWS_A_CARD] for at in range(0, len(numbered), REVIEWS_A_CARD))
    return tuple(
        Card(
            texts("location.reviews"),
            "\n".join(f"{number}. {review.title}" for number, review in group),
            tuple(Button(texts("button.review", number=n), url=review.url) for n, review in group),
            ATTRIBUTION,
        )
        for group in groups
    )


def _match(fields: list[str], places: list[Source]) -> tuple[Source, int] | None:
    """The place that a line is about, and how many fields its name takes: some names have a bar."""
    titles = {place: _letters(place.title) for place in places}
    for count in range(len(fields) - 1, 0, -1):
        name = _letters("".join(fields[:count]))
        if place := next((each for each in places if titles[each] == name), None):
            return place, count
    # A shortened name will do, unless it could be either of two branches.
    name = _letters(fields[0])
    alike = [
        p for p, title in titles.items() if name and title and (name in title or title in name)
    ]
    return (alike[0], 1) if len(alike) == 1 else None


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, fold(name)))


def map_search(request: str, near: str, texts: Texts) -> Card:
    """Its title shows the words searched for, which have to fit in a button's address."""
    title = clip(request, MAX_QUERY_CHARS)
    query = title if near in title else f"{title} {clip(near, 30)}"
    url = "https://www.google.com/maps/search/?" + urlencode({"api": 1, "query": query})
    return Card(title, buttons=(Button(texts("button.map"), url=url),))
