"""The last step of a trip or a report: its answers as one page, and for the chat the conclusion.

Whatever goes wrong here, the answers are still there, and the chat gets them as messages.
"""

from dataclasses import replace

from shared import manifest
from shared.arguments import Common
from shared.base import logs
from shared.context import Context, Result
from shared.media import publishing
from shared.outcomes import NOTHING, Answer, Button, Card, StepError
from shared.storage.store import UnavailableError
from shared.text import links, markdown
from shared.text.truncation import clip
from shared.turns import Plan, Step

TRIP, REPORT = "trip_page", "report_page"
"""The step's command."""
TITLE_CHARS = 60


def step_after(work: Plan, kind: str, request: str, context: Context) -> Step:
    arguments = Common(kind, language=Common.of(context.step).language).stored()
    after = tuple(step.id for step in work)
    agent = context.step.agent
    return Step("page", agent, request, arguments, after=after, lead=True, retells="instead")


def publish(step: Step, context: Context) -> Answer:
    from functions.planner.page import document  # Here, so that planning does not load it.

    texts, kind = context.texts, Common.of(step).command
    answers = {
        result.key: (result.step, _headed(result.step, result.outcome))
        for result in context.results
        if isinstance(result.outcome, Answer) and _goes_on_page(result, result.outcome, context)
    }
    if len(answers) < 2:
        return NOTHING
    leading = [answer for its_step, answer in answers.values() if its_step.lead][-1:]
    others = [answer for _, answer in answers.values() if answer not in leading]
    heading = texts(f"planner.{kind}")
    title = clip(" ".join(links.split(step.request)[1].split()), TITLE_CHARS) or heading
    html = document.html(heading, title, [*leading, *others], context)
    try:
        url = publishing.publish(context, "html", html.encode(errors="replace")).url
    except (StepError, UnavailableError) as error:
        logs.error("page not published", error)
        return NOTHING
    contents = texts("common.comma").join(clip(each.title, 20) for each in others if each.title)
    button = Button(texts(f"button.{kind}"), url=url)
    card = Card(title, contents, (button,), credit=texts("planner.page_kept"))
    conclusion = leading[0] if leading else Answer(texts("planner.page_ready"))
    return Answer(
        markdown.to_text(conclusion.text) if conclusion.markdown else conclusion.text,
        title=conclusion.title,
        notes=conclusion.notes,
        cards=(card,),
        outside=True,
        warning="\n\n".join(dict.fromkeys(a.warning for _, a in answers.values() if a.warning)),
        covers=tuple(answers),
    )


def _goes_on_page(result: Result, answer: Answer, context: Context) -> bool:
    """Whether an answer goes on the page.

    Pictures, confirmations of changes and the planner's own remarks go to the chat instead.
    """
    function = manifest.functions().get(result.step.agent)
    is_remark = result.step.agent == context.step.agent and not answer.markdown
    writes = function is not None and function.writes
    return bool(answer.text or answer.cards) and not (answer.media or is_remark or writes)


def _headed(step: Step, answer: Answer) -> Answer:
    return replace(answer, title=answer.title or step.label)
