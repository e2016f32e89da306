"""What each answer from LINE means for a send. Pure: every function gives its next state.

Rule numbers refer to docs/architecture.md.
"""

import uuid
from dataclasses import dataclass, replace

from functions.reply.plain import as_plain
from shared.clients.line_receipts import Receipt, Verdict
from shared.protocol.fan_in import Send, SendState
from shared.turns import Turn, may_push

YOUNG_SINCE_RECEIPT_SECONDS = 60
YOUNG_SINCE_EVENT_SECONDS = 20 * 60
BACKOFF_SECONDS = (0, 0.5, 1, 2, 4, 8, 15)
"""The pause after each retryable failure. After the last, the send falls back."""
PERSIST_SECONDS = 18 * 3600
"""How long a reminder's push is tried for. Its turn's messages are dropped after 20 hours."""
LATE_SECONDS = 30


@dataclass(frozen=True)
class Situation:
    turn: Turn
    now: float
    push: str
    """The FANLINE_PUSH setting."""

    @property
    def token_is_young(self) -> bool:
        """Too young to have expired, so a refusal means that it was used (rule 6)."""
        return (
            self.now - self.turn.received_at < YOUNG_SINCE_RECEIPT_SECONDS
            and self.now - self.turn.at < YOUNG_SINCE_EVENT_SECONDS
        )

    @property
    def without_token(self) -> SendState:
        return "pushing" if may_push(self.push, self.turn) and not self.turn.call else "parking"


def retry_key(turn: Turn, number: int) -> str:
    """The same on every attempt, so LINE accepts the push only once (rule 7)."""
    return str(uuid.uuid5(uuid.NAMESPACE_URL, f"fanline:{turn.id}:{number}"))


def worth_keeping(send: Send) -> bool:
    """A bare "still working" is worth no push and no parking: the last send holds everything."""
    return send.last or bool(send.parts)


def before_reply(send: Send) -> Send:
    """An attempt is counted before the call, since a crash can hide its result (rule 5)."""
    return replace(send, attempts=send.attempts + 1) if send.state == "replying" else send


def without_reply(send: Send, situation: Situation) -> Send:
    """For a new send whose turn has used its reply token, or never had one."""
    return _fall_back(send, situation)


def after_reply(send: Send, receipt: Receipt, was_plain: bool, situation: Situation) -> Send:
    """`send` is freshly read: other wakes may have made attempts during this one."""
    verdict = receipt.verdict
    if verdict is Verdict.DELIVERED:
        return _settled(send, "replied", situation, receipt)
    if verdict is not Verdict.UNKNOWN:
        refused = send.token_refused or verdict is Verdict.BAD_TOKEN
        send = replace(send, refusals=send.refusals + 1, token_refused=refused)
    if send.state not in ("replying", "presumed"):
        return send
    if send.token_refused:
        # Every attempt refused: the token is dead, even if another wake presumed delivery.
        if send.refusals >= send.attempts:
            return _fall_back(send, situation)
        if send.state == "presumed" or situation.token_is_young:
            return _settled(send, "presumed", situation, receipt)
        # Too old to tell an expired token from a used one: a duplicate beats silence.
        return _fall_back(send, situation)
    return _after_failure(send, verdict, was_plain, situation)


def after_push(send: Send, receipt: Receipt, was_plain: bool, situation: Situation) -> Send:
    if receipt.verdict is Verdict.DELIVERED:
        return _settled(send, "pushed", situation, receipt)
    if send.state != "pushing":
        return send
    waited = situation.now - send.composed_at
    passing = receipt.verdict not in (Verdict.MALFORMED, Verdict.REFUSED)
    if passing and situation.turn.delivery != "spare" and waited < PERSIST_SECONDS:
        pause = min(2 ** min(send.failures, 9), 300)
        return replace(send, failures=send.failures + 1, retry_at=situation.now + pause)
    return _after_failure(send, receipt.verdict, was_plain, situation)


def is_late(send: Send, situation: Situation) -> bool:
    """Whether LINE has held a reminder up, or the queue has for longer than an answer takes."""
    now, turn = situation.now, situation.turn
    held_up = now - send.composed_at >= LATE_SECONDS or now - turn.at >= 4 * LATE_SECONDS
    return turn.delivery != "spare" and held_up


def after_parking(send: Send, now: float) -> Send:
    return replace(send, state="parked", settled_at=now) if send.state == "parking" else send


def _after_failure(send: Send, verdict: Verdict, was_plain: bool, situation: Situation) -> Send:
    if verdict is Verdict.MALFORMED and not was_plain:
        return as_plain(send)
    passing = verdict in (Verdict.UNKNOWN, Verdict.THROTTLED)
    # While the token is young, another try can still tell whether an earlier one delivered.
    in_doubt = send.state == "replying" and send.refusals < send.attempts
    if (passing and send.failures < len(BACKOFF_SECONDS)) or (
        in_doubt and situation.token_is_young
    ):
        pause = BACKOFF_SECONDS[min(send.failures, len(BACKOFF_SECONDS) - 1)]
        return replace(send, failures=send.failures + 1, retry_at=situation.now + pause)
    return _fall_back(send, situation)


def _fall_back(send: Send, situation: Situation) -> Send:
    """Fall back to the next way to deliver: from reply to push, and from push to parking."""
    if not worth_keeping(send):
        return replace(send, state="parked", settled_at=situation.now)
    state: SendState = "parking" if send.state == "pushing" else situation.without_token
    return replace(send, state=state, failures=0, retry_at=0)


def _settled(send: Send, state: SendState, situation: Situation, receipt: Receipt) -> Send:
    return replace(send, state=state, settled_at=situation.now, sent_ids=receipt.message_ids)
