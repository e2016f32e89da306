"""The most that a model call can cost, worked out before it is made."""

from shared.costs import prices
from shared.prompts import Blob, Part, Prompt, Video

SEARCHES = 5
"""An assumption: Gemini lets nobody limit them."""
MARGIN_TOKENS = 3500
"""For a schema or declarations, what a search finds, and text of under three bytes a token."""
PICTURE_TOKENS, PDF_TOKENS, FETCHED_TOKENS = 1120, 100 * 560, 50_000
VIDEO_TOKENS_A_SECOND = 100
RECORDING_BYTES_A_TOKEN = 60
"""Speech at 16 kbit/s, which is about the least that a phone records."""


def at_most(prompt: Prompt, model: str) -> float:
    read = MARGIN_TOKENS + sum(map(_tokens, [prompt.system, *prompt.parts]))
    read += FETCHED_TOKENS * (prompt.tool == "url")
    picture = PICTURE_TOKENS * (prompt.makes == "picture")
    queries = SEARCHES * (prompt.tool in ("search", "maps"))
    usage = prices.Usage(model, read, prompt.output_tokens, queries, image_tokens=picture)
    return prices.cost([usage])


def _tokens(part: Part) -> int:
    match part:
        case Video():
            return part.max_seconds * VIDEO_TOKENS_A_SECOND
        case Blob() if part.mime_type.startswith("image/"):
            return PICTURE_TOKENS
        case Blob(mime_type="application/pdf"):
            return PDF_TOKENS
        case Blob():
            return len(part.data) // RECORDING_BYTES_A_TOKEN
    return len(str(part).encode(errors="replace")) // 3
