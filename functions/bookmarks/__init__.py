"""A chat's library: keeping things, finding them, and answering from them."""

from functions.bookmarks import answering, in_words, listing, saving
from shared.arguments import Common
from shared.context import Agent, Context
from shared.outcomes import Outcome
from shared.turns import Step

_COMMANDS: dict[str, Agent] = {
    "": in_words.run,
    "save": saving.run,
    "keep": saving.kept,
    "list": listing.show,
    "search": listing.search,
    "tap": listing.tapped,
    "delete": listing.delete_link,
    "delete_all": listing.delete_all,
    "passages": answering.from_text,
    "chart": answering.chart,
}


def run(step: Step, context: Context) -> Outcome:
    return _COMMANDS[Common.of(step).command](step, context)
