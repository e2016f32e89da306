"""What a function's answer to the probe means, and how to mend it."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from itertools import groupby

from infra.checks import environment
from infra.checks.findings import Finding
from shared import manifest
from shared.protocol.probes import Attempt, Report
from shared.runtime.rights import RIGHTS
from shared.storage import bucket

APPLY = "Run `terraform apply`"
RESTART = "Restart `fanline serve` or `fanline dev`"
CPU_QUOTA = "Cloud Run's quota CpuAllocPerProjectRegion, under IAM & Admin, Quotas"
_WEBHOOK_MENDS = {
    400: f"Its release is older than the probe. {APPLY}.",
    401: "LINE_CHANNEL_SECRET here and the deployed line_channel_secret differ. Mend one.",
    403: "It is not public. See public_webhook in docs/deploying.md.",
    410: "This machine's clock is slow. Set it.",
}
_ROUTE_MENDS = {
    403: _WEBHOOK_MENDS[403],
    503: f"Its account needs {RIGHTS['read_files'].roles}. {APPLY}.",
}


@dataclass
class Result:
    """All that is known of one function's probe."""

    function: str
    sending: Attempt | None = None
    report: Report | None = None
    seconds: float = 0
    """From sending the probe until its report was read."""
    delayed_task_came: bool = False

    @property
    def set_delayed_task(self) -> bool:
        """For itself. A function with a route has no topic that one could come to."""
        attempts = self.report.attempts if self.report else ()
        return self.function in manifest.subscribers() and Attempt("right", "delay") in attempts


def of(result: Result, checkout: str, local: bool, waited: float) -> Iterator[Finding]:
    """One line for a healthy function, and one for each fault of any other."""
    name = f"function {result.function}"
    if result.sending and result.sending.error:
        yield Finding("FAIL", name, *_not_sent(result.sending))
        return
    if not (report := result.report):
        yield Finding("FAIL", name, f"no answer in {waited:g} s.", _silence(result.function, local))
        return
    cold = report.uptime_seconds < result.seconds
    details = {
        "function": result.function,
        "release": report.release,
        "checkout": checkout,
        "cold": cold,
        "cold_start_seconds": report.start_seconds,
        "round_trip_seconds": round(result.seconds, 2),
        "attempts": [{**asdict(each), "ok": not each.error} for each in report.attempts],
        "delayed_task_came": result.delayed_task_came if result.set_delayed_task else None,
    }
    faults = list(_faults(result, report, checkout, local))
    for seen, mend in faults:
        yield Finding("FAIL", name, seen, mend, details)
    if not faults:
        used = [each.name for each in report.attempts if each.kind in ("right", "secret")]
        used += ["a delayed task"] * result.delayed_task_came
        topics = sum(each.kind == "topic" for each in report.attempts)
        used.append("1 topic" if topics == 1 else f"{topics} topics")
        seen = (
            f"release {report.release}, cold start {report.start_seconds:.1f} s"
            f"{'' if cold else ' (earlier)'}, back in {result.seconds:.1f} s; "
            f"checked {', '.join(used)}."
        )
        yield Finding("ok", name, seen, details=details)


def of_route(function: str, results: list[Result], checkout: str, local: bool) -> Finding:
    """A function with a route is checked from outside, by another that fetches a file from it."""
    name, route = f"function {function}", manifest.functions()[function].route
    if route != bucket.ROUTE:
        return Finding("skip", name, "with a route and no store, it cannot be probed.")
    attempts = (each for result in results if result.report for each in result.report.attempts)
    tried = next((each for each in attempts if (each.kind, each.name) == ("address", route)), None)
    if not tried:
        seen = "no file could be fetched from it, for want of an address or a working `memory`."
        return Finding(
            "skip", name, seen, "Without FANLINE_PUBLIC_URL, pictures and speech are off."
        )
    if not tried.error:
        details = {"function": function, "release": tried.release, "checkout": checkout}
        if tried.release != checkout:
            return Finding("FAIL", name, *_stale(function, tried.release, checkout, local), details)
        seen = f"release {tried.release}; it served a new file at the public address."
        return Finding("ok", name, seen, details=details)
    mend = "FANLINE_PUBLIC_URL must lead to the webhook's port. Check the tunnel."
    if not local:
        mend = _ROUTE_MENDS.get(tried.status, f"Read the log of {function}. {APPLY}.")
    return Finding("FAIL", name, f"it did not serve a new file ({_error(tried)}).", mend)


def of_configuration(results: list[Result]) -> Iterator[Finding]:
    """Every function has the same settings, but only those that use a model are given the key."""
    given = [c for each in results if each.report and (c := each.report.configuration)]
    if given:
        yield from environment.access(given[0].allowed, given[0].monthly_budget)
    if any(each.has_gemini_key for each in given):
        seen = "the deployment uses one, but the models and features above were tried on Vertex AI."
        yield Finding("warn", "Gemini key", seen, "Set GEMINI_API_KEY, and run with no --project.")


def unreadable(reading: Attempt) -> Finding:
    mend = "Check that you have roles/datastore.viewer, and that FANLINE_DATABASE is the bot's."
    return Finding("FAIL", "probe", f"the reports could not be read ({_error(reading)}).", mend)


def _faults(
    result: Result, report: Report, checkout: str, local: bool
) -> Iterator[tuple[str, str]]:
    if report.release != checkout:
        yield _stale(result.function, report.release, checkout, local)
    # Topics that fail alike share a line, since the webhook has one for every function.
    failed = [each for each in report.attempts if each.error and each.kind != "address"]
    for _, alike in groupby(failed, lambda a: (a.kind == "topic" or a.name, a.error, a.status)):
        first, *rest = alike
        names = ", ".join(each.name for each in (first, *rest))
        seen = f"it could not use the {first.kind} {names} ({_error(first)})."
        yield seen, _mend(result.function, first, local)
    if result.set_delayed_task and not result.delayed_task_came:
        mend = (
            f"fanline-tasks needs roles/pubsub.publisher on {manifest.topic(result.function)}, the "
            f"Cloud Tasks agent roles/cloudtasks.serviceAgent, and the queue must not be paused. "
            f"{APPLY}, and read the queue's log."
        )
        yield "its delayed task was created, but never came.", f"{RESTART}." if local else mend


def _stale(function: str, release: str, checkout: str, local: bool) -> tuple[str, str]:
    seen = f"it runs release {release or 'unknown'}, and this checkout is {checkout}."
    replace = f"-replace='{address(function)}'"
    mend = f"{APPLY}, or check out what you deployed. If it stays stale, add {replace}."
    return seen, f"{RESTART}." if local else mend


def _mend(function: str, failed: Attempt, local: bool) -> str:
    if failed.kind == "secret":
        where = "in .env, and restart" if local else "in terraform.tfvars, and apply"
        if failed.status in (401, 403) or failed.error == "NotSet":
            return f"Give {failed.name} a valid value {where}."
        return "LINE did not answer. Run this again."
    if failed.kind == "topic":
        api, roles, resource = "pubsub.googleapis.com", "roles/pubsub.publisher there", "the topic"
    elif right := RIGHTS.get(failed.name):
        api, roles, resource = right.api, right.roles, right.resource
    else:
        return "There is no such right. Mend the manifest, or add it to shared/runtime/rights.py."
    if failed.reason == "SERVICE_DISABLED":
        return f"The API {api} is off. {APPLY}, which enables it."
    if failed.reason == "BILLING_DISABLED" or failed.status == 402:
        return "Billing is off, or the credit is spent. Link a billing account with funds."
    if failed.reason == "API_KEY_INVALID":
        return "Mend GEMINI_API_KEY, and restart." if local else "Mend gemini_api_key, and apply."
    if failed.status in (401, 403):
        grant = f"{RESTART}." if local else f"{APPLY}; a new grant can take seven minutes to work."
        return f"The account of {function} needs {roles}. {grant}"
    if failed.status == 404:
        return f"Google cannot find {resource}. Check the setting. {APPLY}."
    if failed.status == 429:
        return f"A quota of {api} is spent. Run this again later, or raise it."
    return f"Run this again. If it lasts, read the log of {function}."


def _not_sent(failed: Attempt) -> tuple[str, str]:
    seen = f"the probe could not be sent ({_error(failed)})."
    if failed.name == manifest.WEBHOOK:
        return seen, _WEBHOOK_MENDS.get(failed.status, "Run `fanline setup`, and read its log.")
    if manifest.functions()[failed.name].route:
        if failed.status == 403:
            return seen, _WEBHOOK_MENDS[403]
        return seen, f"It needs {RIGHTS['store'].roles}, and `reply` must pass first. {APPLY}."
    topic = manifest.topic(failed.name)
    if failed.status == 404:
        return seen, f"There is no topic {topic}. Check the project's id. {APPLY}."
    if failed.status == 403:
        return seen, f"You need roles/pubsub.publisher on {topic}."
    return seen, "Check the network, then your credentials."


def _silence(function: str, local: bool) -> str:
    if local:
        return f"It is stopped, or fails to start. Read its log. {RESTART}."
    return (
        f"It is stopped or fails to start; or {CPU_QUOTA} is spent; or fanline-push lacks "
        f"roles/run.invoker on it; or FANLINE_DATABASE is not the bot's. Read the log of "
        f"{function}, where `probed` lists any right that it lacks. {APPLY}."
    )


def address(function: str) -> str:
    """Its address in Terraform's state, which terraform/waves.tf decides."""
    wave = manifest.functions()[function].wave
    module = f"agents_{wave}" if wave > 1 else "agents"
    if function in (manifest.REPLY, manifest.WEBHOOK):
        module = function
    return f'module.{module}.google_cloudfunctions2_function.this["{function}"]'


def _error(failed: Attempt) -> str:
    return " ".join(filter(None, [failed.error, str(failed.status or ""), failed.reason]))
