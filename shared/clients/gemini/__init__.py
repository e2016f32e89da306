"""Gemini, through google-genai: Vertex AI when deployed, the Gemini API when there is a key."""

from collections.abc import Callable

import httpx2
from google import genai
from google.auth.credentials import Credentials
from google.genai import types

from shared.base.clock import Clock
from shared.clients.gemini.attempts import Attempts
from shared.clients.gemini.optional import Refusals
from shared.costs.prices import Usage
from shared.prompts import Generated, Prompt
from shared.settings import Settings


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
        self._refusals = Refusals(clock, has_key=bool(settings.gemini_key))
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
        attempts = Attempts(
            self._client,
            self._clock,
            self._refusals,
            prompt.model(self._settings),
            self._settings.language,
            deadline,
            record,
        )
        return attempts.answer(prompt)
