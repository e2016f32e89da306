"""Each kind of request that the agents make of Gemini, in its real shape and the bot's language."""

import io
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields, replace
from datetime import datetime
from functools import partial
from pathlib import Path

from PIL import Image

from functions.chat.triage import prompt as triage
from functions.chat.triage.decisions import offered
from functions.draw import jpeg
from functions.ledger import reading
from functions.planner import proposal
from functions.speech import sound
from shared import briefing, tools
from shared.clients import fetch
from shared.media import attachments
from shared.prompts import Blob, CallResult, Generated, Part, Prompt, Said, instructions
from shared.settings import Settings
from shared.turns import Place

Generate = Callable[[Prompt], Generated]

_VIDEO = attachments.youtube("https://www.youtube.com/watch?v=jNQXAC9IVRw")
"""19 seconds long, so the requested clip runs far past its end, as it does for most videos."""
_TAIPEI_101 = Place(25.0340, 121.5645)
_TONE = Path(__file__).parents[1] / "samples" / "voice_note.m4a"
"""One second at 400 Hz, as AAC in an M4A file, which is what a LINE voice note is."""

_QUESTIONS = {
    "hello": ("跟我打個招呼。", "Say hello."),
    "plan": ("規劃一個步驟：打招呼。", "Plan one step that says hello."),
    "count": (
        "用工具算一下我的 shopping 清單有幾項。",
        "Use the tool to count my list called shopping.",
    ),
    "weather": ("明天台北會下雨嗎？", "Will it rain in Taipei tomorrow?"),
    "search": ("搜尋一則今天的新聞標題。", "Search for one headline of today."),
    "maps": ("找一家我附近的咖啡廳。", "Find one cafe near me."),
    "url": ("https://example.com/ 這一頁寫了什麼？", "What does https://example.com/ say?"),
    "describe": ("這是什麼？", "What is this?"),
}


@dataclass(frozen=True)
class Feature:
    name: str
    use: Callable[[Generate], object]
    """Returns something true if the answer shows the feature at work."""
    fast: bool = False
    mend: str = "Choose a model that has this feature."
    optional: bool = False
    """Whether the bot answers without it when it is refused."""
    seconds: int = 60
    variable: str = ""
    """The setting that names its model, if that is neither the main nor the fast one."""


def in_use(settings: Settings) -> Iterator[Feature]:
    yield Feature("triage", partial(_triage, settings), fast=True)
    yield Feature("structured output", partial(_structured, settings), fast=True)
    yield Feature("the ledger's schema", partial(_ledger, settings), fast=True)
    yield Feature("function calling", partial(_function_calling, settings), fast=True)
    if settings.search:
        mend = "Until then, answers come without it and say so. FANLINE_SEARCH=off stops the note."
        yield Feature("Search grounding", partial(_search, settings), mend=mend, optional=True)
    if settings.maps:
        mend = "Until then, places come from web search. FANLINE_MAPS=off makes that the rule."
        yield Feature("Maps grounding", partial(_maps, settings), mend=mend, optional=True)
    mend = "Until then, a page that refuses the bot itself goes unread."
    yield Feature("URL context", partial(_url_context, settings), mend=mend, optional=True)

    describe = partial(partial, _describe, settings)
    yield Feature("image input", describe(Blob(_picture("JPEG"), "image/jpeg")))
    yield Feature("PDF input", describe(Blob(_picture("PDF"), "application/pdf")))
    yield Feature("audio input", describe(attachments.recording(_TONE.read_bytes())), fast=True)
    yield Feature(
        "largest recording",
        describe(attachments.recording(_padded(_TONE.read_bytes(), fetch.MAX_BYTES))),
        mend="Files and recordings near the bot's size limit will be refused.",
        seconds=180,
    )
    mend = "Where only the clip is refused, the bot sends the whole video, which can cost more."
    yield Feature("YouTube input", describe(_VIDEO), fast=True, mend=mend)


def making(settings: Settings) -> Iterator[Feature]:
    """The models that make files. Each answer has to be in a format that the agent can convert."""
    for name, variable, use in (
        (f"image model {settings.image_model}", "FANLINE_IMAGE_MODEL", _drawing),
        (f"speech model {settings.speech_model}", "FANLINE_SPEECH_MODEL", _speaking),
    ):
        mend = f"Until then, users are told that it failed. {variable} names the model."
        yield Feature(name, use, mend=mend, optional=True, seconds=120, variable=variable)


def _drawing(generate: Generate) -> bool:
    made = generate(Prompt("", [Said(["A red circle."])], makes="picture", aspect_ratio="1:1")).made
    return bool(made and jpeg.opened(made.data))


def _speaking(generate: Generate) -> bool:
    made = generate(Prompt("", [Said(["早安。"])], makes="sound")).made
    return bool(made and sound.mp3(made))


def asking(settings: Settings, question: str, *attached: Part) -> Prompt:
    """`question` is a key of `_QUESTIONS`."""
    chinese, english = _QUESTIONS[question]
    system = instructions(settings, "Answer in one short sentence.", datetime.now(settings.zone))
    return Prompt(system, [Said([*attached, english if settings.language == "en" else chinese])])


def _triage(settings: Settings, generate: Generate) -> object:
    """A request with triage's real function declarations, which nearly every message uses."""
    system = instructions(settings, triage.TASK.format(abilities=briefing.abilities()))
    functions = offered(may_wait=True)
    prompt = replace(asking(settings, "weather"), system=system, functions=functions)
    return generate(replace(prompt, one_round=True)).calls


def _structured(settings: Settings, generate: Generate) -> bool:
    """A request with the planner's real schema, since Gemini honours only some of JSON Schema."""
    schema = proposal.schema()
    text = generate(replace(asking(settings, "plan"), schema=schema)).text
    try:
        return {field.name for field in fields(schema)} <= set(json.loads(text))
    except (ValueError, TypeError):
        return False


def _ledger(settings: Settings, generate: Generate) -> bool:
    """It is the largest, and Gemini refuses a schema that it finds too complex."""
    words = "tea 30" if settings.language == "en" else "紅茶30"
    return "entries" in generate(reading.prompt(datetime.now(settings.zone).date(), [words])).text


def _function_calling(settings: Settings, generate: Generate) -> bool:
    """A full round trip, since only the second request needs the thought signature."""

    def count_items(list_name: str) -> int:
        """Count the items of one of the user's lists."""
        return len(list_name)

    prompt = replace(asking(settings, "count"), functions=[count_items])
    first = generate(prompt)
    if first.calls:
        results = [CallResult(call, tools.response([count_items], call)) for call in first.calls]
        generate(replace(prompt, contents=[*prompt.contents, first, Said(results)]))
    return bool(first.calls)


def _search(settings: Settings, generate: Generate) -> object:
    return generate(replace(asking(settings, "search"), tool="search")).sources


def _maps(settings: Settings, generate: Generate) -> object:
    return generate(replace(asking(settings, "maps"), tool="maps", near=_TAIPEI_101)).maps


def _url_context(settings: Settings, generate: Generate) -> bool:
    return generate(replace(asking(settings, "url"), tool="url")).read_url


def _describe(settings: Settings, attachment: Part, generate: Generate) -> str:
    return generate(asking(settings, "describe", attachment)).text


def _picture(kind: str) -> bytes:
    data = io.BytesIO()
    Image.new("RGB", (64, 64), "red").save(data, kind)
    return data.getvalue()


def _padded(m4a: bytes, size: int) -> bytes:
    """The file padded with an MP4 `free` box, so it is large but still billed as one second."""
    box = size - len(m4a)
    return m4a + box.to_bytes(4, "big") + b"free" + bytes(box - 8)
