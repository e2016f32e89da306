"""An agent's context, worded for a model."""

from shared import manifest
from shared.arguments import Common
from shared.context import Context
from shared.conversation.parts import Entry
from shared.prompts import data, own
from shared.routing import commands
from shared.text import links
from shared.text.truncation import clip

RECENT_ENTRIES = 3
RECENT_CHARS = 500
LAST_ANSWER_CHARS = 2000
"""How much of the last answer is shown: enough to resolve "the fifth one" in a list."""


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
    spellings = " ".join(
        each.spellings[0] for each in commands.commands() if not each.for_operators
    )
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
    """The user's own words. An agent that does not write also gets triage's rewording."""
    step, others = context.step, ", ".join(Common.of(context.step).shared_with)
    if _writes(context) or step.request == context.own_words:
        part = f"(Other parts of you answer the next message too: {others}. Do only what is yours.)"
        return [*[part] * bool(others), context.own_words]
    return [
        *[f"(Your part of the next message: {step.request})"] * bool(step.request),
        context.own_words,
    ]


def recent_exchanges(context: Context, shielded: bool = False) -> list[str]:
    """Enough of the conversation to tell what "there" or "that one" refers to.

    A `shielded` model, as that of any agent that writes, sees only the user's own words.
    """
    entries = [entry for entry in context.conversation.earlier if entry.said][-RECENT_ENTRIES:]
    if shielded or _writes(context) or not manifest.functions()[context.step.agent].contained:
        lines = [outline(entry, context) for entry in entries]
        return [own("The conversation so far", "\n".join(lines))] if lines else []
    lines = [
        f"User: {clip(entry.said, RECENT_CHARS)}\nAssistant: "
        + clip(entry.answer, LAST_ANSWER_CHARS if entry is entries[-1] else RECENT_CHARS)
        for entry in entries
    ]
    return [data("The conversation so far", "\n".join(lines))] if lines else []


def outline(entry: Entry, context: Context) -> str:
    """An exchange in one line, with no outside text: not its answer, a title or a name."""
    command, found = commands.parse(entry.said), links.split(entry.said)[0]
    kind = "location" if entry.place else "link" if found else entry.attachment or "not shown"
    hidden = f"{command[0].spellings[0]} [{kind}]" if command else f"[{kind}]"
    said = clip(context.conversation.own_words(entry), RECENT_CHARS) or hidden
    who = "User" if entry.user == context.turn.user else "Another member"
    asks = entry.answer.rstrip().endswith(("?", "？"))
    ending = "asked something" if asks else "answered" if entry.answer else "gave no answer"
    if not entry.agent and entry.answer:
        return "(A reminder or a scheduled answer was sent. The user may now be answering it.)"
    return f"({entry.agent or 'a schedule'} {ending}) {who}: {said}"


def _writes(context: Context) -> bool:
    function = manifest.functions().get(context.step.agent)
    return bool(function and function.writes)


def words_before(context: Context) -> list[str]:
    """The user's words just before a photo, recording or file, since LINE has no captions."""
    words = context.lead_in()
    return [
        f"(Just before sending it, the user wrote: {words}\n"
        "If that says what to do with it, do that instead.)"
    ] * bool(words)
