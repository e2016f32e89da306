"""A model's answer is paid for once, even if a write fails after it and the step must run again."""

import re
from collections.abc import Callable
from contextvars import ContextVar
from weakref import WeakKeyDictionary

from shared.costs.prices import Usage
from shared.prompts import Generated, Prompt
from shared.runtime.services import Services
from shared.storage.store import UnavailableError
from shared.turns import digest

PAUSES = (1, 2, 5, 10)
"""Seconds between attempts on this instance. The queue might give the next one to another."""
MAX_WAITING = 5
"""How many steps' answers an instance holds for the queue to bring those steps back."""

Answers = dict[str, tuple[Generated, list[Usage]]]
answers: ContextVar[Answers] = ContextVar("answers")
"""What the running step has paid for, by `fingerprint`."""
_waiting: WeakKeyDictionary[Services, dict[str, Answers]] = WeakKeyDictionary()


def fingerprint(prompt: Prompt) -> str:
    """An answer is used again only if nothing in its prompt has changed but the time of day."""
    asked = (prompt.contents, prompt.output_tokens)
    return digest(re.sub(r"\d\d:\d\d", "", prompt.system), repr(asked))


def patiently(services: Services, key: str, run: Callable[[], None]) -> None:
    """Run the step with this key, and again if the store fails after it has paid for something."""
    waiting = _waiting.setdefault(services, {})
    token = answers.set(bought := waiting.pop(key, {}))
    try:
        for pause in PAUSES:
            try:
                return run()
            except UnavailableError:
                if not bought:
                    raise
            services.clock.sleep(pause)
        return run()
    except UnavailableError:
        waiting |= {key: bought} if bought else {}
        for oldest in list(waiting)[:-MAX_WAITING]:
            waiting.pop(oldest, None)
        raise
    finally:
        answers.reset(token)
