"""Mail, saved pages and contact cards, as the programs that people use write them."""

import quopri
from email.message import EmailMessage

import pytest

from functions.content.parsing import parse
from shared.clients.fetch import Download
from tests.functions.content.office import notes, read
from tests.support import samples

WORDS = "集合時間改為 1 月 9 日早上 6:40，尾款 8,600 元。"
MARKDOWN = "<table><tr><td>版本 2.1</td></tr></table>\n\n當 qty<min 且 price>100 時不打折。"


def mail(text=WORDS, **content):
    message = EmailMessage()
    message["From"], message["To"] = "測試旅行社 <a@example.com>", "b@example.com"
    message["Subject"] = "出發時間異動"
    message.set_content(text, **content)
    return message


@pytest.mark.parametrize("name", ["a.eml", "a.txt", ""])
@pytest.mark.parametrize("charset", ["utf-8", "big5"])
@pytest.mark.parametrize("encoding", ["base64", "quoted-printable", "8bit"])
def test_a_mail_in_any_encoding(encoding, charset, name):
    data = mail(cte=encoding, charset=charset).as_bytes()
    for saved in (
        data,
        data.replace(b"\n", b"\r\n"),
        b"\xef\xbb\xbf\n" + data,
        data.replace(b"\n", b"\r"),
    ):
        reading = read(saved, name)
        assert reading.title == "出發時間異動"
        assert reading.text.startswith("From: 測試旅行社 <a@example.com>\n")
        assert reading.text.endswith(f"\n\n{WORDS}")


def test_a_mail_labelled_big5_with_a_character_that_only_windows_has():
    data = b"MIME-Version: 1.0\nContent-Type: text/plain; charset=big5\n\n"
    assert read(data + "請到恒春鎮裏面的碁石館".encode("cp950")).text == "請到恒春鎮裏面的碁石館"


def test_an_html_mail_is_read_whole_and_once_with_where_its_links_lead():
    message = mail("請用支援 HTML 的軟體閱讀。")
    html = "<p>請先登入。</p><footer><a href='https://pay.example/x'>www.bank.example</a></footer>"
    message.add_alternative(html, subtype="html")
    body = read(message.as_bytes()).text.partition("\n\n")[2]
    assert body == "請先登入。\nwww.bank.example (pay.example)"


def test_attachments_are_read_shown_or_counted():
    message = mail()
    files = {
        "地圖.png": samples.image(size=(300, 200), format="PNG"),
        "行程.docx": samples.word("第二天去日月潭"),
        "帳單.pdf": samples.pdf("secret", locked=True),
    }
    for name, data in files.items():
        message.add_attachment(data, "application", "octet-stream", filename=name)
    message.add_attachment(mail("原訂 7:00 集合。"))
    reading = read(message.as_bytes())
    assert [line for line in reading.text.partition(WORDS)[2].splitlines() if line][:7] == [
        *("[attachment: 地圖.png]", "[picture 1]", "[attachment: 行程.docx]", "第二天去日月潭"),
        *("[attachment: 帳單.pdf]", "[picture or object, not read]", "[attached mail]"),
    ]
    assert reading.text.endswith("原訂 7:00 集合。")
    assert len(reading.pictures) == 1 and "not read: 1" in notes(reading)


def test_a_mailbox_gives_every_mail():
    data = b"".join(mail(each).as_bytes(unixfrom=True) + b"\n" for each in ("第一封", "第二封"))
    assert [read(data, "a.mbox").text.count(each) for each in ("第一封", "第二封")] == [1, 1]


def test_a_note_that_starts_like_a_mail_stays_as_it_is():
    text = "From: 媽媽\nTo: 小明\n\n電費=3D 記得繳"
    assert read(text.encode(), "a.txt").text == text


@pytest.mark.parametrize("name", ["公告.mht", "公告.mhtml", "公告.doc"])
def test_a_page_saved_as_one_file(name):
    saved = EmailMessage()
    html = f"<nav><a href=/>首頁</a></nav><p>{WORDS}</p>"
    saved.add_related(html, "html", cte="quoted-printable", headers=["Content-Location: a.htm"])
    saved.add_related("p{color:red}", "css")
    saved["MIME-Version"] = "1.0"
    for data in (saved.as_bytes(), saved.as_bytes().replace(b"=\n", b"= \n")):
        assert read(data, name).text == WORDS


@pytest.mark.parametrize("charset", ["UTF-8", "BIG5"])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_contact_card_from_a_phone(charset, end):
    note = quopri.encodestring(WORDS.encode(charset) * 2).decode()
    card = (
        f"BEGIN:VCARD\nNOTE;CHARSET={charset};ENCODING=QUOTED-PRINTABLE:{note}\n"
        "PHOTO;ENCODING=BASE64;JPEG:/9j/4AAQ==\n SkZJRg\n\nTEL;CELL:0900-000-000\nEND:VCARD"
    )
    reading = read(card.replace("\n", end).encode(), "a.vcf")
    assert reading.text == f"BEGIN:VCARD\nNOTE:{WORDS * 2}\nTEL;CELL:0900-000-000\nEND:VCARD"
    assert "not read: 1" in notes(reading)


def test_a_calendar_entry_folded_inside_a_character():
    line = r"DESCRIPTION:尾款 8\,600 元\n請準時".encode()
    data = b"BEGIN:VCALENDAR\r\n" + line[:13] + b"\r\n " + line[13:] + b"\r\nEND:VCALENDAR"
    assert "DESCRIPTION:尾款 8,600 元\n  請準時" in read(data, "a.ics").text


@pytest.mark.parametrize(
    ("name", "kind"),
    [("a.md", ""), ("A.MARKDOWN", "text/plain"), ("a.txt", ""), ("a", "text/markdown")],
)
def test_markdown_that_starts_with_a_tag_is_not_a_page(name, kind):
    assert parse(Download(MARKDOWN.encode(), content_type=kind, name=name)).text == MARKDOWN


def test_a_site_may_show_a_markdown_file_as_a_page():
    html = b"<!doctype html><p>Read me</p>"
    assert parse(Download(html, "https://site.test/README.md", "text/html")).text == "Read me"
