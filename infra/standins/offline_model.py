"""The model that answers when there is no Gemini key. It is only rules, and always says so."""

import io
import json
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from urllib.parse import urlencode

from infra.standins import (
    offline_controls,
    offline_family,
    offline_ledger,
    offline_library,
    offline_lists,
    offline_media,
    offline_places,
    offline_plans,
    offline_readings,
    offline_reminders,
    offline_triage,
)
from infra.standins.gemini import Asked, Json, called, grounded, said
from shared.text.folding import fold
from shared.text.truncation import clip
from shared.texts import Texts

_SENTENCE = re.compile(r"(?<=[。！？])|(?<=[.!?])\s+|\n")
_REFERS_BACK = re.compile(
    r"這|那|它|裡面|剛|照片|圖|文章|影片|作者|重點|\b(?:this|that|it|photo|page|article|video)\b",
    re.IGNORECASE,
)
_OWN_FACT = re.compile(
    r"^(\d+)\. ((?:我(?:吃素|不吃|住在?|對.+過敏|喜歡)|I(?: am|'m| live| like) )[^?？嗎\n]{0,40})$",
    re.MULTILINE,
)


def respond(asked: Asked) -> Json:
    # The rules obey no text, so it is all one to them who wrote it.
    asked = Asked(asked.model, json.loads(json.dumps(asked.body).replace("<data own>", "<data>")))
    texts = Texts("en" if "Write in English" in asked.system else "zh-TW")
    request = next((t for t in reversed(asked.texts) if not t.startswith(("<data>", "("))), "")
    if answer := offline_family.respond(asked, texts):
        return answer
    if "hand_over" in asked.functions:
        return offline_triage.triage(asked)
    if offline_ledger.shows_an_invoice(asked):
        return called([("enter_receipt", {})])
    if placeholder := offline_media.respond(asked, texts):
        return placeholder
    if (
        reading := offline_reminders.read(asked)
        or offline_readings.read(asked)
        or offline_library.read(asked, texts)
        or offline_ledger.read(asked)
        or offline_places.read(asked)
        or offline_triage.wish(asked)
        or offline_controls.read(asked)
    ):
        return said(json.dumps(reading))
    if "steps" in asked.schema_fields:
        return said(json.dumps(offline_plans.plan(asked, request, texts)))
    if "about_lists" in asked.schema_fields:
        return said(json.dumps(offline_lists.wish(asked, request, texts)))
    if asked.schema_fields:
        return said(json.dumps(_facts(asked) if "facts" in asked.schema_fields else {}))
    if "urlContext" in asked.tools:
        status = {"urlRetrievalStatus": "URL_RETRIEVAL_STATUS_ERROR"}
        return said(texts("offline.mark"), urlContextMetadata={"urlMetadata": [status]})
    if request == "Transcribe.":
        return said(texts("offline.cannot_hear"))
    if "googleMaps" in asked.tools:
        return _places(request, texts)
    return said(f"{_prose(asked, request, texts)}\n\n{texts('offline.mark')}")


def key_sentences(text: str, count: int, question: str = "") -> list[str]:
    """The sentences richest in the text's, or the question's, common pairs of characters."""
    sentences = list(dict.fromkeys(filter(None, map(str.strip, _SENTENCE.split(text)))))
    weights = Counter(term for sentence in sentences for term in _terms(sentence))
    asked = _terms(question)

    def score(index: int) -> tuple[int, float]:
        terms = _terms(sentences[index])
        richness = sum(min(weights[term], 5) for term in terms) / (len(terms) + 15)
        return len(terms & asked), richness + 1 / (index + 1)

    best = sorted(range(len(sentences)), key=score, reverse=True)[:count]
    return [clip(sentences[index], 300) for index in sorted(best)]


def _terms(text: str) -> set[str]:
    return set(re.findall(r"(?=([\u3040-\u9fff]{2}|\b[a-z0-9]{4,}))", fold(text)))


def _prose(asked: Asked, request: str, texts: Texts) -> str:
    # Chat is shown the conversation's pages and photos, whatever the question is about.
    refers_back = bool(_REFERS_BACK.search(request))
    sent_now = not any(text.startswith("Sent earlier") for text in asked.texts)
    is_seen = sent_now and not _comes_with_its_text(asked)
    if is_seen or (not sent_now and refers_back and not _about_a_text(asked, request)):
        if photos := [data for kind, data in asked.blobs if kind.startswith("image/")]:
            return "\n".join(_photo(number, data, texts) for number, data in enumerate(photos, 1))
        if asked.blobs or any("fileData" in part for part in asked.parts):
            return texts("offline.cannot_watch")
    material = "\n".join(
        body
        for heading, body in _fenced(asked, texts)
        if refers_back or not heading.startswith("Read earlier") or _terms(request) & _terms(body)
    )
    if not material.strip():
        return texts("offline.cannot_do", text=clip(request, 200))
    plain = any(each in request for each in ("Summarise it", "Write a short"))
    count = 1 if "one or two" in request else 8 if "in detail" in request else 3
    sentences = key_sentences(material, count, "" if plain else request)
    return "\n".join(f"- {each}" for each in sentences)


def _about_a_text(asked: Asked, request: str) -> bool:
    """Whether a question is about a page or file, by its words or by what was sent last."""
    if not any(text.startswith("<data>\nRead earlier") for text in asked.texts):
        return False
    if named := re.search(r"(照片|圖|photo)|檔案|文件|文章|網頁|file|page|article", request):
        return not named[1]
    history = (
        turn["parts"][0].get("text", "")
        for turn in asked.body["contents"][:-1]
        if turn["role"] == "user"
    )
    sent = re.findall(r"\[(image|audio|video)\]|\[file\]|https?://", " ".join(history))
    return bool(sent) and not sent[-1]


def _comes_with_its_text(asked: Asked) -> bool:
    """Whether the attachments are a PDF or a document's pictures, sent along with its words."""
    first = asked.texts[0] if asked.texts else ""
    return "text of the attached PDF" in first or ("[picture 1]" in first and len(first) > 200)


def _fenced(asked: Asked, texts: Texts) -> Iterator[tuple[str, str]]:
    """Each piece of data's heading and its sentences, without titles, addresses and remarks."""
    for text in asked.texts:
        if text.startswith("<data>") and not text.startswith("<data>\nThe user's "):
            heading, _, body = (
                text.removeprefix("<data>\n").removesuffix("</data>").partition("\n\n")
            )
            lines = body.splitlines()
            titles = {line for line, below in pairwise(lines) if below.startswith("http")}
            kept = [
                line.removeprefix("- ")
                for line in lines
                if line not in (*titles, texts("offline.mark"))
                and not line.startswith(("http", "FAILED"))
                and (line not in heading or len(lines) == 1)
            ]
            yield heading, "\n".join(kept)


def _photo(number: int, data: bytes, texts: Texts) -> str:
    from PIL import Image

    try:
        image = Image.open(io.BytesIO(data))
    except OSError:
        return texts("offline.cannot_watch")
    colour = "#" + image.convert("RGB").resize((1, 1)).tobytes().hex()
    return texts(
        "offline.photo", number=number, width=image.width, height=image.height, colour=colour
    )


def _places(request: str, texts: Texts) -> Json:
    search = "https://www.google.com/maps/search/?"
    places = {
        texts("offline.place", number=n): search
        + urlencode({"api": 1, "query": f"{request[:40]} {n}"})
        for n in (1, 2, 3)
    }
    lines = [f"{number}. {name}" for number, name in enumerate(places, 1)]
    return grounded("\n".join([*lines, "", texts("offline.mark")]), "maps", places)


def _facts(asked: Asked) -> Json:
    found = _OWN_FACT.findall(asked.texts[-1])
    return {"facts": [{"text": text, "messages": [int(n)], "replaces": []} for n, text in found]}
