"""A mode sends a chat's words and voice notes to one agent, in place of triage, until it ends.

Commands and buttons work as ever. In a group, so does a message that calls the bot, and the mode
gets the others. The agent's step has the words as its request, or a voice note's `MediaArguments`.
"""

from dataclasses import replace

from shared.arguments import Common, MediaArguments
from shared.context import Context
from shared.conversation import sessions
from shared.conversation.groups import Group
from shared.conversation.parts import Mode
from shared.conversation.sessions import Session
from shared.outcomes import NOTHING, Answer, Delegate, Outcome
from shared.routing import commands
from shared.runtime import daily_limit
from shared.turns import Step

GROUP_DAILY_LIMIT = 200
"""Messages a day. A mode takes every message, so a busy group could spend without noticing."""


def start(context: Context, step: Step, idle_seconds: float) -> None:
    if context.tainted:
        raise PermissionError("A step that has read outside text cannot start a mode.")
    at = context.turn.at
    mode = Mode(step, at, at + idle_seconds, idle_seconds)

    def begin(session: Session) -> Session:
        overtaken = session.mode and session.mode.changed_at > at
        return session if overtaken else replace(session, mode=mode)

    sessions.update(context.services, context.turn.chat, begin)
    if context.turn.in_group:
        flag_if_running(context)


def stop(context: Context) -> bool:
    """Stop the mode, and return whether one was running. It still gets earlier messages."""
    at = context.turn.at

    def end(session: Session) -> Session:
        if (mode := session.mode) and mode.covers(at):
            return replace(session, mode=replace(mode, until=at, idle_seconds=0))
        return session

    mode = sessions.update(context.services, context.turn.chat, end).mode
    return bool(mode and mode.until == at)


def keep_alive(context: Context) -> None:
    def extend(session: Session) -> Session:
        if not (mode := session.mode) or not mode.idle_seconds:
            return session
        until = max(mode.until, context.turn.at + mode.idle_seconds)
        return replace(session, mode=replace(mode, until=until))

    sessions.update(context.services, context.turn.chat, extend)


def flag_if_running(context: Context) -> None:
    turn, services = context.turn, context.services
    if (mode := sessions.read(services, turn.chat).mode) and mode.until > turn.at:
        services.documents.update(Group, turn.chat, lambda g: replace(g or Group(), has_mode=True))


def in_direct_chat(step: Step, context: Context) -> Outcome | None:
    """What a message's first step does in place of its own work. None if no mode takes it."""
    turn = context.turn
    sent_by_user = turn.text and turn.reply_token and not turn.tap and "." not in step.id
    if turn.in_group or not sent_by_user or turn.place or turn.attachment not in ("", "audio"):
        return None
    mode = context.marks.session.mode
    if not mode or not mode.covers(turn.at):
        return None
    if step.id != "1":  # A message with several links has a step for each.
        return NOTHING
    if Common.of(step).command or commands.parse(turn.text):
        return None
    return _handed(mode, "" if turn.attachment else turn.text, step)


def in_group(mode: Mode, step: Step, context: Context) -> Outcome:
    """Hand a group message to the mode. Past the daily limit, only the first gets a notice."""
    if not MediaArguments.of(step).media and not any(map(str.isalpha, step.request)):
        return NOTHING
    turn, limit = context.turn, group_limit(context)
    id = daily_limit.usage_id(context.services, turn, f"{turn.chat}:mode")
    number = daily_limit.take(context.services, turn, id, turn.id[:16], limit + 1)
    if number is None:
        return NOTHING
    if number > limit:
        return Answer(context.texts("mode.daily_limit", limit=limit))
    return _handed(mode, step.request, step)


def group_limit(context: Context) -> int:
    return min(GROUP_DAILY_LIMIT, context.settings.daily_limit)


def _handed(mode: Mode, words: str, step: Step) -> Delegate:
    return Delegate((MediaArguments.of(step).added_to(replace(mode.step, request=words)),))
