"""Office files with the XML that each test spells out, in the parts where Office keeps it."""

from xml.sax.saxutils import escape, quoteattr

from functions.content.parsing import parse
from shared.clients.fetch import Download
from shared.texts import Texts
from tests.support.samples import archive, package, relations

_OOXML = "http://schemas.openxmlformats.org"
SPACES = " ".join(
    f'xmlns:{prefix}="{_OOXML}/{path}"'
    for prefix, path in {
        "w": "wordprocessingml/2006/main",
        "p": "presentationml/2006/main",
        "a": "drawingml/2006/main",
        "r": "officeDocument/2006/relationships",
        "c": "drawingml/2006/chart",
        "pic": "drawingml/2006/picture",
        "wp": "drawingml/2006/wordprocessingDrawing",
    }.items()
)
SHEET = f'xmlns="{_OOXML}/spreadsheetml/2006/main" {SPACES}'
_ODF = (
    " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "text", "table", "style")
    )
    + ' xmlns:draw="urn:oasis:names:tc:opendocument:xmlns:drawing:1.0"'
)


def read(data, name="file"):
    return parse(Download(data, name=name))


def notes(reading):
    return " ".join(reading.notes(Texts("en")))


def run(text, settings=""):
    return f'<w:r><w:rPr>{settings}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def document(body, pictures=(), **parts):
    """Each of `parts` is named by its relation, such as `header`. Pictures have ids from r0."""
    roots = {"header": "hdr", "footer": "ftr", "chart": "chartSpace"}
    media = {f"media/{n}.png": data for n, data in enumerate(pictures)}
    files = {
        "word/document.xml": f"<w:document {SPACES}><w:body>{body}</w:body></w:document>",
        "word/_rels/document.xml.rels": relations(
            *(("image", name) for name in media), *((kind, f"{kind}.xml") for kind in parts)
        ),
        **{f"word/{name}": data for name, data in media.items()},
    }
    for kind, xml in parts.items():
        root = roots.get(kind, kind)
        files[f"word/{kind}.xml"] = f"<w:{root} {SPACES}>{xml}</w:{root}>"
    return package("word/document.xml", "wordprocessingml.document", files)


def deck(slide, related=(), attributes=""):
    """One slide. `related` has the relation, part name and content of r0, r1 and so on."""
    files = {
        "ppt/presentation.xml": (
            f'<p:presentation {SPACES}><p:sldIdLst><p:sldId id="256" r:id="r0"/></p:sldIdLst>'
            "</p:presentation>"
        ),
        "ppt/_rels/presentation.xml.rels": relations(("slide", "slides/1.xml")),
        "ppt/slides/1.xml": f"<p:sld {SPACES} {attributes}><p:cSld>{slide}</p:cSld></p:sld>",
        "ppt/slides/_rels/1.xml.rels": relations(*((k, f"../{name}") for k, name, _ in related)),
        **{f"ppt/{name}": content for _, name, content in related},
    }
    return package("ppt/presentation.xml", "presentationml.presentation", files)


def workbook(
    rows, *, formats=(), strings=(), after="", related=(), settings="", prefix="", calculation=""
):
    """One sheet. Style n has `formats[n - 1]`, a code or the number of a built-in format."""
    codes = "".join(
        f'<numFmt numFmtId="{164 + n}" formatCode={quoteattr(code)}/>'
        for n, code in enumerate(formats)
        if isinstance(code, str)
    )
    ids = [0, *(164 + n if isinstance(code, str) else code for n, code in enumerate(formats))]
    styles = "".join(f'<xf numFmtId="{id}"/>' for id in ids)
    sheet = f"<worksheet {SHEET}><sheetData>{rows}</sheetData>{after}</worksheet>"
    if prefix:
        sheet = sheet.replace("<", f"<{prefix}:").replace(f"<{prefix}:/", f"</{prefix}:")
        sheet = sheet.replace("xmlns=", f"xmlns:{prefix}=")
    files = {
        "xl/workbook.xml": (
            f"<workbook {SHEET}><workbookPr {settings}/>"
            '<sheets><sheet name="表" sheetId="1" r:id="r0"/></sheets>'
            f"<calcPr {calculation}/></workbook>"
        ),
        "xl/_rels/workbook.xml.rels": relations(
            ("worksheet", "/xl/worksheets/1.xml"),
            ("styles", "styles.xml"),
            ("sharedStrings", "strings.xml"),
        ),
        "xl/styles.xml": (
            f"<styleSheet {SHEET}><numFmts>{codes}</numFmts>"
            f"<cellXfs>{styles}</cellXfs></styleSheet>"
        ),
        "xl/strings.xml": f"<sst {SHEET}>{''.join(f'<si>{each}</si>' for each in strings)}</sst>",
        "xl/worksheets/1.xml": sheet,
        "xl/worksheets/_rels/1.xml.rels": relations(*((k, f"../{n}") for k, n, _ in related)),
        **{f"xl/{name}": content for _, name, content in related},
    }
    return package("xl/workbook.xml", "spreadsheetml.sheet", files)


def row(number, attributes="", **cells):
    """A cell, named by its column, is a text, a number, or a number and a style."""

    def cell(place, value):
        if isinstance(value, str):
            return f'<c r="{place}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'
        value, style = value if isinstance(value, tuple) else (value, 0)
        return f'<c r="{place}" s="{style}"><v>{value!r}</v></c>'

    xml = "".join(cell(f"{column}{number}", value) for column, value in cells.items())
    return f'<row r="{number}" {attributes}>{xml}</row>'


def open_document(kind, body, styles="", master="", fonts=""):
    """`kind` is "text", "spreadsheet" or "presentation"."""
    return archive(
        {
            "mimetype": f"application/vnd.oasis.opendocument.{kind}",
            "content.xml": (
                f"<office:document-content {_ODF}>"
                f"<office:font-face-decls>{fonts}</office:font-face-decls>"
                f"<office:automatic-styles>{styles}</office:automatic-styles><office:body>"
                f"<office:{kind}>{body}</office:{kind}></office:body></office:document-content>"
            ),
            "styles.xml": (
                f"<office:document-styles {_ODF}><office:master-styles>"
                f'<style:master-page style:name="Default">{master}</style:master-page>'
                "</office:master-styles></office:document-styles>"
            ),
        }
    )
