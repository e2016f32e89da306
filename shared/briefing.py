"""An agent's context, worded for a model."""

from shared import manifest
from shared.context import Context, Result
from shared.conversation.sessions import Entry
from shared.outcomes import Answer, Failure
from shared.prompts import data, own
from shared.routing.commands import commands
from shared.text.truncation import bounded, clip

MAX_RESULT_CHARS = 8000
RECENT_ENTRIES = 3
RECENT_CHARS = 500
LAST_ANSWER_CHARS = 2000
"""How much of the last answer is shown: enough to resolve "the fifth one" in a list."""
NOT_SHOWN = "(answered from a page, photo or search; not shown here)"


def abilities() -> str:
    """What the bot can do, one line an agent. Those that a model may choose come with a name."""
    sendable = {"image", "audio", "video", "file"}
    others = [
        f for f in manifest.functions().values() if not f.plannable and sendable & {*f.receives}
    ]
    named = [f"- {name}: {purpose}" for name, purpose in manifest.plannable().items()]
    return "\n".join([*named, "When the user sends them: " + " ".join(f.purpose for f in others)])


def about_the_bot(context: Context) -> str:
    """Describes the bot to a model that answers in words and takes no action itself.

    It gets the agents' names without their purposes, which would be over half of a plain question's
    tokens. Questions about the bot are for triage, which has both.
    """
    others = ", ".join(name for name in manifest.plannable() if name != context.step.agent)
    spellings = " ".join(each.spellings[0] for each in commands() if not each.for_operators)
    return (
        f"Other parts of you act when the user asks in a message of its own: {others}. "
        "They also read the links, files, photos and recordings that the user sends.\n"
        f"Commands: {spellings}\n"
        "You can do nothing else, such as booking, paying, calling or using other apps: say so, "
        "and offer what you can. In this answer you take no action at all, so never say that you "
        f"have saved, changed, scheduled or sent anything, or that you will.\n" + situation(context)
    )


def situation(context: Context) -> str:
    """Tells a model whether this is a group, and that old conversations expire."""
    chat = "This is a group chat." if context.turn.in_group else "This is a 1:1 chat."
    minutes = f"{context.settings.session_minutes:g}"
    return (
        f"{chat} A conversation expires after {minutes} idle minutes. If the user refers to an "
        "earlier exchange that you are not shown, say that it has expired, and do not guess."
    )


def facts(context: Context) -> list[str]:
    heading = "What you know about this user, to use where it matters. A later fact overrides."
    known = [f"- {fact}" for fact in context.known_facts]
    return [own(heading, "\n".join(known))] if known else []


def request(context: Context) -> list[str]:
    """The user's own words, preceded by triage's rewording for this step if there is one."""
    reworded = context.step.request if context.step.request != context.own_words else ""
    return [*[f"(Your part of the next message: {reworded})"] * bool(reworded), context.own_words]


def results(context: Context) -> list[str]:
    """Prompt parts for the results that the step waited for, and for any quoted message."""
    quoted = [data("The message that the user is replying to", context.quoted)]
    return [data(*_described(result)) for result in context.results] + quoted * bool(context.quoted)


def has_outside_results(context: Context) -> bool:
    """Whether `results` holds text that a stranger may have written."""
    return any(isinstance(r.outcome, Answer) and r.outcome.from_outside for r in context.results)


def recent_exchanges(context: Context, shielded: bool = False) -> list[str]:
    """Enough of the conversation to tell what "there" or "that one" refers to.

    A model that can cause a write is `shielded`: it sees no answer that a page could have worded.
    That is always so for an agent that `writes`.
    """
    function = manifest.functions().get(context.step.agent)
    shielded = shielded or bool(function and function.writes)
    entries = [entry for entry in context.conversation.earlier if entry.said][-RECENT_ENTRIES:]
    lines = [
        f"User: {clip(entry.said, RECENT_CHARS)}\nAssistant: "
        + clip(
            answer_of(entry, shielded), LAST_ANSWER_CHARS if entry is entries[-1] else RECENT_CHARS
        )
        for entry in entries
    ]
    fence = own if shielded else data
    return [fence("The conversation so far", "\n".join(lines))] if lines else []


def answer_of(entry: Entry, shielded: bool) -> str:
    return NOT_SHOWN if shielded and (entry.outside or entry.materials) else entry.answer


def words_before(context: Context) -> list[str]:
    """The user's words just before a photo, recording or file, since LINE has no captions."""
    words = context.lead_in()
    return [
        f"(Just before sending it, the user wrote: {words}\n"
        "If that says what to do with it, do that instead.)"
    ] * bool(words)


def _described(result: Result) -> tuple[str, str]:
    step, outcome = result.step, result.outcome
    heading = f"Step {result.name} ({step.agent}): {step.request or step.label}"
    if isinstance(outcome, Failure):
        return heading, f"FAILED, so there is no result: {outcome.cause}"
    return heading, bounded(outcome.transcript, MAX_RESULT_CHARS)
