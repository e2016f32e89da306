"""Files, by link and sent in LINE, from a signed webhook to the reply."""

import pytest

from shared.clients import fetch
from tests.support import samples

pytestmark = pytest.mark.bot(to="chat")

FILES = {
    "pdf": samples.pdf("Budget 4200"),
    "word": samples.word("預算 4200"),
    "excel": samples.excel(表=[["預算"], [4200]]),
    "powerpoint": samples.slides("預算 4200"),
    "big5 csv": "項目,金額\r\n預算,4200\r\n".encode("cp950"),
    "utf-16 text": "預算 4200".encode("utf-16"),
}


@pytest.fixture(params=["link", "file"])
def send(request, bot, web):
    """Under a name and a type that say nothing true."""

    def send(data, person=None):
        person = person or bot.person()
        if request.param == "link":
            return bot.say(person, web.file(data, "application/octet-stream"))
        return bot.send(person.file(data, "附件.dat"))

    return send


@pytest.mark.parametrize("kind", FILES)
def test_each_kind_is_summarised(bot, send, kind):
    bot.model.will("一份預算")
    assert "一份預算" in send(FILES[kind]).text
    assert "4200" in bot.model.calls[0].texts[0]
    assert ("Budget" if kind == "pdf" else "預算") in bot.model.calls[0].texts[0]


def test_a_file_can_be_asked_about_and_summarised_again(bot):
    person = bot.person()
    bot.model.will("一份預算", "詳細的預算", "四千二")
    reply = bot.send(person.file(FILES["word"], "預算.docx"))
    assert "預算.docx" in reply.text
    assert "詳細的預算" in bot.tap(person, reply, bot.texts("length.detail")).text
    assert "4200" in bot.model.calls[-1].texts[0]
    bot.say(person, "預算是多少？")
    assert "4200" in bot.model.calls[-1].texts[0]


def test_a_scan_is_shown_to_the_model_and_again_for_a_question(bot, send):
    bot.model.will("一份掃描檔", "看不清楚")
    person, scan = bot.person(), samples.pdf(samples.PICTURE)
    send(scan, person)
    bot.say(person, "第一頁寫什麼？")
    assert [call.blobs for call in bot.model.calls] == [[("application/pdf", scan)]] * 2


def test_an_image_goes_to_vision(bot, send):
    bot.model.will("一張圖")
    assert "一張圖" in send(samples.image(format="PNG")).text
    ((_, shown),) = bot.model.calls[0].blobs
    assert samples.opened(shown).size == (64, 48)


def test_a_long_file_is_said_to_be_cut(bot, send):
    bot.model.will("摘要")
    note = bot.texts("content.text_cut", total=44_999, lines=1, characters=40_000)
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
def test_a_bad_file_is_explained_without_a_model(bot, send, data, key):
    assert bot.texts(f"content.{key}") in send(data).text
    assert bot.model.calls == []


def test_an_oversized_file_is_refused_by_its_stated_size(bot):
    event = bot.person().file(b"small", "big.pdf")
    event["message"]["fileSize"] = fetch.MAX_BYTES + 1
    assert bot.texts("fetch.too_large", megabytes=20) in bot.send(event).text
