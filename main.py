"""The deployed entry points. Each function imports only itself."""

import importlib
import os
from functools import cache

from shared.base import startup

with startup.loading():
    from shared import manifest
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
    return http_function(name, services, preload=True)


def _prepare_publisher(services: Services) -> None:
    """LINE allows the webhook two seconds, so its first message must not pay for Pub/Sub's SDK."""
    with startup.loading():
        importlib.import_module("shared.clients.pubsub")

    # Gunicorn forks its worker after this module loads, and a gRPC channel does not survive a
    # fork. Only on Cloud Run, since building the client looks for credentials.
    if "K_SERVICE" in os.environ:
        os.register_at_fork(after_in_child=lambda: services.preload("publisher"))
