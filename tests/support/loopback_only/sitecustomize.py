"""Loaded by the tests and by every Python process they start, so none looks up an outside host."""

import socket
import sys

# The last two are other spellings of 127.0.0.1, for the test of the private-address guard.
_LOOPBACK = (None, "localhost", "::1", "127.0.0.1", "127.1", "2130706433")


def _refuse_outside_hosts(event, arguments):
    if event == "socket.getaddrinfo" and arguments[0] not in _LOOPBACK:
        raise socket.gaierror(f"tests stay on loopback, and {arguments[0]} is not")


sys.addaudithook(_refuse_outside_hosts)
