"""How a probe reaches each function: in a deployment, and in a bot on this machine."""

from dataclasses import dataclass

import requests

from shared import manifest
from shared.base import codec
from shared.clients.line_signature import signature
from shared.manifest import PROBE_HEADER
from shared.protocol.probes import Configuration, Probe, Report, report_key
from shared.protocol.queue import QueueMessage
from shared.runtime.services import Services

WEBHOOK_SECONDS = 45


class NotAWebhook(Exception):
    """The address answered a probe with something other than a report."""


@dataclass(frozen=True)
class Local:
    """`fanline serve` or `dev`. Its runner also takes a public function's probe from the queue."""

    services: Services

    def send(self, function: str, probe: Probe, deployed: Configuration) -> Report | None:
        message = QueueMessage(function, codec.dumps(probe))
        if function not in manifest.subscribers():  # Only the local queue has such a topic.
            self.services.scheduler.schedule(message, 0, report_key(probe, function))
        else:
            self.services.publisher.publish([message])
        return None


@dataclass(frozen=True)
class Deployed:
    services: Services
    webhook_url: str

    def send(self, function: str, probe: Probe, deployed: Configuration) -> Report | None:
        """A public function answers at once. Every other report arrives in the store."""
        body = codec.dumps(probe)
        if function in manifest.subscribers():
            self.services.publisher.publish([QueueMessage(function, body)])
            return None
        headers = signed_headers(body, self.services.settings.channel_secret)
        url = self.webhook_url if function == manifest.WEBHOOK else deployed.addresses[function]
        response = requests.post(
            url, body, headers=headers, timeout=WEBHOOK_SECONDS, allow_redirects=False
        )
        response.raise_for_status()
        try:
            return codec.loads(Report, response.content)
        except codec.MalformedError:
            raise NotAWebhook from None


def signed_headers(body: bytes, channel_secret: str) -> dict[str, str]:
    return {PROBE_HEADER: "1", "X-Line-Signature": signature(body, channel_secret)}


Target = Local | Deployed
