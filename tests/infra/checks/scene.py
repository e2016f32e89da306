"""What `fanline setup` and `fanline doctor` talk to in tests."""

import json
from collections import deque

from google.auth.exceptions import DefaultCredentialsError

from infra.loopback import Response
from infra.standins import offline_model
from infra.standins.gemini import called, grounded, said
from infra.standins.money_feeds import MoneyFeeds
from shared.clients.line_signature import is_signed

SECRET, TOKEN, KEY = "the-channel-secret", "the-channel-token", "the-gemini-key"


def capable(asked):
    """A model that uses whatever it is offered."""
    if asked.makes != "TEXT":
        return offline_model.respond(asked)
    if "functionDeclarations" in asked.tools and asked.texts:
        return called([("count_items", {"list_name": "shopping"})])
    if asked.tools & {"googleSearch", "googleMaps"}:
        kind = "web" if "googleSearch" in asked.tools else "maps"
        return grounded("Found.", kind, {"One": "https://example.com/"})
    if "urlContext" in asked.tools:
        read = {"urlRetrievalStatus": "URL_RETRIEVAL_STATUS_SUCCESS"}
        return said("Read.", urlContextMetadata={"urlMetadata": [read]})
    return said(json.dumps(dict.fromkeys(asked.schema_fields, "")))


class Scene:
    def __init__(self, line, gemini, fanline):
        self.line, self.gemini, self.fanline = line, gemini, fanline
        self.url = ""
        self.feeds = MoneyFeeds()
        self.webhook_secret = SECRET
        self.webhook_statuses = deque()
        self.line_answers = {}
        """Responses that take the simulator's place, by the end of their path."""
        self.line_requests, self.gemini_requests = [], []
        self.credentials = None
        self.credential_lookups = 0

    def handle_line(self, request):
        self.line_requests.append(request)
        scripted = (r for end, r in self.line_answers.items() if request.path.endswith(end))
        return next(scripted, None) or self.line.handle(request)

    def handle_gemini(self, request):
        self.gemini_requests.append(request)
        return self.gemini.handle(request)

    def handle_webhook(self, request):
        if self.webhook_statuses:
            return Response(self.webhook_statuses.popleft())
        signed = is_signed(request.body, request.headers["x-line-signature"], self.webhook_secret)
        return Response(200 if signed else 401)

    def find_credentials(self, *_, **__):
        """In place of google.auth.default, which would search this machine and its network."""
        self.credential_lookups += 1
        if not self.credentials:
            raise DefaultCredentialsError
        return self.credentials, None


def line_about(check, printed):
    (found,) = [line for line in printed.splitlines() if line[6:].startswith(f"{check}:")]
    return found
