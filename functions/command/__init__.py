"""Commands and fixed notices."""

import difflib
import math
from collections.abc import Callable
from dataclasses import replace

from functions.command import budget, help, in_words, report, stats
from shared import routing
from shared.arguments import Common
from shared.context import Context
from shared.conversation import sessions
from shared.outcomes import Answer, Button, Outcome
from shared.routing.commands import commands
from shared.runtime.services import Services
from shared.storage import bucket
from shared.text.folding import fold
from shared.turns import KEPT_SECONDS, Step


def run(step: Step, context: Context) -> Outcome:
    return _COMMANDS[Common.of(step).command](step, context)


def tick(services: Services, deadline: float) -> None:
    budget.warn_admins(services)


def _in_words(step: Step, context: Context) -> Outcome:
    act = _COMMANDS.get(control := in_words.control(context))
    if context.tainted and control in ("clear", "report"):  # The words may not be the user's.
        button = Button(context.texts(f"button.{control}"), (routing.command(control),))
        return Answer(context.texts("command.tap_to_confirm"), buttons=(button,))
    return act(replace(step, request=""), context) if act else context.hand_back()


def _welcome(step: Step, context: Context) -> Answer:
    texts, settings = context.texts, context.settings
    place = "group" if context.turn.in_group else "direct"
    kept = texts(
        f"command.kept_{place}",
        minutes=f"{settings.session_minutes:g}",
        days=KEPT_SECONDS // 86400,
        file_days=bucket.KEPT_SECONDS // 86400,
    )
    hello = texts(f"command.welcome_{place}", name=settings.bot_name)
    greeting = "\n".join([hello, *help.daily(context)])
    if context.turn.in_group and settings.group_memory:
        kept += texts("command.may_listen")
    button = Button(texts("button.help"), (routing.command("help"),))
    return Answer(f"{greeting}\n\n{kept}", buttons=(button,))


def _clear(step: Step, context: Context) -> Answer:
    turn = context.turn
    if step.request:  # An argument, as in `/clear bookmarks`: explain instead of seeming to obey.
        button = Button(context.texts("button.clear"), (routing.command("clear"),))
        return Answer(context.texts("command.clears_only_conversation"), buttons=(button,))
    sessions.update(context.services, turn.chat, lambda session: session.cleared(turn.at))
    return Answer(context.texts("command.cleared"))


def _status(step: Step, context: Context) -> Answer:
    texts, settings, turn = context.texts, context.settings, context.turn
    session = context.conversation.session
    minutes = math.ceil((session.idle_at - context.services.clock.now()) / 60)
    count = session.message_count
    lines = [
        texts("command.status_live", count=count, limit=settings.history_messages, minutes=minutes)
        if count
        else texts("command.status_empty"),
        *budget.left(context),
    ]
    if turn.user:
        lines.append(texts("command.status_user", id=turn.user))
    if turn.in_group:
        lines.append(texts("command.status_group", id=turn.chat))
    return Answer("\n".join(lines))


def _unknown(step: Step, context: Context) -> Answer:
    spellings = [spelling for command in commands() for spelling in command.spellings]
    nearest = difflib.get_close_matches(fold(step.request), spellings, n=1)
    if not nearest:
        button = Button("/help", (routing.command("help"),))
        return Answer(context.texts("command.unknown", typed=step.request), buttons=(button,))
    text = context.texts("command.did_you_mean", typed=step.request, nearest=nearest[0])
    return Answer(text, buttons=(Button(nearest[0], routing.message_steps(nearest[0])),))


def _notice(step: Step, context: Context) -> Answer:
    return Answer(context.texts(f"notice.{step.request}", **step.args))


_COMMANDS: dict[str, Callable[[Step, Context], Outcome]] = {
    "": _in_words,
    "help": help.overview,
    "commands": help.all_commands,
    "clear": _clear,
    "status": _status,
    "stats": stats.run,
    "report": report.latest,
    "flag": report.flag,
    "unflag": report.unflag,
    "welcome": _welcome,
    "unknown": _unknown,
    "notice": _notice,
}
