"""The search index: for each record, a Bloom filter of its terms.

An inverted index would have every save rewrite all of it. Here a save rewrites one shard, and a
search reads them all. A filter never misses a term, and claims one in 300 that it does not hold,
so the search checks its candidates against their text.
"""

import struct
import zlib
from binascii import a2b_base64, b2a_base64
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import NamedTuple

from functions.bookmarks.kinds import terms
from shared.records import Books, Derived

SHARDS = 64
PARTS_TOGETHER = 8
"""A long document's parts share a shard in runs of this many, so that a save rewrites few."""
BYTES_PER_TERM = 1.5
SPARE_BYTES = 48
"""Makes a short text's filter almost exact. Its false matches would rank highest."""
OFTEN = 3
"""A term that occurs this many times is filed again with a star, which stands in for its count."""
_PROBES = struct.Struct("<8I")


@dataclass(frozen=True)
class Shard(Derived):
    entries: dict[str, str] = field(default_factory=dict)
    """By record id: the second at which it was kept, a space, and its filter in base64."""


class Entry(NamedTuple):
    id: str
    at: int
    bits: bytes

    @property
    def document(self) -> str:
        return self.id.partition(".")[0]


def file(books: Books, id: str, at: float, text: str | None) -> None:
    """Put a record's text in the index, or with None take it out."""
    document, _, part = id.partition(".")
    key = str(zlib.crc32(f"{document}/{int(part or 0) // PARTS_TOGETHER}".encode()) % SHARDS)
    entries = {
        each: entry for each, entry in books.derived(Shard, key).entries.items() if each != id
    }
    if text is not None:
        entries[id] = f"{int(at)} {b2a_base64(_filter(text), newline=False).decode()}"
    books.keep(Shard(entries), key)


def entries(books: Books) -> list[Entry]:
    """All of the chat's, a shard after another."""
    found = []
    for shard in books.all_derived(Shard, [str(number) for number in range(SHARDS)]).values():
        for id, entry in shard.entries.items():
            at, _, bits = entry.partition(" ")
            found.append(Entry(id, int(at), a2b_base64(bits)))
    return found


def holding(among: list[Entry], term: str) -> list[Entry]:
    """The entries whose text may hold a term."""
    for place, bit in _probes(term):
        among = [each for each in among if (bits := each[2])[place % len(bits)] & bit]
    return among


def starred(term: str) -> str:
    return f"{term}*"


def _filter(text: str) -> bytes:
    counts = terms.terms_in(text)
    filed = [*counts, *(starred(term) for term, count in counts.items() if count >= OFTEN)]
    size = int(len(filed) * BYTES_PER_TERM) + SPARE_BYTES
    bits = bytearray(size)
    for term in filed:
        for place, bit in _probes(term):
            bits[place % size] |= bit
    return bytes(bits)


def _probes(term: str) -> list[tuple[int, int]]:
    hashed = blake2b(term.encode(), digest_size=_PROBES.size).digest()
    return [(each >> 3, 1 << (each & 7)) for each in _PROBES.unpack(hashed)]
