"""E-books (.epub), whose chapters are XHTML."""

import contextlib

import lxml.etree

from functions.content.formats.archive import Archive, serialised
from functions.content.formats.office import converter
from functions.content.formats.web import formatting
from functions.content.reading import Reading


def read(archive: Archive) -> Reading:
    edited = {}
    for part in archive.parts:
        if part.endswith((".xhtml", ".html", ".htm")):
            with contextlib.suppress(lxml.etree.XMLSyntaxError):  # anydoc is more forgiving.
                formatting.write_out(chapter := archive.xml(part))
                edited[part] = serialised(chapter)
    return converter.read(archive.with_parts(edited))
