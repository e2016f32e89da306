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
        *earlier, result = _tests(channel, url)
    except ChannelError as error:
        return Finding("FAIL", name, error.seen, error.mend)
    if result.get("success") and earlier:
        seen = f"{url} answered LINE's test only at attempt {len(earlier) + 1}; the first gave"
        mend = (
            "A user's first message after an idle spell would meet the same. Keep Webhook "
            "redelivery on, or set keep_webhook_warm = true and apply."
        )
        return Finding("warn", name, f"{seen} {_outcome(earlier[0])}.", mend)
    if result.get("success"):
        return Finding("ok", name, f"{url} answered LINE's test.")
    reason, status = str(result.get("reason")), str(result.get("statusCode") or "")
    mend = _MENDS.get(reason) or _MENDS.get(status) or "Read the webhook function's log."
    return Finding("FAIL", name, f"{url} gave {_outcome(result)}.", mend)


def _outcome(result: Json) -> str:
    return f"{result.get('reason')} {result.get('statusCode') or ''}".strip()


def _tests(channel: Channel, url: str) -> list[Json]:
    """Each attempt's result. The first often meets a cold start, and warms the function."""
    results = [channel.test_webhook(url)]
    while len(results) < ATTEMPTS and _may_pass_next_time(results[-1]):
        time.sleep(PAUSE_SECONDS)
        results.append(channel.test_webhook(url))
    return results


def _may_pass_next_time(result: Json) -> bool:
    return result.get("reason") == "REQUEST_TIMEOUT" or (result.get("statusCode") or 0) >= 500
