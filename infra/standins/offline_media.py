"""The offline model's pictures and speech: placeholders that nobody could mistake."""

import io
import json
import math
import re
import wave
from array import array

from PIL import Image, ImageDraw, ImageFont, ImageOps

from infra.standins import offline_library
from infra.standins.gemini import Asked, Json, made, said
from shared.texts import Texts
from shared.turns import digest

SIDE = 768
SAMPLE_RATE = 24_000
_NOTES = (523, 659, 784, 659)
_NOTE_SECONDS = 0.25
_MAX_NOTES = 16


def respond(asked: Asked, texts: Texts) -> Json | None:
    """None for a request that is not about a picture or speech."""
    request = asked.texts[-1] if asked.texts else ""
    if asked.makes == "IMAGE":
        return made(picture(asked), "image/png")
    if asked.makes == "AUDIO":
        return made(chime(min(len(request) // 4 + 2, _MAX_NOTES) * _NOTE_SECONDS), "audio/wav")
    if "marks" in asked.schema_fields:
        mark = {"label": texts("offline.mark"), "box_2d": [350, 200, 650, 800]}
        return said(json.dumps({"marks": [mark]}))
    if "lettering" in asked.schema_fields:
        action = "chart" * (offline_library.chart_in(request) != "none")
        return said(json.dumps({"action": action or _first(request, _PICTURE_WISHES) or "make"}))
    if asked.schema_fields == {"action", "text"} and "that speaks" in asked.system:
        text = re.split("[:：]", request, maxsplit=1)[1:]
        action = _first(request, _SPEECH_WISHES) or "read"
        return said(json.dumps({"action": action, "text": "".join(text)}))
    return None


def agent_for(text: str) -> str:
    """For the offline triage. Empty if the words ask for neither."""
    return _first(text, _AGENTS)


_AGENTS = {
    "draw": r"^(?:幫我)?畫|^draw |圈起來|^circle |^(?:把.+)?改成.+畫",
    "speech": r"唸給我聽|aloud|^唸|用語音回|^read that",
}
_PICTURE_WISHES = {"mark": "圈|circle|mark", "change": "改|change|make it"}
_SPEECH_WISHES = {"off": "(?:不要|不用|別).*用語音回", "on": "用語音回"}


def _first(text: str, patterns: dict[str, str]) -> str:
    return next((name for name, each in patterns.items() if re.search(each, text.lower())), "")


def picture(asked: Asked) -> bytes:
    """The attached picture in two colours, or else a gradient, under a banner."""
    colour = f"hsl({int(digest(*asked.texts)[:4], 16) % 360}, 55%, 45%)"
    if asked.blobs:
        grey = ImageOps.contain(Image.open(io.BytesIO(asked.blobs[0][1])), (SIDE, SIDE)).convert(
            "L"
        )
    else:
        grey = Image.linear_gradient("L").resize((SIDE, SIDE))
    image = ImageOps.colorize(grey, colour, "white")
    pen, (width, height) = ImageDraw.Draw(image), image.size
    pen.rectangle((0, height / 2 - width / 8, width, height / 2 + width / 8), "#222222")
    font = ImageFont.load_default(max(width / 14, 1))
    words = "PLACEHOLDER\nfrom the offline model"
    pen.multiline_text((width / 2, height / 2), words, "white", font, "mm", align="center")
    image.save(saved := io.BytesIO(), "PNG")
    return saved.getvalue()


def chime(seconds: float) -> bytes:
    """A few notes, as the WAV file that the speech model gives."""
    length = int(SAMPLE_RATE * _NOTE_SECONDS)
    tune = array(
        "h",
        (
            int(6000 * (1 - n / length) * math.sin(math.tau * pitch * n / SAMPLE_RATE))
            for pitch in _NOTES
            for n in range(length)
        ),
    )
    with wave.open(saved := io.BytesIO(), "wb") as sound:
        sound.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        sound.writeframes((tune * math.ceil(seconds))[: int(SAMPLE_RATE * seconds)].tobytes())
    return saved.getvalue()
