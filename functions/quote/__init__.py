"""Quotes. LINE gives only the quoted message's id, so its content has to be found again."""

from dataclasses import replace

from functions.quote import overhearing
from functions.quote.finding import Quoted, stored
from shared import manifest, routing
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
    if Common.of(step).command == "overhear":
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
    could_be_kept = context.turn.in_group and not overhearing.is_listening(context)
    unknown = "quote.not_kept" if could_be_kept else "quote.unknown"
    if not request or commands.parse(request):
        raise StepError(unknown)
    steps = map(TextArguments(quote_is_missing=True).added_to, routing.message_steps(request))
    return Delegate(tuple(steps), text=context.texts(unknown))


def _about(request: str, quoted: Quoted, context: Context) -> Plan:
    """The request is routed as if it stood alone, and its steps are shown what it quotes."""
    # The pages behind our own answer are stored with it, so a question need not fetch them.
    command = commands.parse(request)
    rereads = not quoted.steps or command or links.split(request)[0]
    is_read_aloud = command and command[0].agent in manifest.receivers("spoken")
    if quoted.links and rereads and not is_read_aloud:
        # The words round a link can matter too, as when it is checked for a scam.
        words = quoted.text if not quoted.steps and links.split(quoted.text)[1].strip() else ""
        with_links = routing.message_steps(" ".join([request, *quoted.links]))
        return tuple(map(Common(quoted=words).added_to, with_links))
    arguments = Common(quoted=quoted.text, position=quoted.place)
    unasked = context.texts("quote.explain") if quoted.steps or quoted.overheard else quoted.text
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
    length, words = routing.take_length(request)
    args = MediaArguments((quoted,), length=length).stored()
    return (Step("1", downloads.agent_for(head), routing.question_in(words), args),)
