"""Gemini, through google-genai: Vertex AI when deployed, the Gemini API when there is a key."""

import contextlib
import logging
import random
import threading
import weakref
from collections.abc import Callable
from typing import Any

import httpx2
from google import genai
from google.auth.credentials import Credentials
from google.genai import errors, types

from shared.outcomes import Source, StepError
from shared.prompts import Blob, Call, CallResult, Generated, Part, Prompt, Said, Video
from shared.runtime import logs
from shared.runtime.clock import Clock
from shared.runtime.prices import Usage
from shared.settings import Settings

ATTEMPTS = 3
MAX_OUTPUT_TOKENS = 8192
"""Thinking counts against it, so it is generous, and length is asked for in the prompt."""

LARGE_REQUEST_BYTES = 4 * 2**20
LARGE_REQUESTS_AT_ONCE = 3
"""Encoding and sending an attachment takes about five times its size in memory."""

_TOOLS = {"search": "google_search", "maps": "google_maps", "url": "url_context"}
_BLOCKED = {"SAFETY", "RECITATION", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII", "MODEL_ARMOR"}
_declared: weakref.WeakKeyDictionary[Any, types.FunctionDeclaration] = weakref.WeakKeyDictionary()

# The SDK would warn that it prefers JSON Schema. Both back ends document the form that we send.
logging.getLogger("google_genai.types").setLevel(logging.ERROR)


class Gemini:
    def __init__(
        self,
        settings: Settings,
        clock: Clock,
        credentials: Credentials | None = None,
        http_client: httpx2.Client | None = None,
    ) -> None:
        self._settings = settings
        self._clock = clock
        self._large_requests = threading.Semaphore(LARGE_REQUESTS_AT_ONCE)
        options = types.HttpOptions(base_url=settings.gemini_url or None, httpx_client=http_client)
        if settings.gemini_key:
            options.api_version = "v1beta"
            self._client = genai.Client(
                enterprise=False, api_key=settings.gemini_key, http_options=options
            )
        else:
            options.api_version = "v1beta1"
            self._client = genai.Client(
                enterprise=True,
                project=settings.project,
                location=settings.model_location,
                credentials=credentials,
                http_options=options,
            )

    def generate(
        self, prompt: Prompt, deadline: float, record: Callable[[Usage], None]
    ) -> Generated:
        """One answer, or a StepError that a user can read. `record` is told what was used."""
        model = self._settings.fast_model if prompt.fast else self._settings.model
        started = self._clock.now()
        large = prompt.attached_bytes > LARGE_REQUEST_BYTES
        with self._large_requests if large else contextlib.nullcontext():
            response, attempts = self._call(model, prompt, deadline)
        record(_usage(response, model, round(self._clock.now() - started, 3), attempts))
        return _generated(response)

    def _call(
        self, model: str, prompt: Prompt, deadline: float
    ) -> tuple[types.GenerateContentResponse, int]:
        ready_made = _as_json(prompt)
        contents: Any = "…" if ready_made else [_content(each) for each in prompt.contents]
        attempts = ATTEMPTS if prompt.retry else 1
        for attempt in range(1, attempts + 1):
            if (seconds := deadline - self._clock.now()) <= 0:
                raise TimeoutError
            try:
                config = _config(model, prompt, seconds, ready_made)
                return self._client.models.generate_content(
                    model=model, contents=contents, config=config
                ), attempt
            except httpx2.TimeoutException:
                raise TimeoutError from None
            except httpx2.TransportError:
                logs.warning("model unreachable", model=model, attempt=attempt)
            except errors.APIError as error:
                _raise_if_final(error, model)
                logs.warning("model busy", model=model, status=error.code, attempt=attempt)
            if attempt < attempts:
                self._clock.sleep(attempt * random.uniform(0.5, 1))
        raise StepError("model.busy", retry=True)


def _raise_if_final(error: errors.APIError, model: str) -> None:
    if error.code in (408, 429) or error.code >= 500:
        return
    if error.code == 404:
        logs.error("model unavailable", model=model, status=error.code)
        raise StepError("model.retired")
    # The Gemini API reports a wrong key as a plain 400.
    if error.code == 401 or "api key" in (error.message or "").lower():
        logs.error("model credentials refused", model=model, status=error.code)
        raise StepError("model.not_set_up")
    logs.error("model refused the request", model=model, status=error.code)
    raise StepError("model.refused")


def _as_json(prompt: Prompt) -> dict[str, Any] | None:
    """The contents of a prompt that is only text, to replace those that the SDK would build.

    Its conversion takes nearly a millisecond a message, which doubles the CPU time of a turn with
    a full history.
    """
    contents = []
    for said in prompt.contents:
        if not isinstance(said, Said) or not all(isinstance(part, str) for part in said.parts):
            return None
        contents.append({"role": said.role, "parts": [{"text": part} for part in said.parts]})
    return {"contents": contents}


def _config(
    model: str, prompt: Prompt, seconds: float, extra_body: dict[str, Any] | None
) -> types.GenerateContentConfig:
    # Only the Flash-Lite models accept `minimal`; on the others it is a 400.
    level = "MINIMAL" if "flash-lite" in model else "LOW"
    config: dict[str, Any] = {
        "system_instruction": prompt.system,
        "max_output_tokens": MAX_OUTPUT_TOKENS,
        "thinking_config": {"thinking_level": level},
        "automatic_function_calling": {"disable": True},
        "automatic_continuation": False,
        "http_options": {"timeout": max(1, round(seconds * 1000)), "extra_body": extra_body},
    }
    if prompt.tool:
        config["tools"] = [{_TOOLS[prompt.tool]: {}}]
    if prompt.near:
        position = {"latitude": prompt.near.latitude, "longitude": prompt.near.longitude}
        config["tool_config"] = {"retrieval_config": {"lat_lng": position}}
    if prompt.schema:
        config |= {"response_mime_type": "application/json", "response_schema": prompt.schema}
    if prompt.functions:
        config["tools"] = [{"function_declarations": list(map(declaration, prompt.functions))}]
    return types.GenerateContentConfig(**config)


def declaration(function: Callable[..., object] | dict[str, Any]) -> Any:
    """What the model is told of a function: its name, docstring and typed parameters."""
    if isinstance(function, dict):
        return function
    unbound = getattr(function, "__func__", function)
    if unbound not in _declared:
        _declared[unbound] = types.FunctionDeclaration.from_callable_with_api_option(
            callable=function, api_option="GEMINI_API"
        )
    return _declared[unbound]


def _content(said: Said | Generated) -> Any:
    if isinstance(said, Generated):
        return said.content
    return types.Content(role=said.role, parts=[_part(part) for part in said.parts])


def _part(part: Part) -> types.Part:
    match part:
        case Blob(data, mime_type):
            return types.Part.from_bytes(data=data, mime_type=mime_type)
        case Video(url, max_seconds):
            return types.Part(
                file_data=types.FileData(file_uri=url, mime_type="video/mp4"),
                video_metadata=types.VideoMetadata(end_offset=f"{max_seconds}s"),
            )
        case CallResult(call, value):
            response = types.FunctionResponse(id=call.id, name=call.name, response=value)
            return types.Part(function_response=response)
    return types.Part(text=part)


def _usage(
    response: types.GenerateContentResponse, model: str, seconds: float, attempts: int
) -> Usage:
    counts = response.usage_metadata or types.GenerateContentResponseUsageMetadata()
    grounding = _grounding(response)
    mapped = any(chunk.maps for chunk in grounding.grounding_chunks or ())
    return Usage(
        model,
        input_tokens=(counts.prompt_token_count or 0) + (counts.tool_use_prompt_token_count or 0),
        output_tokens=(counts.candidates_token_count or 0) + (counts.thoughts_token_count or 0),
        queries=len(grounding.web_search_queries or ()) or int(mapped),
        seconds=seconds,
        attempts=attempts,
    )


def _generated(response: types.GenerateContentResponse) -> Generated:
    if response.prompt_feedback and response.prompt_feedback.block_reason:
        raise StepError("model.blocked")
    candidate = response.candidates[0] if response.candidates else types.Candidate()
    reason = candidate.finish_reason.value if candidate.finish_reason else "STOP"
    if reason in _BLOCKED or "SAFETY" in reason:
        raise StepError("model.blocked")
    parts = (candidate.content.parts if candidate.content else None) or []
    text = "".join(part.text for part in parts if part.text and not part.thought).strip()
    calls = tuple(
        Call(call.name or "", call.args or {}, call.id) for call in response.function_calls or ()
    )
    if not text and not calls:
        raise StepError("model.cut_short" if reason == "MAX_TOKENS" else "model.empty", retry=True)
    chunks = _grounding(response).grounding_chunks or []
    fetched = candidate.url_context_metadata and candidate.url_context_metadata.url_metadata
    return Generated(
        text,
        cut_off=reason != "STOP",
        sources=_sources([chunk.web for chunk in chunks]),
        places=_sources([chunk.maps for chunk in chunks]),
        read_url=any(
            each.url_retrieval_status == types.UrlRetrievalStatus.URL_RETRIEVAL_STATUS_SUCCESS
            for each in fetched or ()
        ),
        calls=calls,
        content=candidate.content,
    )


def _grounding(response: types.GenerateContentResponse) -> types.GroundingMetadata:
    found = response.candidates[0].grounding_metadata if response.candidates else None
    return found or types.GroundingMetadata()


def _sources(chunks: list[Any]) -> tuple[Source, ...]:
    found = (Source(chunk.title or chunk.uri, chunk.uri) for chunk in chunks if chunk and chunk.uri)
    return tuple({source.url: source for source in found}.values())
