"""The only entry points to the word lists, each of which is imported on first use.

They answer when a model has failed, and recognise the few words beside a link that only ask for its
summary.
"""

from datetime import date

from shared.text.folding import fold
from shared.turns import Plan


def route(text: str) -> Plan:
    """The steps for a message."""
    from shared.routing.wordlists import plans

    return plans.route(text)


def without_planner(text: str) -> Plan:
    """The steps for a message with several wishes, when the planner's model has failed."""
    from shared.routing.wordlists import plans

    return plans.without_planner(text)


def names_a_place(text: str) -> bool:
    """Whether a message could be the answer to "where are you?"."""
    from shared.routing.wordlists import wishes

    return wishes.names_a_place(text)


def question_in(words: str) -> str:
    """The words beside a link, or nothing if every one of them only asks for a summary."""
    if not any(character.isalpha() for character in words):
        return ""
    from shared.routing.wordlists import summaries

    return summaries.question_in(words)


def days_in(text: str, today: date) -> list[date]:
    """A guess at the days that a question about the weather means. Never show it as certain."""
    from shared.routing.wordlists import days

    return days.wanted_days(text, today)


def towns_in(text: str) -> dict[str, str]:
    """The well-known places in Taiwan that are named: each one's English name by its Chinese."""
    from shared.routing.wordlists import towns

    return towns.named_in(text)


def forecast_names_a_place(text: str) -> bool:
    """Whether any words are left besides those about weather and time."""
    from shared.routing.wordlists import forecasts

    return bool(forecasts.place_words(fold(text)))


def forecast_is_for_here(text: str) -> bool:
    from shared.routing.wordlists import forecasts

    return bool(forecasts.HERE.search(fold(text)))


def needs_position(text: str) -> bool:
    """Whether a search for places names no area of its own."""
    from shared.routing.wordlists import places

    return places.needs_position(text)


def says_where(text: str) -> bool:
    """Whether the writer says where they are."""
    from shared.routing.wordlists import places, wishes

    return places.says_where(fold(text)) and wishes.names_a_place(text)
