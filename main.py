"""The deployed entry points. One zip serves every function, and each imports only itself."""

import contextlib
import importlib
import os
import threading
from functools import cache

from shared import manifest
from shared.base import startup
from shared.hosting.entry import Handler, http_function
from shared.runtime.services import Services
from shared.settings import OPTIONAL_SECRETS, Settings


@cache
def __getattr__(name: str) -> Handler:
    if name not in manifest.functions():
        raise AttributeError(name)
    function, settings = manifest.functions()[name], Settings.read(os.environ)
    settings.require("FANLINE_PROJECT", *sorted(set(function.secrets) - OPTIONAL_SECRETS))
    if "delay" in function.rights:
        settings.require("FANLINE_TASKS_QUEUE", "FANLINE_TASKS_ACCOUNT")
    services = Services(settings)
    if name == manifest.WEBHOOK:
        _prepare_publisher(services)
    return http_function(name, services)


def _prepare_publisher(services: Services) -> None:
    """LINE allows the webhook two seconds, so its first message must not pay for Pub/Sub's SDK."""
    with startup.loading():
        importlib.import_module("shared.clients.pubsub")

    def build() -> None:
        with contextlib.suppress(Exception):  # The first publish tries again, and logs the error.
            _ = services.publisher

    # Gunicorn forks its worker after this module loads, and a gRPC channel does not survive a
    # fork. Only on Cloud Run, since building the client looks for credentials.
    if "K_SERVICE" in os.environ:
        os.register_at_fork(after_in_child=lambda: threading.Thread(target=build).start())
