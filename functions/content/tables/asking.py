"""A question about tables, from the model's query to the answer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Literal

from functions.content.tables import plotting, printing, sources, work
from functions.content.tables.cells import Value
from functions.content.tables.database import Figures, QueryError
from functions.content.tables.work import Computed
from shared import briefing, subject
from shared.arguments import Common, MediaArguments, TextArguments
from shared.context import Context
from shared.outcomes import Answer, Delegate, Material, Outcome, StepError
from shared.prompts import Generated, Prompt, Said, data, instructions
from shared.text.truncation import clip
from shared.turns import Step

MAX_FILES = 3
TASK = """
Write SQLite that answers the user's question from the tables. Code runs it and prints the result,
so give no figure yourself. Name tables only as t1, t2… and their columns only as c1, c2…
Dates are text, as YYYY-MM-DD, perhaps with a time. ROC years are converted. A percentage is a
fraction. `/` never truncates. Rows of totals are already left out, but columns of totals are not.
Match text with LIKE unless its exact value is shown. Of two versions of a table, use the newer.
If a month is named without a year, take its latest year in the table, and say which in the title.
"""
UNCALCULATED = "Some formulas have no saved result, and so are NULL or 0."


@dataclass(frozen=True)
class Point:
    label: str
    value: float


@dataclass(frozen=True)
class Query:
    title: Annotated[
        str,
        """What is computed, with its period, conditions and unit, in the user's language.""",
    ] = ""
    pick: Annotated[
        str,
        """The rows that count, with ALL the conditions: `SELECT * FROM t1 WHERE …`. It may join or
        UNION ALL tables, but never groups. Empty if the tables cannot answer, or if the request
        needs no figure or row looked up, as with a summary or a translation.""",
    ] = ""
    select: Annotated[
        str,
        """The result: `SELECT … FROM picked …`, with no WHERE. Give each column an alias in the
        user's language. Of several rows, the first column names each. For a chart,
        the others are its series.""",
    ] = ""
    fill_down: Annotated[
        tuple[str, ...], "Columns, as `t1.c1`, in which NULL means the same as the row above."
    ] = ()
    chart: Annotated[
        Literal["none", "bar", "line", "pie"],
        "`none` unless the user asks for one. If they name no type, `line` over time, else `bar`.",
    ] = "none"
    since: Annotated[str, "The earliest day that `pick` can match, as YYYY-MM-DD, if any."] = ""
    points: Annotated[
        tuple[Point, ...],
        """Only for a chart of figures that are in the messages and in no table. Copy them.""",
    ] = ()


def run(step: Step, context: Context) -> Outcome:
    """For a question or a chart that another agent has passed on."""
    meant = subject.named(context) or list(filter(None, [subject.of(context, _has_table)]))
    materials = [each for one in meant for each in one.materials if each.table]
    kept = MediaArguments.of(step).media
    named = dict.fromkeys(kept, Material("text")) or {ref: m for m in materials for ref in m.media}
    references = list(named)[-MAX_FILES:]
    files = [sources.fetched(each, named[each], context) for each in references]
    earlier = [*subject.words(context, meant), *briefing.recent_exchanges(context)]
    if answer := of_files(files, references, step.request, context, earlier):
        if materials and not kept:  # It has the sheet's text, for a later question that is no sum.
            answer = replace(answer, material=materials[-1])
        warnings = (each.warning for one in meant for each in one.answers)
        return replace(answer, warning=next(filter(None, warnings), ""))
    if Common.of(step).command == "chart":
        raise StepError("tables.no_figures")
    if kept:
        back = replace(Common.of(step), command="passages").stored()
        return Delegate((Step("1", "bookmarks", step.request, back),))
    (back_step,) = context.hand_back().steps
    return Delegate((TextArguments(not_a_sum=True).added_to(back_step),))


def chart(step: Step, context: Context) -> Outcome:
    """Of the table or the figures that are meant, or else of the chat's records or kept sheets."""
    meant = subject.named(context)
    if not (meant or MediaArguments.of(step).media) and Common.of(step).about is None:
        meant = list(filter(None, [subject.of(context, lambda each: not each.is_command)]))
    if MediaArguments.of(step).media or any(map(_has_table, meant)):
        return run(step, context)
    kept = sources.Kept(context)
    pages = (each.text for one in meant for each in one.materials if each.text)
    told = [*subject.words(context, meant), *(data("A page or file", each) for each in pages)]
    prompt = _prompt(kept.described(), told, step.request, context)
    query = (generated := context.generate(prompt)).parsed(Query)
    if query.pick:
        return _computed(
            query, prompt, generated, lambda q: kept.since(q.since, q.pick + q.select), context
        )
    if query.points:
        written = "\n".join([context.own_words, *(each.text for each in meant), *told])
        return _of_points(query, written, context)
    asked = replace(Common.of(step), command="chart").stored()
    return Delegate((Step("1", "bookmarks", step.request, asked),))


def of_files(
    files: Sequence[sources.File],
    references: Sequence[str],
    question: str,
    context: Context,
    earlier: Sequence[str] = (),
) -> Answer | None:
    """None if the question is not one to compute."""
    loaded = sources.load(files, context)
    if not loaded.descriptions:
        return None
    is_uncalculated = any(each.uncalculated for each in files)
    described = [*loaded.descriptions, *[UNCALCULATED] * is_uncalculated]
    prompt = _prompt(described, earlier, question, context)
    query = (generated := context.generate(prompt)).parsed(Query)
    if not query.pick:
        return None
    answer = _computed(query, prompt, generated, lambda _: loaded.tables, context)
    about = "Only a description of the tables, not their rows:\n" + "\n\n".join(loaded.descriptions)
    material = Material("text", files[-1].name, about, media=tuple(references), table=True)
    doubts = [context.texts("tables.uncalculated")] * is_uncalculated
    return replace(answer, material=material, notes=(*answer.notes, *doubts))


def _has_table(meant: subject.Subject) -> bool:
    return any(each.table for each in meant.materials)


def _prompt(tables: list[str], earlier: Sequence[str], question: str, context: Context) -> Prompt:
    parts = [data("The tables", "\n\n".join(tables) or "None."), *earlier, question]
    system = instructions(context.settings, TASK, context.local_time())
    return Prompt(system, [Said(parts)], schema=Query)


def _computed(
    query: Query,
    prompt: Prompt,
    generated: Generated,
    tables: Callable[[Query], bytes],
    context: Context,
) -> Answer:
    """A query that fails is repaired once."""

    def attempt(query: Query) -> Computed | QueryError:
        job = partial(work.compute, tables(query), query.pick, query.select, query.fill_down)
        try:
            return sources.in_child(job, context)
        except QueryError as error:
            return error

    if isinstance(result := attempt(query), QueryError):
        repair = [Said([generated.text], "model"), Said([f"That failed: {result}. Correct it."])]
        again = context.generate(replace(prompt, contents=[*prompt.contents, *repair]))
        query = replace(again.parsed(Query), chart=query.chart)
        if isinstance(result := attempt(query), QueryError):
            raise result
    return _answer(query, result, printing.notes(result, context.texts), context)


def _of_points(query: Query, written: str, context: Context) -> Answer:
    if not sources.all_occur([each.value for each in query.points], written):
        raise StepError("tables.no_figures")
    rows: list[tuple[Value, ...]] = [(each.label, each.value) for each in query.points]
    figures = Figures(["", ""], rows, 0, len(rows), [], [])
    return _answer(query, Computed(figures, {}, [], []), [], context)


def _answer(query: Query, computed: Computed, notes: list[str], context: Context) -> Answer:
    title, figures = clip(query.title, 100), computed.figures
    text = "\n".join([f"📊 {title}"] * bool(title) + printing.lines(computed, context.texts))
    kind = (
        "bar"
        if (query.chart, Common.of(context.step).command) == ("none", "chart")
        else query.chart
    )
    if kind == "none" or not (figures.picked and figures.rows):
        return Answer(text, notes=tuple(notes), outside=True)
    media, lacking = plotting.picture(kind, title, figures, context)
    return Answer(text, notes=(*notes, *lacking), media=media, outside=True)
