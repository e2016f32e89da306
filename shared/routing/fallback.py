"""Everything that the word lists are still asked. Each is imported on first use.

They answer when a model has failed, and recognise the few words beside a link that only ask for
its summary.
"""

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
