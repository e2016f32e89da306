"""What `reply` does for an erasure, so that it does not rest on the agent that erases."""

from dataclasses import replace

from shared import manifest, routing
from shared.arguments import Common, Tap, UnsendArguments
from shared.conversation import sessions
from shared.conversation.parts import epoch_tag
from shared.conversation.sessions import Session
from shared.outcomes import Failure
from shared.protocol.fan_in import TurnRecord
from shared.protocol.plans import Outcomes
from shared.runtime import timers
from shared.runtime.services import Services
from shared.turns import Step, Turn


def tapped(services: Services, turn: Turn, tap: Tap) -> Step:
    """A button of the /forget card acts at the tap, before the agent has woken.

    Only the latest card that this user asked for counts, once, and while it is fresh. The card's
    ids are its own and the time at which it expires.
    """
    confirms, now, card = tap.action == "forget", services.clock.now(), " ".join(tap.ids)
    accepted = False

    def answer(session: Session) -> Session:
        nonlocal accepted
        accepted = bool(card) and session.forget_card == card and turn.at < float(tap.ids[-1])
        if not accepted:
            return session
        session = replace(session, forget_card="")
        if not confirms:
            return session
        timers.sweep(services, turn, tag=turn.user, before=repr(turn.at))
        return session.forgotten(turn.at).with_epoch(epoch_tag(turn.user), 0, now, turn.id, True)

    session = sessions.update(services, turn.user, answer) if turn.user else Session()
    if confirms and session.forgotten_at == turn.at:  # A redelivery finds its own mark.
        step = Step("1", manifest.receiver("unsend"), args=Common("erase").stored())
    else:
        step = routing.notice("nothing_deleted" if accepted and not confirms else "card_invalid")
    return Common(language=tap.language).added_to(step)


def see_edit_through(services: Services, record: TurnRecord, outcomes: Outcomes) -> None:
    """A step that owes an answer is given up after a few tries, but a timer's never is."""
    for step in (each for each in record.plan if each.agent == manifest.receiver("unsend")):
        outcome = outcomes.get(step.id)
        if Common.of(step).command == "edit" and (not outcome or isinstance(outcome, Failure)):
            asked = UnsendArguments.of(step)
            timers.unsend(services, record.turn, asked.message_id, asked.before)
