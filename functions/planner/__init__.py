"""The agent whose outcome is more steps. A model proposes them, and code checks every one."""

from dataclasses import replace

from functions.planner import prompt
from functions.planner.brief import MAX_ROUNDS, MAX_STEPS, Brief
from functions.planner.proposal import BadPlanError, Proposal, checked_steps, parse
from shared import logs, plans, routing
from shared.context import Context
from shared.outcomes import NOTHING, Answer, Ask, Delegate, Outcome, StepError
from shared.routing import links, wishes
from shared.turns import Plan, Step

MODEL_SECONDS = 25
"""Well inside the step's deadline, so that a slow model still leaves time to fall back."""


def run(step: Step, context: Context) -> Outcome:
    brief = Brief.of(step)
    if not brief.message:
        return Answer(context.texts("planner.usage"))
    try:
        proposal = parse(context.generate(prompt.build(brief, step, context), MODEL_SECONDS).text)
        return _outcome(proposal, brief, step, context)
    except (BadPlanError, StepError, TimeoutError) as error:
        if isinstance(error, StepError) and not error.key.startswith("model."):
            raise
        logs.warning("plan not used", reason=str(error) or "timed out")
        if brief.round > 1:
            return Answer(context.texts("planner.review_failed"))
        return Delegate(routing.route(brief.message, planning=False))


def _outcome(proposal: Proposal, brief: Brief, step: Step, context: Context) -> Outcome:
    if proposal.action == "run" and proposal.steps:
        return _delegate(proposal, brief, context)
    if not proposal.text:
        if brief.round == 1:
            raise BadPlanError("neither steps nor text")
        return NOTHING
    if proposal.action == "ask":
        args = {**brief.as_args(), "asked": proposal.text}
        return Ask(proposal.text, replace(step, args=args))
    if proposal.action == "run" and brief.round == 1:
        raise BadPlanError("no steps")
    title = context.texts("planner.conclusion") if brief.research and brief.round > 1 else ""
    return Answer(proposal.text, markdown=True, title=title)


def _delegate(proposal: Proposal, brief: Brief, context: Context) -> Outcome:
    said = [entry.said for entry in context.conversation.earlier]
    sent = [link for text in (brief.message, *said) for link in links.split(text)[0]]
    finished = {result.name: result.key for result in context.results}
    steps = checked_steps(proposal, sent, finished)
    work = tuple(step for step in steps if step.agent != "planner")
    review = next((step for step in steps if step.agent == "planner"), None)
    if brief.used + len(steps) > MAX_STEPS:
        if brief.round == 1:
            raise BadPlanError("too many steps")
        return Answer(context.texts("planner.budget"))
    if review is None and brief.research and brief.round == 1 and len(steps) < MAX_STEPS:
        review = Step("review", "planner") if not any(step.after for step in work) else None
    if review and brief.round >= MAX_ROUNDS:
        return Delegate(_without(work, review.id), text=context.texts("planner.budget"))
    if review:
        later = replace(brief, round=brief.round + 1, used=brief.used + len(work) + 1)
        work += (_review(review, work, later, context),)
    return Delegate(_with_lead(work, brief))


def _review(review: Step, work: Plan, brief: Brief, context: Context) -> Step:
    """It sees every result so far, whichever the model said that it should wait for."""
    behind = plans.behind({review.id}, (*work, review))
    return replace(
        review,
        args=brief.as_args(),
        after=tuple(step.id for step in work if step not in behind),
        given=tuple(result.key for result in context.results),
        label=context.texts("planner.reviewing"),
        lead=brief.research,
    )


def _without(steps: Plan, id: str) -> Plan:
    return tuple(replace(s, after=tuple(name for name in s.after if name != id)) for s in steps)


def _with_lead(steps: Plan, brief: Brief) -> Plan:
    """A trip's itinerary is written last and read first."""
    closing = [step for step in steps if step.agent == "chat" and step.after]
    if not closing or not wishes.is_trip(brief.message):
        return steps
    return tuple(replace(step, lead=step is closing[-1]) for step in steps)
