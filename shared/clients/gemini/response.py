"""The SDK's response in our terms."""

import re

from google.genai import types

from shared.costs.prices import Usage
from shared.outcomes import Source, StepError
from shared.prompts import Blob, Call, Generated

_BLOCKED = re.compile("SAFETY|RECITATION|BLOCKLIST|PROHIBITED|SPII|MODEL_ARMOR|ESCALATION")
_REFUSALS = {"LANGUAGE": "model.language", "PUP_LIMITED_DISABLED": "model.denied"}
_TOO_LONG = ("MAX_TOKENS", "CONTINUATION")


def usage(response: types.GenerateContentResponse, model: str, tool: str | None) -> Usage:
    """As Google bills it: empty and repeated queries are free, as is the text that Search finds."""
    counts = response.usage_metadata or types.GenerateContentResponseUsageMetadata()
    grounding = _grounding(response)
    asked = [*(grounding.web_search_queries or ()), *(grounding.retrieval_queries or ())]
    queries = {each.strip() for each in asked} - {""}
    fetched = 0 if tool == "search" else counts.tool_use_prompt_token_count or 0
    return Usage(
        model,
        input_tokens=(counts.prompt_token_count or 0) + fetched,
        output_tokens=(counts.candidates_token_count or 0) + (counts.thoughts_token_count or 0),
        queries=len(queries) or int(bool(grounding.grounding_chunks)),
        image_tokens=sum(
            each.token_count or 0
            for each in counts.candidates_tokens_details or ()
            if each.modality == types.MediaModality.IMAGE
        ),
    )


def generated(response: types.GenerateContentResponse, without: tuple[str, ...]) -> Generated:
    if cause := _refusal(response) or (is_malformed(response) and "model.empty"):
        raise StepError(cause, retry=cause == "model.empty")
    candidate, cut_off = _candidate(response), _finish_reason(response) in _TOO_LONG
    parts = (candidate.content.parts if candidate.content else None) or []
    text = "".join(part.text for part in parts if part.text and not part.thought).strip()
    calls = tuple(
        Call(call.name or "", call.args or {}, call.id) for call in response.function_calls or ()
    )
    if not text and not calls:
        raise StepError("model.cut_short" if cut_off else "model.empty", retry=True)
    chunks = _grounding(response).grounding_chunks or []
    pages = {each.web.uri: each.web.title for each in chunks if each.web and each.web.uri}
    fetched = candidate.url_context_metadata and candidate.url_context_metadata.url_metadata
    return Generated(
        text,
        cut_off=cut_off,
        sources=tuple(Source(title or url, url) for url, title in pages.items()),
        maps=tuple(each.maps for each in chunks if each.maps and each.maps.uri),
        without=without,
        read_url=any(
            each.url_retrieval_status == types.UrlRetrievalStatus.URL_RETRIEVAL_STATUS_SUCCESS
            for each in fetched or ()
        ),
        calls=calls,
        content=candidate.content,
    )


def made(response: types.GenerateContentResponse) -> Generated:
    """The generated picture or sound."""
    if blob := _file(response):
        return Generated("", cut_off=_finish_reason(response) in _TOO_LONG, made=blob)
    cause = _refusal(response)
    raise StepError(cause or "model.empty", retry=not cause)


def is_malformed(response: types.GenerateContentResponse, needs_file: bool = False) -> bool:
    """Whether the model garbled its answer or stopped for no reason. It seldom does so twice."""
    whole = _file(response) if needs_file else _finish_reason(response) in ("STOP", *_TOO_LONG)
    return not whole and not _refusal(response)


def _refusal(response: types.GenerateContentResponse) -> str:
    """The catalogue's text for it, if asking again would get the same."""
    blocked = response.prompt_feedback and response.prompt_feedback.block_reason
    reason = _finish_reason(response)
    return "model.blocked" if blocked or _BLOCKED.search(reason) else _REFUSALS.get(reason, "")


def _file(response: types.GenerateContentResponse) -> Blob | None:
    content = _candidate(response).content
    for part in (content.parts if content else None) or []:
        if (found := part.inline_data) and found.data and not part.thought:
            return Blob(found.data, found.mime_type or "")
    return None


def _candidate(response: types.GenerateContentResponse) -> types.Candidate:
    return response.candidates[0] if response.candidates else types.Candidate()


def _finish_reason(response: types.GenerateContentResponse) -> str:
    reason = _candidate(response).finish_reason
    return str(reason.value) if reason else "STOP"


def _grounding(response: types.GenerateContentResponse) -> types.GroundingMetadata:
    return _candidate(response).grounding_metadata or types.GroundingMetadata()
