"""Pages that answer 200 but are not the content: logins, challenges, error pages, empty shells."""

import re
from urllib.parse import urlsplit

from functions.content.pages import Page
from shared.outcomes import StepError
from shared.routing import links

SHORT_PAGE_CHARS = 600
"""A longer page is an article, even if it is about logins or errors."""
MIN_TEXT_CHARS = 20

_LOGIN_PATH = re.compile(
    r"/(?:log-?in|sign_?-?in|servicelogin|ask/over18)(?:[/.]|$)", re.IGNORECASE
)
_LOGIN_TITLE = re.compile(
    r"^\W*(?:會員)?(?:登入|登录|log ?in|sign ?in)\s*(?:$|[-|•·–—]|to\b|or\b)", re.IGNORECASE
)
_LOGIN_TEXT = re.compile(
    r"請先?登入|登入後(?:才能|即可|繼續)|登入以繼續|请先?登录"
    r"|(?:log|sign) ?in to (?:continue|view|read|see)"
    r"|must (?:be logged|log|sign) in",
    re.IGNORECASE,
)
_CHALLENGE = re.compile(
    r"just a moment|attention required|access denied|are you a robot"
    r"|verify (?:that )?you are human"
    r"|checking your browser|(?:enable|requires?|turn on) javascript"
    r"|javascript is (?:disabled|required)"
    r"|(?:啟用|開啟|启用) ?javascript|^\W*(?:loading|載入中)\W*$",
    re.IGNORECASE,
)
_ERROR_TITLE = re.compile(
    r"^\W*(?:error\W*)?(?:40[034]|50[0234])(?:\s*$|\s*[-|:–—]"
    r"|\s+(?:not|error|page|forbidden|bad|service|internal|gateway))"
    r"|(?:page|file) not found|^\W*(?:not found|error)\s*(?:$|[-|])"
    r"|service unavailable|internal server error"
    r"|找不到(?:此|該|這個)?(?:網頁|頁面|文章)|(?:網頁|頁面|文章)(?:不存在|已(?:被)?(?:移除|刪除|下架))|页面不存在",
    re.IGNORECASE,
)
_PREVIEW_HOSTS = re.compile(r"(?:www\.)?(?:threads\.(?:net|com)|instagram\.com)")


class UnreadableError(StepError):
    """The page refused us or needs scripts. Gemini's URL context may still get through."""


def check(page: Page, url: str) -> str:
    """Raise unless the page is content. For a post that shows only its preview, return that."""
    short = len(page.text) < SHORT_PAGE_CHARS
    path = urlsplit(url).path
    at_login = _LOGIN_PATH.search(path) or _LOGIN_TITLE.search(page.title)
    if at_login and (short or page.asks_for_password):
        raise StepError("content.login")
    if _PREVIEW_HOSTS.fullmatch(links.host(url)) and page.description:
        return page.description
    if not short:
        return ""
    if _ERROR_TITLE.search(page.title) or _ERROR_TITLE.search(page.text[:60]):
        raise StepError("content.error_page")
    if _CHALLENGE.search(page.title) or _CHALLENGE.search(page.text):
        raise UnreadableError("content.empty")
    if _LOGIN_TEXT.search(page.text) or (page.asks_for_password and len(page.text) < 200):
        raise StepError("content.login")
    if len(page.text) < MIN_TEXT_CHARS:
        raise UnreadableError("content.empty")
    return ""
