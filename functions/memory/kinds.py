"""What is known about a user, such as what they do not eat, and whether more may be learned."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, ClassVar

from shared.base import codec
from shared.outcomes import StepError
from shared.records import Adopted, Books, ChatForm, Kind, Overview, Reader, Record, Verb
from shared.storage.store import Row, time_rank
from shared.turns import digest

MAX_FACTS = 30
MAX_FACT_CHARS = 200


@dataclass(frozen=True)
class OldFact:
    text: str
    at: float
    messages: tuple[str, ...] = ()
    source: str = ""
    learned: bool = False


@dataclass(frozen=True)
class Profile:
    """All of a user's facts, as releases 1.0 and 1.1 stored them."""

    facts: tuple[OldFact, ...] = ()
    learning: bool = True
    learn_after: float = 0


class _ProfileForm(ChatForm):
    def records(self, kind: type[Kind], row: Row, books: Books) -> Iterable[Adopted]:
        profile = codec.loads(Profile, row.body)
        for number, old in enumerate(profile.facts):
            id = f"{number:03}{digest(old.text, repr(old.at))[:13]}"
            yield Adopted(Fact(old.text, old.learned), id, old.at, messages=old.messages)
        if not profile.learning:
            yield Adopted(NoLearning(), NoLearning.ID, profile.learn_after)


@dataclass(frozen=True)
class Fact(Kind):
    PERSONAL: ClassVar = True
    OLD_FORM: ClassVar = _ProfileForm("facts")
    text: str
    learned: bool = False
    """Drawn from conversation, not dictated. Only these ever make way for other facts unasked."""

    def line(self, reader: Reader) -> str:
        return self.text

    def heading(self, verb: Verb, reader: Reader) -> str:
        return reader.texts("memory.forgot" if verb == "deleted" else "memory.remembered")

    def topic(self, reader: Reader) -> str:
        return reader.texts("memory.topic")

    @classmethod
    def derive(cls, books: Books, before: Record[Any] | None, after: Record[Any] | None) -> None:
        overview = books.derived(Overview)
        facts = dict(overview.facts)
        if before:
            facts.pop(_key(before), None)
        if after:
            # With its date, a model can work out what "tomorrow" in it meant.
            day = datetime.fromtimestamp(after.at, books.services.settings.zone)
            facts[_key(after)] = f"{after.value.text} (noted {day:%Y-%m-%d})"
        books.keep(replace(overview, facts=dict(sorted(facts.items()))))

    @classmethod
    def check(cls, books: Books, before: Record[Any] | None, after: Record[Any] | None) -> None:
        if after and len(after.value.text) > MAX_FACT_CHARS:
            raise StepError("memory.too_long", limit=MAX_FACT_CHARS)
        if after and not before and len(books.derived(Overview).facts) > MAX_FACTS:
            raise StepError("memory.full", limit=MAX_FACTS)


@dataclass(frozen=True)
class NoLearning(Kind):
    """Exists while the user has learning turned off. That choice outlives /forget."""

    PERSONAL: ClassVar = True
    ID: ClassVar[str] = "off"

    def line(self, reader: Reader) -> str:
        return reader.texts("memory.no_learning")

    def heading(self, verb: Verb, reader: Reader) -> str:
        return reader.texts(f"setting.{verb}")

    def outlives_forget(self, in_group: bool) -> bool:
        return True


def _key(record: Record[Fact]) -> str:
    """Sorts as the facts were noted."""
    return time_rank(record.at) + record.id
