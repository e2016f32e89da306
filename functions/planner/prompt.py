"""What the planner's model is told."""

from functions.planner import proposal
from functions.planner.brief import MAX_ROUNDS, MAX_STEPS, Brief
from shared import briefing, manifest, subject
from shared.context import Context
from shared.prompts import Prompt, Said, instructions
from shared.turns import Step

TASK = """
You are the planner: split the user's request into steps for these agents.

{agents}

Choose one action.
- run: give the fewest steps that cover every wish, at most {steps}, in the order asked.
- ask: one short question in `text`, only if nothing useful can be done without the answer.
- answer: the reply in `text`, if no agent is needed. Never say that something was done.
- refuse: say why in `text`, if the request is harmful or beyond every agent.

An agent sees only its own `request`, so make each complete, in the user's language, with places,
dates and preferences spelled out. `title` is a heading of a few words for the user. Steps run side
by side. List in `after` only the ids whose results a step needs. Every step's result is shown to
the user, so never add one that only repeats the others. Copy links exactly as the user sent them,
with a space on each side, one to a step, and never write any other link. For a plain summary, the
request is the link alone. Add a step for `planner` only if what to do next depends on results.
chat also writes, compares and concludes from the results that it waits for.
Never ask where the user is: location and weather do that themselves.

Only a request for a trip's itinerary sets `trip` and follows this recipe. If it has no destination,
ask for one. If it has, run weather, location for sights and food, location for lodging (if it has
a night) and chat for transport, then one chat step after all of them that writes the day-by-day
plan.

Only a request for research or a report sets `research`. Plan three to five questions for it, each a
chat step, and a last step for `planner` after them.
"""
RESEARCH = """
This is a research request. Plan three to five questions that together cover the topic, each a
chat step, and a last step for `planner` after them. If the topic is a link, read it first with
content, and put the questions after it. If you cannot tell yet what the link is about, plan only
the reading and the step for `planner`, and choose the questions then.
"""
REVIEW = """
This is a review of the results so far, which the user will be shown as they are. If a step failed
and another agent could do its job, or something important is missing, run only the new steps; their
`after` may name finished steps. Otherwise use action answer, with a conclusion of a few sentences.
"""
RESEARCH_REVIEW = """
The user asked for research, which needs searched answers to at least three questions, each a chat
step. The conclusion opens the report: say what the results agree on, and what is still unknown.
"""
ANSWERED = """
You asked a question, and the user's next message follows it. If that is a new request and not an
answer, plan for the new request alone.
"""
AS_A_STEP = "You again: reviews the results so far, then adds steps or finishes."
ABOUT = "The request is about an earlier message that you are not shown. Every step gets it.\n"
LOCATED = "The user has shared a location, which location and weather use when none is named.\n"


def build(brief: Brief, step: Step, context: Context) -> Prompt:
    names = proposal.agents_for(brief)
    purposes = {**manifest.plannable(), context.step.agent: AS_A_STEP}
    agents = "\n".join(f"- {name}: {purposes[name]}" for name in names)
    task = TASK.format(agents=agents, steps=MAX_STEPS - brief.used)
    if brief.round > 1:
        task += REVIEW
    if brief.research:
        task += RESEARCH if brief.round == 1 else RESEARCH_REVIEW
    if brief.round >= MAX_ROUNDS:
        task += "This is the last round: do not add a step for `planner`.\n"
    if brief.answered:
        task += ANSWERED
    if context.conversation.place:
        task += LOCATED
    parts = briefing.recent_exchanges(context, shielded=True)
    if brief.reads_outside_text:
        parts += subject.words(context)
    elif brief.passed_on.about or brief.passed_on.quoted or step.given:
        task += ABOUT
    if brief.passed_on.words:
        parts.append(f"(The request below restates this message: {brief.passed_on.words})")
    parts.append(brief.message)
    for question, answer in brief.answered:
        parts += [f"(You asked: {question})", answer]
    if brief.round > 1 and step.request:
        parts.append(f"(Your note for this review: {step.request})")
    facts = [] if brief.reads_outside_text else briefing.facts(context)
    system = [instructions(context.settings, task, context.local_time()), *facts]
    return Prompt("\n\n".join(system), [Said(parts)], fast=True, schema=proposal.schema(names))
