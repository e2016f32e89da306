"""A chat's setting to have its voice notes answered aloud."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from shared.records import Adopted, Books, ChatForm, Kind, Overview, Reader, Record, Verb
from shared.storage.store import Row


class _AloudForm(ChatForm):
    def records(self, kind: type[Kind], row: Row, books: Books) -> Iterable[Adopted]:
        return (replace(each, id=Aloud.ID) for each in super().records(kind, row, books))


@dataclass(frozen=True)
class Aloud(Kind):
    """Exists while the setting is on."""

    OLD_FORM: ClassVar = _AloudForm("aloud")
    ID: ClassVar[str] = "on"

    def line(self, reader: Reader) -> str:
        return reader.texts("speech.aloud")

    def heading(self, verb: Verb, reader: Reader) -> str:
        return reader.texts(f"setting.{verb}")

    @classmethod
    def derive(cls, books: Books, before: Record[Any] | None, after: Record[Any] | None) -> None:
        books.keep(replace(books.derived(Overview), aloud=after is not None))
