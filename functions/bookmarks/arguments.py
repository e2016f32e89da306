"""The arguments of this agent's steps."""

from dataclasses import dataclass

from shared.arguments import Common
from shared.turns import Step


@dataclass(frozen=True)
class BookmarkArguments(Common):
    saved: bool = False
    """The link is stored already, and this step only adds its summary."""
    before: str = ""
    """The cursor that a page of bookmarks starts after."""


def step_for(command: str, request: str = "", before: str = "") -> Step:
    return Step("1", "bookmarks", request, BookmarkArguments(command, before=before).stored())
