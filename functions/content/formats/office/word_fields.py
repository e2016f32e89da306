"""Word's fields that draw text but store none: older ruby, fractions, ticks and symbols."""

import re

from functions.content.formats import notation

_RUBY_FIELD = re.compile(r"\s*EQ\b.*\\o\s*\\a\w\s*\(\\s\s*\\up\s*\d+\s*\(.*\)[,;](.*)\)\s*", re.I)
_ENCLOSED_FIELD = re.compile(r"\s*EQ\s*\\o\s*(?:\\ac\s*)?\((.)[,;](.*)\)\s*", re.I)
_EQUATION_FIELD = re.compile(r"\s*EQ\s+(\S.*?)\s*", re.I)
_FRACTION = re.compile(r"\\f\s*\(\s*(\w+)\s*[,;]\s*(\w+)\s*\)", re.I)
_SYMBOL_FIELD = re.compile(r'\s*SYMBOL\s+(\d{2,3})\b.*?\\f\s*"([^"]*)".*', re.I)


def drawn_by(code: str) -> str:
    """The text that a field's code shows. Nothing for any other kind of field."""
    if ruby := _RUBY_FIELD.fullmatch(code):
        return ruby[1]
    if enclosed := _ENCLOSED_FIELD.fullmatch(code):
        is_tick = enclosed[1] == "□" and enclosed[2].strip() in ("v", "V", "ˇ", "✓", "√")
        return "☑" if is_tick else f"({enclosed[2]})"
    if equation := _EQUATION_FIELD.fullmatch(code):
        if fraction := _FRACTION.fullmatch(equation[1]):
            return f" ({fraction[1]}/{fraction[2]})"  # Apart, as it may follow a whole number.
        return notation.aside("Word EQ field", equation[1])
    if (symbol := _SYMBOL_FIELD.fullmatch(code)) and int(symbol[1]) >= ord(" "):
        return notation.in_font(chr(int(symbol[1])), symbol[2])
    return ""
