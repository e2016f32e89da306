"""A PDF page's text, with table columns and exponents recovered from character positions."""

import contextlib
import ctypes
import itertools
import math
import statistics
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from pypdfium2 import raw

from functions.content.formats import notation
from functions.content.formats.pdf.characters import normalised

COLUMN_GAP = 0.9
"""A space this wide, in heights of the text, separates two cells."""
MAX_PATHS = 2000
SMALL = 0.8
"""Text this much smaller than what it follows may be a superscript or a subscript."""


@dataclass
class Piece:
    """Text with no wide space in it, and where it lies. Heights grow towards the top."""

    text: str
    left: float
    right: float
    bottom: float
    top: float

    @property
    def height(self) -> float:
        return self.top - self.bottom

    def is_level_with(self, other: "Piece") -> bool:
        shared = min(self.top, other.top) - max(self.bottom, other.bottom)
        return shared > 0.4 * min(self.height, other.height)

    def overlaps(self, other: "Piece") -> bool:
        return self.left < other.right and other.left < self.right


Line = list[Piece]
Strokes = dict[int, list[tuple[float, float]]]


def text_of(page: Any, overlays: list[Piece]) -> str:
    """Each of `overlays`, such as a form's value, joins the line that it is level with."""
    with contextlib.closing(page.get_textpage()) as text_page:
        turns = _quarter_turns(text_page.raw)
        lines = _lines(_characters(text_page.raw, _strokes(page, turns), turns))
    for piece in (_upright(each, turns) for each in overlays):
        level = [line for line in lines if line[0].is_level_with(piece)]
        if line := min(level, key=lambda each: _distance(each, piece), default=None):
            line.insert(sum(each.left <= piece.left for each in line), piece)
        else:
            below = (at for at, each in enumerate(lines) if each[0].top < piece.top)
            lines.insert(next(below, len(lines)), [piece])
    texts: list[str] = []
    for has_cells, indexes in itertools.groupby(range(len(lines)), partial(_is_row, lines)):
        rows = [lines[index] for index in indexes]
        is_table = has_cells and len(rows) > 1
        texts += _table(rows) if is_table else (" ".join(p.text for p in row) for row in rows)
    return normalised(notation.resolved("\n".join(texts)))


def _quarter_turns(text_page: Any) -> int:
    """How far most of the text is turned anticlockwise, as a landscape page's often is."""
    count = raw.FPDFText_CountChars(text_page)
    samples = (
        i for i in range(0, count, count // 20 + 1) if not raw.FPDFText_IsGenerated(text_page, i)
    )
    angles: list[float] = [raw.FPDFText_GetCharAngle(text_page, index) for index in samples]
    return statistics.mode([-round(angle / (math.pi / 2)) % 4 for angle in angles] or [0])


def _upright(piece: Piece, turns: int) -> Piece:
    for _ in range(turns):
        piece = Piece(piece.text, piece.bottom, piece.top, -piece.right, -piece.left)
    return piece


def _is_row(lines: list[Line], index: int) -> bool:
    """A line with several cells, or a short one among such lines, as a wrapped cell leaves."""
    if len(line := lines[index]) > 1:
        return True
    above = [each for each in lines[max(index - 3, 0) : index] if len(each) > 1]
    below = [each for each in lines[index + 1 : index + 4] if len(each) > 1]
    if not above or not below:
        return False
    left = min(above[-1][0].left, below[0][0].left)
    right = max(above[-1][-1].right, below[0][-1].right)
    return (
        line[0].left > left + line[0].height and line[0].right - line[0].left < (right - left) / 2
    )


def _strokes(page: Any, turns: int) -> Strokes:
    """Where thin horizontal lines start and end, by their height. Some strike text out."""
    strokes: Strokes = {}
    for path in itertools.islice(page.get_objects([raw.FPDF_PAGEOBJ_PATH], max_depth=1), MAX_PATHS):
        left, bottom, right, top = path.get_bounds()
        box = _upright(Piece("", left, right, bottom, top), turns)
        if box.height < 3 < box.right - box.left:
            strokes.setdefault(round((box.top + box.bottom) / 2), []).append((box.left, box.right))
    return strokes


def _is_struck(box: Piece, strokes: Strokes) -> bool:
    height, middle = min(box.top - box.bottom, 100), (box.left + box.right) / 2
    band = range(round(box.bottom + 0.35 * height), round(box.bottom + 0.6 * height) + 1)
    return any(left < middle < right for y in band for left, right in strokes.get(y, ()))


def _distance(line: Line, piece: Piece) -> float:
    return min(min(abs(piece.left - each.right), abs(each.left - piece.right)) for each in line)


def _characters(text_page: Any, strokes: Strokes, turns: int) -> Iterator[tuple[str, Piece]]:
    """Each visible character, after the white space that PDFium puts ahead of it."""
    box, font, space = raw.FS_RECTF(), ctypes.create_string_buffer(128), ""
    for index in range(raw.FPDFText_CountChars(text_page)):
        code = raw.FPDFText_GetUnicode(text_page, index)
        if code == 2 and raw.FPDFText_IsHyphen(text_page, index):
            code = ord("-")
        text = chr(code) if 0 < code <= 0x10FFFF else "\ufffd"
        if text.isspace():
            space += text
            continue
        if "\uf000" <= text <= "\uf0ff":
            raw.FPDFText_GetFontInfo(text_page, index, font, len(font), None)
            text = notation.in_font(text, font.value.decode(errors="replace"))
        elif code < 32 or (code > 126 and raw.FPDFText_HasUnicodeMapError(text_page, index) == 1):
            text = "\ufffd"
        raw.FPDFText_GetLooseCharBox(text_page, index, box)
        piece = _upright(Piece(text, box.left, box.right, box.bottom, box.top), turns)
        if strokes and _is_struck(piece, strokes):
            piece.text = notation.marked(text, ["struck"])
        yield space, piece
        space = ""


def _lines(characters: Iterator[tuple[str, Piece]]) -> list[Line]:
    lines: list[Line] = []
    base = None
    """The last character that was neither raised nor lowered."""
    for space, character in characters:
        follows = base is not None and character.is_level_with(base) and character.left >= base.left
        if base is None or ("\n" in space and not follows):
            lines.append([base := character])
            continue
        piece = lines[-1][-1]
        gap = (character.left - piece.right) / (base.height or 1)
        if follows and gap > COLUMN_GAP:
            lines[-1].append(base := character)
            continue
        if follows and gap < 0.2 and (look := _height_of(character, base)):
            piece.text += notation.marked(character.text, [look])
        else:
            is_spaced = bool(space) and ("\n" not in space or gap > 0.15)
            piece.text += " " * is_spaced + character.text
            base = character
        piece.right = max(piece.right, character.right)
    for piece in itertools.chain(*lines):  # PDFium may give a rare character as two halves.
        piece.text = piece.text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return lines


def _height_of(character: Piece, base: Piece) -> notation.Look | None:
    if character.height > SMALL * base.height:
        return None
    rise = (character.bottom - base.bottom) / (base.height or 1)
    return "superscript" if rise > 0.25 else "subscript" if rise < -0.01 else None


def _table(rows: list[Line]) -> list[str]:
    """Cells that lie above one another form a column. The fullest rows are trusted first."""
    columns: list[Piece] = []
    for row in sorted(rows, key=len, reverse=True):
        for cell in row:
            touched = [column for column in columns if column.overlaps(cell)]
            if not touched:
                columns.append(Piece("", cell.left, cell.right, 0, 0))
            elif len(touched) == 1:
                touched[0].left = min(touched[0].left, cell.left)
                touched[0].right = max(touched[0].right, cell.right)
    columns.sort(key=lambda column: column.left)
    grid = [[""] * len(rows) for _ in columns]
    for y, row in enumerate(rows):
        for cell in row:
            x = next((x for x, column in enumerate(columns) if column.right > cell.left), -1)
            grid[x][y] = f"{grid[x][y]} {cell.text}".strip()
    return [notation.table_row(cells) for cells in zip(*_under_headings(grid), strict=True)]


def _under_headings(columns: list[list[str]]) -> list[list[str]]:
    """A left-aligned heading need not lie above its right-aligned numbers, so they are joined."""
    joined = columns[:1]
    for column in columns[1:]:
        before = joined[-1]
        if before[0] and not column[0] and not any(map(all, zip(before, column, strict=True))):
            joined[-1] = [one or other for one, other in zip(before, column, strict=True)]
        elif column[0] and not before[0] and not any(column[1:]):
            joined[-1] = [column[0], *before[1:]]
        else:
            joined.append(column)
    return joined
