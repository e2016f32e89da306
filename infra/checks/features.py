"""The smallest use of each Gemini feature that the agents rely on."""

import io
import json
import wave
from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields, replace
from functools import partial

from PIL import Image

from functions.planner import proposal
from shared import tools
from shared.prompts import Blob, CallResult, Generated, Part, Prompt, Said, Video
from shared.settings import Settings
from shared.turns import Place

Generate = Callable[[Prompt], Generated]

_VIDEO = Video("https://www.youtube.com/watch?v=jNQXAC9IVRw", max_seconds=5)
_TAIPEI_101 = Place(25.0340, 121.5645)


@dataclass(frozen=True)
class Feature:
    name: str
    use: Callable[[Generate], object]
    """Returns something true if the answer shows the feature at work."""
    fast: bool = False
    mend: str = "Choose a model that has this feature."


def in_use(settings: Settings) -> Iterator[Feature]:
    yield Feature("structured output", _structured, fast=True)
    yield Feature("function calling", _function_calling)
    if settings.search:
        yield Feature("Search grounding", _search, mend="FANLINE_SEARCH=off does without it.")
    if settings.maps:
        yield Feature("Maps grounding", _maps, mend="FANLINE_MAPS=off does without it.")
    yield Feature("URL context", _url_context)
    yield Feature("image input", partial(_describe, Blob(_picture("JPEG"), "image/jpeg")))
    yield Feature("PDF input", partial(_describe, Blob(_picture("PDF"), "application/pdf")))
    yield Feature("audio input", partial(_describe, Blob(_tone(), "audio/wav")), fast=True)
    yield Feature("YouTube input", partial(_describe, _VIDEO))


def asking(*parts: Part) -> Prompt:
    return Prompt("Answer in one short sentence.", [Said(parts)])


def _structured(generate: Generate) -> bool:
    """With the planner's own schema, since Gemini honours only some of JSON Schema."""
    schema = proposal.schema()
    text = generate(replace(asking("Plan one step that says hello."), schema=schema)).text
    try:
        return {field.name for field in fields(schema)} <= set(json.loads(text))
    except (ValueError, TypeError):
        return False


def _function_calling(generate: Generate) -> bool:
    """There and back: the second call is the one that needs the thought signature."""

    def count_items(list_name: str) -> int:
        """Count the items of one of the user's lists."""
        return len(list_name)

    question = asking("Use the tool to count the items of my list called shopping.")
    prompt = replace(question, functions=[count_items])
    first = generate(prompt)
    if first.calls:
        results = [CallResult(call, tools.response([count_items], call)) for call in first.calls]
        generate(replace(prompt, contents=[*prompt.contents, first, Said(results)]))
    return bool(first.calls)


def _search(generate: Generate) -> object:
    return generate(replace(asking("Search for one headline of today."), tool="search")).sources


def _maps(generate: Generate) -> object:
    return generate(replace(asking("Find one cafe near me."), tool="maps", near=_TAIPEI_101)).places


def _url_context(generate: Generate) -> bool:
    return generate(replace(asking("Read https://example.com/ to me."), tool="url")).read_url


def _describe(attachment: Part, generate: Generate) -> str:
    return generate(asking(attachment, "Describe it.")).text


def _picture(kind: str) -> bytes:
    data = io.BytesIO()
    Image.new("RGB", (64, 64), "red").save(data, kind)
    return data.getvalue()


def _tone() -> bytes:
    """One second of a 400 Hz square wave."""
    data = io.BytesIO()
    with wave.open(data, "wb") as sound:
        sound.setparams((1, 2, 16_000, 0, "NONE", ""))
        sound.writeframes((b"\x00\x10" * 20 + b"\x00\xf0" * 20) * 400)
    return data.getvalue()
