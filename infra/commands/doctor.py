"""`fanline doctor`."""

import argparse
import contextlib
import os
import re
from collections.abc import Iterator
from dataclasses import replace

from infra import terminal
from infra.checks import call, environment, feeds, line, models, probe, project
from infra.checks.channel import Channel, ChannelError
from infra.checks.cloud import Cloud
from infra.checks.findings import Finding, report, report_as_json
from infra.checks.targets import Deployed, Local
from infra.errors import OperatorError
from infra.local import running
from shared import manifest
from shared.runtime.services import Services
from shared.settings import Settings


def run(arguments: argparse.Namespace) -> int:
    if arguments.project is not None and not re.fullmatch(r"[a-z][a-z0-9-]*", arguments.project):
        raise OperatorError("--project takes a project's id, such as my-bot-123.")
    if unknown := [name for name in arguments.only if name not in manifest.functions()]:
        raise OperatorError(f"--only takes functions' names, and there is none named {unknown[0]}.")
    show = report_as_json if arguments.json else report
    # Going on with defaults could send a token to another address than the one that was meant.
    if malformed := list(environment.malformed(os.environ)):
        failures, summary = show(malformed, Settings()), "Nothing else was checked."
    else:
        settings = Settings.read(os.environ)
        failures = show(_findings(settings, arguments), settings)
        summary = f"{failures} failed." if failures else "Nothing failed."
    if not arguments.json:
        terminal.show(f"\n{summary}")
    return 1 if failures else 0


def _findings(settings: Settings, arguments: argparse.Namespace) -> Iterator[Finding]:
    functions = list(dict.fromkeys(arguments.only or manifest.functions()))
    if arguments.data:
        local = Local(running.services_in(arguments.data))
        yield from probe.check(local, functions)
        return
    if arguments.project:
        # A key in .env is for local runs, and would hide a fault in the deployment's Vertex AI.
        settings = replace(settings, project=arguments.project, gemini_key="")
    # A deployment's allow list and budget are Terraform's, and come back with the probe.
    yield from environment.check(settings, with_access=not arguments.project)
    yield from line.check(settings)
    if settings.project:
        yield from _in_project(settings, functions if arguments.project else [])
    else:
        yield from _without_project(settings)
    if settings.project or settings.gemini_key:
        yield from feeds.check(settings)


def _without_project(settings: Settings) -> Iterator[Finding]:
    """Google credentials are not even looked for."""
    if settings.gemini_key:
        yield from models.check(settings, None)
        yield from call.model(settings, None)
    else:
        mend = "Give --project for Vertex AI, or set GEMINI_API_KEY."
        yield Finding("skip", "models", "there is no project and no key.", mend)
    yield Finding("skip", "dead letters", "only a deployment has them.", "Give --project.")


def _in_project(settings: Settings, probed: list[str]) -> Iterator[Finding]:
    credentials = project.credentials()
    if not credentials:
        yield Finding("FAIL", "Google credentials", "none were found.", project.SIGN_IN)
    if credentials or settings.gemini_key:
        yield from models.check(settings, credentials)
        yield from call.model(settings, credentials)
    else:
        yield Finding("skip", "models", "Vertex AI needs credentials.")
    if credentials:
        yield project.dead_letters(settings.project, credentials)
    else:
        yield Finding("skip", "dead letters", "they need credentials.")
    if probed and credentials:
        yield from _probe(settings, probed, Cloud(settings, credentials))
    elif probed:
        yield Finding("skip", "functions", "the probe needs credentials.")


def _probe(settings: Settings, functions: list[str], cloud: Cloud) -> Iterator[Finding]:
    url = ""
    if settings.channel_token and settings.channel_secret:
        with contextlib.suppress(ChannelError):  # The LINE checks have reported it.
            url = Channel(settings).webhook().get("endpoint", "")
    if not url:
        seen = "it needs the channel's secret, and the webhook URL from LINE."
        yield Finding("skip", f"function {manifest.WEBHOOK}", seen)
    functions = [name for name in functions if url or name != manifest.WEBHOOK]
    yield from probe.check(Deployed(Services(settings), url), functions, cloud)
