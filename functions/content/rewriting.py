"""Links to apps and viewers, rewritten to the address of their content."""

import re

from shared.text import links

_GOOGLE_FORMATS = {"document": "docx", "spreadsheets": "xlsx", "presentation": "pptx"}


def readable(url: str) -> str:
    def match(pattern: str) -> re.Match[str] | None:
        return re.match(rf"https?://(?:www\.)?{pattern}", url, re.IGNORECASE | re.ASCII)

    if found := match(r"liff\.line\.me/1454987169-1WAXAP3K/(v[23]/article/\w+)"):
        return f"https://today.line.me/tw/{found[1]}"
    if found := match(
        r"docs\.google\.com/(document|spreadsheets|presentation)/(?:u/\d+/)?d/([\w-]{2,})"
    ):
        kind = found[1].lower()
        return f"https://docs.google.com/{kind}/d/{found[2]}/export?format={_GOOGLE_FORMATS[kind]}"
    if found := match(r"drive\.google\.com/(?:file/(?:u/\d+/)?d/|open\?id=)([\w-]+)"):
        return f"https://drive.google.com/uc?id={found[1]}"
    if found := match(r"arxiv\.org/abs/(\d{4}\.\d{4,5}(?:v\d+)?|[a-z.-]+/\d{7}(?:v\d+)?)"):
        return f"https://arxiv.org/pdf/{found[1]}"
    if found := match(r"github\.com/([\w.-]+/[\w.-]+)/blob/([^?#]+)"):
        return f"https://raw.githubusercontent.com/{found[1]}/{found[2]}"
    return url


def is_google_file(url: str) -> bool:
    """Whether an address from `readable` downloads a file from Google Docs or Drive."""
    return bool(re.match(r"https://(?:docs\.google\.com/.*/export|drive\.google\.com/uc)\?", url))


def same_content(one: str, other: str) -> bool:
    """Whether two links differ only in a part that is never sent to a server."""
    if video := links.youtube_id(one):
        return video == links.youtube_id(other)
    return readable(one) == readable(other)
