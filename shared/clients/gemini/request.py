"""A Prompt in the SDK's terms."""

import logging
import math
from collections.abc import Callable, Collection
from functools import lru_cache
from typing import Any

from google.genai import types

from shared.clients.gemini import schema
from shared.prompts import Blob, CallResult, Generated, Part, Prompt, Said, Video
from shared.turns import Place

MIN_SERVER_SECONDS = 10
"""The Gemini API refuses a shorter `X-Server-Timeout`. Our own timeout can still be shorter."""
VOICE = "Kore"

_TOOLS = {"search": "google_search", "maps": "google_maps", "url": "url_context"}
_NO_TOOL = (
    "Searching the web or maps and opening links are unavailable for this request. Answer from "
    "what you know and are given, and say so if that is not enough or may be out of date."
)

# The SDK would warn that it prefers JSON Schema. Both back ends document the form that we send.
logging.getLogger("google_genai.types").setLevel(logging.ERROR)


def contents(prompt: Prompt, without: Collection[str]) -> list[Any]:
    return [_content(each, clip="clip" not in without) for each in prompt.contents]


def config(
    model: str, prompt: Prompt, without: Collection[str], seconds: float, language: str
) -> types.GenerateContentConfig:
    fields: dict[str, Any] = {
        "automatic_function_calling": {"disable": True},
        "automatic_continuation": False,
        "http_options": {
            "timeout": max(1, round(seconds * 1000)),
            "headers": {"X-Server-Timeout": str(max(MIN_SERVER_SECONDS, math.ceil(seconds)))},
        },
    }
    if prompt.makes:
        return types.GenerateContentConfig(**fields, **_media_config(prompt))
    # Only the Flash-Lite models accept `minimal`, and at that level they end a tool loop early.
    loops = prompt.functions and not prompt.one_round
    level = "MINIMAL" if "flash-lite" in model and not loops else "LOW"
    fields |= {
        "system_instruction": prompt.system,
        "max_output_tokens": prompt.output_tokens,
        "thinking_config": {"thinking_level": level},
    }
    if prompt.tool in without:
        fields["system_instruction"] = f"{prompt.system}\n\n{_NO_TOOL}"
    elif prompt.tool:
        fields |= _tool(prompt.tool, prompt.near, language)
    if prompt.schema:
        shape = prompt.schema if isinstance(prompt.schema, dict) else schema.of(prompt.schema)
        fields |= {"response_mime_type": "application/json", "response_schema": shape}
    if prompt.functions:
        declared = [f if isinstance(f, dict) else _declaration(f) for f in prompt.functions]
        fields["tools"] = [{"function_declarations": declared}]
    return types.GenerateContentConfig(**fields)


def _media_config(prompt: Prompt) -> dict[str, Any]:
    """The config for making a picture or speech. Those models refuse our thinking levels."""
    if prompt.makes == "sound":
        voice = {"voice_config": types.VoiceConfig(voice=VOICE)}
        return {"response_modalities": ["AUDIO"], "speech_config": voice}
    shape = {"aspect_ratio": prompt.aspect_ratio or None, "image_size": "1K"}
    return {"response_modalities": ["IMAGE"], "image_config": shape}


def _tool(name: str, near: Place | None, language: str) -> dict[str, Any]:
    fields: dict[str, Any] = {"tools": [{_TOOLS[name]: {}}]}
    retrieval: dict[str, Any] = {"language_code": language} if name == "maps" else {}
    if near:
        retrieval["lat_lng"] = {"latitude": near.latitude, "longitude": near.longitude}
    if retrieval:
        fields["tool_config"] = {"retrieval_config": retrieval}
    return fields


@lru_cache(maxsize=16)  # Working one out takes a fifth of a question's CPU time.
def _declaration(function: Callable[..., object]) -> types.FunctionDeclaration:
    """What the model is told of a function: its name, docstring and typed parameters."""
    declare = types.FunctionDeclaration.from_callable_with_api_option
    return declare(callable=function, api_option="GEMINI_API")


def _content(said: Said | Generated, clip: bool) -> Any:
    if isinstance(said, Generated):
        return said.content
    # The SDK checks a dict twice as fast as a Content, which it tries as a part and a file first.
    return {"role": said.role, "parts": [_part(part, clip) for part in said.parts]}


def _part(part: Part, clip: bool) -> types.Part:
    match part:
        case Blob(data, mime_type):
            return types.Part.from_bytes(data=data, mime_type=mime_type)
        case Video(url, max_seconds):
            return types.Part(
                file_data=types.FileData(file_uri=url, mime_type="video/mp4"),
                video_metadata=types.VideoMetadata(end_offset=f"{max_seconds}s") if clip else None,
            )
        case CallResult(call, value):
            response = types.FunctionResponse(id=call.id, name=call.name, response=value)
            return types.Part(function_response=response)
    return types.Part(text=part)
