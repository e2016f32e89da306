"""A LaTeX formula as Unicode text.

pylatexenc supplies the symbols. Its own converter is not used, because it drops the commands that
it does not know, and writes the fraction (a+b)/2 as a+b/2.
"""

import re
from collections import deque
from functools import cache
from typing import Any

_TOKEN = re.compile(r"\\(?:begin|end)\{[A-Za-z]+\*?\}|\\[A-Za-z]+|\\.|\s+|.", re.DOTALL)
_SCRIPTS = {
    "^": dict(
        zip(
            "0123456789+-=()abcdefghijklmnoprstuvwxyzT∘°′*",
            "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᵀ°°′*",
            strict=True,
        )
    ),
    "_": dict(
        zip("0123456789+-=()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True)
    ),
}
_ACCENTS = {
    "bar": "\u0304",
    "overline": "\u0305",
    "hat": "\u0302",
    "tilde": "\u0303",
    "dot": "\u0307",
    "ddot": "\u0308",
    "vec": "\u20d7",
    "overrightarrow": "\u20d7",
}
_SYMBOLS = {
    **{name: name for name in "%$&#_{}"},
    **dict.fromkeys([",", ";", ":", " ", "\n", "quad", "qquad"], " "),
    **dict.fromkeys(["!", "displaystyle", "textstyle", "limits", "hline"], ""),
    "|": "‖",
    "\\": "\n",
    "ne": "≠",
    "neq": "≠",
    "implies": "⇒",
    "iff": "⇔",
    "bmod": " mod ",
    "degree": "°",
    "triangle": "△",
    "cdots": "⋯",
    "lt": "<",
    "gt": ">",
    "neg": "¬",
    "land": "∧",
    "lor": "∨",
}
"""Those that pylatexenc lacks, or writes in a way that does not suit a chat."""
_SPACED = set("≤≥≠≈≡×÷⋅·→⇒⇔∈")
_FUNCTION = re.compile(r"(?:arc)?(?:sin|cos|tan|cot|sec|csc)h?|log|ln|exp|lim|max|min|det|gcd|mod")
_STYLE = re.compile(r"text(?:bf|it|rm)?|math(?:rm|bf|it|sf|cal)|boldsymbol|operatorname|boxed|mbox")
_BRACKET_SIZE = re.compile(r"left|right|[bB]igg?[lr]?")
_ONE_TERM = re.compile(r"[\d.]+|√(?:\d+|\w)|[\u4e00-\u9fff]+|[d∂Δ]\w|√?\([^()]*\)|.")
_RAISED_OR_LOWERED = "".join(each for table in _SCRIPTS.values() for each in table.values())

Tokens = deque[str]


def to_unicode(latex: str) -> str | None:
    """None if any of it is not understood, so that the caller can show the source instead."""
    try:
        text = _until(deque(_TOKEN.findall(latex)), end=None)
    except (ValueError, IndexError, RecursionError):
        return None
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.split("\n"))))


def _until(tokens: Tokens, end: str | None) -> str:
    """Converts and consumes the tokens up to and including `end`, or all of them if it is None."""
    parts: list[str] = []
    while tokens if end is None else tokens[0] != end:
        token = tokens[0]
        part = _next(tokens)
        if token.endswith("frac") and _touches_a_factor("".join(parts[-3:]), tokens):
            part = f"({part})"
        elif token == "\\sqrt" and part[-1] != ")" and _touches_a_factor("", tokens):
            part = f"({part})"  # In √2x, the root would seem to cover the x.
        if parts and parts[-1].isalnum() and _FUNCTION.match(part):
            part = f" {part}"
        parts.append(part)
    if end:
        tokens.popleft()
    return "".join(parts)


def _touches_a_factor(before: str, tokens: Tokens) -> bool:
    """Whether a fraction or root needs brackets.

    Without brackets, half of x would read as 1/2x, and two and a half as 21/2.
    """
    if before.rstrip().endswith(("/", "÷")):
        return True
    before = before or " "
    after = next((token for token in tokens if not token.isspace()), " ")
    if after.startswith("\\"):
        name = after[1:]
        after = "x" if name in ("sqrt", "left") or "frac" in name else _symbol(name) or " "
    return before[-1].isalnum() or before[-1] == ")" or after[0].isalnum() or after[0] in "(^"


def _next(tokens: Tokens) -> str:
    token = tokens.popleft()
    if token == "{":
        return _until(tokens, "}")
    if token == "}":
        raise ValueError("a brace closes nothing")
    if token in _SCRIPTS:
        digits = ""  # A model that writes 2^10 means 2^{10}.
        while tokens and tokens[0].isdigit():
            digits += tokens.popleft()
        return _script(token, digits or _argument(tokens))
    if token.startswith("\\begin{"):
        return _environment(token.removeprefix("\\begin"), tokens)
    if token.startswith("\\"):
        return _command(token[1:], tokens)
    return " " if token.isspace() or token in "&~" else token


def _argument(tokens: Tokens) -> str:
    while tokens[0].isspace():
        tokens.popleft()
    return _next(tokens)


def _command(name: str, tokens: Tokens) -> str:
    if name in ("frac", "dfrac", "tfrac", "cfrac"):
        above, below = _argument(tokens), _argument(tokens)
        return f"{_bracketed(above)}/{_bracketed(below)}"
    if name == "sqrt":
        degree = ""
        if tokens[0] == "[":
            tokens.popleft()
            degree = _script("^", _until(tokens, "]"))
        return f"{degree}√{_bracketed(_argument(tokens))}"
    if name == "binom":
        return f"C({_argument(tokens)}, {_argument(tokens)})"
    if name == "pmod":
        return f" (mod {_argument(tokens)})"
    if name == "mathbb":
        return _argument(tokens).translate(str.maketrans("CNQRZ", "ℂℕℚℝℤ"))
    if name in _ACCENTS:
        return "".join(each + _ACCENTS[name] for each in _argument(tokens))
    if _STYLE.fullmatch(name):
        return _argument(tokens)
    if _BRACKET_SIZE.fullmatch(name):
        bracket = _argument(tokens)
        return "" if bracket == "." else bracket
    if _FUNCTION.fullmatch(name):
        return f"{name} " if tokens and tokens[0][0] == "\\" else name
    if (symbol := _symbol(name)) is None:
        raise ValueError("unknown command")
    if symbol.isalpha() and len(tokens) > 1 and tokens[0] == " " and tokens[1].isalnum():
        tokens.popleft()  # In `\pi r`, the space only ends the command's name.
    return f" {symbol} " if symbol in _SPACED else symbol


def _environment(braced_name: str, tokens: Tokens) -> str:
    """Aligned equations and cases keep a line each. A matrix is written as [1 2; 3 4]."""
    if braced_name == "{cases}":  # A comma separates each value from its condition.
        for index, token in enumerate(list(tokens)):
            if token == "\\end{cases}":
                break
            if token == "&":
                tokens[index] = ", "
    if braced_name == "{array}":
        _argument(tokens)  # The columns' alignment.
    body = _until(tokens, f"\\end{braced_name}")
    body = re.sub(r"(?<![ ,])[ ,]*, ", ", ", body)
    rows = [row.strip() for row in body.split("\n") if row.strip()]
    if "matrix" in braced_name:
        opening, closing = "||" if braced_name == "{vmatrix}" else "[]"
        return f"{opening}{'; '.join(rows)}{closing}"
    return "\n".join(["", *rows, ""])


def _script(mark: str, text: str) -> str:
    """Raised or lowered where Unicode has every character, and otherwise as in e^(iπ)."""
    small, compact = _SCRIPTS[mark], text.replace(" ", "")
    if all(each in small for each in compact):
        return "".join(small[each] for each in compact)
    return mark + (compact if len(compact) == 1 else f"({text.strip()})")


def _bracketed(text: str) -> str:
    text = text.strip()
    return text if _ONE_TERM.fullmatch(text.rstrip(_RAISED_OR_LOWERED + "!")) else f"({text})"


def _symbol(name: str) -> str | None:
    if name in _SYMBOLS:
        return _SYMBOLS[name]
    text = getattr(_known_commands().get_macro_spec(name), "simplify_repl", None)
    # The others are functions or templates, for commands that take arguments.
    return text if isinstance(text, str) and text and "%" not in text else None


@cache
def _known_commands() -> Any:
    from pylatexenc import latex2text  # Few answers have a formula.

    return latex2text.get_default_latex_context_db()
