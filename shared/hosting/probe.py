"""A function's side of `doctor`'s probe: try all that its manifest entry lists, and report."""

import contextlib
import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from typing import Literal

import requests
from flask import Request

from shared import manifest
from shared.base import codec, logs
from shared.base.startup import Start
from shared.clients.line_signature import is_signed
from shared.outcomes import StepError
from shared.protocol.probes import (
    LIFETIME_SECONDS,
    Attempt,
    Configuration,
    Probe,
    Report,
    report_key,
)
from shared.protocol.queue import QueueMessage, topics_of
from shared.runtime import release
from shared.runtime.rights import RIGHTS
from shared.runtime.services import Services
from shared.settings import OPTIONAL_SECRETS, variable_names
from shared.storage import bucket

MAX_PROBE_BYTES = 1024
LINE_URL = "https://api.line.me"
LINE_SECONDS = 10
ADDRESS_SECONDS = 20
_SWITCHES = ("SERVICE_DISABLED", "BILLING_DISABLED", "API_KEY_INVALID")


def over_queue(services: Services, function: str, start: Start, message: Probe | Report) -> None:
    """Never asks for a redelivery: `doctor` names a report that does not come."""
    if isinstance(message, Report):
        _stored(services, message)
    elif message.stage != "ping" and not _expired(services, message):
        report = _report(services, function, start, message)
        if not _stored(services, report):
            _relay(services, report)


def over_http(
    services: Services, function: manifest.Function, start: Start, request: Request
) -> tuple[str, int]:
    """A public function takes only a recent probe that is proved to be the operator's.

    For the webhook, the channel secret signs it. For any other, `reply` has reported on it.
    """
    if not 0 < (request.content_length or 0) <= MAX_PROBE_BYTES:
        return "", 413
    body, signature = request.get_data(), request.headers.get("X-Line-Signature", "")
    if not function.route and not is_signed(body, signature, services.settings.channel_secret):
        logs.warning("wrong signature")
        return "", 401
    try:
        probe = codec.loads(Probe, body)
    except (codec.MalformedError, codec.NewerFormatError):
        return "", 400
    if _expired(services, probe):
        return "", 410
    if function.route:
        may_look = "store" in function.rights and probe.id.isalnum()
        known = may_look and services.documents.get(Report, report_key(probe, manifest.REPLY))
        if not known or known.probe != probe:
            return "", 401
    return codec.dumps(_report(services, function.name, start, probe)).decode(), 200


def attempt(
    kind: Literal["right", "secret", "topic", "address"], name: str, use: Callable[[], object]
) -> Attempt:
    try:
        use()
    except Exception as error:
        causes = list(_causes(error))
        words = " ".join(map(str, causes))
        return Attempt(
            kind,
            name,
            error.key if isinstance(error, StepError) else type(error.__cause__ or error).__name__,
            next(filter(None, map(_status, causes)), 0),
            next((switch for switch in _SWITCHES if switch in words), ""),
        )
    return Attempt(kind, name)


def _expired(services: Services, probe: Probe) -> bool:
    return services.clock.now() - probe.sent_at > LIFETIME_SECONDS


def _report(services: Services, function: str, start: Start, probe: Probe) -> Report:
    uptime = round(services.clock.now() - start.ready_at, 3)
    attempts = _attempts(services, function, probe) if probe.stage == "check" else ()
    failed = [f"{each.name}: {each.error}" for each in attempts if each.error]
    # Also logged, for when there is no way left to send the report.
    (logs.warning if failed else logs.info)("probed", stage=probe.stage, failed=failed)
    settings, seconds = services.settings, round(start.seconds, 3)
    region = "".join(settings.tasks_queue.split("/")[3:4])
    addresses = {
        name: settings.address_of(name) for name, each in manifest.functions().items() if each.route
    }
    given = Configuration(
        len(settings.allow), settings.monthly_budget, bool(settings.gemini_key), region, addresses
    )
    return Report(probe, function, release.running(function), seconds, uptime, attempts, given)


def _attempts(services: Services, function: str, probe: Probe) -> tuple[Attempt, ...]:
    entry = manifest.functions()[function]
    expected = [s for s in entry.secrets if s not in OPTIONAL_SECRETS or _secret(services, s)]

    def use_right(name: str) -> Attempt:
        return attempt("right", name, lambda: RIGHTS[name].use(services, function, probe))

    def use_secret(name: str) -> Attempt:
        return attempt("secret", name, partial(_use_secret, services, name))

    def use_topic(name: str) -> Attempt:
        return attempt("topic", name, lambda: services.publisher.check(name))

    # Side by side, so that several timeouts together still fit in the function's own.
    with ThreadPoolExecutor(32) as pool:
        rights, secrets = pool.map(use_right, entry.rights), pool.map(use_secret, expected)
        topics = pool.map(use_topic, topics_of(entry))
        attempts = (*rights, *secrets, *topics)
    # The function that serves files can neither be sent a probe nor report, so the eraser tries it.
    may_write = Attempt("right", "files") in attempts
    if "unsend" in entry.receives and may_write and services.settings.public_url:
        return (*attempts, _try_address(services))
    return attempts


def _try_address(services: Services) -> Attempt:
    releases: list[str] = []
    tried = attempt("address", bucket.ROUTE, lambda: releases.append(_use_address(services)))
    return replace(tried, release="".join(releases))


class WrongFile(Exception):
    """The public address answered with something other than the file."""


def _use_address(services: Services) -> str:
    """Fetch a new file from the public address. Returns the release that served it."""
    name = bucket.new_name("html", services.clock.now() + LIFETIME_SECONDS)
    services.bucket.create(name, name.encode())
    try:
        url = services.settings.public_url + bucket.ROUTE + name
        response = requests.get(
            url,
            headers={manifest.PROBE_HEADER: "1"},
            timeout=ADDRESS_SECONDS,
            allow_redirects=False,
        )
        response.raise_for_status()
        if response.text != name:
            raise WrongFile
        return response.headers.get(manifest.RELEASE_HEADER, "")
    finally:
        services.bucket.delete(name)


class NotSet(Exception):
    """A secret did not reach the function."""


def _secret(services: Services, name: str) -> str:
    field = variable_names().get(name)  # None for a secret of an operator's own agent.
    return str(getattr(services.settings, field)) if field else os.environ.get(name, "")


def _use_secret(services: Services, name: str) -> None:
    if not (value := _secret(services, name)):
        raise NotSet
    if name == "LINE_CHANNEL_ACCESS_TOKEN":  # Reads the bot's own profile, and sends nothing.
        url = f"{services.settings.line_url or LINE_URL}/v2/bot/info"
        headers = {"Authorization": f"Bearer {value}"}
        requests.get(url, headers=headers, timeout=LINE_SECONDS).raise_for_status()


def _stored(services: Services, report: Report) -> bool:
    key = report_key(report.probe, report.function)
    try:
        services.documents.update(Report, key, lambda stored: stored or report)
    except Exception as error:
        logs.error("probe report not stored", error)
        return False
    return True


def _relay(services: Services, report: Report) -> None:
    """Ask every reachable function to store the report, since any of them may be broken too."""
    for name in topics_of(manifest.functions()[report.function]):
        if name != report.function and "store" in manifest.functions()[name].rights:
            with contextlib.suppress(Exception):
                services.publisher.publish([QueueMessage(name, codec.dumps(report))])


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__


def _status(error: BaseException) -> int:
    if isinstance(error, PermissionError):  # How the local runner refuses a right.
        return 403
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return error.response.status_code
    code = getattr(error, "code", 0)  # Google's exceptions, Gemini's among them.
    return int(code) if isinstance(code, int) else 0
