"""A warning ahead of the answer about a link with strong signs of a scam."""

from dataclasses import dataclass, field, replace

from shared import evidence, routing
from shared.arguments import Common
from shared.context import Context
from shared.conversation.view import Conversation
from shared.evidence.pages import Page
from shared.outcomes import Answer, Delegate, Outcome
from shared.prompts import data
from shared.texts import Texts
from shared.turns import Step

WARN = "warn"
"""The command of a step that only gives the warning in its request."""
DOUBTS = (
    "What code found about this page. Honest pages show these signs too. If the page poses as the "
    "institution, begin by saying that it may be a scam, and that the hotline is 165"
)


@dataclass
class Seen:
    """The evidence for a warning. It is filled in as the link is read, even if reading fails."""

    trail: list[str]
    page: Page = field(default_factory=Page)

    def warning(self, texts: Texts) -> str:
        return evidence.warning(evidence.examine(self.trail, self.page), texts)

    def doubts(self) -> list[str]:
        """For the model, where the signs are not enough for code to warn."""
        found = evidence.examine(self.trail, self.page)
        suspect = {"claims", "mentions", "similar"} & {sign.kind for sign in found.signs}
        if found.strong or not (suspect and self.page.asks_for):
            return []
        return [data(DOUBTS, "\n".join(found.lines(Texts("en"))))]


def warned(outcome: Outcome, warning: str) -> Outcome:
    if isinstance(outcome, Delegate) and warning:
        # The warning is an answer of its own, so that it is also spoken and saved with the link.
        first = Step("warning", "content", warning, Common(WARN).stored())
        return replace(outcome, steps=(first, *outcome.steps))
    return replace(outcome, warning=warning) if isinstance(outcome, Answer) else outcome


def awaited_check(url: str, context: Context) -> Delegate | None:
    """Send the link to /check instead of summarising it, if /check has just asked for one."""
    check = routing.command("check", url)
    question = Conversation(context.turn, context.marks.session).question
    asked = question and any(step.agent == check.agent for step in question.asking)
    return Delegate((check,)) if asked else None
