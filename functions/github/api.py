"""GitHub's list of issues."""

import math
import time
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import requests

from shared.outcomes import StepError
from shared.settings import Settings

TIMEOUT_SECONDS = 12
MAX_PAGES = 3
MAX_ISSUES = 150


@dataclass(frozen=True)
class Issue:
    number: int
    title: str
    url: str
    state: str
    created: str
    labels: list[str]
    body: str


class GitHub:
    def __init__(self, settings: Settings, *, private_too: bool) -> None:
        self._url = settings.github_url
        self._token = settings.github_token
        self._private_too = private_too

    def issues(self, repository: str, since: datetime) -> tuple[list[Issue], bool]:
        """The issues active since a time, newest first, and whether more were left unread."""
        token = self._token_for(repository)
        url = f"{self._url}/repos/{repository}/issues"
        query: dict[str, str] | None = {
            "state": "all",
            "since": f"{since.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}",
            "per_page": "100",
        }
        # Keyed by number: an issue opened meanwhile shifts the pages, so one can appear twice.
        issues: dict[int, Issue] = {}
        for _ in range(MAX_PAGES):
            try:
                response = _checked(_get(url, token, query), repository)
                issues |= {issue.number: issue for issue in _issues(response)}
            except StepError:
                if not issues:
                    raise
                break  # The newest are worth having, and the answer says that there are more.
            url, query = response.links.get("next", {}).get("url", ""), None
            # The token is sent with the next request, so the next page must be on the same host.
            if len(issues) >= MAX_ISSUES or not url.startswith(f"{self._url}/"):
                break
        return list(issues.values())[:MAX_ISSUES], bool(url) or len(issues) > MAX_ISSUES

    def _token_for(self, repository: str) -> str:
        """The token to use, if any.

        It raises the rate limit, but must not expose private issues.
        """
        if self._private_too or not self._token:
            return self._token
        response = _get(f"{self._url}/repos/{repository}", self._token)
        private = _is_private(response)
        if private:
            raise StepError("github.not_found", repository=repository)
        return self._token if private is False else ""


def _get(url: str, token: str, query: dict[str, str] | None = None) -> requests.Response:
    headers = {"Accept": "application/vnd.github+json", "User-Agent": "Fanline"}
    if token:
        headers["Authorization"] = f"Bearer {token}"
    try:
        return requests.get(url, params=query, headers=headers, timeout=TIMEOUT_SECONDS)
    except requests.RequestException:
        raise StepError("github.unavailable", retry=True) from None


def _checked(response: requests.Response, repository: str) -> requests.Response:
    status, headers = response.status_code, response.headers
    exhausted = headers.get("x-ratelimit-remaining") == "0"
    limited = exhausted or "retry-after" in headers or b"rate limit" in response.content
    if status == 429 or (status == 403 and limited):
        seconds = 60.0
        if headers.get("retry-after", "").isdecimal():
            seconds = int(headers["retry-after"])
        elif exhausted and headers.get("x-ratelimit-reset", "").isdecimal():
            seconds = int(headers["x-ratelimit-reset"]) - time.time()
        raise StepError("github.rate_limited", retry=True, minutes=max(1, math.ceil(seconds / 60)))
    if status in (403, 404, 410, 451):
        raise StepError("github.not_found", repository=repository)
    if status == 401:
        raise StepError("github.bad_token")
    if not response.ok:
        raise StepError("github.unavailable", retry=True)
    return response


def _is_private(response: requests.Response) -> bool | None:
    """None if GitHub did not say."""
    try:
        return bool(response.json()["private"]) if response.ok else None
    except (ValueError, KeyError, TypeError):
        return None


def _issues(response: requests.Response) -> list[Issue]:
    try:
        return [_issue(item) for item in response.json() if "pull_request" not in item]
    except (ValueError, KeyError, TypeError, AttributeError):
        raise StepError("github.unavailable", retry=True) from None


def _issue(item: dict[str, Any]) -> Issue:
    labels = item.get("labels") or []
    return Issue(
        item["number"],
        item["title"],
        item.get("html_url", ""),
        item.get("state", ""),
        item.get("created_at", "")[:10],
        [label if isinstance(label, str) else label.get("name", "") for label in labels],
        item.get("body") or "",
    )
