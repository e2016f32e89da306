"""Sends a probe to every function, and gathers the reports."""

import secrets
import time
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from functions.web.kinds import FUNCTION as WEB
from infra.checks import call, page, probe_findings
from infra.checks.cloud import Cloud
from infra.checks.findings import Finding
from infra.checks.probe_findings import Result
from infra.checks.targets import Local, Target
from shared import manifest
from shared.hosting.probe import attempt
from shared.protocol.probes import Configuration, Probe, Report, report_key
from shared.runtime import release

WAIT_SECONDS = 120.0
"""Covers a cold start, a slow model call, and a redelivery or two."""
POLL_SECONDS = 0.25
SPARE_INSTANCES = 3
"""Of the CPU quota, what is left for `media` and for users' messages during the probe."""


def check(
    target: Target, functions: Sequence[str], cloud: Cloud | None = None
) -> Iterator[Finding]:
    """The functions that the tick keeps awake go first, and say where the rest are deployed."""
    run = _Run(target)
    awake = manifest.receivers("tick")
    first = [name for name in functions if name in awake]
    rest = [name for name in functions if name not in awake and _can_report(name)]
    if cloud or any(map(_has_route, functions)):
        first = list(dict.fromkeys([*first, manifest.REPLY, manifest.receiver("unsend")]))
    yield from run.probe(first)
    if cloud:
        yield from cloud.check(run.configuration.region)
        cpus, quota = cloud.cpu_quota(run.configuration.region)
        yield quota
        # An idle instance may count for minutes, so probing in batches would not stay within it.
        room = max(cpus - len(awake) - SPARE_INSTANCES, 1)
        rest, left_out = rest[:room], rest[room:]
        if left_out:
            mend = f"In 15 minutes, run this with --only {' '.join(left_out)}"
            yield Finding("skip", "functions", f"the quota has no room for {len(left_out)}.", mend)
    if not run.unreadable:
        yield from run.probe(rest)

    local, results = isinstance(target, Local), list(run.results.values())
    for name in functions:
        checkout = release.of(release.ROOT, name)
        if name in run.results:
            yield from probe_findings.of(run.results[name], checkout, local, WAIT_SECONDS)
        elif not _can_report(name):
            yield probe_findings.of_route(name, results, checkout, local)
    reached = WEB in run.results and run.results[WEB].report
    if reached and (address := run.configuration.addresses.get(WEB)):
        yield page.check(address)
        yield call.upgrade(address)
    if not local:
        yield from probe_findings.of_configuration(results)


class _Run:
    def __init__(self, target: Target) -> None:
        self.results: dict[str, Result] = {}
        self.configuration = Configuration()
        """As `reply` reports it."""
        self.unreadable = False
        self._target = target
        self._probe = Probe(secrets.token_hex(8), time.time())
        self._started = 0.0

    def probe(self, functions: Iterable[str]) -> Iterator[Finding]:
        results, self._started = {name: Result(name) for name in functions}, time.monotonic()
        self.results |= results
        with ThreadPoolExecutor(32) as pool:
            list(pool.map(self._send, results))
        if (reading := attempt("right", "store", lambda: self._gather(results))).error:
            self.unreadable = True
            yield probe_findings.unreadable(reading)
            for name in [name for name, each in results.items() if self._awaited(each)]:
                del self.results[name]

    def _send(self, name: str) -> None:
        def deliver() -> None:
            if report := self._target.send(name, self._probe, self.configuration):
                self._arrived(report)

        self.results[name].sending = attempt("topic", name, deliver)

    def _gather(self, results: dict[str, Result]) -> None:
        while keys := [key for result in results.values() for key in self._awaited(result)]:
            if time.monotonic() - self._started > WAIT_SECONDS:
                return
            time.sleep(POLL_SECONDS)
            for report in self._target.services.documents.get_all(Report, keys).values():
                self._arrived(report)

    def _arrived(self, report: Report) -> None:
        result = self.results[report.function]
        if report.probe.stage == "delayed":
            result.delayed_task_came = True
            return
        result.report, result.seconds = report, time.monotonic() - self._started
        if report.function == manifest.REPLY and report.configuration:
            self.configuration = report.configuration

    def _awaited(self, result: Result) -> list[str]:
        """The keys of the reports that this function still owes."""
        if result.sending and result.sending.error:
            return []
        if not result.report:
            return [report_key(self._probe, result.function)]
        if result.set_delayed_task and not result.delayed_task_came:
            return [report_key(replace(self._probe, stage="delayed"), result.function)]
        return []


def _has_route(name: str) -> bool:
    return bool(manifest.functions()[name].route)


def _can_report(name: str) -> bool:
    """A function with a route needs the store to tell a probe from a stranger's request."""
    return not _has_route(name) or "store" in manifest.functions()[name].rights
