"""Printing text that came from a page, a model or a user."""

import re

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def show(text: str) -> None:
    """Control characters are dropped, since they would drive the terminal."""
    print(_CONTROL.sub("", text), flush=True)
