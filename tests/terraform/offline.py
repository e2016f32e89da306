"""Starts each function and asks it one harmless thing, inside a network namespace of its own.

It runs on the clean runtime, reads what to do as JSON from stdin and prints what happened.
"""

import fcntl
import http.client
import json
import socket
import struct
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from time import monotonic, sleep

SIOCSIFFLAGS, IFF_UP = 0x8914, 1
PATIENCE_SECONDS = 90


def serve(port, job):
    # The platform adds the first two.
    platform = {"PORT": str(port), "FUNCTION_TARGET": job["name"], "HOST": "127.0.0.1"}
    process = subprocess.Popen(
        [Path(sys.executable).with_name("functions-framework")],
        cwd=job["name"],
        env=job["environment"] | platform,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )
    try:
        statuses = [post(process, port, *request) for request in job["requests"]]
    finally:
        process.terminate()
    out, err = process.communicate(timeout=PATIENCE_SECONDS)
    return job["name"], {"statuses": statuses, "stdout": out, "stderr": err}


def post(process, port, body, headers):
    give_up_at = monotonic() + PATIENCE_SECONDS
    while process.poll() is None and monotonic() < give_up_at:
        connection = http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE_SECONDS)
        try:
            connection.request("POST", "/", body, headers)
            return connection.getresponse().status
        except ConnectionRefusedError:
            sleep(0.02)
        finally:
            connection.close()
    return None


def main():
    with socket.socket() as control:
        fcntl.ioctl(control, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
    jobs = json.load(sys.stdin)
    with ThreadPoolExecutor(2) as pool:
        json.dump(dict(pool.map(serve, range(8080, 8080 + len(jobs)), jobs)), sys.stdout)


if __name__ == "__main__":
    main()
