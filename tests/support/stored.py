"""Looking into the store from outside."""

from infra.local.backends import EMBEDDED
from shared import manifest

COLLECTIONS = manifest.collections()


def everything_stored(bot):
    """Every document's body, whichever way it is filed."""
    store = bot.stack.services.store
    if bot.stack.backend.kind == EMBEDDED:
        return "\n".join(body for (body,) in store.database.run("SELECT body FROM documents"))
    found = (store._client.collection(name).stream(timeout=60) for name in COLLECTIONS)
    return "\n".join(snapshot.get("body") for snapshots in found for snapshot in snapshots)
