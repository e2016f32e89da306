"""A chat's library. Other functions use it through `kinds.library` and `kinds.search`."""

from functions.bookmarks.kinds.documents import Cells, Document, Part

__all__ = ["Cells", "Document", "Part"]
