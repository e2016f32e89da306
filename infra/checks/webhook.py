"""Whether LINE calls the webhook, and is answered."""

import time
from collections.abc import Iterator

from infra.checks.channel import Channel, ChannelError, Json
from infra.checks.findings import Finding

ATTEMPTS = 3
PAUSE_SECONDS = 2
SWITCH_ON = "Turn on Use webhook in the Messaging API tab of the LINE Developers console."

_WRONG_ADDRESS = "Run `fanline setup` with Terraform's webhook_url."
_MENDS = {
    "REQUEST_TIMEOUT": "It starts too slowly for LINE. Set keep_webhook_warm = true and apply.",
    "COULD_NOT_CONNECT": f"Nothing answers there with a valid certificate. {_WRONG_ADDRESS}",
    "401": "The webhook has another channel's secret. Mend line_channel_secret and apply; "
    "for `fanline serve`, mend LINE_CHANNEL_SECRET.",
    "403": "The webhook is not public. After a first apply wait a few minutes; with "
    "public_webhook = false, run the command in Terraform's next_step.",
    "404": f"No webhook is at that address. {_WRONG_ADDRESS}",
    "405": f"No webhook is at that address. {_WRONG_ADDRESS}",
    "429": "Every instance is busy. Raise max_instances and apply.",
}


def check(channel: Channel) -> Iterator[Finding]:
    webhook = channel.webhook()
    if not (url := webhook.get("endpoint")):
        yield Finding("FAIL", "webhook", "the channel has no webhook URL.", "Run `fanline setup`.")
        return
    if webhook.get("active"):
        yield Finding("ok", "webhook active", "Use webhook is on.")
    else:
        yield Finding("FAIL", "webhook active", "Use webhook is off.", SWITCH_ON)
    yield reachable(channel, url)


def reachable(channel: Channel, url: str) -> Finding:
    """LINE sends a signed request, so a pass also proves the deployed channel secret."""
    name = "webhook reachable"
    try:
        result = _tested(channel, url)
    except ChannelError as error:
        return Finding("FAIL", name, error.seen, error.mend)
    if result.get("success"):
        return Finding("ok", name, f"{url} answered LINE's test.")
    reason, status = str(result.get("reason")), str(result.get("statusCode") or "")
    mend = _MENDS.get(reason) or _MENDS.get(status) or "Read the webhook function's log."
    return Finding("FAIL", name, f"{url} gave {f'{reason} {status}'.strip()}.", mend)


def _tested(channel: Channel, url: str) -> Json:
    """A first test often meets a cold start, and warms the function for the next."""
    for _ in range(ATTEMPTS - 1):
        result = channel.test_webhook(url)
        if result.get("reason") != "REQUEST_TIMEOUT" and (result.get("statusCode") or 0) < 500:
            return result
        time.sleep(PAUSE_SECONDS)
    return channel.test_webhook(url)
