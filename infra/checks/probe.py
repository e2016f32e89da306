"""Sends a probe to every function, and gathers the reports."""

import secrets
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from infra.checks import probe_findings
from infra.checks.findings import Finding
from infra.checks.probe_findings import Result
from infra.checks.targets import Local, Target
from shared import manifest
from shared.hosting.probe import attempt
from shared.protocol.probes import Probe, Report, report_key
from shared.runtime import release

WAIT_SECONDS = 120.0
"""Covers a cold start, a slow model call, and a redelivery or two."""
POLL_SECONDS = 0.25


def check(target: Target, functions: Sequence[str]) -> Iterator[Finding]:
    probe, started = Probe(secrets.token_hex(8), time.time()), time.monotonic()
    results = {name: Result(name) for name in functions if not _has_route(name)}

    def arrived(report: Report) -> None:
        result = results[report.function]
        if report.probe.stage == "delayed":
            result.delayed_task_came = True
        else:
            result.report, result.seconds = report, time.monotonic() - started

    def send(name: str) -> None:
        def deliver() -> None:
            if report := target.send(name, probe):
                arrived(report)

        results[name].sending = attempt("topic", name, deliver)

    def gather() -> None:
        while keys := [key for result in results.values() for key in _awaited(result, probe)]:
            if time.monotonic() - started > WAIT_SECONDS:
                return
            time.sleep(POLL_SECONDS)
            for report in target.services.documents.get_all(Report, keys).values():
                arrived(report)

    with ThreadPoolExecutor(32) as pool:
        list(pool.map(send, results))
    if (reading := attempt("right", "store", gather)).error:
        yield probe_findings.unreadable(reading)
        results = {name: each for name, each in results.items() if not _awaited(each, probe)}
    checkout, local = release.of(release.ROOT), isinstance(target, Local)
    for result in results.values():
        yield from probe_findings.of(result, checkout, local, WAIT_SECONDS)
    for name in filter(_has_route, functions):
        yield probe_findings.of_route(name, list(results.values()), checkout, local)
    if not local:
        yield from probe_findings.of_configuration(list(results.values()))


def _has_route(name: str) -> bool:
    return name != manifest.WEBHOOK and name not in manifest.subscribers()


def _awaited(result: Result, probe: Probe) -> list[str]:
    """The keys of the reports that this function still owes."""
    if result.sending and result.sending.error:
        return []
    if not result.report:
        return [report_key(probe, result.function)]
    if result.set_delayed_task and not result.delayed_task_came:
        return [report_key(replace(probe, stage="delayed"), result.function)]
    return []
