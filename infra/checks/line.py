"""The checks that LINE answers: token, webhook, push quota and cards."""

import itertools
from collections.abc import Iterator

from infra.checks import cards, webhook
from infra.checks.channel import Channel, ChannelError
from infra.checks.findings import Finding
from shared.settings import Settings
from shared.texts import Texts

LOW_QUOTA = 0.9
"""The share of a month's pushes at which to warn."""


def check(settings: Settings) -> Iterator[Finding]:
    if not settings.channel_token:
        yield Finding("skip", "LINE", "there is no access token to ask with.")
        return
    channel = Channel(settings)
    yield (token := _token(channel))
    if token.failed:
        yield Finding("skip", "webhook, push quota and cards", "they need a working token.")
        return
    yield from itertools.chain(
        _guarded("webhook", webhook.check(channel)),
        _guarded("push quota", _quota(channel, settings)),
        _guarded("cards", _cards(channel, settings)),
    )


def _guarded(name: str, findings: Iterator[Finding]) -> Iterator[Finding]:
    try:
        yield from findings
    except ChannelError as error:
        yield Finding("FAIL", name, error.seen, error.mend)


def _token(channel: Channel) -> Finding:
    try:
        bot = channel.bot()
    except ChannelError as error:
        return Finding("FAIL", "access token", error.seen, error.mend)
    return Finding("ok", "access token", f"it is {bot.get('displayName')} ({bot.get('basicId')}).")


def _quota(channel: Channel, settings: Settings) -> Iterator[Finding]:
    name = "push quota"
    if settings.push == "never":
        yield Finding("ok", name, "none is needed, since FANLINE_PUSH is never.")
        return
    limit, used = channel.quota(), channel.pushes_used()
    seen = f"{used} of {'unlimited' if limit is None else limit} used this month."
    mend = "Without pushes, no reminder comes and a late answer waits behind a button."
    if limit is None or used < limit * LOW_QUOTA:
        yield Finding("ok", name, seen)
    else:
        yield Finding("FAIL" if used >= limit else "warn", name, seen, mend)
    if limit is not None and not (settings.allow or settings.admins):
        seen = f"anyone who adds the bot can reserve {limit * 2 // 3} of the {limit} for reminders."
        mend = (
            "List your household in FANLINE_ALLOW, or in FANLINE_ADMINS to keep the bot open. "
            "Unlisted chats then share a quarter."
        )
        yield Finding("ok", "reservations", seen, mend)


def _cards(channel: Channel, settings: Settings) -> Iterator[Finding]:
    for kind, messages in cards.samples(Texts(settings.language)).items():
        try:
            channel.validate(messages)
        except ChannelError as error:
            if error.status != 400:
                raise
            mend = "The bot falls back to plain text. Mend the layout in functions/reply."
            yield Finding("FAIL", f"card, {kind}", error.seen, mend)
        else:
            yield Finding("ok", f"card, {kind}", "LINE accepts it.")
