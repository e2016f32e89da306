"""Loaded by the tests and by every Python process they start, so none looks up an outside host."""

import socket
import sys


def _refuse_outside_hosts(event, arguments):
    if event == "socket.getaddrinfo" and arguments[0] not in (
        "127.0.0.1",
        "::1",
        "localhost",
        None,
    ):
        raise socket.gaierror(f"tests stay on loopback, and {arguments[0]} is not")


sys.addaudithook(_refuse_outside_hosts)
