"""What a reminder has said over time, so that its log shows each dose as it then was."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise

from shared.records import Books, Derived
from shared.records.stored import SETTLED_SECONDS, Edit, Stored
from shared.storage.store import IndexFields


@dataclass(frozen=True)
class Worded:
    since: float
    text: str


@dataclass(frozen=True)
class Wordings(Derived):
    """Its key is the id of a reminder that has been reworded."""

    texts: tuple[Worded, ...] = ()
    until: float = 0

    def filing(self) -> IndexFields:
        return IndexFields(self.until)

    def at(self, moment: float, latest: str) -> str:
        return next((old.text for old, new in pairwise(self.texts) if moment < new.since), latest)


def keep(books: Books, id: str, stored: Stored | None, seconds: float) -> None:
    """Taken from the record's edits, so a wording goes when it is undone or unsent.

    Settled edits may have been merged, so those are carried over instead.
    """
    now, texts = books.services.clock.now(), []
    if stored:
        texts = [e for e in books.derived(Wordings, id).texts if e.since < now - SETTLED_SECONDS]
        settled = texts[-1].since if texts else 0
        edits = (each for each in stored.edits if not each.undone and each.at > settled)
        texts += [Worded(each.at, each.fields["text"]) for each in edits if "text" in each.fields]
    logged = [old for old, new in pairwise(texts) if new.since > now - seconds]
    books.keep(
        Wordings((*logged, texts[-1]), texts[-1].since + seconds) if logged else Wordings(), id
    )


def unmerged(stored: Stored, worded: Wordings) -> Stored:
    """The same reminder with its merged rewordings as edits again, for `keep` to find elsewhere.

    They have settled, so no unsend is owed them. They go with the edit that added the reminder.
    """
    first, *later = stored.edits
    until = min((each.at for each in later), default=math.inf)
    texts = [each for each in worded.texts if each.since < until]
    if len(texts) < 2 or texts[-1].text != first.fields.get("text"):
        return stored
    first = replace(first, fields={**first.fields, "text": texts[0].text})
    edits = (Edit("", "edit", each.since, fields={"text": each.text}) for each in texts[1:])
    return replace(stored, edits=(first, *edits, *later))
