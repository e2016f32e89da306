"""A chat's library: keeping things, finding them, and answering from them."""

from functions.bookmarks import answering, deleting, in_words, listing, saving
from shared.arguments import Common, Tap
from shared.context import Agent, Context
from shared.outcomes import Outcome
from shared.turns import Step


def _tapped(step: Step, context: Context) -> Outcome:
    tap = Tap.of(step)
    return (
        deleting.one(tap.ids[0], context) if tap.action == "delete" else listing.read(tap, context)
    )


_COMMANDS: dict[str, Agent] = {
    "": in_words.run,
    "save": saving.run,
    "keep": saving.kept,
    "list": listing.show,
    "search": listing.search,
    "tap": _tapped,
    "delete": deleting.link,
    "delete_all": deleting.everything,
    "passages": answering.from_text,
    "chart": answering.chart,
}


def run(step: Step, context: Context) -> Outcome:
    return _COMMANDS[Common.of(step).command](step, context)
