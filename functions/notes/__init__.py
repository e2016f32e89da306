"""Lists, bookmark search and facts in plain words: the one agent that is a tool-calling loop.

The tools work on a draft, which is stored in one write at the end. So a step that runs twice
changes nothing twice, however the model words its calls the second time.
"""

from dataclasses import replace

from functions.notes import shopping
from functions.notes.tools import Tools
from shared import briefing
from shared.context import Context
from shared.outcomes import Answer, Source, StepError
from shared.prompts import CallResult, Generated, Prompt, Said, data, instructions
from shared.tools import response
from shared.turns import Step

MAX_ROUNDS = 5
ROUND_SECONDS = 15
TASK = """
Carry out the user's request with the tools, making all the calls that you can at once. Use an
existing list when the user means it; with only one list, "the list" is that one. Something bought
or done is removed from its list. Change only what the user asked you to. Then confirm in one short
sentence. The lists that you touched are shown after it, so do not repeat them or add up prices.
"""


def run(step: Step, context: Context) -> Answer:
    texts, tools = context.texts, Tools(context)
    answer = _converse(step, tools, context)
    lists = tools.commit()
    shown = [shopping.written(name, lists.get(name, ()), texts) for name in tools.touched]
    if tools.skipped:
        shown.append(texts("lists.not_applied"))
    found = tuple(Source(each.title or each.url, each.url) for each in tools.found)
    return replace(answer, notes=(*shown, *answer.notes), sources=found)


def _converse(step: Step, tools: Tools, context: Context) -> Answer:
    functions = tools.available()
    system = instructions(context.settings, TASK, context.local_time())
    parts = [
        *briefing.recent_exchanges(context),
        *briefing.results(context),
        data("This chat's lists", tools.overview()),
        step.request,
    ]
    contents: list[Said | Generated] = [Said(parts)]
    for _ in range(MAX_ROUNDS):
        try:
            prompt = Prompt(system, contents, functions=functions)
            generated = context.generate(prompt, ROUND_SECONDS)
        except (StepError, TimeoutError):
            if not tools.touched:
                raise
            return Answer(context.texts("lists.interrupted"))
        if not generated.calls:
            return context.answer(generated)
        results = [CallResult(call, response(functions, call)) for call in generated.calls]
        contents += [generated, Said(results)]
    return Answer(context.texts("lists.interrupted"))
