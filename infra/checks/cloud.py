"""What Terraform asks for and does not wait for, and the quota that limits the probe."""

from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from typing import Any

import requests
from google.auth.credentials import Credentials
from google.auth.exceptions import GoogleAuthError
from google.auth.transport.requests import AuthorizedSession

from infra.checks.findings import Finding
from infra.checks.probe_findings import APPLY, CPU_QUOTA
from shared import manifest
from shared.settings import Settings

ADDRESS = "https://{api}.googleapis.com"
TIMEOUT_SECONDS = 20
SMALLEST_CPU_QUOTA = 20
"""In vCPU. Some new projects have no more, so it is assumed where the quota cannot be read."""
BACKUP_OVERDUE = timedelta(days=2)


class UnreadableError(Exception):
    """Its message is the HTTP status, or the type of the failure."""


class Cloud:
    """Reads a project's configuration with the operator's credentials, and changes nothing."""

    def __init__(self, settings: Settings, credentials: Credentials) -> None:
        self._project = f"projects/{settings.project}"
        self._database = f"{self._project}/databases/{settings.database}"
        self._session = AuthorizedSession(credentials)

    def check(self, region: str) -> Iterator[Finding]:
        checks: dict[str, Callable[[], Finding]] = {
            "TTL policies": self._expiry,
            "backups": self._backups,
        }
        if region:
            checks["tick"] = lambda: self._tick(region)
        for name, check in checks.items():
            try:
                yield check()
            except UnreadableError as error:
                mend = f"Check that you have roles/viewer, and FANLINE_DATABASE. {APPLY}."
                yield Finding("FAIL", name, f"Google did not show the state ({error}).", mend)

    def cpu_quota(self, region: str) -> tuple[int, Finding]:
        """How many instances may be awake at once. Each has one vCPU."""
        name, functions = "CPU quota", len(manifest.functions())
        metric = "consumerQuotaMetrics/run.googleapis.com%2Fcpu_allocation"
        mend = f"Ask for {2 * functions} vCPU or more of {CPU_QUOTA}."
        try:
            path = f"v1beta1/{self._project}/services/run.googleapis.com/{metric}"
            limits = {
                bucket.get("dimensions", {}).get("region", ""): int(bucket.get("effectiveLimit", 0))
                for limit in self._get("serviceusage", path).get("consumerQuotaLimits", [])
                for bucket in limit.get("quotaBuckets", [])
            }
            thousandths = limits[region if region in limits else ""]
        except (UnreadableError, KeyError, ValueError):
            seen = f"it could not be read, so {SMALLEST_CPU_QUOTA} vCPU is assumed."
            return SMALLEST_CPU_QUOTA, Finding("warn", name, seen, mend)
        if thousandths < 0:
            return 2 * functions, Finding("ok", name, "there is no limit.")
        cpus = thousandths // 1000
        seen = f"{cpus} vCPU in {region}, for {functions} functions of one each."
        if cpus <= functions:
            return cpus, Finding("warn", name, seen, mend)
        return cpus, Finding("ok", name, seen)

    def _expiry(self) -> Finding:
        name, states, page = "TTL policies", {}, ""
        while True:
            path = f"v1/{self._database}/collectionGroups/-/fields"
            found = self._get("firestore", path, filter="ttlConfig:*", pageToken=page)
            for field in found.get("fields", []):
                states[field["name"].split("/")[-3]] = field.get("ttlConfig", {}).get("state")
            if not (page := found.get("nextPageToken", "")):
                break
        wanted = [collection for collection, expires in manifest.collections().items() if expires]
        if broken := [each for each in wanted if states.get(each) not in ("ACTIVE", "CREATING")]:
            seen = f"expired documents are not deleted from {', '.join(broken)}."
            again = f"""-replace='google_firestore_field.expiry["{broken[0]}"]'"""
            return Finding("FAIL", name, seen, f"{APPLY}. If it stays so, add {again}.")
        if coming := [each for each in wanted if states[each] == "CREATING"]:
            seen = f"Google is still creating those of {', '.join(coming)}."
            return Finding("warn", name, seen, "The bot works meanwhile. Look again in an hour.")
        return Finding("ok", name, f"all {len(wanted)} are active.")

    def _backups(self) -> Finding:
        name = "backups"
        if not self._get("firestore", f"v1/{self._database}/backupSchedules"):
            return Finding("warn", name, "none is scheduled.", "Set backup_days, and apply.")
        listed = self._get("firestore", f"v1/{self._project}/locations/-/backups")
        times = [
            datetime.fromisoformat(each["snapshotTime"])
            for each in listed.get("backups", [])
            if each.get("database") == self._database and each.get("state") == "READY"
        ]
        if not times or datetime.now(UTC) - max(times) > BACKUP_OVERDUE:
            mend = "The first takes up to a day. After that, look at Firestore's Disaster Recovery."
            return Finding("warn", name, "they are scheduled, but none is recent.", mend)
        return Finding("ok", name, f"{len(times)} kept, the last of {max(times):%F %H:%M} UTC.")

    def _tick(self, region: str) -> Finding:
        path = f"v1/{self._project}/locations/{region}/jobs/fanline-tick"
        job = self._get("cloudscheduler", path)
        if job.get("state") != "ENABLED":
            mend = f"Run `gcloud scheduler jobs resume fanline-tick --location {region}`."
            return Finding("FAIL", "tick", "its job is not running, so reminders stop.", mend)
        # -1 is a job that has not run yet.
        if (code := job.get("status", {}).get("code", 0)) > 0:
            mend = f"Cloud Scheduler's agent needs roles/cloudscheduler.serviceAgent. {APPLY}."
            return Finding("FAIL", "tick", f"its last run failed (code {code}).", mend)
        return Finding("ok", "tick", "its job is running.")

    def _get(self, api: str, path: str, **query: str) -> Any:
        url = f"{ADDRESS.format(api=api)}/{path}"
        try:
            response = self._session.get(url, params=query, timeout=TIMEOUT_SECONDS)
            if not response.ok:
                raise UnreadableError(response.status_code)
            return response.json()
        except (requests.RequestException, GoogleAuthError) as error:
            raise UnreadableError(type(error).__name__) from None
