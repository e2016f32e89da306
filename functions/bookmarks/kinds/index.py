"""The search index: for each record, a Bloom filter of its terms.

An inverted index would have every save rewrite all of it. Here a save rewrites one shard, and a
search reads them all. A filter never misses a term, and claims one in 300 that it does not hold,
so the search checks its candidates against their text.
"""

import math
import struct
import zlib
from binascii import a2b_base64, b2a_base64
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from hashlib import blake2b
from itertools import compress
from typing import NamedTuple

from functions.bookmarks.kinds import terms
from shared.records import Books, Derived
from shared.storage.store import IndexFields

SHARDS = 64
PARTS_TOGETHER = 8
"""A long document's parts share a shard in runs of this many, so that a save rewrites few."""
BYTES_PER_TERM = 1.45
SPARE_BYTES = 48
"""Makes a short text's filter almost exact. Its false matches would rank highest."""
OFTEN = 3
"""A term that occurs this many times is filed again with a star, which stands in for its count."""
MAX_LAPSE_SECONDS = 180 * 24 * 3600
"""The longest that a record with an expiry lasts."""
_PERIOD_SECONDS = 30 * 24 * 3600
"""Nothing tells the index that a record has expired. So those of a period share a shard, which
expires after them."""
_CHARACTERS_AT_ONCE = 1_000_000
"""Their filters take about 2 MB."""
_PROBES = struct.Struct("<8I")


@dataclass(frozen=True)
class Shard(Derived):
    entries: dict[str, str] = field(default_factory=dict)
    """By record id: the second at which it was kept, its filter in base64, and any expiry."""
    expires_at: float | None = None

    def filing(self) -> IndexFields:
        return IndexFields(expires_at=self.expires_at)


class Entry(NamedTuple):
    id: str
    at: int
    size: int
    """Of its filter. It stands in for the length of its text."""
    document: str
    """The id of the document that it is, or is a part of."""


def file(books: Books, id: str, at: float, text: str | None, until: float = 0) -> None:
    """Put a record's text in the index, or with None take it out."""
    document, _, part = id.partition(".")
    key = str(zlib.crc32(f"{document}/{int(part or 0) // PARTS_TOGETHER}".encode()) % SHARDS)
    period = int(until // _PERIOD_SECONDS) + 1
    key = f"until {period}" if until else key
    entries = {
        each: entry for each, entry in books.derived(Shard, key).entries.items() if each != id
    }
    if text is not None:
        bits = b2a_base64(_filter(text), newline=False).decode()
        entries[id] = f"{int(at)} {bits}" + f" {int(until)}" * bool(until)
    books.keep(Shard(entries, period * _PERIOD_SECONDS if until and entries else None), key)


def scan(
    books: Books, characters: int, wanted: Iterable[str]
) -> tuple[list[Entry], dict[str, list[Entry]]]:
    """All of the chat's entries, a shard after another, and for each term those that may hold it.

    `characters` is the library's size. A large one is read in several goes, since many searches
    share an instance's memory.
    """
    now = books.services.clock.now()
    first, last = (int(each // _PERIOD_SECONDS) + 1 for each in (now, now + MAX_LAPSE_SECONDS))
    keys = [*map(str, range(SHARDS)), *(f"until {period}" for period in range(first, last + 1))]
    at_once = math.ceil(len(keys) / (characters // _CHARACTERS_AT_ONCE + 1))
    found: list[Entry] = []
    holders: dict[str, list[Entry]] = {term: [] for term in wanted}
    for start in range(0, len(keys), at_once):
        filters = _Filters(_read(books, keys[start : start + at_once], now))
        found += filters.entries
        for term, holding in holders.items():
            holding += filters.holding(term)
    return found, holders


def _read(books: Books, keys: list[str], now: float) -> Iterator[tuple[Entry, bytes]]:
    reader = Books(books.services, books.chat)  # `books` would hold on to all that it has read.
    reader.batch.staged = books.batch.staged
    for shard in reader.all_derived(Shard, keys).values():
        for id, entry in shard.entries.items():
            at, encoded, *until = entry.split(" ")
            if not (until and int(until[0]) <= now):
                bits = a2b_base64(encoded)
                yield Entry(id, int(at), len(bits), id.partition(".")[0]), bits


class _Filters:
    """Filters of one size lie end to end, so that one slice takes the same byte from each."""

    def __init__(self, filters: Iterable[tuple[Entry, bytes]]) -> None:
        self.entries: list[Entry] = []
        by_size: dict[int, list[Entry]] = defaultdict(list)
        joined: dict[int, bytearray] = defaultdict(bytearray)
        for entry, bits in filters:
            self.entries.append(entry)
            by_size[entry.size].append(entry)
            joined[entry.size] += bits
        self._groups = [
            (size, same, joined[size], int.from_bytes(b"\1" * len(same)))
            for size, same in by_size.items()
        ]

    def holding(self, term: str) -> list[Entry]:
        """The entries whose text may hold a term."""
        found: list[Entry] = []
        probes = _probes(term)
        for size, same, joined, left in self._groups:  # `left` has a byte for each: 1 or 0.
            for place, bit in probes:
                if not (left := left & int.from_bytes(joined[place % size :: size]) >> bit):
                    break
            found += compress(same, left.to_bytes(len(same))) if left else ()
        return found


def starred(term: str) -> str:
    return f"{term}*"


def _filter(text: str) -> bytes:
    counts = terms.terms_in(text)
    filed = [*counts, *(starred(term) for term, count in counts.items() if count >= OFTEN)]
    size = int(len(filed) * BYTES_PER_TERM) + SPARE_BYTES
    size += -size % (1 << size.bit_length() - 4)  # Up to one of few sizes, for `_Filters`.
    bits = bytearray(size)
    for term in filed:
        for place, bit in _probes(term):
            bits[place % size] |= 1 << bit
    return bytes(bits)


def _probes(term: str) -> list[tuple[int, int]]:
    hashed = blake2b(term.encode(), digest_size=_PROBES.size).digest()
    return [(each >> 3, each & 7) for each in _PROBES.unpack(hashed)]
