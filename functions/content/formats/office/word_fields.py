"""Word's EQ fields, which draw text but store none: older ruby, and a tick laid over a box."""

import re

_RUBY_FIELD = re.compile(r"\s*EQ\b.*\\o\s*\\a\w\s*\(\\s\s*\\up\s*\d+\s*\(.*\)[,;](.*)\)\s*", re.I)
_ENCLOSED_FIELD = re.compile(r"\s*EQ\s*\\o\s*(?:\\ac\s*)?\((.)[,;](.*)\)\s*", re.I)


def drawn_by(code: str) -> str:
    """The text that a field's code shows. Nothing for any other kind of field."""
    if ruby := _RUBY_FIELD.fullmatch(code):
        return ruby[1]
    if enclosed := _ENCLOSED_FIELD.fullmatch(code):
        is_tick = enclosed[1] == "□" and enclosed[2].strip() in ("v", "V", "ˇ", "✓", "√")
        return "☑" if is_tick else f"({enclosed[2]})"
    return ""
