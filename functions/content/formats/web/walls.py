"""Pages that answer 200 but are not the content: logins, challenges, error pages, empty shells.

An article can be about any of these, so words alone prove nothing. A page is a wall if it is
short and its heading is nothing but such words, or if little is left once they are taken out.
Sizes are in UTF-8 bytes, in which Chinese and English say about as much.
"""

import re
from urllib.parse import urlsplit

from functions.content.formats.web.pages import Page
from functions.content.reading import Omission, Reading, UnreadableError
from shared.outcomes import StepError
from shared.text import links

SHORT_PAGE_BYTES = 1200
LOGIN_FORM_BYTES = 3000
LITTLE_BYTES = 100
SHELL_BYTES = 40
LONG_TABLE_ROWS = 500


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


_LOGIN_PATH = _any(r"/(?:log-?in|sign[_-]?in|servicelogin|authwall|ask/over18)(?:[/.]|$)")
_LOGIN_HEADING = _any(
    r"(?:會員|会员|請先?|请先?)?(?:登入|登录)(?:[或/／ ]*(?:註冊|注册)|會員|帳號)?",
    r"(?:log|sign) ?(?:in|into)(?: or sign ?up| required| to [\w.]+| to your account)?",
)
_LOGIN_PROMPT = _any(
    r"[請请]先?登[入录](?:會員|帳號)?(?=[。！!\n]|$)",
    r"登[入录](?:會員)?(?:後|后|以|即可|才能)+(?:繼續|继续|查看|瀏覽|浏览|閱讀|阅读|觀看)",
    r"(?:log ?in|sign ?in|subscribe) to (?:continue|view|read|see|keep reading)",
    r"you (?:must|need to) (?:be logged|log|sign) in",
)
_CHALLENGE = _any(
    r"just a moment|attention required|access denied|are you a (?:robot|human)|請稍候",
    r"verify(?:ing)? (?:that )?you are (?:a )?human|checking your browser|security check",
    r"(?:enable|requires?|turn on) javascript|javascript is (?:disabled|required|not available)",
    r"(?:啟用|開啟|启用|开启) ?javascript|^\W*(?:loading|redirecting|載入中)\W*$",
)
_ERROR = _any(
    r"(?:page|file|article) (?:was )?not found|service (?:temporarily )?unavailable",
    r"internal server error|bad gateway|gateway time-?out",
    r"(?:page|content)[\w ']{0,30} (?:does not exist|doesn't exist|(?:cannot|could not) be found"
    r"|is(?:n't| not| no longer) available)",
    r"找不到(?:此|該|這個|您要的)?(?:網頁|頁面|文章)",
    r"(?:網頁|頁面|页面|文章)(?:不存在|已經?被?(?:移除|刪除|删除|下架))",
)
_ERROR_HEADING = _any(
    r"40[34]|(?:http|error)\W*[45]\d\d",
    rf"(?:http |error )?[45]\d\d\W*(?:error|not found|forbidden|錯誤|{_ERROR.pattern})",
    rf"(?:(?:oops|sorry|很?抱歉)\W*)?(?:{_ERROR.pattern}|not found|forbidden|error|(?:系統)?錯誤)",
)
_SITE_NAME_MARK = re.compile(r" [-–—•·»] |[|｜]|::")
_SENTENCE = re.compile(r"[^\n。！？.!?]+[\n。！？.!?]*")
_PREVIEW = Omission("content.preview_only")
_PREVIEW_HOSTS = re.compile(r"(?:www\.)?(?:threads\.(?:net|com)|instagram\.com)")


def content_of(page: Page, url: str) -> Reading:
    """Raises unless the page has something to summarise."""
    if _is_login_page(page, url):
        raise StepError("content.login")
    if _PREVIEW_HOSTS.fullmatch(links.host(url)) and page.description:
        return Reading(page.title, page.description, page.dated, (_PREVIEW,))
    reading = Reading(page.title, page.text, page.dated)
    if page.table_rows > LONG_TABLE_ROWS:
        reading = reading.with_omission(Omission("content.table_cut", rows=page.table_rows))
    elif page.cut:
        reading = reading.with_omission(Omission("content.size_cut"))
    if _size(page.text) >= SHORT_PAGE_BYTES:
        return reading
    if _has_heading(page, _ERROR_HEADING) or _says_only(page, _ERROR):
        raise StepError("content.error_page")
    if _says_only(page, _LOGIN_PROMPT):
        raise StepError("content.login")
    if _has_heading(page, _CHALLENGE) or _says_only(page, _CHALLENGE) or _is_shell(page):
        raise StepError("content.too_complex") if page.cut else UnreadableError("content.empty")
    last_line = page.text.strip().rpartition("\n")[2]
    return reading.with_omission(_PREVIEW) if _LOGIN_PROMPT.search(last_line) else reading


def _is_login_page(page: Page, url: str) -> bool:
    """Many sites have a password field on every page, so that is never enough."""
    by_path, by_heading = (
        bool(_LOGIN_PATH.search(urlsplit(url).path)),
        _has_heading(page, _LOGIN_HEADING),
    )
    signs = by_path + by_heading + page.asks_for_password
    if signs > 1:
        return _size(page.text) < LOGIN_FORM_BYTES
    if page.asks_for_password:
        return _size(page.text) < SHELL_BYTES
    return signs == 1 and _size(page.text) < SHORT_PAGE_BYTES / 2


def _has_heading(page: Page, words: re.Pattern[str]) -> bool:
    headings = [*_SITE_NAME_MARK.split(page.title), page.text.partition("\n")[0][:200]]
    return any(words.fullmatch(heading.strip("# \t\n.…!！。?")) for heading in headings)


def _says_only(page: Page, words: re.Pattern[str]) -> bool:
    """Whether the page has little but these words, outside a headline or a long sentence."""
    headline, _, story = page.text.partition("\n")
    sentences = _SENTENCE.findall(story if story and headline in page.title else page.text)
    rest = [each for each in sentences if not words.search(each) or _size(each) > LITTLE_BYTES]
    return len(rest) < len(sentences) and _size("".join(rest)) < LITTLE_BYTES


def _is_shell(page: Page) -> bool:
    """Whether scripts would fill the page in. Without scripts, a few words are all there is."""
    text = page.text.strip()
    inside = _size(text.removeprefix(page.title)) - page.footer_bytes
    return not text or (page.has_scripts and inside < SHELL_BYTES)


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))
