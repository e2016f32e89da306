"""Keeps released import paths working after a module or a name has moved.

To move something public, add a row to one of the two tables. The project's own code uses only the
new paths, and `tests/released` checks every old one.
"""

import importlib
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType

MODULES = {
    "shared.allowance": "shared.runtime.daily_limit",
    "shared.attachments": "shared.media.attachments",
    "shared.budget": "shared.text.truncation",
    "shared.clock": "shared.runtime.clock",
    "shared.codec": "shared.protocol.codec",
    "shared.conversation": "shared.storage.conversation",
    "shared.documents": "shared.storage.documents",
    "shared.entry": "shared.runtime.entry",
    "shared.fetch": "shared.clients.fetch",
    "shared.firestore": "shared.clients.firestore",
    "shared.gemini": "shared.clients.gemini",
    "shared.housekeeping": "shared.runtime.timers",
    "shared.lasting": "shared.storage.lasting",
    "shared.lasting.bookmarks": "shared.storage.bookmarks",
    "shared.lasting.facts": "shared.storage.facts",
    "shared.lasting.lists": "shared.storage.lists",
    "shared.line": "shared.clients.line",
    "shared.logs": "shared.runtime.logs",
    "shared.markdown": "shared.text.markdown",
    "shared.messages": "shared.protocol.messages",
    "shared.overheard": "shared.storage.overheard",
    "shared.plans": "shared.protocol.plans",
    "shared.prices": "shared.runtime.prices",
    "shared.pubsub": "shared.clients.pubsub",
    "shared.queue": "shared.protocol.queue",
    "shared.receipts": "shared.clients.line_receipts",
    "shared.records": "shared.protocol.records",
    "shared.routing.addresses": "shared.text.addresses",
    "shared.routing.areas": "shared.routing.wordlists.areas",
    "shared.routing.clauses": "shared.routing.wordlists.clauses",
    "shared.routing.folding": "shared.text.folding",
    "shared.routing.forecasts": "shared.routing.wordlists.forecasts",
    "shared.routing.links": "shared.text.links",
    "shared.routing.lists": "shared.routing.wordlists.lists",
    "shared.routing.places": "shared.routing.wordlists.places",
    "shared.routing.readings": "shared.text.link_endings",
    "shared.routing.repositories": "shared.routing.wordlists.repositories",
    "shared.routing.speech": "shared.routing.wordlists.speech",
    "shared.routing.summaries": "shared.routing.wordlists.summaries",
    "shared.routing.topics": "shared.routing.wordlists.topics",
    "shared.routing.trips": "shared.routing.wordlists.trips",
    "shared.routing.wishes": "shared.routing.wordlists.wishes",
    "shared.routing.words": "shared.routing.wordlists.words",
    "shared.services": "shared.runtime.services",
    "shared.sessions": "shared.storage.sessions",
    "shared.signature": "shared.clients.line_signature",
    "shared.startup": "shared.runtime.startup",
    "shared.store": "shared.storage.store",
    "shared.tasks": "shared.clients.tasks",
    "shared.worker": "shared.runtime.worker",
}
"""Each old module's new path. Importing either gives the same module object."""

NAMES = {
    "shared.media": {
        name: f"shared.media.downloads:{name}"
        for name in ("LINE_CONTENT_URL", "POLL_SECONDS", "agent_for", "load", "media_type")
    },
    "shared.protocol.queue": {"Parcel": "shared.protocol.queue:QueueMessage"},
    "shared.routing": {
        "route": "shared.routing.fallback:route",
        "without_planner": "shared.routing.fallback:without_planner",
    },
    "shared.routing.wordlists.repositories": {"named": "shared.text.repositories:named"},
    "shared.routing.wordlists.summaries": {
        "LENGTHS": "shared.routing.length_tags:LENGTHS",
        "take_length": "shared.routing.length_tags:take_length",
    },
    "shared.storage.documents": {"Held": "shared.storage.documents:Versioned"},
    "shared.storage.store": {"Filing": "shared.storage.store:IndexFields"},
    "shared.text.folding": {"clip": "shared.text.truncation:clip"},
}
"""Names that a module no longer defines, by the module's present path."""


def install() -> None:
    # First in the list, so that a stale .pyc or another checkout cannot answer for an old path.
    sys.meta_path.insert(0, _OldPaths())


def keep_old_names(module_name: str) -> None:
    """Make a module answer for its rows in NAMES. Each target is imported on first use.

    A module in MODULES gets this when its old path is imported. One that has kept its path calls
    it itself.
    """

    def look_up(name: str) -> object:
        if not (target := NAMES.get(module_name, {}).get(name)):
            raise AttributeError(f"module {module_name!r} has no attribute {name!r}")
        path, _, new_name = target.partition(":")
        return getattr(importlib.import_module(path), new_name)

    vars(sys.modules[module_name])["__getattr__"] = look_up


class _OldPaths:
    """An import hook that finds and loads the old paths in MODULES."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in MODULES else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        """Python makes an empty module, which `exec_module` replaces."""

    def exec_module(self, placeholder: ModuleType) -> None:
        module = importlib.import_module(MODULES[placeholder.__name__])
        keep_old_names(module.__name__)
        # `shared.lasting` used to be a package, so it needs a `__path__` and its old submodules.
        for old, new in MODULES.items():
            parent, _, child = old.rpartition(".")
            if parent == placeholder.__name__:
                vars(module).update({"__path__": [], child: importlib.import_module(new)})
        sys.modules[placeholder.__name__] = module
