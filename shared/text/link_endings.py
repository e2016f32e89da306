"""Where a link ends when words follow it with no space between.

A path that is too long gives a 404, after which the other reading is tried. One that is too short
may give the wrong page. So the words are cut off first only when they are plainly the user's.
"""

import re

from shared.text.addresses import is_youtube

_SENTENCE_END = ".,;:!?'*|~^"
_TO_THE_BOT = re.compile(
    "[幫帮](?:我|忙)|[請请][問问幫帮摘你]|麻[煩烦][你幫帮摘]|[這这]篇|在[講讲說说]什|你[覺觉]得"
)
_COULD_BE_A_TITLE = re.compile(
    "可以|[這这][個个是則则部在]|摘要|[總总][結结]|重[點点]|翻[譯译成]|是什[麼么]|是真的|看一下"
    "|[謝谢]{2}|麻[煩烦]|然[後后]|[順顺]便|另外|[裡里]面|的(?:[內内]容|重[點点])|[和跟與与]$|[還还]有$"
)
_CONJUNCTION = re.compile("(?:[和跟與与及或]|[還还]有|以及)$")
_CLAUSE = re.compile(r"[，、：！？；][0-9A-Za-z\u3041-\u30ff\u3400-\u9fff][\w/.%=&?-]*(?<![.?])")
_GLUED = re.compile(r"(?<=[A-Za-z0-9)])(?:[.:]?[(\[]?[\u2e80-\uffff]|,[A-Za-z]+$)")
_COMPLETE = re.compile(
    r"(?:\.(?:s?html?|php|aspx?|pdf|docx?|xlsx?|pptx?|txt|csv)|[?&](\w+)=[!-%'-~]+)$"
)
_SEARCHES = {"q", "query", "search", "search_query", "keyword", "keywords", "kw", "s", "p", "title"}


def readings(origin: str, path: str, after: str, *, before_a_link: bool) -> tuple[str, str | None]:
    """The likelier path, and the other possible one. `after` runs up to the next link."""
    last_part = max(path.rfind("/"), path.rfind("="), 0)
    glued = _GLUED.search(path, last_part)
    if glued and _is_sure_to_end(origin, path, glued.start()):
        return path[: glued.start()], path
    if words := _TO_THE_BOT.search(path) or (
        before_a_link and not after and _CONJUNCTION.search(path)
    ):
        return without_punctuation(path[: words.start()]), path
    if more := _rest_of_title(path, after):
        # In the middle of a sentence, a comma is likelier to be the sentence's.
        rest = after[len(more) :]
        ends = rest[:1].isspace() or (not rest and not before_a_link)
        return (path + more, path) if ends else (path, path + more)
    if glued:
        return path, path[: glued.start()]
    # After a separator, as in /wiki/摘要, the Chinese may be all there is of the name.
    words = _COULD_BE_A_TITLE.search(path, last_part)
    return path, path[: words.start()] if words else None


def _rest_of_title(path: str, after: str) -> str:
    """A Chinese title may go on past a comma, as in /wiki/你好，世界."""
    more = ""
    while not path[-1:].isascii() and (clause := _CLAUSE.match(after, len(more))):
        if _TO_THE_BOT.search(clause[0]) or _COULD_BE_A_TITLE.search(clause[0]):
            break
        more += clause[0]
    return more


def without_punctuation(path: str) -> str:
    return path.rstrip(_SENTENCE_END)


def _is_sure_to_end(origin: str, path: str, at: int) -> bool:
    """Whether the link certainly ends at `at`.

    It does before everyday words or a bracketed remark, and after a file extension or a query's id.
    """
    rest = path[at:].lstrip(".:")
    aside = rest.startswith(("(", "[", "（")) and rest.endswith((")", "]", "）"))
    if aside or _TO_THE_BOT.match(rest) or _COULD_BE_A_TITLE.match(rest):
        return True
    if rest.isascii():
        return False
    if complete := _COMPLETE.search(path, max(at - 500, 0), at):
        return complete[1] not in _SEARCHES
    return is_youtube(origin) and "search_query" not in path
