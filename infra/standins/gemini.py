"""A server that speaks Gemini's wire format, and refuses what Gemini refuses."""

import base64
import contextlib
import json
import re
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from infra.loopback import Request, Response, json_response

Json = dict[str, Any]

MIN_DEADLINE_SECONDS = 10
IMAGE_TOKENS = 1120
FOUND_TOKENS = 3000
"""The text that a search brings, which is reported and not billed."""
_SOUND_BYTES_PER_TOKEN = 1600
"""40 tokens for a second of 24 kHz WAV, in base64."""

_ROUTE = re.compile(
    r"/v1(?:beta1?)?/(?:projects/[^/]+/locations/[^/]+/publishers/google/)?models/(.+):generateContent"
)
_RPC = "type.googleapis.com/google.rpc"
_STATUSES = {
    400: "INVALID_ARGUMENT",
    401: "UNAUTHENTICATED",
    403: "PERMISSION_DENIED",
    404: "NOT_FOUND",
    429: "RESOURCE_EXHAUSTED",
    500: "INTERNAL",
    503: "UNAVAILABLE",
}
_RETIRED = re.compile(r"gemini-[12]\.")
_MEDIA = re.compile(
    r"image/(?:png|jpeg|webp|heic|heif)|audio/(?!x-m4a)|video/|application/pdf|text/plain"
)


@dataclass(frozen=True)
class Asked:
    """One request, with the parts that a responder looks at."""

    model: str
    body: Json

    @property
    def system(self) -> str:
        parts = self.body.get("systemInstruction", {}).get("parts", [])
        return "\n".join(part["text"] for part in parts)

    @property
    def parts(self) -> list[Json]:
        """Of the last turn."""
        return list(self.body["contents"][-1]["parts"])

    @property
    def texts(self) -> list[str]:
        return [part["text"] for part in self.parts if "text" in part]

    @property
    def tools(self) -> set[str]:
        return {name for tool in self.body.get("tools", []) for name in tool}

    @property
    def functions(self) -> dict[str, Json]:
        """The declared functions, by name."""
        tools = self.body.get("tools", [])
        return {f["name"]: f for tool in tools for f in tool.get("functionDeclarations", ())}

    @property
    def schema(self) -> Json:
        return dict(self.body.get("generationConfig", {}).get("responseSchema", {}))

    @property
    def schema_fields(self) -> set[str]:
        return set(self.schema.get("properties", ()))

    @property
    def thinks_least(self) -> bool:
        return "MINIMAL" in json.dumps(self.body.get("generationConfig", {}).get("thinkingConfig"))

    @property
    def makes(self) -> str:
        """IMAGE, AUDIO or TEXT."""
        return str(self.body.get("generationConfig", {}).get("responseModalities", ["TEXT"])[0])

    @property
    def blobs(self) -> list[tuple[str, bytes]]:
        """The last turn's attachments, each with its type."""
        found = [part["inlineData"] for part in self.parts if "inlineData" in part]
        return [
            (each.get("mimeType") or each["mime_type"], base64.urlsafe_b64decode(each["data"]))
            for each in found
        ]


Responder = Callable[[Asked], Json | Response]
"""Gives a candidate, as `said` and `called` make them, or a whole HTTP response."""


def said(text: str, finish: str = "STOP", **metadata: object) -> Json:
    content = {"role": "model", "parts": [{"text": text}]}
    return {"content": content, "finishReason": finish, **metadata}


def made(data: bytes, mime_type: str, finish: str = "STOP") -> Json:
    """A picture or a sound."""
    part = {"inlineData": {"mimeType": mime_type, "data": base64.b64encode(data).decode()}}
    return {"content": {"role": "model", "parts": [part]}, "finishReason": finish}


def called(calls: Sequence[tuple[str, Json]]) -> Json:
    """Of parallel calls, only the first is signed."""
    parts: list[Json] = [{"functionCall": {"name": name, "args": args}} for name, args in calls]
    for first in parts[:1]:
        first["thoughtSignature"] = base64.b64encode(b"signed").decode()
    return {"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}


def grounded(
    text: str,
    kind: str,
    links: dict[str, str],
    details: dict[str, str] | None = None,
    reviews: dict[str, list[str]] | None = None,
) -> Json:
    """`kind` is `web` or `maps`, and `links` has each source's address by its title.

    For places, `details` has the grounding text and `reviews` the reviews' addresses, by title.
    """
    if kind == "web":
        chunks = [{"web": {"title": title, "uri": uri}} for title, uri in links.items()]
        return said(text, groundingMetadata={"groundingChunks": chunks, "webSearchQueries": ["q"]})
    places = []
    for number, (title, uri) in enumerate(links.items()):
        place = {"placeId": f"places/{number}", "title": f"{title} - Google Maps", "uri": uri}
        places.append({**place, "text": (details or {}).get(title)})
        for review in (reviews or {}).get(title, ()):
            places.append({**place, "title": f"Review of {place['title']}", "uri": review})
    return said(text, groundingMetadata={"groundingChunks": [{"maps": each} for each in places]})


def failed(
    status: int,
    message: str = "The stand-in was told to fail.",
    *,
    name: str = "",
    retry_delay: float | None = None,
    quota: str = "",
) -> Response:
    """`name` replaces the status's usual name, and `quota` is the id of one that is used up."""
    details: list[Json] = []
    if quota:
        violations = [{"quotaId": quota}]
        details.append({"@type": f"{_RPC}.QuotaFailure", "violations": violations})
    if retry_delay is not None:
        details.append({"@type": f"{_RPC}.RetryInfo", "retryDelay": f"{retry_delay:g}s"})
    name = name or _STATUSES.get(status, "UNKNOWN")
    error = {"code": status, "message": message, "status": name, "details": details}
    return json_response({"error": error}, status)


class GeminiStandIn:
    """Serve `handle` with a loopback Server."""

    def __init__(self, respond: Responder) -> None:
        self.respond = respond
        self.delay_seconds = 0.0
        self.free_key = False
        """Refuse Search and Maps, as the Gemini API does for a key with no billing."""

    def handle(self, request: Request) -> Response:
        started = time.monotonic()
        route = _ROUTE.fullmatch(request.path)
        if not route or _RETIRED.match(route[1]):
            return failed(404, "The model is not found.")
        if not {"x-goog-api-key", "authorization"} & request.headers.keys():
            return failed(401, "Credentials are missing.")
        if int(request.headers.get("x-server-timeout", "600")) < MIN_DEADLINE_SECONDS:
            return failed(400, "Manually set deadline is too short. The minimum is 10s.")
        asked = Asked(route[1], json.loads(request.body))
        if objection := _objection(asked):
            return failed(400, objection)
        if self.free_key and asked.tools & {"googleSearch", "googleMaps"}:
            return failed(429, "You exceeded your current quota. Check your plan and billing.")
        candidate = self.respond(asked)
        time.sleep(max(self.delay_seconds - (time.monotonic() - started), 0))
        if isinstance(candidate, Response):
            return candidate
        candidate = _at_worst(asked, candidate)
        # About three bytes of text to a token, and a flat rate for an attachment.
        text = asked.system + "".join(
            part.get("text", "") for turn in asked.body["contents"] for part in turn["parts"]
        )
        usage = {
            "promptTokenCount": len(text.encode()) // 3 + IMAGE_TOKENS * len(asked.blobs),
            **_output_usage(asked, candidate),
            "toolUsePromptTokenCount": FOUND_TOKENS * ("googleSearch" in asked.tools),
        }
        return json_response({"candidates": [candidate], "usageMetadata": usage})


def _at_worst(asked: Asked, candidate: Json) -> Json:
    """The answer, after the liberties that Google's documentation says the model may take.

    It skips every field that the schema does not require, and at the least thinking it stops a
    tool loop after the first round.
    """
    parts = candidate.get("content", {}).get("parts", [])
    in_a_loop = any("functionResponse" in part for part in asked.parts)
    if in_a_loop and asked.thinks_least and any("functionCall" in part for part in parts):
        return said("Done.")
    if asked.schema and len(parts) == 1:
        with contextlib.suppress(ValueError, KeyError, RecursionError):
            kept = _required_only(json.loads(parts[0]["text"]), asked.schema)
            text = json.dumps(kept, ensure_ascii=False)
            return {**candidate, "content": {"role": "model", "parts": [{"text": text}]}}
    return candidate


def _required_only(value: Any, schema: Json) -> Any:
    if isinstance(value, list):
        return [_required_only(each, schema.get("items", {})) for each in value]
    if isinstance(value, dict):
        required = (name for name in schema.get("required", ()) if name in value)
        return {name: _required_only(value[name], schema["properties"][name]) for name in required}
    return value


def _output_usage(asked: Asked, candidate: Json) -> Json:
    content = str(candidate.get("content"))
    size = len(content.encode(errors="replace"))
    if "inlineData" not in content:
        return {"candidatesTokenCount": size // 3}
    tokens = IMAGE_TOKENS if asked.makes == "IMAGE" else size // _SOUND_BYTES_PER_TOKEN
    details = [{"modality": asked.makes, "tokenCount": tokens}]
    return {"candidatesTokenCount": tokens, "candidatesTokensDetails": details}


def _objection(asked: Asked) -> str:
    config, contents = asked.body.get("generationConfig", {}), asked.body["contents"]
    parts = [part for turn in contents for part in turn["parts"]]
    calls = [[part for part in turn["parts"] if "functionCall" in part] for turn in contents]
    images = [data for kind, data in asked.blobs if kind.startswith("image/")]
    objections = {
        "Contents must not end in a model turn.": contents[-1].get("role") == "model",
        "A text part must not be empty.": any(part.get("text") == "" for part in parts),
        "Thinking level MINIMAL is not supported.": "flash-lite" not in asked.model
        and asked.thinks_least,
        "Penalties and candidate counts are not supported.": bool(
            {"frequencyPenalty", "presencePenalty", "candidateCount"} & config.keys()
        ),
        "Tools cannot be used with a JSON response.": asked.tools and "responseMimeType" in config,
        "A function call is missing its thought signature.": any(
            "thoughtSignature" not in parallel[0] for parallel in calls if parallel
        ),
        "Unsupported MIME type.": not all(_MEDIA.match(kind) for kind, _ in asked.blobs),
        "An inline image may be 7 MB.": any(len(data) > 7_000_000 for data in images),
        "The model does not support this response modality.": asked.makes != _speciality(asked),
        "The model takes no system instruction, tool or low thinking.": asked.makes != "TEXT"
        and ("systemInstruction" in asked.body or asked.tools or "LOW" in json.dumps(config)),
        "Speech needs a voice.": asked.makes == "AUDIO" and "speechConfig" not in config,
        "Only one video link is supported.": sum("fileData" in part for part in parts) > 1,
    }
    return next((reason for reason, holds in objections.items() if holds), "")


def _speciality(asked: Asked) -> str:
    if "tts" in asked.model:
        return "AUDIO"
    return "IMAGE" if re.search("image|banana", asked.model) else "TEXT"
