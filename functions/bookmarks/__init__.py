"""A chat's bookmarks: /save, /list and /search, and the same in plain words."""

from functions.bookmarks import in_words, listing, saving
from shared.arguments import Common
from shared.context import Agent, Context
from shared.outcomes import Outcome
from shared.turns import Step

_COMMANDS: dict[str, Agent] = {
    "": in_words.run,
    "save": saving.run,
    "list": listing.show,
    "search": listing.search,
    "tap": listing.tapped,
    "delete": listing.delete_link,
    "delete_all": listing.delete_all,
}


def run(step: Step, context: Context) -> Outcome:
    return _COMMANDS[Common.of(step).command](step, context)
