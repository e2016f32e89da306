"""The agent whose outcome is more steps. A model proposes them, and code checks every one."""

from dataclasses import replace

from functions.planner import omissions, page, prompt
from functions.planner.brief import MAX_ROUNDS, MAX_STEPS, Brief
from functions.planner.proposal import (
    BadPlanError,
    Proposal,
    agents_for,
    check_links,
    checked_steps,
    parse,
)
from shared import routing, subject, vetting
from shared.arguments import Common, LinkArguments
from shared.base import logs
from shared.context import Context
from shared.outcomes import NOTHING, Answer, Ask, Delegate, Outcome, StepError
from shared.protocol import plans
from shared.text import links
from shared.turns import Plan, Step

MODEL_SECONDS = 25
"""Well inside the step's deadline, so that a slow model leaves time for the other."""


def run(step: Step, context: Context) -> Outcome:
    if Common.of(step).command in (page.TRIP, page.REPORT):
        return page.publish(step, context)
    brief = Brief.of(step)
    if not brief.message and (quoted := subject.named(context)):
        urls = " ".join(link.url for link in quoted[-1].links)
        brief = replace(brief, message=urls or context.texts("planner.this"))
    if not brief.message:
        return Answer(context.texts("planner.usage"))
    asked = prompt.build(brief, step, context)
    for attempt in (asked, replace(asked, fast=False)):
        try:
            return _outcome(parse(context.generate(attempt, MODEL_SECONDS)), brief, step, context)
        except (BadPlanError, StepError, TimeoutError) as error:
            if isinstance(error, StepError) and not error.key.startswith("model."):
                raise
            logs.warning("plan not used", reason=str(error) or "timed out")
        if brief.round > 1:
            return Answer(context.texts("planner.review_failed"))
    raise StepError("planner.failed", retry=True)


def _outcome(proposal: Proposal, brief: Brief, step: Step, context: Context) -> Outcome:
    if proposal.action == "run" and proposal.steps:
        return _delegate(proposal, brief, context)
    if not proposal.text:
        if brief.round == 1:
            raise BadPlanError("neither steps nor text")
        return NOTHING
    if proposal.action == "ask":
        # The question is later added to the message, where a link would pass for the user's.
        check_links(proposal.text, _sent_links(brief, context))
        return Ask(proposal.text, replace(step, args=brief.as_args(asked=proposal.text)))
    if proposal.action == "run" and brief.round == 1:
        raise BadPlanError("no steps")
    title = context.texts("planner.conclusion") if brief.research and brief.round > 1 else ""
    return Answer(proposal.text, markdown=True, title=title)


def _delegate(proposal: Proposal, brief: Brief, context: Context) -> Outcome:
    finished = {result.name: result.key for result in context.results}
    steps = checked_steps(proposal, _sent_links(brief, context), finished, agents_for(brief))
    brief = replace(brief, research=brief.research or (proposal.research and brief.round == 1))
    agents = [step.agent for step in steps if step.agent != "planner"]
    work = tuple(
        _passed_on(brief.given_to(_with_length(step, brief), agents), brief, context)
        for step in steps
        if step.agent != "planner"
    )
    added = omissions.unread_links(brief, steps)
    work, steps = vetting.reading_once(work + added), steps + added
    review = next((step for step in steps if step.agent == "planner"), None)
    last_round = brief.round >= MAX_ROUNDS
    if brief.used + len(work if last_round else steps) > MAX_STEPS:
        if brief.round == 1:
            raise BadPlanError("too many steps")
        return Answer(context.texts("planner.budget"))
    if not review and brief.research and not last_round and brief.used + len(steps) < MAX_STEPS:
        review = Step("review", "planner")  # A report needs its conclusion.
    if review and last_round:
        return Delegate(_without(work, review.id), text=context.texts("planner.budget"))
    if review:
        later = replace(brief, round=brief.round + 1, used=brief.used + len(work) + 1)
        work += (_review(review, work, later, context),)
    if is_a_trip := _is_a_trip(work, proposal):
        work = _as_a_trip(work)
    # The page step waits for all later rounds too, so only the first round adds it.
    if (is_a_trip or brief.research) and brief.round == 1 and context.settings.public_url:
        kind = page.REPORT if brief.research else page.TRIP
        work += (page.step_after(work, kind, brief.message, context),)
    return Delegate(work)


def _sent_links(brief: Brief, context: Context) -> list[links.Link]:
    return vetting.sent_links(context, brief.own_words, brief.passed_on.words)


def _passed_on(step: Step, brief: Brief, context: Context) -> Step:
    """The first round's steps get what the planner was given, such as a quoted answer."""
    given = (*step.given, *context.step.given * (brief.round == 1))
    return replace(step, given=given)


def _with_length(step: Step, brief: Brief) -> Step:
    """A tag such as `[短]` holds for every link, whether or not the model passed it on."""
    length = routing.take_length(f"{brief.own_words} {brief.passed_on.words}")[0]
    if length and step.agent == "content":
        return LinkArguments(length=length).added_to(step)
    return step


def _review(review: Step, work: Plan, brief: Brief, context: Context) -> Step:
    """The review step. It sees every result so far, whatever the model listed in `after`."""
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


def _is_a_trip(steps: Plan, proposal: Proposal) -> bool:
    waited_for = {step.agent for step in steps if any(step.id in s.after for s in steps)}
    return proposal.trip or {"weather", "location"} <= waited_for


def _as_a_trip(steps: Plan) -> Plan:
    """The itinerary is written last and read first. With cards last, the texts share a message."""
    closing = [step for step in steps if step.agent == "chat" and step.after]
    cards_last = sorted(steps, key=lambda step: step.agent == "location")
    return tuple(replace(step, lead=step.lead or step in closing[-1:]) for step in cards_last)
