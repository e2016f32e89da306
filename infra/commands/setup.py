"""`fanline setup`."""

import argparse
import os
import re
import subprocess
from pathlib import Path

from infra import terminal
from infra.checks import webhook
from infra.checks.channel import Channel
from infra.checks.findings import Finding, report
from infra.errors import OperatorError
from infra.menu import installing
from shared import manifest
from shared.settings import Settings

MAX_URL_LENGTH = 500
TERRAFORM_SECONDS = 60
SWITCHES = """
These switches have no API, so set them by hand.

LINE Developers console, Messaging API tab:
  Use webhook           on   ({active})
  Webhook redelivery    on   (or a message that meets an outage is lost)
LINE Official Account Manager, Settings:
  Auto-reply messages   off  (or LINE answers every message too)
  Greeting message      off
  Join group chats      on   (only if the bot is to work in groups)

Then send the bot a message. If it stays silent, run `fanline doctor`."""


def run(arguments: argparse.Namespace) -> int:
    settings = Settings.read(os.environ)
    settings.require("LINE_CHANNEL_ACCESS_TOKEN")
    if arguments.menu:
        report([installing.install(Channel(settings), settings.language)], settings)
        if arguments.url is None:
            return 0
    url = _checked(_from_terraform() if arguments.url is None else arguments.url.strip())
    channel = Channel(settings)
    before = channel.webhook()
    report([_connected(channel, url, before.get("endpoint", ""))], settings)
    failures = report([webhook.reachable(channel, url)], settings)
    active = (before or channel.webhook()).get("active")
    terminal.show(SWITCHES.format(active="it is on" if active else "it is OFF: no message arrives"))
    return 1 if failures else 0


def _connected(channel: Channel, url: str, before: str) -> Finding:
    if before == url:
        return Finding("ok", "webhook URL", f"already {url}")
    channel.set_webhook(url)
    # The old address may be another service's, and LINE keeps no record of it.
    return Finding("ok", "webhook URL", f"set to {url}" + (f" (was {before})" if before else ""))


def _checked(url: str) -> str:
    if not re.fullmatch(r"https://[^\s/?#]+\S*", url) or len(url) > MAX_URL_LENGTH:
        raise OperatorError(
            f"LINE takes only an https:// address of up to {MAX_URL_LENGTH} characters."
        )
    return url


def _from_terraform() -> str:
    """The working directory's `terraform` folder, or else the one beside this code."""
    folder = Path("terraform")
    if not folder.is_dir():
        folder = manifest.PATH.parent.parent / "terraform"
    mend = "Give the address, as in `fanline setup https://…`."
    try:
        done = subprocess.run(
            ["terraform", f"-chdir={folder}", "output", "-no-color", "-raw", "webhook_url"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=TERRAFORM_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired):
        raise OperatorError(f"Terraform could not be run to find the webhook. {mend}") from None
    # With no state, Terraform prints a warning and still succeeds.
    if done.returncode or not (found := re.search(r"^https://\S+$", done.stdout, re.MULTILINE)):
        raise OperatorError(f"Terraform has no webhook_url; has it been applied? {mend}")
    return found[0]
