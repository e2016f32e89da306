"""The arguments of this agent's steps."""

from dataclasses import dataclass

from shared.arguments import Common
from shared.turns import Step


@dataclass(frozen=True)
class BookmarkArguments(Common):
    saved: bool = False
    """The step is given the reading of its link, which has just been made for it."""
    page: str = ""
    """Where a page of the list, or of a search, starts."""


def step_for(command: str, request: str = "", page: str = "") -> Step:
    return Step("1", "bookmarks", request, BookmarkArguments(command, page=page).stored())
