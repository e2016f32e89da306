"""The SDK's response in our terms."""

from typing import Any

from google.genai import types
from google.genai.types import GroundingChunkMaps as MapsChunk

from shared.costs.prices import Usage
from shared.outcomes import Source, StepError
from shared.prompts import Blob, Call, Generated

_BLOCKED = {"SAFETY", "RECITATION", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII", "MODEL_ARMOR"}
_MALFORMED = {"MALFORMED_FUNCTION_CALL", "MALFORMED_RESPONSE", "UNEXPECTED_TOOL_CALL"}


def usage(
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
        image_tokens=sum(
            each.token_count or 0
            for each in counts.candidates_tokens_details or ()
            if each.modality == types.MediaModality.IMAGE
        ),
    )


def generated(response: types.GenerateContentResponse, without: tuple[str, ...]) -> Generated:
    if response.prompt_feedback and response.prompt_feedback.block_reason:
        raise StepError("model.blocked")
    candidate, reason = _candidate(response), _finish_reason(response)
    if reason in _BLOCKED or "SAFETY" in reason:
        raise StepError("model.blocked")
    parts = (candidate.content.parts if candidate.content else None) or []
    text = "".join(part.text for part in parts if part.text and not part.thought).strip()
    calls = tuple(
        Call(call.name or "", call.args or {}, call.id) for call in response.function_calls or ()
    )
    if is_malformed(response):
        raise StepError("model.empty", retry=True)
    if not text and not calls:
        raise StepError("model.cut_short" if reason == "MAX_TOKENS" else "model.empty", retry=True)
    chunks = _grounding(response).grounding_chunks or []
    places, reviews = _places_and_reviews([each.maps for each in chunks if each.maps])
    fetched = candidate.url_context_metadata and candidate.url_context_metadata.url_metadata
    return Generated(
        text,
        cut_off=reason != "STOP",
        sources=_sources([chunk.web for chunk in chunks]),
        places=_sources(places),
        reviews=_sources(reviews),
        place_details={place.uri: place.text for place in places if place.uri and place.text},
        without=without,
        read_url=any(
            each.url_retrieval_status == types.UrlRetrievalStatus.URL_RETRIEVAL_STATUS_SUCCESS
            for each in fetched or ()
        ),
        calls=calls,
        content=candidate.content,
    )


def made(response: types.GenerateContentResponse) -> Generated:
    """The generated picture or sound. A refusal has neither, only a finish reason."""
    content, reason = _candidate(response).content, _finish_reason(response)
    for part in (content.parts if content else None) or []:
        if (found := part.inline_data) and found.data and not part.thought:
            blob = Blob(found.data, found.mime_type or "")
            return Generated("", cut_off=reason == "MAX_TOKENS", made=blob)
    blocked = response.prompt_feedback and response.prompt_feedback.block_reason
    if blocked or reason in _BLOCKED or "IMAGE" in reason:
        raise StepError("model.blocked")
    raise StepError("model.empty", retry=True)


def is_malformed(response: types.GenerateContentResponse) -> bool:
    """Whether the model garbled its answer, which it seldom does twice."""
    return _finish_reason(response) in _MALFORMED


def _candidate(response: types.GenerateContentResponse) -> types.Candidate:
    return response.candidates[0] if response.candidates else types.Candidate()


def _finish_reason(response: types.GenerateContentResponse) -> str:
    reason = _candidate(response).finish_reason
    return str(reason.value) if reason else "STOP"


def _grounding(response: types.GenerateContentResponse) -> types.GroundingMetadata:
    return _candidate(response).grounding_metadata or types.GroundingMetadata()


def _places_and_reviews(chunks: list[MapsChunk]) -> tuple[list[MapsChunk], list[MapsChunk]]:
    """A review is a further chunk with its place's id, or a snippet inside the place's chunk."""
    by_place: dict[str, list[MapsChunk]] = {}
    for chunk in chunks:
        if chunk.uri:
            by_place.setdefault(chunk.place_id or chunk.uri, []).append(chunk)
    places, reviews = [], []
    for group in by_place.values():
        # A review's title is the place's with words added, in whatever language.
        place = min(group, key=lambda chunk: len(_title(chunk)))
        places.append(place)
        reviews += [chunk for chunk in group if chunk.uri != place.uri]
        if inside := place.place_answer_sources:
            snippets = inside.review_snippets or inside.review_snippet or ()
            reviews += [
                MapsChunk(title=each.title or place.title, uri=each.google_maps_uri)
                for each in snippets
            ]
    return places, reviews


def _sources(chunks: list[Any]) -> tuple[Source, ...]:
    found = (Source(_title(chunk), chunk.uri) for chunk in chunks if chunk and chunk.uri)
    return tuple({source.url: source for source in found}.values())


def _title(chunk: Any) -> str:
    return str(chunk.title or chunk.uri).removesuffix(" - Google Maps")
