"""Files, by link and sent in LINE, from a signed webhook to the reply."""

import pytest

from shared.clients import fetch
from tests.content import samples

FILES = {
    "pdf": samples.pdf("Budget 4200"),
    "word": samples.word("預算 4200"),
    "excel": samples.excel(表=[["預算"], [4200]]),
    "powerpoint": samples.slides("預算 4200"),
    "big5 csv": "項目,金額\r\n預算,4200\r\n".encode("cp950"),
    "utf-16 text": "預算 4200".encode("utf-16"),
}


@pytest.fixture(params=["link", "file"])
def send(request, embedded, web):
    """Under a name and a type that say nothing true."""

    def send(data, person=None):
        person = person or embedded.person()
        if request.param == "link":
            return embedded.say(person, web.file(data, "application/octet-stream"))
        return embedded.send(person.file(data, "附件.dat"))

    return send


@pytest.mark.parametrize("kind", FILES)
def test_each_kind_is_summarised(embedded, send, kind):
    embedded.model.will("一份預算")
    assert "一份預算" in send(FILES[kind]).text
    assert "4200" in embedded.model.calls[0].texts[0]
    assert ("Budget" if kind == "pdf" else "預算") in embedded.model.calls[0].texts[0]


def test_a_file_can_be_asked_about_and_summarised_again(bot):
    person = bot.person()
    bot.model.will("一份預算")
    reply = bot.send(person.file(FILES["word"], "預算.docx"))
    assert "預算.docx" in reply.text
    assert "4200" in bot.tap(person, reply, bot.texts("length.detail")).text
    bot.say(person, "預算是多少？")
    assert "4200" in bot.model.calls[-1].texts[0]


def test_a_scan_is_shown_to_the_model_and_again_for_a_question(embedded, send):
    person, scan = embedded.person(), samples.pdf(samples.PICTURE)
    send(scan, person)
    embedded.say(person, "第一頁寫什麼？")
    assert [call.blobs for call in embedded.model.calls] == [[("application/pdf", scan)]] * 2


def test_an_image_goes_to_vision(send):
    assert "64×48" in send(samples.image(format="PNG")).text


def test_a_long_file_is_said_to_be_cut(embedded, send):
    embedded.model.will("摘要")
    note = embedded.texts("content.text_cut", total=44_999, lines=1, characters=40_000)
    assert note in send(b"word " * 9000).text


@pytest.mark.parametrize(
    ("data", "key"),
    [
        (samples.pdf("secret", locked=True), "locked"),
        (FILES["word"][:400], "corrupt"),
        (samples.archive({"a": "a"}), "unsupported"),
        (b"", "empty_file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_explained_without_a_model(embedded, send, data, key):
    assert embedded.texts(f"content.{key}") in send(data).text
    assert embedded.model.calls == []


def test_an_oversized_file_is_refused_by_its_stated_size(embedded):
    event = embedded.person().file(b"small", "big.pdf")
    event["message"]["fileSize"] = fetch.MAX_BYTES + 1
    assert embedded.texts("fetch.too_large", megabytes=20) in embedded.send(event).text
