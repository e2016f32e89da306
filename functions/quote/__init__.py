"""Quotes. LINE gives only the quoted message's id, so its content has to be found again."""

from dataclasses import replace

from functions.quote import overhearing
from functions.quote.finding import Quoted, stored
from shared import manifest, routing, subject
from shared.arguments import Common, MediaArguments, QuoteArguments, TextArguments
from shared.context import Context
from shared.media import downloads
from shared.outcomes import Delegate, Outcome, StepError
from shared.routing import commands
from shared.text import links
from shared.turns import Plan, Step

PATIENCE_SECONDS = 2
"""A message quoted at once may not be stored yet."""


def run(step: Step, context: Context) -> Outcome:
    if Common.of(step).command in ("overhear", "keep"):
        return overhearing.run(step, context)
    request, message_id = step.request, QuoteArguments.of(step).message_id
    if message_id not in context.marks.session.unsent:
        if quoted := stored(message_id, context):
            return Delegate(_about(request, quoted, context))
        if links.split(request)[0]:  # A link of its own is worth reading, whatever it quotes.
            return Delegate(routing.message_steps(request), text=context.texts("quote.unknown"))
        if plan := _media(request, message_id, context):
            return Delegate(plan)
        context.services.clock.sleep(PATIENCE_SECONDS)
        if quoted := stored(message_id, context):
            return Delegate(_about(request, quoted, context))
    could_be_kept = context.turn.in_group and context.settings.group_memory
    unknown = (
        "quote.not_kept"
        if could_be_kept and not overhearing.is_listening(context)
        else "quote.unknown"
    )
    if not request or commands.parse(request):
        raise StepError(unknown)
    unseen = TextArguments(unseen_quote=context.texts(unknown))
    return Delegate(tuple(map(unseen.added_to, routing.message_steps(request))))


def _about(request: str, quoted: Quoted, context: Context) -> Plan:
    """The request is routed as if it stood alone, and its steps are shown what it quotes."""
    command, arguments = commands.parse(request), Common(quoted=quoted.text, position=quoted.place)
    saves = command and manifest.functions()[command[0].agent].summarises_links
    if quoted.links and (saves or not (request or quoted.steps)):
        return routing.message_steps(" ".join([request, *quoted.links]))
    # With no words, the quote is the request, but only if the user wrote it for the bot.
    unasked = quoted.text if quoted.is_own_request else context.texts("quote.explain")
    steps = routing.message_steps(request or unasked)
    return tuple(replace(arguments.added_to(step), given=quoted.steps) for step in steps)


def _media(request: str, quoted: str, context: Context) -> Plan:
    """LINE keeps photos and files for a while, even those that the bot was never asked about."""
    try:
        head = downloads.head(context, quoted)
    except StepError as error:
        if error.key == "media.gone":
            return ()
        raise
    reader, (length, words) = downloads.agent_for(head), routing.take_length(request)
    first, *_ = steps = routing.message_steps(request)
    if routing.question_in(words) and reader == manifest.receiver("image"):
        return tuple(map(Common(about=(subject.PHOTO + quoted,)).added_to, steps))
    if TextArguments.of(first).triage and routing.question_in(words):
        return (TextArguments(quoted_file=(reader, quoted)).added_to(first),)
    read = Step("read", reader, args=MediaArguments((quoted,), length=length).stored())
    return (read, replace(first, after=(read.id,))) if commands.parse(request) else (read,)
