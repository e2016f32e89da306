"""The offline model's checks, catching up and interpreting. It judges and translates nothing."""

import json
import re

from infra.standins.gemini import Asked, Json, called, said
from shared.text import links
from shared.text.truncation import clip
from shared.texts import Texts

_DOUBT = re.compile(r"真的嗎|真的假的|詐騙|謠言|\bscam\b|is (?:this|it|that) true", re.IGNORECASE)
_LANGUAGE = re.compile(
    r"^/(?:translate |翻譯 ?)(\S+)$|(?:口譯|互譯|接下來.*翻譯?)成?(\w{1,4}[文語])"
)
_CATCH_UP = re.compile(r"大家.*(?:決定|說|聊|討論)了?(?:什麼|些)|catch me up", re.IGNORECASE)
_LINE = re.compile(r"^\S+ \S+ \[(.+?)\] (.+)$", re.MULTILINE)
_PHRASES = {
    "阿嬤晚上八點要吃藥": "Nenek harus minum obat jam delapan malam",
    "阿嬤已經吃藥了": "Nenek sudah minum obat",
}
"""The playground's example."""


def respond(asked: Asked, texts: Texts) -> Json | None:
    """None for any other request."""
    last, mark = asked.texts[-1] if asked.texts else "", texts("offline.mark")
    if "hand_over" in asked.functions:
        return _triage(asked, last)
    if "VERDICT" in asked.system:
        return said(f"VERDICT: unknown\n{texts('offline.cannot_check')}\n\n{mark}")
    if "pass_on" in asked.functions and _DOUBT.search(last):
        return called([("pass_on", {})])
    if "greeting" in asked.schema_fields:
        found = _LANGUAGE.search(last)
        wish = {"action": "interpret", "language": found[1] or found[2]} if found else {}
        return said(
            json.dumps(wish or {"action": "catch_up" if _CATCH_UP.search(last) else "other"})
        )
    if "translation" in asked.schema_fields:
        words = _body(last).strip(" .。")
        known = {**_PHRASES, **{other: own for own, other in _PHRASES.items()}}
        text = known.get(words) or texts("offline.cannot_translate")
        return said(json.dumps({"translation": f"{text}\n\n{mark}"}))
    if asked.texts and asked.texts[0].startswith("<data>\nThe group's messages"):
        return said(f"{_catch_up(asked, texts)}\n\n{mark}")
    return None


def _triage(asked: Asked, text: str) -> Json | None:
    above = "[link above]" in asked.system and "上面" in text and not links.split(text)[0]
    if _DOUBT.search(text):
        agent, request = "check", text + " [link above]" * above
    elif above:
        agent, request = "content", "[link above]"
    elif (_LANGUAGE.search(text) or _CATCH_UP.search(text)) and not text.startswith("/"):
        agent, request = "family", text
    else:
        return None
    return called([("hand_over", {"agent": agent, "request": request})])


def _catch_up(asked: Asked, texts: Texts) -> str:
    """The messages that name the user, then the latest others."""
    name, lines = _body(asked.texts[1]), _LINE.findall(asked.texts[0])
    lists = {
        texts("offline.names_you"): [line for line in lines if name in line[1]],
        texts("offline.latest"): [line for line in lines if name not in line[1]],
    }
    return "\n\n".join(
        "\n".join([heading, *(f"- {who}：{clip(words, 80)}" for who, words in listed[-5:])])
        for heading, listed in lists.items()
        if listed
    )


def _body(fenced: str) -> str:
    return fenced.removesuffix("\n</data>").partition("\n\n")[2]
