"""What lies over a PDF's page and is no part of its text: form values and comments."""

import ctypes
from collections.abc import Callable
from typing import Any

from pypdfium2 import raw

from functions.content.formats import notation
from functions.content.formats.pdf.layout import Piece

_TICKED_FIELDS = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_NO_OWN_TEXT = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP)


def of(document: Any, page: Any) -> list[Piece]:
    pieces = []
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation, box = raw.FPDFPage_GetAnnot(page, index), raw.FS_RECTF()
        if text := _text(document.formenv, annotation):
            raw.FPDFAnnot_GetRect(annotation, box)
            pieces.append(Piece(text, box.left, box.right, *sorted((box.bottom, box.top))))
        raw.FPDFPage_CloseAnnot(annotation)
    return pieces


def _text(form: Any, annotation: Any) -> str:
    def entry(key: bytes) -> str:
        return _string(raw.FPDFAnnot_GetStringValue, annotation, key)

    kind = raw.FPDFAnnot_GetSubtype(annotation)
    if kind in _NO_OWN_TEXT or raw.FPDFAnnot_GetFlags(annotation) & raw.FPDF_ANNOT_FLAG_HIDDEN:
        return ""
    if kind == raw.FPDF_ANNOT_STRIKEOUT:
        return notation.aside("a reviewer struck out text here", entry(b"Contents") or "no comment")
    if kind == raw.FPDF_ANNOT_FREETEXT:  # People fill in a form that has no fields with these.
        return notation.aside("typed in", entry(b"Contents"))
    if kind != raw.FPDF_ANNOT_WIDGET:
        return notation.comment("", entry(b"Contents"))
    if not form:  # Merging files can lose the form but keep its fields.
        return notation.aside(entry(b"T") or "field", entry(b"V"))
    name = _string(raw.FPDFAnnot_GetFormFieldAlternateName, form, annotation)
    name = name or _string(raw.FPDFAnnot_GetFormFieldName, form, annotation)
    if raw.FPDFAnnot_GetFormFieldType(form, annotation) in _TICKED_FIELDS:
        box = notation.tick_box(raw.FPDFAnnot_IsChecked(form, annotation))
        if raw.FPDFAnnot_GetFormFieldType(form, annotation) == raw.FPDF_FORMFIELD_RADIOBUTTON:
            # A group's buttons share a name. Their labels may be above them, or in a picture.
            box += _string(raw.FPDFAnnot_GetFormFieldExportValue, form, annotation)
        return notation.aside(name, box)
    # A list's value can be a code, such as "2", where the reader sees its label.
    chosen = [
        _string(raw.FPDFAnnot_GetOptionLabel, form, annotation, index)
        for index in range(raw.FPDFAnnot_GetOptionCount(form, annotation))
        if raw.FPDFAnnot_IsOptionSelected(form, annotation, index)
    ]
    value = ", ".join(chosen) or _string(raw.FPDFAnnot_GetFormFieldValue, form, annotation)
    return notation.aside(name, value)


def _string(getter: Callable[..., int], *arguments: object) -> str:
    """PDFium is asked twice: for the size, and then to fill a buffer with UTF-16."""
    size = getter(*arguments, None, 0)
    buffer = ctypes.create_string_buffer(size)
    getter(*arguments, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), size)
    return buffer.raw.decode("utf-16-le", "replace").rstrip("\0")
