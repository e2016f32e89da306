"""A MathML formula as LaTeX."""

from functions.content.formats.archive import Element

_LAYOUTS = {
    "msup": "{}^{}",
    "msub": "{}_{}",
    "msubsup": "{}_{}^{}",
    "mover": "{}^{}",
    "munder": "{}_{}",
    "munderover": "{}_{}^{}",
    "mfrac": r"\frac{}{}",
    "mroot": r"\sqrt[{1}]{0}",
}
_SEPARATORS = {"mtable": r" \\ ", "mtr": " & ", "mfenced": ", "}
MAX_DEPTH = 50


def latex(formula: Element) -> str:
    """The source that the page gives for it, if there is one."""
    source = formula.get("alttext") or formula.findtext(".//annotation")
    return str(source or _written(formula, 0)).strip()


def _written(element: Element, depth: int) -> str:
    if not len(element) or depth > MAX_DEPTH:
        return "".join(element.itertext()).strip()
    parts = [_written(each, depth + 1) for each in element if each.tag != "annotation-xml"]
    layout = _LAYOUTS.get(element.tag, "")
    if layout and layout.count("{") == len(parts):
        return layout.format(*(f"{{{part}}}" for part in parts))
    text = _SEPARATORS.get(element.tag, "").join(parts)
    return {"msqrt": rf"\sqrt{{{text}}}", "mfenced": f"({text})"}.get(element.tag, text)
