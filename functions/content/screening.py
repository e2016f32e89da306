"""A warning ahead of the answer about a link with strong signs of a scam."""

from dataclasses import dataclass, field, replace

from shared import evidence, routing
from shared.context import Context
from shared.conversation.view import Conversation
from shared.evidence.pages import Page
from shared.outcomes import Answer, Delegate, Outcome
from shared.texts import Texts


@dataclass
class Seen:
    """The evidence for a warning. It is filled in as the link is read, even if reading fails."""

    trail: list[str]
    page: Page = field(default_factory=Page)

    def warning(self, texts: Texts) -> str:
        return evidence.warning(evidence.examine(self.trail, self.page), texts)


def warned(outcome: Outcome, warning: str) -> Outcome:
    if isinstance(outcome, Answer):
        return replace(outcome, warning=warning)
    return replace(outcome, text=warning) if isinstance(outcome, Delegate) else outcome


def awaited_check(url: str, context: Context) -> Delegate | None:
    """Send the link to /check instead of summarising it, if /check has just asked for one."""
    check = routing.command("check", url)
    question = Conversation(context.turn, context.marks.session).question
    asked = question and any(step.agent == check.agent for step in question.asking)
    return Delegate((check,)) if asked else None
