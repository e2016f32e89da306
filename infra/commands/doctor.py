"""`fanline doctor`."""

import argparse
import os
import re
from collections.abc import Iterator
from dataclasses import replace

from infra import terminal
from infra.checks import environment, line, models, project
from infra.checks.findings import Finding, report
from infra.errors import OperatorError
from shared.settings import Settings


def run(arguments: argparse.Namespace) -> int:
    if arguments.project is not None and not re.fullmatch(r"[a-z][a-z0-9-]*", arguments.project):
        raise OperatorError("--project takes a project's id, such as my-bot-123.")
    # Going on with defaults could send a token to another address than the one that was meant.
    if report(environment.malformed(os.environ), Settings()):
        terminal.show("\nNothing else was checked.")
        return 1
    settings = Settings.read(os.environ)
    if arguments.project:
        # A key in .env is for local runs, and would hide a fault in the deployment's Vertex AI.
        settings = replace(settings, project=arguments.project, gemini_key="")
    failures = report(_findings(settings), settings)
    terminal.show(f"\n{failures} failed." if failures else "\nNothing failed.")
    return 1 if failures else 0


def _findings(settings: Settings) -> Iterator[Finding]:
    yield from environment.check(settings)
    yield from line.check(settings)
    yield from _in_project(settings) if settings.project else _without_project(settings)


def _without_project(settings: Settings) -> Iterator[Finding]:
    """Google credentials are not even looked for."""
    if settings.gemini_key:
        yield from models.check(settings, None)
    else:
        mend = "Give --project for Vertex AI, or set GEMINI_API_KEY."
        yield Finding("skip", "models", "there is no project and no key.", mend)
    yield Finding("skip", "dead letters", "only a deployment has them.", "Give --project.")


def _in_project(settings: Settings) -> Iterator[Finding]:
    credentials = project.credentials()
    if not credentials:
        yield Finding("FAIL", "Google credentials", "none were found.", project.SIGN_IN)
    if credentials or settings.gemini_key:
        yield from models.check(settings, credentials)
    else:
        yield Finding("skip", "models", "Vertex AI needs credentials.")
    if credentials:
        yield project.dead_letters(settings.project, credentials)
    else:
        yield Finding("skip", "dead letters", "they need credentials.")
