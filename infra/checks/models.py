"""Whether each model answers, and each feature in use works, through the bot's own client."""

import contextlib
import io
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from google.auth.credentials import Credentials
from google.auth.exceptions import GoogleAuthError
from google.genai.errors import APIError

from infra.checks import features
from infra.checks.features import Feature
from infra.checks.findings import Finding
from infra.checks.project import SIGN_IN
from shared.base.clock import Clock
from shared.clients.gemini import Gemini
from shared.outcomes import StepError
from shared.prompts import Generated, Prompt
from shared.settings import Settings

BUSY_PAUSE_SECONDS = 3

_AGAIN = "Run this again; if it lasts, choose another model."


def check(settings: Settings, credentials: Credentials | None) -> Iterator[Finding]:
    clock = Clock()
    gemini = Gemini(settings, clock, credentials)
    working = {}
    for fast, model in ((False, settings.model), (True, settings.fast_model)):
        greeting = Feature(
            f"{'fast model' if fast else 'model'} {model}",
            lambda generate: generate(features.asking(settings, "hello")).text,
            fast,
            mend="Check the model's id, and that the key or the project may use it.",
        )
        yield (finding := _tried(greeting, gemini, clock, settings))
        working[fast] = not finding.failed
    if settings.public_url or settings.project:  # A deployment always has a public address.
        for feature in features.making(settings):
            yield _tried(feature, gemini, clock, settings)
    for feature in features.in_use(settings):
        if working[feature.fast]:
            yield _tried(feature, gemini, clock, settings)
        else:
            yield Finding("skip", feature.name, "its model does not answer.")


def _tried(feature: Feature, gemini: Gemini, clock: Clock, settings: Settings) -> Finding:
    started = clock.now()

    def generate(prompt: Prompt) -> Generated:
        """With the client's own retries off, because they would hide a refused feature."""
        prompt = replace(prompt, fast=feature.fast, retry=False)
        ask = partial(gemini.generate, prompt, started + feature.seconds, lambda usage: None)
        try:
            return ask()
        except StepError as error:
            if not error.retry:
                raise
        clock.sleep(BUSY_PAUSE_SECONDS)
        return ask()

    try:
        # The client's JSON log lines would land among the findings.
        with contextlib.redirect_stdout(io.StringIO()):
            shown = feature.use(generate)
    except StepError as error:
        return Finding("FAIL", feature.name, _described(error), _mend(error, feature, settings))
    except TimeoutError:
        return Finding("FAIL", feature.name, f"no answer in {feature.seconds} s.", _AGAIN)
    except GoogleAuthError:
        return Finding("FAIL", feature.name, "your Google credentials were refused.", SIGN_IN)
    except ValueError:
        mend = "Check the network, and GOOGLE_GEMINI_BASE_URL if it is set."
        return Finding("FAIL", feature.name, "the SDK could not make the call or read it.", mend)
    if not shown:
        # A model is free not to use a tool, so this alone proves no fault.
        return Finding("warn", feature.name, "accepted, but the answer does not use it.", _AGAIN)
    return Finding("ok", feature.name, f"answered in {clock.now() - started:.1f} s.")


def _described(error: StepError) -> str:
    """What went wrong, in Gemini's own words. Users and logs never get those, but operators do."""
    if isinstance(cause := error.__cause__, APIError):
        return f"Gemini answered {cause.code} {cause.status} ({cause.message})."
    if error.key == "model.busy":
        return "Gemini is out of reach."
    return f"Gemini gave no usable answer ({error.key})."


def _mend(error: StepError, feature: Feature, settings: Settings) -> str:
    if error.key == "model.retired":
        variable = feature.variable or ("FANLINE_FAST_MODEL" if feature.fast else "FANLINE_MODEL")
        where = "" if settings.gemini_key else f" that is served at {settings.model_location}"
        return f"Set {variable} to a current model{where}."
    if error.key == "model.not_set_up":
        return "Mend GEMINI_API_KEY." if settings.gemini_key else SIGN_IN
    code = getattr(error.__cause__, "code", 0)
    if feature.optional and code in (402, 429) and settings.gemini_key:
        return f"A free key does not have it: turn on billing for its project. {feature.mend}"
    if feature.optional and 400 <= code <= 500:
        return f"Check its quota, and that the model and the project may use it. {feature.mend}"
    if error.key == "model.no_credit":
        return "Add credit to the billing account."
    if error.key == "model.daily_quota":
        return "Today's quota is used up. Wait for tomorrow, or turn on billing to raise it."
    if error.key == "model.busy":
        return "Check the network and the quota, and run this again."
    if error.key == "model.denied" and settings.gemini_key:
        return "Check the billing of the key's project, and that the Gemini API is on in it."
    if error.key == "model.denied":
        return "The project needs billing and the Vertex AI API, and you roles/aiplatform.user."
    return feature.mend if error.key == "model.refused" else _AGAIN
