"""`fanline serve`."""

import argparse
import os
import threading

from infra import loopback
from infra.errors import OperatorError
from infra.local.stack import Stack
from infra.loopback import Request, Response, Server
from shared.base import logs


def run(arguments: argparse.Namespace) -> int:
    if loopback.is_listening(arguments.port):
        raise OperatorError(f"Port {arguments.port} is in use. Give --port another.")
    with Stack(os.environ, arguments.data, arguments.backend) as stack:
        if arguments.warm:
            stack.fleet.warm()
        stack.keep_ticking()

        def route(request: Request) -> Response:
            return stack.webhook(request) if request.path == "/webhook" else stack.routed(request)

        with Server(route, arguments.port) as server:
            logs.info("listening", webhook=f"{server.url}/webhook", backend=arguments.backend)
            threading.Event().wait()
    return 0
