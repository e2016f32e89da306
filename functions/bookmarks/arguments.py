"""The arguments of this agent's steps."""

from dataclasses import dataclass

from shared.arguments import Common
from shared.turns import Step


@dataclass(frozen=True)
class BookmarkArguments(Common):
    saved: bool = False
    """The step is given the reading of its link, so it need not look for one."""
    page: str = ""
    """Where a page of the list, or of a search, starts."""
    related: tuple[str, ...] = ()
    """Other words for a search to match."""


def step_for(
    command: str, request: str = "", page: str = "", related: tuple[str, ...] = ()
) -> Step:
    return Step(
        "1", "bookmarks", request, BookmarkArguments(command, page=page, related=related).stored()
    )
