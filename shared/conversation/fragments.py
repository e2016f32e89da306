"""Several short messages that make one request, and get one reply.

A turn whose message is only a beginning offers it in the session, and waits. The same user's next
turn takes it over, and answers both. One write to the session settles who answers, so exactly one
of the two does (docs/architecture.md, rule 14).
"""

from dataclasses import replace

from shared.conversation import sessions
from shared.conversation.parts import Fragment
from shared.conversation.sessions import MAX_SAID_CHARS, Session
from shared.runtime.services import Services
from shared.turns import Turn

WAIT_SECONDS = 8
MAX_JOINED = 10
"""A request of this many messages is answered, whether or not it looks complete."""
POLL_SECONDS = 0.5
_KEPT = 20


def offered(session: Session, turn_id: str) -> Fragment | None:
    return next((each for each in session.fragments if each.turn == turn_id), None)


def taken_over(session: Session, turn_id: str) -> str:
    """The later turn that answers this one's message; empty if none does."""
    own = offered(session, turn_id)
    return own.answered_by if own and own.answered_by != turn_id else ""


def taken_by(session: Session, turn_id: str) -> list[Fragment]:
    """The earlier messages that a turn answers, oldest first."""
    for fragment in session.fragments:
        if fragment.answered_by == turn_id != fragment.turn:
            return [*taken_by(session, fragment.turn), fragment]
    return []


def take(services: Services, turn: Turn, session: Session) -> list[Fragment]:
    """Take over the fragment that waits for this turn, if `session` shows one."""

    def change(current: Session) -> Session:
        waiting = _waiting_for(turn, current)
        return _settled(current, waiting, turn.id) if waiting else current

    if not turn.unprompted and _waiting_for(turn, session):
        session = sessions.update(services, turn.chat, change)
    return taken_by(session, turn.id)


def taken_for_a_retry(services: Services, turn: Turn) -> list[Fragment]:
    """For a step's second run: what the turn has taken over, which can no longer change.

    The first run may still be going, and either run's answer may be the one that counts. If only
    one of them took a fragment, that fragment could be left unanswered.
    """

    def change(session: Session) -> Session:
        if turn.id in session.retried_turns:
            return session
        return replace(session, retried_turns=(*session.retried_turns, turn.id)[-_KEPT:])

    return taken_by(sessions.update(services, turn.chat, change), turn.id)


def taken_back(session: Session, turn_id: str) -> Session:
    """The session once a turn stops offering its message, unless another has taken it already."""
    own = offered(session, turn_id)
    return _settled(session, own, turn_id) if own and not own.answered_by else session


def wait(services: Services, turn: Turn, text: str) -> str:
    """Offer the message, and wait. Returns the turn that took it over; empty if none did."""
    until = turn.received_at + min(WAIT_SECONDS, services.settings.reply_window_seconds / 2)
    fragment = Fragment(turn.id, turn.user, turn.at, turn.messages, text[:MAX_SAID_CHARS], until)

    def offer(session: Session) -> Session:
        if offered(session, turn.id) or session.erases(turn.at, turn.messages):
            return session
        return replace(session, fragments=(*session.fragments, fragment)[-_KEPT:])

    session = sessions.update(services, turn.chat, offer)
    while (own := offered(session, turn.id)) and not own.answered_by:
        if services.clock.now() < _give_up_at(own, session):
            services.clock.sleep(POLL_SECONDS)
            session = sessions.read(services, turn.chat)
        else:
            session = sessions.update(services, turn.chat, lambda s: taken_back(s, turn.id))
    return taken_over(session, turn.id)


def _give_up_at(fragment: Fragment, session: Session) -> float:
    """A message that came in time gets a moment more to take the fragment over."""
    later = [
        e for e in session.entries if e.user == fragment.user and e.at > fragment.at and e.said
    ]
    if not later or later[0].received_at > fragment.until:
        return fragment.until
    return 0 if later[0].done else fragment.until + WAIT_SECONDS / 2


def _waiting_for(turn: Turn, session: Session) -> Fragment | None:
    """The user's latest earlier message, if it is a fragment that nobody answers yet."""
    if turn.id in session.retried_turns:
        return None
    own = [f for f in session.fragments if f.user == turn.user and f.at < turn.at]
    latest = max(own, key=lambda each: each.at, default=None)
    if latest is None or latest.answered_by or turn.received_at > latest.until:
        return None
    if (entry := session.entry(latest.turn)) and entry.done:
        return None  # Its turn ended without settling it, and has had a reply of its own.
    between = (e for e in session.entries if e.user == turn.user and latest.at < e.at < turn.at)
    return None if any(e.said for e in between) or taken_by(session, turn.id) else latest


def _settled(session: Session, fragment: Fragment, turn_id: str) -> Session:
    settled = replace(fragment, answered_by=turn_id)
    return replace(
        session,
        fragments=tuple(settled if each == fragment else each for each in session.fragments),
    )
