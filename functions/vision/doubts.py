"""A screenshot that is sent to be checked goes to the agent that has /check."""

from shared import routing
from shared.arguments import MediaArguments
from shared.context import Context
from shared.conversation.view import Conversation
from shared.outcomes import Delegate
from shared.routing import commands
from shared.turns import Step


def check_photo() -> None:
    """Call this only if the user asks whether what is shown is true, or a scam."""


def were_announced(step: Step, context: Context) -> bool:
    """Whether /check quotes the photos, or has just asked what to check."""
    agent = routing.command("check").agent
    if parsed := commands.parse(step.request):
        return parsed[0].agent == agent
    question = Conversation(context.turn, context.marks.session).question
    return bool(question and any(each.agent == agent for each in question.asking))


def handed_over(step: Step) -> Delegate:
    photos = MediaArguments(MediaArguments.of(step).media)
    return Delegate((photos.added_to(routing.command("check", step.request)),))
