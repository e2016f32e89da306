"""Making a cold start shorter."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def loading() -> Iterator[None]:
    """For importing an SDK, whose many objects live as long as the process does.

    The garbage collector would walk them again and again, during the import and ever after.
    """
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
