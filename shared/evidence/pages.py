"""What a page's markup shows: whose it claims to be, and what its fields ask for."""

import re
from collections import defaultdict
from dataclasses import dataclass

from shared.clients.fetch import Download
from shared.evidence import claims
from shared.text.folding import fold

MAX_BYTES = 1_000_000
MAX_LABEL_CHARS = 30
BARE_PAGE_CHARS = 1500
"""The most text that a login or payment page has. On a longer page, a form may be incidental."""

# HTML's own `autocomplete` values, and the usual names and labels of such fields.
_FIELDS = {
    "card": re.compile(
        # A health, library or membership card has a number too, and its label says which it is.
        r"\bcc.?(?:num|csc)|(?<![a-z])(?<![a-z][ -])card.?(?:num|no\b)|(?:credit|debit).?card"
        r"|\bcv[vc]2?\b|(?:(?<!\w)|輸入|(?:信用|金融|銀行|簽帳)卡?)卡[號号]|背面末[三3]碼"
    ),
    "code": re.compile(
        r"one.?time.?(?:code|pass)|\botp|sms.?code|(?:簡訊|短信|動態)(?:驗證|验证|認證|密)"
        r"|(?:手機|簡訊)\w{0,3}[驗認]證碼|一次性(?:密|驗證)碼"
    ),
}
_NOT_TYPED_IN = ("hidden", "submit", "button", "checkbox", "radio", "image", "search")


@dataclass(frozen=True)
class Page:
    title: str = ""
    text: str = ""
    """All that is visible, menus included."""
    asks_for: tuple[str, ...] = ()
    """Of `card`, `code` and `password`."""
    names: str = ""
    """The institution that its title or heading names."""
    poses: bool = False
    """Whether it presents itself as that institution and as nobody else."""

    @property
    def is_bare(self) -> bool:
        return len(self.text) < BARE_PAGE_CHARS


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
    described = [fold(f"{own};{markup.labels[id]}").replace("_", " ") for id, own in markup.fields]
    asked = [kind for kind, pattern in _FIELDS.items() if any(map(pattern.search, described))]
    title, heading = markup.headings["title"], markup.headings["h1"]
    own_name = title if claims.named_in(title) else f"{title} {heading}"
    names = claims.named_in(own_name)
    poses = bool(names) and claims.is_impersonal(own_name, "card" in asked)
    asked += ["password"] * markup.has_password
    return Page(title, "\n".join(markup.texts), tuple(asked), names, poses)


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
        if tag in ("script", "style", "svg", "title", "h1", "label"):
            self._open[tag] = given.get("for") or None
        elif tag == "input" and (kind := given.get("type", "").lower()) not in _NOT_TYPED_IN:
            own = [
                given.get(n, "")[:100]
                for n in ("autocomplete", "name", "id", "placeholder", "aria-label")
            ]
            self.fields.append((given.get("id", ""), ";".join([*own, self._just_before])))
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
        if self._open.keys() & {"script", "style", "svg"} or not (text := " ".join(data.split())):
            return
        self.texts.append(text)
        for tag in self._open.keys() & {"title", "h1"}:
            self.headings[tag] = self.headings[tag] or text
        is_label = len(text) <= MAX_LABEL_CHARS and "title" not in self._open
        self._just_before = text if is_label else ""
        if is_label and (field := self._open.get("label")):
            self.labels[field] = f"{self.labels[field][:100]} {text}"
