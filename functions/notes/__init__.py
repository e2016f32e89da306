"""Lists in plain words: the one agent that is a tool-calling loop.

The tools work on a draft, which is stored in one write at the end. So a step that runs twice
changes nothing twice, however the model words its calls the second time.
"""

from dataclasses import replace

from functions.notes import ordering, showing
from functions.notes.tools import Tools
from shared import briefing
from shared.context import Context
from shared.outcomes import Answer, Button, Card, StepError
from shared.prompts import CallResult, Generated, Prompt, Said, data, instructions
from shared.text.truncation import clip
from shared.tools import response
from shared.turns import Step

MAX_ROUNDS = 5
ROUND_SECONDS = 15
TASK = """
Carry out the user's request with the tools, making all the calls that you can at once. Use an
existing list when the user means it; with only one list, "the list" is that one. Something bought
or done is removed from its list. Change only what the user asked you to. Then confirm in one short
sentence, and never claim a change that no tool made. The lists that you touched are shown after it,
so do not repeat them or add up prices.
"""


def run(step: Step, context: Context) -> Answer:
    ordering.wait_for_earlier_changes(context)
    is_a_tap = showing.ListArguments.of(step).command
    return showing.tapped(step, context) if is_a_tap else _in_words(context)


def _in_words(context: Context) -> Answer:
    texts, tools = context.texts, Tools(context)
    answer = _converse(tools, context)
    lists = tools.commit()
    notes = [*showing.written(lists, list(tools.touched), texts), *answer.notes]
    if tools.asked_for_a_missing_list and not tools.touched:
        notes.append(showing.names(lists, texts))
    elif not tools.did_anything:  # Say so, since the model's text may claim a change.
        notes.append(texts("lists.unchanged"))
    if tools.skipped or tools.overflowed:
        notes.append(texts("lists.not_applied"))
    if tools.changed and ordering.was_overtaken(context):
        notes.append(texts("lists.out_of_order"))
    cards = tuple(
        Card(
            clip(each.title or each.url, 80), buttons=(Button(texts("button.open"), url=each.url),)
        )
        for each in tools.found
    )
    buttons = showing.buttons(lists, list(tools.touched), context)
    return replace(answer, notes=tuple(notes), cards=cards, buttons=buttons, outside=bool(cards))


def _converse(tools: Tools, context: Context) -> Answer:
    system = [instructions(context.settings, TASK, context.local_time()), *briefing.facts(context)]
    parts = [
        *tools.earlier_answers(),
        *briefing.results(context),
        data("This chat's lists", tools.overview()),
        *briefing.request(context),
    ]
    contents: list[Said | Generated] = [Said(parts)]
    for _ in range(MAX_ROUNDS):
        functions = tools.available()
        try:
            prompt = Prompt("\n\n".join(system), contents, fast=True, functions=functions)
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
