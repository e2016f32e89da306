"""Small files of every kind, made in code."""

import hashlib
import io
import struct
import wave
import zipfile

from PIL import Image

_SCHEMAS = "http://schemas.openxmlformats.org"
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"


def archive(files):
    with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as zipped:
        for name, content in files.items():
            zipped.writestr(name, content)
    return saved.getvalue()


def relations(*targets):
    each = "".join(
        f'<Relationship Id="r{number}" Type="{_RELATIONS}/{kind}" Target="{target}"/>'
        for number, (kind, target) in enumerate(targets)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{each}</Relationships>'


def package(main, kind, files):
    types = (
        f'<Types xmlns="{_SCHEMAS}/package/2006/content-types"><Override PartName="/{main}" '
        f'ContentType="application/vnd.openxmlformats-officedocument.{kind}.main+xml"/></Types>'
    )
    root = relations(("officeDocument", main))
    return archive({"[Content_Types].xml": types, "_rels/.rels": root, **files})


def word(*paragraphs):
    body = "".join(f"<w:p><w:r><w:t>{each}</w:t></w:r></w:p>" for each in paragraphs)
    document = (
        f'<w:document xmlns:w="{_SCHEMAS}/wordprocessingml/2006/main">'
        f"<w:body>{body}</w:body></w:document>"
    )
    return package(
        "word/document.xml", "wordprocessingml.document", {"word/document.xml": document}
    )


def excel(**sheets):
    """A cell is a text, a number, or a number and the id of one of Excel's own formats."""
    space = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'

    def cell(place, value):
        if isinstance(value, str):
            return f'<c r="{place}" t="inlineStr"><is><t>{value}</t></is></c>'
        number, style = value if isinstance(value, tuple) else (value, 0)
        return f'<c r="{place}" s="{style}"><v>{number}</v></c>'

    def sheet(rows):
        data = "".join(
            f'<row r="{y}">{"".join(cell(f"{chr(65 + x)}{y}", v) for x, v in enumerate(row))}</row>'
            for y, row in enumerate(rows, 1)
        )
        return f"<worksheet {space}><sheetData>{data}</sheetData></worksheet>"

    listed = "".join(
        f'<sheet name="{name}" sheetId="{n + 1}" r:id="r{n}"/>' for n, name in enumerate(sheets)
    )
    formats = "".join(f'<xf numFmtId="{id}" applyNumberFormat="1"/>' for id in range(15))
    parts = [("worksheet", f"worksheets/sheet{n + 1}.xml") for n in range(len(sheets))]
    files = {
        "xl/workbook.xml": (
            f'<workbook {space} xmlns:r="{_RELATIONS}"><sheets>{listed}</sheets></workbook>'
        ),
        "xl/_rels/workbook.xml.rels": relations(*parts, ("styles", "styles.xml")),
        "xl/styles.xml": f"<styleSheet {space}><cellXfs>{formats}</cellXfs></styleSheet>",
        **{f"xl/{p[1]}": sheet(rows) for p, rows in zip(parts, sheets.values(), strict=True)},
    }
    return package("xl/workbook.xml", "spreadsheetml.sheet", files)


def slides(*texts):
    spaces = (
        f'xmlns:p="{_SCHEMAS}/presentationml/2006/main" '
        f'xmlns:a="{_SCHEMAS}/drawingml/2006/main" xmlns:r="{_RELATIONS}"'
    )
    listed = "".join(f'<p:sldId id="{256 + n}" r:id="r{n}"/>' for n in range(len(texts)))
    files = {
        "ppt/presentation.xml": (
            f"<p:presentation {spaces}><p:sldIdLst>{listed}</p:sldIdLst></p:presentation>"
        ),
        "ppt/_rels/presentation.xml.rels": relations(
            *(("slide", f"slides/{n}.xml") for n in range(len(texts)))
        ),
    }
    for number, text in enumerate(texts):
        shape = f"<p:sp><p:txBody><a:p><a:r><a:t>{text}</a:t></a:r></a:p></p:txBody></p:sp>"
        files[f"ppt/slides/{number}.xml"] = (
            f"<p:sld {spaces}><p:cSld><p:spTree>{shape}</p:spTree></p:cSld></p:sld>"
        )
    return package("ppt/presentation.xml", "presentationml.presentation", files)


def compound_file(streams):
    """The container of the older Office formats, with up to three streams of 4,096 bytes."""
    end, free = 0xFFFFFFFE, 0xFFFFFFFF

    def entry(name, kind, right=free, child=free, start=end, size=0):
        encoded = f"{name}\0".encode("utf-16-le")
        return struct.pack(
            "<64sHBB3I36xIQ", encoded, len(encoded), kind, 1, free, right, child, start, size
        )

    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + struct.pack(
        "<16x5H6x10I", 0x3E, 3, 0xFFFE, 9, 6, 0, 1, 1, 0, 4096, end, 0, end, 0, 0
    )
    directory, table, data = (
        entry("Root Entry", 5, child=1),
        struct.pack("<2I", 0xFFFFFFFD, end),
        b"",
    )
    for number, name in enumerate(sorted(streams, key=len), 1):
        first, following = 8 * number - 6, number + 1 if number < len(streams) else free
        directory += entry(name, 2, following, start=first, size=4096)
        table += struct.pack("<8I", *range(first + 1, first + 8), end)
        data += streams[name].ljust(4096, b"\0")
    return (
        header.ljust(512, b"\xff") + table.ljust(512, b"\xff") + directory.ljust(512, b"\0") + data
    )


def locked_office():
    return compound_file({"EncryptionInfo": b"", "EncryptedPackage": b""})


class Drawn(str):
    """In place of a page's text, its drawing operators. /F is a font and /I a picture."""


PICTURE = None
"""In place of a page's text, makes it a scanned page."""


def pdf(*pages, locked=False, annotations=()):
    first = 5 + 2 * len(pages)
    listed = " ".join(f"{first + n} 0 R" for n in range(len(annotations)))
    form = f"/AcroForm<</Fields[{listed}]>>" * bool(annotations)
    objects = [
        f"<</Type/Catalog/Pages 2 0 R{form}>>",
        f"<</Type/Pages/Count {len(pages)}"
        f"/Kids[{' '.join(f'{5 + 2 * n} 0 R' for n in range(len(pages)))}]>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
        "<</Subtype/Image/Width 1/Height 1/ColorSpace/DeviceGray/BitsPerComponent 8/Length 1>>"
        "stream\nA\nendstream",
    ]
    for text in pages:
        lines = " ".join(f"({line})'" for line in (text or "").splitlines())
        drawn = (
            "600 0 0 800 0 0 cm /I Do"
            if text is PICTURE
            else f"BT /F 9 Tf 10 TL 20 780 Td {lines} ET"
        )
        drawn = text if isinstance(text, Drawn) else drawn
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents {len(objects) + 2} 0 R"
            f"/Annots[{listed}]/Resources<</Font<</F 3 0 R>>/XObject<</I 4 0 R>>>>>>",
            f"<</Length {len(drawn)}>>stream\n{drawn}\nendstream",
        ]
    objects += annotations
    # No password fits this key, which is how a locked file looks to a reader that has none.
    key = hashlib.sha256(b"key").hexdigest()
    lock = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{key}>/U<{key}>>>" * locked
    body, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, each in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{each}\nendobj\n"
    size = len(objects) + 1
    trailer = f"trailer\n<</Size {size}/Root 1 0 R{lock}>>\nstartxref\n{len(body)}\n%%EOF\n"
    return f"{body}xref\n0 {size}\n{table}{trailer}".encode()


def image(colour="red", size=(64, 48), format="JPEG", mode="RGB", **options):
    Image.new(mode, size, colour).save(saved := io.BytesIO(), format, **options)
    return saved.getvalue()


def opened(data):
    return Image.open(io.BytesIO(data))


def mp4(*tracks, brand=b"mp42", padding=0):
    """Only the boxes that say what it is. A track is b"soun" or b"vide"."""
    handlers = b"".join(b"\0\0\0\x14hdlr" + bytes(8) + track for track in tracks)
    return b"\0\0\0\x10ftyp" + brand + bytes(4) + handlers + bytes(padding)


NOTE = mp4(b"soun", brand=b"M4A ")
FILM = mp4(b"vide", b"soun")


def wav():
    with wave.open(saved := io.BytesIO(), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(1600))
    return saved.getvalue()
