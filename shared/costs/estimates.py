"""What a model call is likely to use, for the budget to go by until the real figures come."""

from shared.costs.prices import Usage
from shared.prompts import Prompt, Said, Video
from shared.settings import Settings

INPUT_TOKENS = 4000
OUTPUT_TOKENS = 1000
PICTURE_TOKENS = 1120
VIDEO_TOKENS_PER_SECOND = 100


class UnansweredError(TimeoutError):
    """A request was sent and then given up on. It may be billed, but its usage never comes."""


def model_for(prompt: Prompt, settings: Settings) -> str:
    writer = settings.fast_model if prompt.fast else settings.model
    models = {"picture": settings.image_model, "sound": settings.speech_model, None: writer}
    return models[prompt.makes]


def usage_of(prompt: Prompt, settings: Settings) -> Usage:
    """A video's length is unknown, so it counts as the whole of its clip."""
    parts = (part for said in prompt.contents if isinstance(said, Said) for part in said.parts)
    video_seconds = sum(part.max_seconds for part in parts if isinstance(part, Video))
    picture_tokens = PICTURE_TOKENS if prompt.makes == "picture" else 0
    return Usage(
        model_for(prompt, settings),
        input_tokens=INPUT_TOKENS + video_seconds * VIDEO_TOKENS_PER_SECOND,
        output_tokens=OUTPUT_TOKENS + picture_tokens,
        queries=int(prompt.tool in ("search", "maps")),
        image_tokens=picture_tokens,
    )
