"""Decides what in a model's text is markup, for the chat and for a page alike.

Its reasoning is removed, and its formulas become Unicode. Every mark that is not surely markup is
masked, so that it reaches the user: a stray asterisk costs nothing, and a lost one changes 雞排*2.
"""

import re
import string

from shared.text import formulas

MAX_FORMULA_CHARS = 2000
"""A longer formula stays as it was written."""

_MASKS = "".join(map(chr, range(0xFDD0, 0xFDF0)))
"""Unicode's 32 non-characters, one for each ASCII punctuation mark."""
_MASK = str.maketrans(string.punctuation, _MASKS)
_UNMASK = str.maketrans(_MASKS, string.punctuation)

_SPECIAL = re.compile(
    r"""
      (?P<fence> ^[ \t>*+.\d-]*+ (?P<bar>`{3,}+) (?:[A-Za-z][A-Za-z0-9+\#-]{0,19})? [ ]* \n )
      (?P<block> (?s:.*?) ) (?P<end> ^[ \t>]*+ (?P=bar)`*+ [ ]*$ | \Z )
    | (?<![`A-Za-z0-9]) (?P<ticks>`{1,3}+) (?P<code>[^´\n]{1,1000}?) (?<!`) (?P=ticks) (?!`)
    | (?P<link> https?://[!#-&(-;=?-Z^_a-z~]*[A-Za-z0-9/_=\#-] )
    | (?P<reasoning> <(?P<tag>think|thinking)> )
    | (?P<formula> \$\$ | (?<![A-Za-z0-9$])\$ | \\[(\[] )
    | (?P<literal> \\ (?: \*\*(?=[\\/]) | (?!\*\*)[*_`\\$<\]] )? (?!\|) | `+ | _+ | ~{3,} )
    """,
    re.VERBOSE | re.MULTILINE,
)
_SURNAMES = (
    "陳林黃張李王吳劉蔡楊許鄭謝洪郭邱曾廖賴徐周葉蘇莊呂江何蕭羅高潘簡朱鍾游彭詹胡施沈余盧梁趙顏"
    "柯翁魏孫戴范方宋鄧杜傅侯曹薛丁卓阮馬董温溫唐藍石蔣古紀姚連馮歐程湯田康姜白汪鄒尤巫鐘黎涂龔嚴韓"
)
# Stars also hide part of a name, address, date or number: 王**先生與李**小姐, 民國**年**月.
_EMPHASIS = re.compile(
    rf"""
      (?<![*A-Za-z0-9{_SURNAMES}市縣區鄉鎮路街段巷弄]) (?P<stars> (?<!\w)\*\*\* | \*\* )
      (?! [\s*/.,;:)，。、；：）！？] | (?<=\w..)(?:先生|小姐|女士|有限|股份|[年月區路街巷]\*) )
      (?P<bold> (?:[^*\n]|\*(?!\*)){{1,1000}}+ ) (?<![\s(/]) (?P=stars)
      (?! \* | (?<![:：。，！？）」]..)[A-Za-z0-9] )
    | (?<![^\s(（「：，。]) \* (?=[^\W\d]) [^*\n]{{1,300}}+ (?<=[\w.!?。！？）)]) \* (?![\w*\#])
    | (?P<stray> \*+ )
    """,
    re.VERBOSE,
)
_TWO_MASKS = re.compile(
    rf"^.?\w\*\*\w[^*，、]*[，、][^*]*\w\*\*\w$|^[{_SURNAMES}]\w\*\*[^*]*[{_SURNAMES}]\w\*\*"
)
"""Bold seldom runs from inside one clause to inside the next, or from one name to another."""
_AMOUNT = r" *[-+±]?(?:[A-Z]{0,3}[$¥€£] ?)?\.?[\d零一二兩三四五六七八九十百千]"
_ITEM = re.compile(r"^([ \t>]*)([-*+])(?= +\S)", re.MULTILINE)
_DOUBTFUL_START = re.compile(
    rf"^ *(?:>+(?=[^ >\n]| =|{_AMOUNT})|#(?= +\d| .*+\s*+\Z)|#{{7,}})|(?<=[^\n]\n) *#(?= )",
    re.MULTILINE,
)
"""`> 65 歲` is no quotation, and one `#` makes a heading only at the head of a section."""
_CLOSER = {
    "$": re.compile(r"\$(?<!\\\$)"),
    "$$": re.compile(r"\$\$(?!\$)"),
    "\\(": re.compile(r"\\\)"),
    "\\[": re.compile(r"\\\]"),
}
_LATEX = re.compile(r"\\[A-Za-z%$]|^ ?[A-Za-z] ?[=<>]|^ [A-Za-z] $|\^|_[{\d]|\b[A-Za-z]_")
_SIMPLE_FORMULA = re.compile(r"[\w(\[|+-](?:[\w\s.,:;+*/=<>()\[\]|!'%-]*[\w)\]|!'%])?", re.ASCII)
_PROSE = re.compile(r"[\w,.] +[A-Za-z]{2,}\b(?!\()")


def prepared(markdown: str) -> str:
    text = "\n\n".join(map(_with_sure_bullets, _with_sure_spans(markdown).split("\n\n")))
    return _EMPHASIS.sub(_emphasis, _DOUBTFUL_START.sub(lambda found: _masked(found[0]), text))


def _with_sure_bullets(paragraph: str) -> str:
    """Bullets become `-`. In a sum, before figures alone, or as a footnote, they are signs."""
    items = list(_ITEM.finditer(paragraph))
    is_sum = re.search(r"^[ \t>]*[+=×÷] ", paragraph, re.MULTILINE)
    has_words = any(not re.compile(_AMOUNT).match(paragraph, item.end()) for item in items)
    is_footnote = len(items) == 1 and items[0][0] == "*" and paragraph[items[0].end() + 1].isalnum()
    sure = has_words and not is_sum and not is_footnote
    return _ITEM.sub(lambda item: item[1] + ("-" if sure else _masked(item[2])), paragraph)


def _emphasis(found: re.Match[str]) -> str:
    start, end = found.span()
    if found["bold"] and _TWO_MASKS.search(found.string[max(start - 2, 0) : end + 1]):
        return found[0].replace("*", _masked("*"))
    if found["bold"]:
        return found["stars"] + _EMPHASIS.sub(_emphasis, found["bold"]) + found["stars"]
    return _masked(found[0]) if found["stray"] else found[0]


def _with_sure_spans(markdown: str) -> str:
    parts, position = [], 0
    unclosed: set[str] = set()  # Remembered, so that a missing end tag is searched for only once.
    while found := _SPECIAL.search(markdown, position):
        text, end = found[0], found.end()
        if found["reasoning"] and found["tag"] not in unclosed:
            end_tag = f"</{found['tag']}>"
            if (closed_at := markdown.find(end_tag, end)) < 0:
                unclosed.add(found["tag"])  # The answer may be in what follows, so it is kept.
            else:
                text, end = "", closed_at + len(end_tag)
        elif found["formula"] and (formula := _formula(markdown, text, end)):
            text, end = formula
        elif found["link"]:
            text = re.sub("[_*~]", lambda mark: _masked(mark[0]), text)
        elif found["fence"]:
            block = re.sub(r"[^\s>].*", lambda line: _masked(line[0]), found["block"])
            text = found["fence"] + block + found["end"]
        elif found["code"]:
            text = f"`{_masked(found['code'])}`"
        elif found["literal"]:
            text = _masked(text)
        parts += [markdown[position : found.start()], text]
        position = end
    return "".join(parts) + markdown[position:]


def unmasked(text: str) -> str:
    return text.translate(_UNMASK)


def _masked(text: str) -> str:
    return text.translate(_MASK)


def _formula(markdown: str, opener: str, start: int) -> tuple[str, int] | None:
    """The text to show for the formula that starts here, and where it ends. None for a price."""
    closer = _CLOSER[opener].search(markdown, start, start + MAX_FORMULA_CHARS)
    if not closer:
        return None
    latex, following = markdown[start : closer.start()], markdown[closer.end() : closer.end() + 1]
    if opener in latex.replace(f"\\{opener}", "") or not _is_formula(opener, latex, following):
        return None
    text = formulas.to_unicode(latex) or f"{opener}{latex}{closer[0]}"
    return _masked(text), closer.end()


def _is_formula(opener: str, latex: str, following: str) -> bool:
    """Dollar signs also mark prices and shell variables, and `\\[1\\]` is an escaped citation."""
    if "`" in latex or "://" in latex or not re.search(r"\w", latex):
        return False
    if opener == "$" and ("\n" in latex or re.match(r"[A-Za-z0-9$]", following)):
        return False
    starts_like_a_price = opener == "$" and latex[:1].isdigit() and latex[-1].isspace()
    if _LATEX.search(latex):
        return not starts_like_a_price
    if opener == "\\[" and not re.search("[=<>+]", latex):
        return False
    if opener != "$" or "=" in latex:
        latex = latex.strip()
    return bool(_SIMPLE_FORMULA.fullmatch(latex)) and not _PROSE.search(latex)
