"""What a page's markup shows: whose it claims to be, and what its fields ask for."""

import re
from collections import defaultdict
from dataclasses import dataclass

from shared.clients.fetch import Download
from shared.evidence.institutions import Institution, institutions
from shared.text.folding import fold

MAX_BYTES = 1_000_000
MAX_LABEL_CHARS = 30
MAX_TITLE_REST_CHARS = 14

# HTML's own `autocomplete` values, and the usual names and labels of such fields.
_FIELDS = {
    "card": re.compile(
        r"\bcc.?(?:num|csc)|(?<!gift.)(?<!gift)card.?(?:num|no\b)|\bcv[vc]2?\b"
        r"|(?<!會員)(?<!悠遊)卡[號号]|信用卡[號号]|背面末[三3]碼"
    ),
    "code": re.compile(
        r"one.?time.?(?:code|pass)|\botp|sms.?code|(?:簡訊|短信|動態)(?:驗證|验证|認證|密)"
    ),
}
_NOT_TYPED_IN = ("hidden", "submit", "button", "checkbox", "radio", "image", "search")
_TITLE_BREAK = re.compile(r"[|_–—:·»]|\s-\s|(?<![a-z])-|-(?![a-z])")
_AFTER_A_NAME = re.compile(r"商業|網路|行動|銀行|股份有限|公司|全球資訊網|官方網站|官網|bank")


@dataclass(frozen=True)
class Page:
    title: str = ""
    text: str = ""
    """All that is visible, menus included."""
    asks_for: tuple[str, ...] = ()
    """Of `card`, `code` and `password`."""
    claims: Institution | None = None


def read(download: Download) -> Page:
    """Empty for anything but HTML."""
    if "html" not in download.content_type or b"<" not in download.data[:MAX_BYTES]:
        return Page()
    import lxml.etree
    from bs4 import UnicodeDammit

    data = download.data
    if len(data) > MAX_BYTES:  # Cut at a tag, since half a character would spoil the decoding.
        data = data[: data.rfind(b"<", 0, MAX_BYTES) + 1]
    declared = [download.charset] if download.charset else []
    markup = _Markup()
    html = UnicodeDammit(data, user_encodings=declared, is_html=True).unicode_markup or ""
    parser = lxml.etree.HTMLParser(target=markup, encoding="utf-8")
    parser.feed(html.encode(errors="replace"))
    parser.close()
    described = [fold(f"{own} {markup.labels[id]}").replace("_", " ") for id, own in markup.fields]
    asked = [kind for kind, pattern in _FIELDS.items() if any(map(pattern.search, described))]
    title = markup.headings["title"].strip()
    return Page(
        title,
        "\n".join(markup.texts),
        (*asked, *["password"] * markup.has_password),
        _claimed(title) or _claimed(markup.headings["h1"], exactly=bool(title)),
    )


def _claimed(title: str, exactly: bool = False) -> Institution | None:
    """The institution that a title claims to be. A mere mention, as in a headline, is no claim."""
    parts = ["".join(part.split()) for part in _TITLE_BREAK.split(fold(title[:200]))]
    for institution in institutions():
        for name in ("".join(fold(each).split()) for each in institution.names):
            for rest in (part[len(name) :] for part in parts if part.startswith(name)):
                short = len(parts) == 1 and len(rest) <= MAX_TITLE_REST_CHARS
                if (short and not exactly) or not _AFTER_A_NAME.sub("", rest):
                    return institution
    return None


class _Markup:
    """A target for lxml's parser, which then builds no tree."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self.texts: list[str] = []
        self.headings: dict[str, str] = defaultdict(str)
        """The first text in a `title`, and in an `h1`."""
        self.fields: list[tuple[str, str]] = []
        """Each one's id, and all that describes it."""
        self.labels: dict[str | None, str] = defaultdict(str)
        """By the id of the field."""
        self.has_password = False
        self._open: dict[str, str | None] = {}
        self._just_before = ""

    def start(self, tag: str, given: dict[str, str]) -> None:
        self.close()
        if tag in ("script", "style", "title", "h1", "label"):
            self._open[tag] = given.get("for") or None
        elif tag == "input" and (kind := given.get("type", "").lower()) not in _NOT_TYPED_IN:
            own = [
                given.get(n, "")[:100]
                for n in ("autocomplete", "name", "id", "placeholder", "aria-label")
            ]
            self.fields.append((given.get("id", ""), " ".join([*own, self._just_before])))
            self.has_password |= kind == "password"
            self._just_before = ""

    def end(self, tag: str) -> None:
        self.close()
        self._open.pop(tag, None)

    def data(self, piece: str) -> None:
        self._pieces.append(piece)

    def close(self) -> None:
        """Ends the text since the last tag."""
        data, self._pieces = "".join(self._pieces), []
        if self._open.keys() & {"script", "style"} or not (text := " ".join(data.split())):
            return
        self.texts.append(text)
        for tag in self._open.keys() & {"title", "h1"}:
            self.headings[tag] = self.headings[tag] or text
        is_label = len(text) <= MAX_LABEL_CHARS and "title" not in self._open
        self._just_before = text if is_label else ""
        if is_label and (field := self._open.get("label")):
            self.labels[field] = f"{self.labels[field][:100]} {text}"
