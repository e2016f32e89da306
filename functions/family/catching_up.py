"""/catchup: what the group decided, and what it wants of the one who asks."""

from dataclasses import replace
from datetime import datetime

from functions.family import listening
from shared import briefing, members
from shared.context import Context
from shared.conversation import overheard
from shared.conversation.overheard import MAX_MESSAGES, Overheard
from shared.outcomes import Answer
from shared.prompts import Prompt, Said, data, instructions, order
from shared.text.truncation import bounded, fair_share
from shared.turns import Step

MAX_CHARS = 80_000
TASK = """
The user has missed some of a group's messages. If they ask something specific, answer that from
the messages. Otherwise give up to three short lists, and leave out any that would be empty:
what is asked of the user, or waits for their answer; what was decided, with times, places and
amounts; and what is still open or otherwise worth knowing.
A later message overrides an earlier one. Say who said what, by name. Turn "tomorrow" into a date,
going by when it was written. Skip greetings. Add nothing that the messages do not say. You are not
shown photos, stickers or voice notes.
"""


def run(step: Step, context: Context) -> Answer:
    if refused := listening.refusal(context):
        return refused
    turn, texts, documents = context.turn, context.texts, context.services.documents
    if not (group := listening.current(context)).listening:
        return listening.status(context)
    if not (kept := overheard.messages(documents, turn.chat, group)):
        return Answer(texts("catchup.nothing", hours=listening.LIMITS["hours"]))
    overheard.note_reading(documents, turn, context.services.clock.now(), kept)
    messages = list(kept.values())
    share = fair_share([len(each.text) for each in messages], MAX_CHARS)
    asked = briefing.request(context) if step.request else [order("Sum them up.")]
    system = instructions(context.settings, TASK, context.local_time())
    generated = context.generate(
        Prompt(system, [Said([*_shown(messages, share, context), *asked])])
    )
    notes = [texts("catchup.covers", count=len(messages), since=_time(messages[0], context))]
    notes += [texts("catchup.full", limit=MAX_MESSAGES)] * (len(messages) == MAX_MESSAGES)
    notes += [texts("catchup.shortened")] * any(len(each.text) > share for each in messages)
    return replace(context.answer(generated, *notes), outside=True)


def _shown(messages: list[Overheard], share: int, context: Context) -> list[str]:
    """A message takes one line, so that it cannot pose as somebody else's."""
    users = list(dict.fromkeys([context.turn.user, *(each.user for each in reversed(messages))]))
    names = {user: f"group member {number}" for number, user in enumerate(users, 1)}
    names |= {**members.names(context, users), "": "an unidentified member"}
    lines = [
        f"{_time(each, context)} [{names[each.user]}] {bounded(' '.join(each.text.split()), share)}"
        for each in messages
    ]
    return [
        data("The group's messages", "\n".join(lines)),
        data("The user's name", names[context.turn.user]),
    ]


def _time(message: Overheard, context: Context) -> str:
    return f"{datetime.fromtimestamp(message.at, context.settings.zone):%m/%d %H:%M}"
