"""Getting one answer before a deadline: waiting out a busy model, and dropping what it refuses."""

import random
from collections.abc import Callable
from dataclasses import dataclass, replace

import httpx2
from google import genai
from google.genai.errors import APIError
from google.genai.types import GenerateContentResponse

from shared.base import logs
from shared.base.clock import Clock
from shared.capacity import shares
from shared.clients.gemini import optional, request, response
from shared.clients.gemini.faults import BUSY, DENIED, REFUSED, Fault
from shared.costs.prices import UnansweredError, Usage
from shared.prompts import Generated, Prompt, Said

ATTEMPTS = 8
"""The most attempts on a busy model. Their pauses total about 50 s, unless it asks for longer."""
MALFORMED_ATTEMPTS = 3
MEDIA_ATTEMPTS = 2
MAX_PAUSE_SECONDS = 16
SHORT_PAUSE_SECONDS = 5
"""The longest pause worth making to keep an optional feature."""
ANSWER_SECONDS = 2
"""A pause has to leave this much time for the answer."""


@dataclass
class Attempts:
    """The requests made for one prompt."""

    client: genai.Client
    clock: Clock
    refusals: optional.Refusals
    model: str
    language: str
    deadline: float
    record: Callable[[Usage], None]
    _sent: int = 0
    _started: float = 0

    def answer(self, prompt: Prompt) -> Generated:
        self._started = self.clock.now()
        tries = MEDIA_ATTEMPTS if prompt.makes else MALFORMED_ATTEMPTS
        for _ in range(tries if prompt.retry else 1):
            answered, without = self._response(prompt)
            if not response.is_malformed(answered, needs_file=bool(prompt.makes)):
                break
            logs.warning("model answer malformed", model=self.model)
        return response.made(answered) if prompt.makes else response.generated(answered, without)

    def _response(self, prompt: Prompt) -> tuple[GenerateContentResponse, tuple[str, ...]]:
        """The response, and the optional features that were left out to get it."""
        known = self.refusals.standing(self.model, prompt.tool)
        for attempt in range(1, ATTEMPTS + 1):
            without = known
            result = self._send(prompt, without)
            # An error does not say whether a feature caused it. Only trying without it does.
            for fewer in optional.plainer(prompt, known) if prompt.retry else ():
                if isinstance(result, Fault) and self._suspects_a_feature(result, attempt):
                    result, without = self._send(prompt, fewer), fewer
            if not isinstance(result, Fault):
                if without != known:
                    logs.warning("model feature refused", model=self.model, features=without)
                if prompt.tool and not known:
                    self.refusals.learn(self.model, prompt.tool, prompt.tool in without)
                return result, without
            fault = self._diagnosed(result, prompt)
            fault.log(self.model, attempt)
            pause = _pause(fault, attempt)
            may_pass = fault.key == BUSY and prompt.retry and attempt < ATTEMPTS
            if not (may_pass and self._fits(pause)):
                break
            self.clock.sleep(pause)
        raise fault.for_the_user() from fault.error

    def _suspects_a_feature(self, fault: Fault, attempt: int) -> bool:
        """Whether to try again without an optional feature.

        A first "busy" error is usually chance, so that request is repeated unchanged. On Vertex AI
        every one is: a 429 there means that the capacity which all customers share is full.
        """
        if fault.key == BUSY and not self.refusals.has_key:
            return False
        pause = max(fault.retry_delay, 1)
        repeat = fault.key == BUSY and attempt == 1 and pause <= SHORT_PAUSE_SECONDS
        return fault.may_be_a_features and not (repeat and self._fits(pause))

    def _diagnosed(self, fault: Fault, prompt: Prompt) -> Fault:
        """The fault, with its cause corrected where an attachment may be to blame.

        A private video and a missing IAM role are both a 403. A plain request tells them apart.
        """
        attached = prompt.has_video or prompt.attached_bytes > 0
        in_doubt = (fault.key == REFUSED and attached) or (fault.key == DENIED and prompt.has_video)
        if not in_doubt or not prompt.retry or prompt.makes:
            return fault
        plain = self._send(Prompt("Answer in one word.", [Said(["Hello."])]), ())
        if not isinstance(plain, Fault):
            return replace(fault, key=REFUSED)
        return replace(plain, key=DENIED) if plain.key == REFUSED else plain

    def _send(self, prompt: Prompt, without: tuple[str, ...]) -> GenerateContentResponse | Fault:
        with shares.sending(prompt.attached_bytes, self.deadline):
            return self._exchange(prompt, without)

    def _exchange(
        self, prompt: Prompt, without: tuple[str, ...]
    ) -> GenerateContentResponse | Fault:
        if (seconds := self.deadline - self.clock.now()) <= 0:
            raise TimeoutError
        self._sent += 1
        try:
            answered = self.client.models.generate_content(
                model=self.model,
                contents=request.contents(prompt, without),
                config=request.config(self.model, prompt, without, seconds, self.language),
            )
        except httpx2.ReadTimeout:
            raise UnansweredError from None
        except httpx2.TimeoutException:
            raise TimeoutError from None
        except httpx2.TransportError:
            return Fault(BUSY)
        except APIError as error:
            return Fault.of(error)
        now = self.clock.now()
        used = response.usage(answered, self.model, prompt.tool)
        self.record(replace(used, seconds=round(now - self._started, 3), attempts=self._sent))
        self._started, self._sent = now, 0
        return answered

    def _fits(self, pause: float) -> bool:
        return self.clock.now() + pause + ANSWER_SECONDS <= self.deadline


def _pause(fault: Fault, attempt: int) -> float:
    """With jitter, so that steps which were refused together do not return together."""
    backoff = min(2.0 ** (attempt - 1), MAX_PAUSE_SECONDS) * random.uniform(0.5, 1)
    return max(backoff, fault.retry_delay + random.uniform(0, 0.5))
