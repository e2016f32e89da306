"""Chooses the reader for an Office, OpenDocument, RTF or EPUB file, by what is inside it."""

import zipfile
import zlib

import lxml.etree

from functions.content.formats.archive import Archive, name_of
from functions.content.formats.office import converter, epub, opendocument, slides, word, word97
from functions.content.formats.sheets import ods, xls, xlsb, xlsx
from functions.content.reading import Reading
from shared.outcomes import StepError

_ZIP = b"PK\x03\x04"
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
"""The container of .doc, .xls and .ppt, and of any Office file that has a password."""


def read(data: bytes) -> Reading:
    if data.startswith(_ZIP):
        try:
            return _read_archive(data)
        except lxml.etree.XMLSyntaxError as error:
            out_of_memory = error.code == lxml.etree.ErrorTypes.ERR_NO_MEMORY
            raise StepError("content.too_complex" if out_of_memory else "content.corrupt") from None
        except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError):
            raise StepError("content.corrupt") from None
    if data.startswith(_COMPOUND_FILE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise StepError("content.locked")
        if workbook := xls.read(data):
            return workbook
        if "WordDocument".encode("utf-16-le") in data:
            return word97.read(data)
    return converter.read_body_only(data)


def _read_archive(data: bytes) -> Reading:
    archive = Archive(data)
    if archive.is_locked:
        raise StepError("content.locked")
    if "content.xml" in archive:
        if b"encryption-data" in archive.start("META-INF/manifest.xml"):
            raise StepError("content.locked")
        if b"spreadsheet" in archive.start("mimetype"):
            return ods.read(archive)
        return opendocument.read(archive, data)
    if "META-INF/container.xml" in archive:
        return epub.read(archive)
    main = next(iter(archive.related("", "officeDocument")), "")
    if main.endswith(".bin"):
        return xlsb.read(data)
    if main not in archive:
        return converter.read_body_only(data)
    with archive.open(main) as stream:
        _, root = next(lxml.etree.iterparse(stream, ("start",), resolve_entities=False))
    match name_of(root):
        case "workbook":
            return xlsx.read(archive, main)
        case "presentation":
            return slides.read(archive, main)
        case "document":
            return word.read(archive, main, root.tag.removesuffix("document"))
    raise StepError("content.unsupported")
