"""Files, told apart by their bytes, and `fanline extract`."""

import codecs
import json
import os
import subprocess
import sys

import pytest

from functions.content.parsing import parse
from functions.content.reading import MAX_CHARS
from shared.clients.fetch import Download
from shared.media import downloads
from shared.outcomes import StepError
from shared.text.truncation import MIDDLE_LEFT_OUT
from shared.texts import Texts
from tests.support import samples
from tests.support.bot import clean_environment
from tests.support.samples import PICTURE, pdf

TABLE = "品名,數量\n蘋果,3\n香蕉,12"
FULL_PAGE = "\n".join(["The quick brown fox jumps over the lazy dog again."] * 40)


def read(data, name="file"):
    return parse(Download(data, name=name))


@pytest.mark.parametrize("name", ["a.csv", "a.txt", "a.xls", "a.pdf", "a.html", ""])
@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp950"])
def test_text_in_any_encoding_under_any_name(codec, name):
    assert read(TABLE.encode(codec), name).text == TABLE


@pytest.mark.parametrize(
    "data",
    [
        TABLE.replace("\n", "\r\n").encode(),
        TABLE.replace("\n", "\r").encode(),
        codecs.BOM_UTF16_BE + TABLE.encode("utf-16-be"),
        codecs.BOM_UTF8 * 2 + TABLE.encode(),
        TABLE.encode() + b"\r\n\x1a",
        TABLE.encode() + bytes(99),
        TABLE.replace("\n", "  \n").encode(),
        TABLE.replace("蘋果", "蘋\0果").encode(),
        TABLE.replace("蘋果", "\x1b[32m蘋果\x1b[0m").encode(),
    ],
)
def test_line_ends_marks_and_padding(data):
    assert read(data).text == TABLE


@pytest.mark.parametrize(
    "text",
    [
        "<p align=center>Logo</p>\n\n# Read me",
        "<!-- generated -->\n# Notes\nif a < b",
        '<?xml version="1.0"?>\n<price>3</price>',
        "GIF89a is an image format",
        "OggS starts an Ogg page",
    ],
)
def test_text_that_starts_like_something_else(text):
    assert downloads.agent_for(text.encode()) == "content"
    assert read(text.encode(), "notes.md").text == text


def test_office_files_whatever_they_are_called():
    assert read(samples.word("第一段", "第二段"), "a.txt").text == "第一段\n\n第二段"
    assert (
        read(samples.slides("封面", "結論"), "a.zip").text
        == "[slide 1]\n\n封面\n\n[slide 2]\n\n結論"
    )
    assert read(rb"{\rtf1\ansi Hello}", "a.doc").text == "Hello"


def test_every_sheet_is_read_with_dates_and_percentages_as_shown():
    book = samples.excel(銷售=[["日期", "比率"], [(46027, 14), (0.25, 9)]], 備註=[["欄"], ["缺貨"]])
    text = read(book).text
    assert "| 2026-01-05 | 25% |" in text
    assert text.index("銷售") < text.index("備註") < text.index("缺貨")


def test_a_table_exported_as_html_and_named_xls():
    html = "<table><tr><td>品名</td><td>數量</td></tr><tr><td>蘋果</td><td>3</td></tr></table>"
    assert "| 蘋果 | 3 |" in read(html.encode("cp950"), "報表.xls").text


def test_a_pdf_with_text():
    reading = read(pdf("one\ntwo", "three"), "a.bin")
    assert (reading.title, reading.text, reading.scanned) == ("a.bin", "one\ntwo\n\nthree", False)


def test_a_pdf_with_any_scanned_page_is_shown_to_the_model():
    assert read(pdf(FULL_PAGE, PICTURE)).scanned


def test_a_tables_first_empty_cell_stays():
    assert read("\t一月\n收入\t3".encode()).text == "\t一月\n收入\t3"


def test_a_long_chat_export_keeps_its_latest_messages_and_both_user_and_model_are_told():
    messages = [f"10:00\t甲\t第 {number} 則訊息" for number in range(9000)]
    reading = read("\r\n".join(messages).encode())
    start, end = (part.splitlines() for part in reading.text.split(f"\n{MIDDLE_LEFT_OUT}\n"))
    assert (start, end) == (messages[: len(start)], messages[-len(end) :])
    assert MAX_CHARS - 100 < len(reading.text) <= MAX_CHARS
    (note,) = reading.notes(Texts("en"))
    assert "in 9,000 lines" in note
    assert note in reading.for_model


def test_one_long_line_is_not_cut_inside_a_number():
    assert set(read(b"1234567 " * 9000).text.replace(MIDDLE_LEFT_OUT, "").split()) == {"1234567"}


BAD = {
    "locked pdf": (pdf("secret", locked=True), "locked"),
    "locked office": (samples.locked_office(), "locked"),
    "half a pdf": (pdf("text")[:200], "corrupt"),
    "half a docx": (samples.word("text")[:400], "corrupt"),
    "long scan": (pdf(*[PICTURE] * 101), "scan_too_long"),
    "zip": (samples.archive({"a.txt": "a"}), "unsupported"),
    "program": (b"\x7fELF\x02\x01\x01" + bytes(range(256)) * 9, "unsupported"),
    "nothing": (b"", "empty_file"),
    "blank": (b" \r\n", "empty_file"),
    "blank docx": (samples.word(), "empty_file"),
}


@pytest.mark.parametrize("name", BAD)
def test_a_file_that_cannot_be_read_has_its_cause_named(name):
    data, key = BAD[name]
    with pytest.raises(StepError) as raised:
        read(data)
    assert raised.value.key == f"content.{key}"


def test_extract_prints_a_line_for_each_source(tmp_path, web):
    (tmp_path / "表.csv").write_bytes(TABLE.encode("cp950"))
    (tmp_path / "a.jpg").write_bytes(samples.image())
    sources = ["表.csv", "missing.txt", "a.jpg", web.page("標題", "內文。"), f"{web.url}/none"]
    done = subprocess.run(
        [sys.executable, "-m", "infra", "extract", "--json", *sources],
        env=clean_environment(
            **web.settings,
            FANLINE_LANGUAGE="en",
            PYTHONIOENCODING="ascii",
            PYTHONPATH=os.pathsep.join(sys.path),
        ),
        cwd=tmp_path,
        capture_output=True,
    )
    table, missing, photo, page, gone = map(json.loads, done.stdout.splitlines())
    assert table == {"source": "表.csv", "title": "表.csv", "text": TABLE}
    assert missing["error"] == "No such file or directory"
    assert "as they are" in photo["error"]
    assert (page["title"], "內文。" in page["text"]) == ("標題", True)
    assert "404" in gone["error"]
    assert (done.returncode, done.stderr) == (1, b"")
