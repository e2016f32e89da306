"""The deployed entry points. One zip serves every function, and each imports only itself."""

import os
from functools import cache

from shared import manifest
from shared.runtime.entry import Handler, http_function
from shared.runtime.services import Services
from shared.settings import Settings

_OPTIONAL_SECRETS = {"GITHUB_TOKEN"}


@cache
def __getattr__(name: str) -> Handler:
    if name not in manifest.functions():
        raise AttributeError(name)
    function, settings = manifest.functions()[name], Settings.read(os.environ)
    settings.require("FANLINE_PROJECT", *sorted(set(function.secrets) - _OPTIONAL_SECRETS))
    if "delay" in function.rights:
        settings.require("FANLINE_TASKS_QUEUE", "FANLINE_TASKS_ACCOUNT")
    return http_function(name, Services(settings))
