"""What a request about the library asks for, as the fast model reads it."""

import contextlib
import math
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Annotated, Literal

from functions.bookmarks.kinds.versions import Replacing
from shared import briefing
from shared.context import Context
from shared.prompts import Prompt, Said, instructions

TASK = """
This chat has a library of kept links, files, photos' text, recordings, answers and notes. Say what
the user wants of it. Do not do it.
"""


@dataclass(frozen=True)
class Wish:
    action: Annotated[
        Literal["save", "note", "ask", "search", "list", "delete", "delete_all", "other"],
        """`save` a link or something sent or answered earlier; `note` if the words to keep are in
        this message itself; `ask` a question that something kept may answer, or to see one thing
        again; `search` for which things there are on a topic; `list` them all; `delete` some;
        `delete_all`; `other` for anything else.""",
    ]
    what: Annotated[
        Literal["this", "source", "answer", "message"],
        """For `save`: a link, file or photo (`source`), something that the assistant wrote, such as
        a plan (`answer`), what a person said (`message`), or `this` if they do not say.""",
    ] = "this"
    title: Annotated[
        str, "For `save` and `note`: a name of a few words, if the user's words show what it is."
    ] = ""
    replaces: Annotated[
        bool, "For `save` and `note`: whether it is to take the place of one kept earlier."
    ] = False
    keyword: Annotated[
        str,
        """The few words that name the thing to ask about, search for, delete or replace, with
        spaces between them. Empty if they mean the one that was just saved.""",
    ] = ""
    related: Annotated[
        tuple[str, ...],
        """For `ask` and `search`: up to ten other words that the kept text may use. The search only
        matches letters, so give synonyms, the formal terms of contracts and forms, the name of such
        a document, and the English or Chinese.""",
    ] = ()
    kept_from: Annotated[str, "If they say when it was kept, the first such day: YYYY-MM-DD."] = ""
    kept_until: Annotated[str, "The last such day."] = ""
    age: Annotated[
        Literal["any", "oldest", "newest"], "For `delete`: which of several versions, if they say."
    ] = "any"
    computes: Annotated[
        bool, "Whether it needs a total, count, ranking or chart from a spreadsheet's rows."
    ] = False

    def period(self, context: Context) -> tuple[float, float]:
        def midnight(day: str, later: int, otherwise: float) -> float:
            with contextlib.suppress(ValueError, OverflowError):
                start = date.fromisoformat(day) + timedelta(later)
                return datetime.combine(start, time(), context.settings.zone).timestamp()
            return otherwise

        return midnight(self.kept_from, 0, 0), midnight(self.kept_until, 1, math.inf)

    def replacing(self, context: Context) -> Replacing:
        if not self.replaces:
            return Replacing()
        return Replacing(True, self.keyword.strip(), *self.period(context))


def read(context: Context) -> Wish:
    parts = [*briefing.recent_exchanges(context), *briefing.request(context)]
    system = instructions(context.settings, TASK, context.local_time())
    return context.generate(Prompt(system, [Said(parts)], fast=True, schema=Wish)).parsed(Wish)
