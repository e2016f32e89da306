"""Reading where to look: by the fast model, or by the fallback's rules when it fails."""

from functions.location import reading
from functions.location.reading import Reading
from shared import briefing
from shared.arguments import Common, Planned
from shared.context import Context
from shared.outcomes import StepError
from shared.routing import fallback
from shared.turns import Step

READING_SECONDS = 5


def read(step: Step, context: Context) -> Reading:
    background = [
        *briefing.facts(context),
        *briefing.recent_exchanges(context),
        *briefing.results(context),
    ]
    if context.conversation.place:
        background.append("(The user has shared a location.)")
    if answer := Common.of(step).answer:
        background.append(f"(Asked where they are, the user answered: {answer})")
    try:
        prompt = reading.prompt(step.request or context.own_words, background)
        return context.generate(prompt, READING_SECONDS).parsed(Reading)
    except TimeoutError:
        return _by_rules(step, context)
    except StepError as error:
        # Not the model's failure: the daily limit, for example.
        if not error.key.startswith("model."):
            raise
        return _by_rules(step, context)


def _by_rules(step: Step, context: Context) -> Reading:
    if answer := Common.of(step).answer:
        return Reading("said_position", answer)
    if not fallback.needs_position(step.request):
        return Reading("named_area")
    for entry in reversed(context.conversation.earlier):
        if entry.user == context.turn.user and entry.place:
            return Reading("shared_location")
        if entry.user == context.turn.user and fallback.says_where(entry.said):
            return Reading("said_position", entry.said)
    # The step that this one waited for may name the area, and the search is shown its result.
    return Reading("named_area" if Planned.of(step).name and step.given else "unknown")
