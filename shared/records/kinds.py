"""A kind of record: its fields, and what the core must know to look after it.

Kinds live in their package's `kinds.py`, which every function ships. So the same code runs when a
record is added, undone, erased or restored, whichever function does that.
"""

import importlib.util
import sys
import threading
from collections.abc import Iterable
from dataclasses import astuple, dataclass
from functools import cache
from importlib.machinery import PathFinder
from typing import Any, ClassVar, Generic, Literal, Self, TypeVar

from shared import manifest
from shared.base import codec
from shared.records.derived import Books
from shared.runtime.services import Services
from shared.settings import Settings
from shared.storage.store import Row, Store
from shared.texts import Texts

K = TypeVar("K", bound="Kind")
Verb = Literal["added", "changed", "deleted"]
_loading = threading.RLock()


@dataclass(frozen=True)
class Record(Generic[K]):
    id: str
    value: K
    author: str
    """The user who added it. Empty if that is unknown, or they have been forgotten."""
    at: float
    """When it was added."""
    stamp: str
    """Differs after every edit, so that a change made from an older reading can be refused."""
    messages: tuple[str, ...] = ()
    """The LINE messages that added and edited it. A turn that repeats it should list them."""


@dataclass(frozen=True)
class Reader:
    """What is needed to word a record for someone."""

    texts: Texts
    settings: Settings
    now: float

    def titled(self, key: str, topic: str) -> str:
        return (
            self.texts("change.in", what=self.texts(key), topic=topic) if topic else self.texts(key)
        )


@dataclass(frozen=True)
class Kind:
    """Extend it with a frozen dataclass. Its fields are JSON's types, tuples or dataclasses."""

    PERSONAL: ClassVar[bool] = False
    """It belongs to a user, so it cannot be reached from a group."""
    GROUP_KEEPS: ClassVar[bool] = False
    """In a group, it outlives its author's /forget."""
    OUTSIDE: ClassVar[bool] = False
    """It holds text that a stranger may have written, such as a page's title."""
    OLD_FORM: ClassVar["OldForm | None"] = None

    @classmethod
    def kind_name(cls) -> str:
        """Part of the stored format, so neither the package nor the class can be renamed."""
        return f"{cls.__module__.split('.')[1]}.{cls.__name__}"

    def line(self, reader: Reader) -> str:
        """The record in a few words. With none, changing it gives no receipt and no Undo."""
        return " ".join(str(each) for each in astuple(self) if each not in (None, ""))

    def topic(self, reader: Reader) -> str:
        """What it is part of, such as its list. Receipts and proposals name that above the line."""
        return ""

    def heading(self, verb: Verb, reader: Reader) -> str:
        """What a receipt says above the line."""
        return reader.titled(f"change.{verb}", self.topic(reader))

    def enclosure(self, reader: Reader) -> str:
        """What a receipt hands over along with the line, such as a link to forward."""
        return ""

    def erased_note(self, left: Self | None, reader: Reader) -> str:
        """What the chat is told when an unsend leaves only `left`. It must not repeat the words."""
        is_reworded = left and left.line(reader) != self.line(reader)
        return reader.texts("change.taken_back") if is_reworded else ""

    def date(self) -> float | None:
        """The time that orders it and that `between` goes by. None means when it was added."""
        return None

    def shelf(self) -> str:
        """Records on one shelf, such as a list's items, are read without reading the others."""
        return ""

    def expiry(self) -> float | None:
        """When the store may delete it. Nothing derived is updated then."""
        return None

    def outlives_forget(self, in_group: bool) -> bool:
        return in_group and self.GROUP_KEEPS

    def people(self) -> Iterable[str]:
        """The users that it names besides its author. Their /forget calls `without`."""
        return ()

    def without(self, user: str, is_author: bool) -> Self | None:
        """What remains of a record that outlives a user's /forget. None deletes it."""
        return self

    @classmethod
    def derive(cls, books: Books, before: Record[Any] | None, after: Record[Any] | None) -> None:
        """Bring derived documents up to date. It may run several times, and must never refuse."""

    @classmethod
    def check(cls, books: Books, before: Record[Any] | None, after: Record[Any] | None) -> None:
        """Raise `StepError` to refuse what a user asks for. It runs after `derive`."""

    @classmethod
    def follow_up(cls, services: Services, chat: str, after: Record[Any]) -> None:
        """Runs once a record is stored, to set a timer. A crash can skip it."""


@dataclass(frozen=True)
class Adopted:
    """A record that is made from an old document."""

    value: Kind
    id: str
    """The same every time that the document is read."""
    at: float
    author: str = ""
    messages: tuple[str, ...] = ()
    """The LINE messages that asked for it."""
    tags: tuple[str, ...] = ()
    """The same as tags, where the ids were not kept."""


@dataclass(frozen=True)
class OldForm:
    """How a kind was stored before it was a record. As it stands, it reads one document a record,
    with a `chat` and an `at`, filed under its turn's tags."""

    PAGE: ClassVar[int] = 100
    collection: str

    def rows(self, store: Store, chat: str) -> list[Row]:
        """The chat's documents. If there are `PAGE` or more, it is asked again once those move."""
        found: list[Row] = []
        page = store.scan(self.collection, "", self.PAGE)
        while page and len(found) < self.PAGE:
            found += [row for row in page if self.chat_of(row) == chat]
            page = store.scan(self.collection, page[-1].id, self.PAGE)
        return found

    def chat_of(self, row: Row) -> str:
        return codec.loads(_Filed, row.body).chat

    def records(self, kind: type[Kind], row: Row, books: Books) -> Iterable[Adopted]:
        users = [tag for tag in row.filing.tags if tag.startswith("U")]
        tags = tuple(tag for tag in row.filing.tags if tag not in users)
        at, author = codec.loads(_Filed, row.body).at, next(iter(users), "")
        return [Adopted(codec.loads(kind, row.body), row.id, at, author, tags=tags)]


class ChatForm(OldForm):
    """An old form with one document a chat, under the chat's id."""

    def rows(self, store: Store, chat: str) -> list[Row]:
        return list(store.get(self.collection, [chat]).values())

    def chat_of(self, row: Row) -> str:
        return row.id


@dataclass(frozen=True)
class _Filed:
    chat: str
    at: float


def every_kind() -> list[type[Kind]]:
    return [kind for package in manifest.functions() for kind in kinds_of(package)]


def kind_named(name: str) -> type[Kind] | None:
    """None if its agent has been removed."""
    return next((k for k in kinds_of(name.partition(".")[0]) if k.kind_name() == name), None)


@cache
def kinds_of(package: str) -> list[type[Kind]]:
    """Loads a package's `kinds` without the package itself, which this function may not have."""
    name = f"functions.{package}.kinds"
    with _loading:
        if name not in sys.modules:
            spec = PathFinder.find_spec(name, [str(manifest.PATH.parent / package)])
            if not spec or not spec.loader:
                return []
            sys.modules[name] = module = importlib.util.module_from_spec(spec)
            try:
                spec.loader.exec_module(module)
            except BaseException:
                del sys.modules[name]
                raise
    classes = (each for each in vars(sys.modules[name]).values() if isinstance(each, type))
    return [each for each in classes if issubclass(each, Kind) and each.__module__.startswith(name)]
