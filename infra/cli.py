"""The `fanline` command."""

import argparse
import importlib
import io
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from dotenv import load_dotenv

from infra import manifest_warnings
from infra.errors import OperatorError
from shared import manifest
from shared.settings import SettingError


def parser() -> argparse.ArgumentParser:
    root = argparse.ArgumentParser(prog="fanline", description="An assistant for LINE.")
    commands = root.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, purpose: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=purpose, description=purpose)

    dev = command("dev", "Run everything locally, with a playground in the browser.")
    dev.add_argument("--port", type=_port, default=8080, help="default: 8080")
    _add_data(dev)
    dev.add_argument("--no-browser", action="store_true", help="do not open the page")

    ask = command("ask", "Talk to the bot in the terminal. For pictures and speech, use dev.")
    ask.add_argument("texts", nargs="*", metavar="TEXT", help="one message each; none reads stdin")

    serve = command(
        "serve", "Run the functions alone, against the LINE and Gemini in the settings."
    )
    serve.add_argument("--port", type=_port, default=8080, help="default: 8080")
    _add_data(serve)
    serve.add_argument("--backend", choices=["embedded", "emulators"], default="embedded")
    serve.add_argument("--warm", action="store_true", help="start every function first")

    send = command("send", "Run a request in a chat, and push the answer there.")
    send.add_argument("text", metavar="TEXT", help="as a user would write it")
    send.add_argument("--to", required=True, metavar="CHAT", help="a LINE user's or group's id")
    _add_data(send)
    send.add_argument("--project", help="send through this deployment instead")

    extract = command("extract", "Print the text that a model would be given.")
    extract.add_argument("sources", nargs="+", metavar="URL_OR_FILE")
    extract.add_argument("--json", action="store_true", help="one JSON line per source")

    trace = command("trace", "List recent turns, or print one turn's waterfall.")
    trace.add_argument("turn", nargs="?", metavar="TURN", help="a turn's id, or the start of it")
    _add_data(trace)
    trace.add_argument("--project", help="read this deployment's Firestore instead")
    trace.add_argument("--last", type=_count, default=20, metavar="N", help="default: 20 turns")
    trace.add_argument("--json", action="store_true", help="print JSON")
    trace.add_argument("--replay", metavar="STEP", help="run a step again; send and save nothing")
    trace.add_argument("--flagged", action="store_true", help="list the answers reported as wrong")
    trace.add_argument("--cases", type=Path, metavar="FILE", help="write those as cases for eval")

    score = command("eval", "Score routing on labelled messages.")
    score.add_argument("--cases", type=Path, metavar="FILE", help="JSON lines; default: built in")
    score.add_argument("--rules-only", action="store_true", help="call no model, even with a key")
    score.add_argument("--json", action="store_true", help="print JSON")

    for name, purpose, overwritten in [
        ("backup", "Write all that people keep to one portable file.", "an existing file"),
        ("restore", "Put a backup's records back.", "records that were changed or deleted since"),
    ]:
        copying = command(name, purpose)
        copying.add_argument("file", type=Path, metavar="FILE")
        _add_data(place := copying.add_mutually_exclusive_group())
        place.add_argument("--project", help="use this deployment instead")
        copying.add_argument("--overwrite", action="store_true", help=f"replace {overwritten}")

    setup = command("setup", "Point the LINE channel at the webhook, and test it.")
    setup.add_argument("url", nargs="?", metavar="URL", help="default: Terraform's webhook_url")
    setup.add_argument(
        "--menu", action="store_true", help="install the rich menu; with no URL, only that"
    )

    doctor = command("doctor", "Explain why the bot is silent.")
    where = doctor.add_mutually_exclusive_group()
    where.add_argument("--project", help="also check this deployment, and probe its functions")
    where.add_argument("--data", type=Path, metavar="DIR", help="only probe the bot running there")
    doctor.add_argument(
        "--only", nargs="+", default=[], metavar="FUNCTION", help="probe no other functions"
    )
    doctor.add_argument("--json", action="store_true", help="print JSON, with no secret in it")
    return root


def main(argv: Sequence[str] | None = None) -> int:
    arguments = parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):  # A locale's encoding holds only some languages.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Handled even where the parent ignores them, so that child processes are always stopped.
    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, signal.default_int_handler)
    try:
        _read_dotenv()
        manifest.functions()  # A malformed one is reported before any work starts.
        for warning in manifest_warnings.warnings():
            print(f"fanline: {warning}", file=sys.stderr)
        status: int = importlib.import_module(f"infra.commands.{arguments.command}").run(arguments)
    except (OperatorError, SettingError, manifest.ManifestError) as error:
        print(f"fanline: {error}", file=sys.stderr)
        return 2
    except BrokenPipeError:  # As under `| head`. Python would complain again on its last flush.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    except KeyboardInterrupt:
        return 0 if arguments.command in ("dev", "serve") else 130
    return status


def _read_dotenv() -> None:
    try:
        load_dotenv(Path(".env"), encoding="utf-8-sig", interpolate=False)
    except UnicodeError:
        raise OperatorError(".env must be saved as UTF-8.") from None


def _add_data(command: argparse._ActionsContainer) -> None:
    command.add_argument(
        "--data", type=Path, default=Path(".fanline"), metavar="DIR", help="default: .fanline"
    )


def _count(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) <= 10_000:
        raise argparse.ArgumentTypeError("must be a number from 1 to 10000")
    return int(text)


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError("must be a number from 0 to 65535")
    return int(text)
