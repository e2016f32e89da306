"""Links to viewers. Nothing here is fetched from the hosts that it names."""

import pytest

from functions.content import reading, rewriting
from infra.loopback import Response
from shared.clients.fetch import Download, StatusError
from shared.outcomes import StepError

DOCS = "docs.google.com"
REWRITTEN = {
    "liff.line.me/1454987169-1WAXAP3K/v2/article/Ab1?utm=x": "today.line.me/tw/v2/article/Ab1",
    f"{DOCS}/document/d/1a_B-c/edit?usp=sharing": f"{DOCS}/document/d/1a_B-c/export?format=docx",
    f"{DOCS}/spreadsheets/u/0/d/1aB/edit#gid=0": f"{DOCS}/spreadsheets/d/1aB/export?format=xlsx",
    f"{DOCS}/presentation/d/1aB": f"{DOCS}/presentation/d/1aB/export?format=pptx",
    "drive.google.com/file/d/1aB/view": "drive.google.com/uc?id=1aB",
    "drive.google.com/open?id=1aB": "drive.google.com/uc?id=1aB",
    "arxiv.org/abs/1706.03762v7": "arxiv.org/pdf/1706.03762v7",
    "www.arxiv.org/abs/hep-th/9901001": "arxiv.org/pdf/hep-th/9901001",
    "github.com/a/b/blob/main/docs/說明.md#L3": "raw.githubusercontent.com/a/b/main/docs/說明.md",
}


@pytest.mark.parametrize("link", REWRITTEN)
def test_rewritten(link):
    assert rewriting.readable(f"https://{link}") == f"https://{REWRITTEN[link]}"


@pytest.mark.parametrize(
    "link",
    [
        "liff.line.me/999-other/v2/article/Ab12",
        f"{DOCS}/document/d/e/2PACX-1v/pub",
        f"{DOCS}/forms/d/1aB/viewform",
        "github.com/a/b/issues/1",
        "arxiv.org.site.test/abs/1706.03762",
    ],
)
def test_left_alone(link):
    assert rewriting.readable(f"https://{link}") == f"https://{link}"


def test_words_glued_to_a_part_that_is_dropped_are_not_the_link():
    paper = "https://arxiv.org/abs/1706.03762"
    assert rewriting.same_content(f"{paper}結論呢", paper)
    assert not rewriting.same_content("https://site.test/a新機", "https://site.test/a")


def test_the_end_of_a_short_link_is_rewritten_too(web, monkeypatch):
    viewer, content = web.file("viewer"), web.file("content")
    monkeypatch.setattr(rewriting, "readable", lambda url: content if url == viewer else url)
    short = web.serve(Response(301, b"", {"Location": viewer}))
    assert reading.read_link(short, [web.url.removeprefix("http://")]).data == b"content"


@pytest.mark.parametrize(
    "answer", [StatusError(401), Download(b"Sign in", content_type="text/html")]
)
def test_a_google_file_that_is_not_shared(monkeypatch, answer):
    def fetch(url, allowed, seconds, visit, *_):
        assert visit(url).endswith("/export?format=docx")
        if isinstance(answer, Exception):
            raise answer
        return answer

    monkeypatch.setattr(reading.fetch, "fetch", fetch)
    with pytest.raises(StepError, match="not_shared"):
        reading.read_link(f"https://{DOCS}/document/d/1aB/edit", ())
