"""Looking into the store from outside."""

import json
from collections import Counter

from infra.local.backends import EMBEDDED
from shared import manifest

COLLECTIONS = json.loads(manifest.PATH.read_text())["collections"]


def everything_stored(bot):
    """Every document's body, whichever way it is filed."""
    store = bot.stack.services.store
    if bot.stack.backend.kind == EMBEDDED:
        return "\n".join(body for (body,) in store.database.run("SELECT body FROM documents"))
    found = (store._client.collection(name).stream(timeout=60) for name in COLLECTIONS)
    return "\n".join(snapshot.get("body") for snapshots in found for snapshot in snapshots)


class CountingStore:
    """Counts as Firestore bills: each document asked for or found, and one for an empty query."""

    def __init__(self, store):
        self._store = store
        self.counts = Counter()

    def get(self, collection, ids):
        self.counts["reads"] += len(ids)
        return self._store.get(collection, ids)

    def ranked(self, *query):
        rows = self._store.ranked(*query)
        self.counts["reads"] += max(len(rows), 1)
        return rows

    def put(self, *row):
        self.counts["writes"] += 1
        return self._store.put(*row)
