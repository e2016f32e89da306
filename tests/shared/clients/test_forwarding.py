"""Pages that forward the reader with a meta refresh."""

import pytest

from shared.clients import forwarding
from shared.clients.fetch import Download
from tests.support.web import PARAGRAPH, Web

pytestmark = pytest.mark.bot(to="chat")


def stub(content, body=""):
    return f'<html><head><META HTTP-EQUIV=Refresh content="{content}"></head><body>{body}</body>'


@pytest.mark.parametrize(
    ("here", "page", "there"),
    [
        ("/old", stub("0;url=/new?a=1&amp;b=2"), "https://a.test/new?a=1&b=2"),
        ("/old", stub("1; URL='https://b.test/'", "網頁已搬家"), "https://b.test/"),
        ("/a/old", stub("0.5, new.html", "<![oops"), "https://a.test/a/new.html"),
        ("/", stub("0;url=index.php"), "https://a.test/index.php"),
        ("/old", stub("0;url=/?p=7"), "https://a.test/?p=7"),
        ("/gone", stub("0;url=/index.php"), None),
        ("/index.php?id=7", stub("0;url=/"), None),
        ("/gone", stub("5;url=/news", "找不到網頁"), None),
        ("/live", stub("1"), None),
        ("/live", stub("0;url=/live#top"), None),
        ("/story", stub("0;url=/no-scripts", PARAGRAPH * 10), None),
    ],
)
def test_only_a_page_that_is_there_to_forward_is_followed(here, page, there):
    download = Download(page.encode(), f"https://a.test{here}", "text/html")
    assert forwarding.target(download) == there


def test_the_page_at_the_end_is_summarised(bot, web):
    short = web.file(stub(f"0;url={web.page('終點', '捷運明年通車。')}"))
    bot.model.will("摘要")
    assert "摘要" in bot.say(bot.person(), short).text
    assert "捷運明年通車" in bot.model.sent()


def test_forwarding_is_counted_and_guarded_like_a_redirect(bot, web):
    web.file(stub("0;url=/ping"), path="/pong")
    loop = web.file(stub("0;url=/pong"), path="/ping")
    assert bot.texts("fetch.redirects") in bot.say(bot.person(), loop).text

    private = Web()
    with private.server:
        way_in = web.file(stub(f"0;url={private.page('內網')}"))
        assert bot.texts("fetch.private") in bot.say(bot.person(), way_in).text
    assert private.requests == []
