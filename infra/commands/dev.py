"""`fanline dev`."""

import argparse
import os
import threading
import webbrowser

from infra import loopback, terminal
from infra.errors import OperatorError
from infra.playground.site import Site


def run(arguments: argparse.Namespace) -> int:
    if loopback.is_listening(arguments.port):
        raise OperatorError(f"Port {arguments.port} is in use. Give --port another.")
    with Site(os.environ, arguments.data, arguments.port) as site:
        site.playground.sandbox.stack.keep_ticking()
        terminal.show(f"Playground: {site.url}")
        terminal.show(
            "The offline model is answering. Set GEMINI_API_KEY in .env for Gemini."
            if site.playground.offline
            else "Gemini is answering, with your key."
        )
        terminal.show(f"The functions log to {site.playground.sandbox.log_path}. Ctrl-C stops.")
        if not arguments.no_browser:
            # Some browsers' commands do not return until the browser is closed.
            threading.Thread(target=webbrowser.open, args=(site.url,), daemon=True).start()
        threading.Event().wait()
    return 0
