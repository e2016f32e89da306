"""GitHub, as strict as its documentation says that it is."""

import uuid
from datetime import UTC, datetime, timedelta
from urllib.parse import urlencode

from infra.loopback import json_response
from tests.support.staged import START

GITHUB_TOKEN = "github-test-token"


def issue(number, days_ago=1, **fields):
    when = f"{datetime.fromtimestamp(START, UTC) - timedelta(days_ago):%Y-%m-%dT%H:%M:%SZ}"
    return {
        "number": number,
        "title": f"Trouble {number}.",
        "html_url": f"https://github.com/o/r/issues/{number}",
        "state": "open",
        "created_at": when,
        "updated_at": when,
        "user": None,
        "labels": [],
        **fields,
    }


def pull_request(number):
    return issue(number, title=f"Patch {number}.", pull_request={"url": "https://example.com"})


class GitHub:
    def __init__(self, web):
        self._web = web
        self.pages_read = []

    def repository(self, items, *, private=False, failures=None):
        """Returns its name. `failures` has a response to give instead, by page number."""
        id = uuid.uuid4().hex[:8]
        name, later_pages = f"owner/repo-{id}", f"/repositories/{id}/issues"

        def guarded(respond):
            def handle(request):
                if not request.headers.get("user-agent"):
                    return json_response({"message": "A User-Agent is required"}, 403)
                if private and request.headers.get("authorization") != f"Bearer {GITHUB_TOKEN}":
                    return json_response({"message": "Not Found"}, 404)
                return respond(request.query)

            return handle

        def page(query):
            number, size = int(query.get("page", 1)), min(int(query.get("per_page", 30)), 100)
            self.pages_read.append(number)
            since = query.get("since", "1970-01-01T00:00:00Z")
            datetime.strptime(since, "%Y-%m-%dT%H:%M:%SZ")
            state = query.get("state", "open")
            listed = [i for i in items if i["updated_at"] >= since and state in ("all", i["state"])]
            following = f"{self._web.url}{later_pages}?{urlencode({**query, 'page': number + 1})}"
            link = {"Link": f'<{following}>; rel="next"'} if len(listed) > number * size else {}
            shown = listed[(number - 1) * size : number * size]
            return (failures or {}).get(number) or json_response(shown, **link)

        self._web.serve(guarded(lambda _: json_response({"private": private})), f"/repos/{name}")
        self._web.serve(guarded(page), f"/repos/{name}/issues")
        self._web.serve(guarded(page), later_pages)
        return name
