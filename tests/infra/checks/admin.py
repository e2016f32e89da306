"""Google's Firestore Admin, Cloud Scheduler and Service Usage APIs, as far as `doctor` reads."""

import re
from datetime import UTC, datetime

from infra.loopback import json_response
from shared import manifest

_PROJECT = r"projects/[\w-]+"
_DATABASE = rf"{_PROJECT}/databases/[\w()-]+"


class Google:
    """A healthy project, until a test changes it."""

    def __init__(self):
        self.ttl = {name: "ACTIVE" for name, expires in manifest.collections().items() if expires}
        self.scheduled, self.backed_up_at = True, datetime.now(UTC)
        self.job = {"state": "ENABLED", "status": {}}
        self.cpus = {"": 200}
        self.refuses = False

    def handle(self, request):
        if self.refuses or not request.headers.get("authorization"):
            return json_response({"error": {"code": 403}}, 403)
        quota = (
            "services/run.googleapis.com/consumerQuotaMetrics/run.googleapis.com%2Fcpu_allocation"
        )
        routes = {
            rf"/firestore/v1/({_DATABASE})/collectionGroups/-/fields": self._fields,
            rf"/firestore/v1/({_DATABASE})/backupSchedules": self._schedules,
            rf"/firestore/v1/({_PROJECT})/locations/-/backups": self._backups,
            rf"/cloudscheduler/v1/({_PROJECT})/locations/[\w-]+/jobs/fanline-tick": self._job,
            rf"/serviceusage/v1beta1/({_PROJECT})/{quota}": self._quota,
        }
        for pattern, answer in routes.items():
            if found := re.fullmatch(pattern, request.path):
                return json_response(answer(found[1], request.query))
        return json_response({"error": {"code": 404}}, 404)

    def _fields(self, database, query):
        assert query["filter"] == "ttlConfig:*"
        start = int(query.get("pageToken", 0))
        fields = [
            {
                "name": f"{database}/collectionGroups/{name}/fields/expires_at",
                "ttlConfig": {"state": state},
            }
            for name, state in list(self.ttl.items())[start : start + 5]
        ]
        return {"fields": fields, "nextPageToken": str(start + 5)} if fields else {}

    def _schedules(self, database, query):
        return {"backupSchedules": [{"dailyRecurrence": {}}]} if self.scheduled else {}

    def _backups(self, project, query):
        at = self.backed_up_at.strftime("%FT%T.%fZ")
        backup = {
            "database": f"{project}/databases/(default)",
            "state": "READY",
            "snapshotTime": at,
        }
        return {"backups": [backup]}

    def _job(self, project, query):
        return self.job

    def _quota(self, project, query):
        buckets = [
            {
                "effectiveLimit": str(cpus * 1000),
                **({"dimensions": {"region": name}} if name else {}),
            }
            for name, cpus in self.cpus.items()
        ]
        return {"consumerQuotaLimits": [{"quotaBuckets": buckets}]}
