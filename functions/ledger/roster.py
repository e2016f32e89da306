"""From the names in a message to the ledger's people."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date
from itertools import islice

from functions.ledger.book import Book, month_of
from functions.ledger.doubts import DoubtError
from functions.ledger.kinds import Entry, Party
from functions.ledger.kinds.people import MAX_NAME_CHARS, Account, Member, Person, name_key
from functions.ledger.reading import ME, Naming
from shared import members
from shared.outcomes import StepError
from shared.records import Record
from shared.text.folding import trim

MAX_RENAMED = 300
"""Entries in one change."""
LOOKUPS_AT_ONCE = 15


class Roster:
    def __init__(self, book: Book, mentioned: tuple[str, ...] = ()) -> None:
        self._book, self._context, self._mentioned = book, book.context, mentioned
        self._introduced: dict[str, Person] = {}
        self._present = {book.context.turn.user: True}
        self.new: dict[str, Person] = {}
        """The bare names that this message is the first to use."""

    @property
    def members(self) -> list[Member]:
        return Entry.members(self._book.sums)

    def me(self) -> Person:
        if not self._context.turn.user:
            raise DoubtError("ledger.ask_who_you_are")
        return self.of_user(self._context.turn.user)

    def of_user(self, user: str) -> Person:
        """They keep the name that the ledger first had for them."""
        tied = [each.person for each in self.members if each.person.user]
        if known := next((each for each in tied if each.user == user and each.name), None):
            return known
        if user in self._introduced:
            return self._introduced[user]
        if not self._context.turn.in_group:
            return Person(self._context.texts("ledger.me"), user)
        person = Person(members.names(self._context, [user]).get(user, ""), user)
        if person.name and any(name_key(each.name) == name_key(person.name) for each in tied):
            return replace(person, name=f"{person.name} {person.key[:3].upper()}")
        return person

    def named(self, written: str) -> Person:
        """Only the same name matches: the model or the user must say that 小明 is 王小明."""
        name = trim(" ".join(written.split()).lstrip("@＠"))
        key, texts = name_key(name), self._context.texts
        if key in (ME, "我"):
            return self.me()
        if not key:
            raise DoubtError("ledger.ask_people")
        if user := self._displayed_as(name, list(self._mentioned)):
            return self.of_user(user)
        people = [*(each.person for each in self.members), *self._introduced.values()]
        known = next((each for each in people if name_key(each.label(texts)) == key), None)
        if known and (known.user or known.former):
            return known
        speakers = [self._context.turn.user, *(e.user for e in self._context.conversation.earlier)]
        if user := self._displayed_as(name, [*speakers, *(each.user for each in people)]):
            return self.of_user(user)
        if len(name) > MAX_NAME_CHARS:
            raise StepError("ledger.name_too_long", limit=MAX_NAME_CHARS)
        return known or self.new.setdefault(key, Person(name))

    def member(self, person: Person) -> Member | None:
        """A user who has made no entry yet may be in the ledger as a bare name."""
        members, bare = self.members, Person(person.name).key
        found = (each for key in (person.key, bare) for each in members if key in each.keys)
        return next(found, None)

    def everyone(self) -> list[Person]:
        """The party if there is one, or else the user and all whom the ledger has named."""
        if party := self._context.records(Party).get(Party.ID):
            found = [self.member(each) for each in party.value.members]
            return list(dict.fromkeys(each.person for each in found if each))
        me = [self.me()] if self._context.turn.user else []
        mine = {name_key(each.name) for each in me} | {each.key for each in me}
        people = (each.person for each in self.members if not each.person.former)
        return me + [each for each in people if not mine & {each.key, name_key(each.name) or "?"}]

    def departed(self, people: list[Person]) -> list[Person]:
        """Those who LINE says have left the group. It knows nothing of a bare name."""
        context = self._context
        if not (context.turn.in_group and context.settings.channel_token):
            return []

        def is_present(user: str) -> bool:
            try:
                return members.is_member(context.settings, context.turn.chat, user)
            except StepError:
                return True

        users = [each.user for each in people if each.user and each.user not in self._present]
        with ThreadPoolExecutor(LOOKUPS_AT_ONCE) as pool:
            self._present.update(zip(users, pool.map(is_present, users), strict=True))
        return [each for each in people if each.user and not self._present[each.user]]

    def join(self, naming: Naming) -> None:
        """Make one person of two names, in every entry."""
        old, other = self.named(naming.name), self.named(naming.same_as)
        self.new.clear()
        if other.former:
            old, other = other, old
        is_me = other.user and other.user == self._context.turn.user
        if other.former or len({old.user, other.user} - {""}) > 1:
            raise StepError("ledger.two_people")
        if old.former and not is_me:  # Nobody else may undo their /forget.
            raise StepError("ledger.only_they_claim", name=old.label(self._context.texts))
        # A user takes over the bare name that the others know them by.
        name = old.name if other.user and old.name and not old.user else other.name
        person = Person(name, old.user or other.user)
        found = [member for each in (old, other) if (member := self.member(each))]
        if not found:  # The name can still serve for the rest of this message.
            self._introduced[person.user] = person
            self._book.remark("ledger.no_such_person", name=old.label(self._context.texts))
        self._rename([account for each in found for account in each.accounts], person)

    def tie(self) -> None:
        """A bare name has turned out to be a user's. Its entries must say so, for /forget."""
        for member in self.members:
            if member.person.user and len(member.accounts) > 1:
                self._rename(list(member.accounts), member.person)

    def _rename(self, accounts: list[Account], person: Person) -> None:
        context, accounts = self._context, [each for each in accounts if each.person != person]
        old = {each.person for each in accounts}

        def change(each: Person) -> Person:
            return person if each in old else each

        if party := context.records(Party).get(Party.ID):
            context.records(Party).edit(party, Party(tuple(map(change, party.value.members))))
        room = max(MAX_RENAMED - len(context.draft.operations), 0)
        naming = (e for e in self._entries(accounts) if e.value.with_people(change) != e.value)
        found = list(islice(naming, room + 1))
        for each in found[:room]:
            context.records(Entry).edit(each, each.value.with_people(change))
        texts, name = context.texts, person.label(context.texts)
        names = texts("common.comma").join(sorted({each.label(texts) for each in old}))
        if names == name:
            self._book.renamed.append(texts("ledger.tied", name=name))
        elif old:
            self._book.renamed.append(texts("ledger.renamed", old=names, new=name))
        if len(found) > room:
            self._book.remark("ledger.more_to_rename", count=room)

    def _entries(self, accounts: list[Account]) -> Iterator[Record[Entry]]:
        for month in sorted({month for each in accounts for month in each.months} - {""}):
            yield from self._book.entries(*month_of(date.fromisoformat(f"{month}-01")))

    def _displayed_as(self, name: str, users: list[str]) -> str:
        names = members.names(self._context, users)
        wanted = name_key(members.tidied(name))
        return next((user for user, shown in names.items() if name_key(shown) == wanted), "")
