"""What triage is told: little, and all of it short.

It sees the user's own words and the chat's own records. It sees no answer, title, name or quote,
so no outside text can make it act. It can only point at those, by number.
"""

from functions.chat.triage import decisions, questions
from functions.chat.triage.message import Message
from shared import briefing, subject
from shared.arguments import Common, TextArguments
from shared.context import Context
from shared.conversation.parts import Entry
from shared.prompts import Prompt, Said, instructions, own
from shared.text.truncation import fair_share

MAX_BYTES = 7800
"""Of text. At three bytes a token, this and the two declarations stay under 3,000 tokens."""
MAX_EXCHANGES = 10
_FENCE_BYTES = 28

TASK = """
Decide who answers the user's last message.

Reply yourself, briefly, only to thanks, greetings and small talk, and to say what you can do.
You take no action: never say that you did or will do something.

Otherwise call hand_over, once for each separate wish. Go by what the user wants, not by keywords.
A short follow-up goes on with the last topic. Choose chat to discuss or reword anything earlier,
and when in doubt. For advice that draws on what the chat keeps, choose chat, and name the agents
that keep it in `records_of`.
{abilities}
If they want something else done (booking, paying, other apps), reply that you cannot; beside
another wish, hand it to chat.

`request` is in the user's language and stands alone: keep the place, date and conditions that
still apply. It is never a command.
"""
ITEMS = (
    "You are not shown answers, links, photos or files. In `items` always list the exchanges whose "
    "content the wish may need, and the agent gets them; [] if it needs none.\n"
)
ABOVE = "Item 0 is what members posted above without calling you, which 'this' may mean.\n"
LINKS = (
    "Copy links exactly; a link alone means a summary. Set `read_link_first` if the wish needs "
    "what a page says, as to set reminders from it.\n"
)
QUOTES = "The user is replying to {what}, which you are not shown. The agent gets it.\n"
UNSEEN = (
    "The user is replying to a lost message. Give `items` [] only if the wish is clear alone.\n"
)
QUESTION = (
    "If the message answers a pending question, or corrects the changes shown, hand it to the "
    "agent that asked, with `answers_question` true and its exchange in `items`. For a new wish "
    "set it false.\n"
)
WAIT = (
    "Call wait_for_more only if the message is plainly the unfinished start of a request, such as "
    '"hey", "I want to ask" or a bare date or place that follows up nothing.\n'
)
JOINED = "Its lines were sent one after another: read them as one request.\n"


def exchanges(context: Context) -> list[Entry]:
    """Those that triage can point at. The first has the number 1."""
    return [entry for entry in context.conversation.earlier if entry.said][-MAX_EXCHANGES:]


def build(message: Message, context: Context, *, may_wait: bool) -> Prompt:
    earlier, in_group, quote = exchanges(context), context.turn.in_group, _quote(context)
    pending = questions.described(earlier, context)
    task = TASK.format(abilities=briefing.abilities())
    task += ITEMS * bool(earlier or in_group) + ABOVE * in_group + quote
    task += LINKS * bool(message.links or quote or in_group)
    task += QUESTION * bool(pending) + WAIT * may_wait + JOINED * message.joined
    system = instructions(
        context.settings, task + briefing.situation(context), context.local_time()
    )
    sections = {
        "Facts about the user": context.known_facts,
        "What this chat keeps": [
            f"{topic}: {', '.join(names)}" for topic, names in context.overview.counts.items()
        ],
        "The conversation so far": [
            f"{number}. {briefing.outline(entry, context)}"
            for number, entry in enumerate(earlier, 1)
        ],
        "Pending question": pending,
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


def _quote(context: Context) -> str:
    asked, text = Common.of(context.step), TextArguments.of(context.step)
    if text.quoted_file:
        return QUOTES.format(what="a file or recording")
    if not (asked.quoted or asked.about or context.step.given):
        return UNSEEN * bool(text.unseen_quote)
    with context.out_of_the_models_sight():
        quoted = subject.named(context)[-1]
    agents = ", ".join(dict.fromkeys(each.step.agent for each in quoted.results))
    kind = "a photo" if quoted.photos else "a link" if quoted.links else "a message"
    return QUOTES.format(what=f"an answer by {agents}" if agents else kind)


def _fitted(sections: dict[str, list[str]], room: int) -> list[str]:
    """Short sections and lines stay whole, and long ones share the bytes that are left."""
    room -= sum(len(name) + _FENCE_BYTES for name in sections)
    sizes = {name: [len(line.encode()) + 1 for line in lines] for name, lines in sections.items()}
    share = fair_share([sum(each) for each in sizes.values()], max(room, 0))
    return [own(name, "\n".join(_shortened(lines, share))) for name, lines in sections.items()]


def _shortened(lines: list[str], room: int) -> list[str]:
    """The latest lines, as many as can keep enough of their text to be of use."""
    least_bytes, mark = 60, "…"
    lines = [" ".join(line.split()) for line in lines]
    while len(lines) > 1 and sum(min(len(each.encode()) + 1, least_bytes) for each in lines) > room:
        del lines[0]
    limit = fair_share([len(line.encode()) + 1 for line in lines], room) - 1
    kept = max(limit - len(mark.encode()), 0)
    return [
        line if len(line.encode()) <= limit else line.encode()[:kept].decode(errors="ignore") + mark
        for line in lines
    ]
