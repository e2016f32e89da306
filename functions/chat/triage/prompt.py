"""What triage is told: little, and all of it short.

It never sees a page, a photo, or an answer made from one, so none of them can make it act.
"""

from functions.chat import materials
from functions.chat.triage import decisions, link_above
from functions.chat.triage.message import Message
from shared import briefing, members
from shared.context import Context
from shared.prompts import Prompt, Said, data, instructions
from shared.text.truncation import fair_share

MAX_BYTES = 7900
"""Of text. At three bytes a token, this and the two declarations stay under 3,000 tokens."""
MAX_EXCHANGES = 6
_FENCE_BYTES = 24

TASK = """
Decide who answers the user's last message.

Reply yourself, briefly, only to thanks, greetings and small talk, to reword an answer that is
shown in full, and to say what you are and can do.
You take no action: never say that you did or will do something.

Otherwise call hand_over, once for each separate wish. Go by what the user wants, not by keywords.
A short follow-up goes on with the last topic. Choose chat for a question about an earlier item or
a known fact, and when in doubt.
{abilities}
If they want something else done (booking, paying, other apps), reply that you cannot; beside
another wish, hand it to chat.

`request` is in the user's language and stands alone: spell out "there" and "that one", and keep
the place, date and conditions that still apply. Copy links exactly; a link alone means a summary.
"""
ITEMS = (
    "In `items` always list the numbers of the earlier items that the wish may concern, or [].\n"
)
QUESTION = (
    "If the message answers the pending question, hand it to the agent that asked, with "
    "`answers_question` true. For a new wish set it false.\n"
)
WAIT = (
    "Call wait_for_more only if the message is plainly the unfinished start of a request, such as "
    '"hey", "I want to ask" or a bare date or place that follows up nothing.\n'
)
JOINED = "Its lines were sent one after another: read them as one request.\n"


def build(message: Message, context: Context, *, may_wait: bool) -> Prompt:
    conversation = context.conversation
    items, question = materials.available(conversation), conversation.question
    task = TASK.format(abilities=briefing.abilities())
    task += (
        ITEMS * bool(items) + QUESTION * bool(question) + WAIT * may_wait + JOINED * message.joined
    )
    task += link_above.RULE * context.turn.in_group
    system = instructions(
        context.settings, task + briefing.situation(context), context.local_time()
    )
    sections = {
        "Facts about the user": context.known_facts,
        "This chat's lists": list(context.overview.counts.get("lists", ())),
        "Earlier items": [f"{number}. {name}" for number, name in enumerate(items.values(), 1)],
        "The conversation so far": _exchanges(context),
        "Pending question": [f"{question.asking[0].agent} asked: {question.text}"]
        if question
        else [],
        "The message that the user is replying to": _quoted(context),
    }
    room = MAX_BYTES - len(f"{system}{message.shown}".encode())
    parts = [
        *_fitted({name: lines for name, lines in sections.items() if lines}, room),
        message.shown,
    ]
    functions = decisions.offered(may_wait=may_wait)
    return Prompt(
        system, [Said(parts)], fast=True, functions=functions, retry=False, one_round=True
    )


def _exchanges(context: Context) -> list[str]:
    lines = []
    names = members.speakers(context)
    for entry, speaker in context.conversation.with_speakers(names)[-MAX_EXCHANGES:]:
        lines.append(f"{speaker or 'User'}: {entry.said}")
        if entry.answer:
            lines.append(f"{entry.agent}: {briefing.answer_of(entry, shielded=True)}")
    return lines


def _quoted(context: Context) -> list[str]:
    if not context.quoted:
        return []
    return [briefing.NOT_SHOWN if briefing.has_outside_results(context) else context.quoted]


def _fitted(sections: dict[str, list[str]], room: int) -> list[str]:
    """Short sections and lines stay whole, and long ones share the bytes that are left."""
    room -= sum(len(name) + _FENCE_BYTES for name in sections)
    sizes = {name: [len(line.encode()) + 1 for line in lines] for name, lines in sections.items()}
    share = fair_share([sum(each) for each in sizes.values()], max(room, 0))
    return [data(name, "\n".join(_shortened(lines, share))) for name, lines in sections.items()]


def _shortened(lines: list[str], room: int) -> list[str]:
    """The latest lines, as many as can keep enough of their text to be of use."""
    least_bytes, mark = 45, "…"
    lines = [" ".join(line.split()) for line in lines]
    while len(lines) > 1 and sum(min(len(each.encode()) + 1, least_bytes) for each in lines) > room:
        del lines[0]
    limit = fair_share([len(line.encode()) + 1 for line in lines], room) - 1
    kept = max(limit - len(mark.encode()), 0)
    return [
        line if len(line.encode()) <= limit else line.encode()[:kept].decode(errors="ignore") + mark
        for line in lines
    ]
