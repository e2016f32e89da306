"""From a turn's outcomes to a send: every part, in the order asked. Pure, and no model."""

from dataclasses import replace

from functions.reply import flex, limits, render
from functions.reply.buttons import ButtonStore, gathered
from functions.reply.render import Part
from shared import manifest, routing
from shared.arguments import Tap
from shared.base import codec
from shared.conversation.parts import Parked
from shared.outcomes import NOTHING, Answer, Ask, Button, Delegate, Failure, Outcome
from shared.protocol import plans
from shared.protocol.fan_in import Postback, Send, TurnRecord, show_data
from shared.protocol.plans import Outcomes
from shared.text.truncation import clip
from shared.texts import Texts
from shared.turns import Plan, Step, step_key

MAX_SEND_BYTES = 350_000
"""Two sends and the turn's header share one document, which the store refuses past 1 MB."""
MAX_PARKED_OFFERS = 5
_NUMBERS = "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳"


def compose(
    record: TurnRecord,
    outcomes: Outcomes,
    last: bool,
    parked: tuple[Parked, ...],
    texts: Texts,
    now: float,
) -> tuple[Send, dict[str, Button]]:
    """The next send, with what no earlier one showed, and the buttons to store for it."""
    steps = plans.expand(record.plan, outcomes)
    unfinished = plans.unfinished(steps, outcomes)
    ended: dict[str, Outcome] = dict(outcomes)
    if last:
        ended |= {step.id: Failure(texts("step.timed_out"), retry=True) for step in unfinished}
    shown = {id for send in record.sends for id in send.parts}
    shown |= _moved_to_page(record, steps, ended)
    # Every send of an unprompted turn costs a push, so it says everything in its last.
    waits = record.turn.has_no_token and not last
    parts = [] if waits else _parts(record, steps, ended, shown, texts)
    joined = [
        each.joined_to for each in ended.values() if isinstance(each, Answer) and each.joined_to
    ]
    if last and not parts and (joined or record.turn.origin == "schedule"):
        return Send((), "parked", now, settled_at=now, joined_to="".join(joined[:1])), {}
    if last and len(parts) == 1:
        parts = [replace(parts[0], alone=True)]
    progress = "" if last else _progress(steps, unfinished, texts)
    # Only a turn's first send can be a reply, and only replies offer parked answers. A note also
    # goes with a reminder, since it may say that this very reminder has changed.
    is_reply = not (record.sends or record.turn.has_no_token)
    is_firing = last and record.turn.origin == "schedule"
    offered = (each.data for each in parked if is_reply and not each.late_turn and not each.note)
    offers = tuple(offered)[:MAX_PARKED_OFFERS]
    notes = [each for each in parked if each.note and (is_reply or is_firing)]
    while True:
        send, buttons = _send(record, outcomes, parts, progress, offers, texts, now)
        size = len(codec.dumps(send)) + len(codec.dumps(buttons))
        if size <= MAX_SEND_BYTES or parts == (smaller := render.halved(parts)):
            return _with_notes(send, notes), buttons
        parts = smaller


def withheld(record: TurnRecord, outcomes: Outcomes, texts: Texts) -> Outcomes:
    """The outcomes to show instead of a turn's own, if /forget came while it was running.

    If `outcomes` made a change, the user must not be told to ask for it again.
    """
    answers = [each for each in outcomes.values() if isinstance(each, Answer)]
    buttons = [b for answer in answers for card in answer.cards for b in card.buttons]
    buttons += [each for answer in answers for each in answer.buttons]
    undo = tuple(each for each in buttons if each.steps and Tap.of(each.steps[0]).action == "undo")
    notice = Answer(
        texts("notice.forgotten_but_done" if undo else "notice.forgotten"), buttons=undo
    )
    return {step.id: NOTHING if n else notice for n, step in enumerate(record.plan)}


def without_files(outcomes: Outcomes, texts: Texts) -> Outcomes:
    """For a turn that is being erased. Its files are about to go, so no link to one is sent."""

    def without(outcome: Outcome) -> Outcome:
        if not isinstance(outcome, Answer) or not (outcome.media or outcome.covers):
            return outcome
        notes = (*outcome.notes, texts("reply.files_erased"))
        return NOTHING if outcome.covers else replace(outcome, media=(), buttons=(), notes=notes)

    return {id: without(outcome) for id, outcome in outcomes.items()}


def _with_notes(send: Send, notes: list[Parked]) -> Send:
    added = flex.text_messages("\n".join(dict.fromkeys(each.note for each in notes)))
    # They lead a long answer, or they would be behind its "more" button.
    at = len(send.messages) if len(send.messages) + len(added) < limits.MESSAGES else 0
    return replace(
        send,
        messages=(*send.messages[:at], *added, *send.messages[at:]),
        origins=(*send.origins[:at], *[()] * len(added), *send.origins[at:]),
        unparks=(*send.unparks, *(each.data for each in notes)),
    )


def _moved_to_page(record: TurnRecord, steps: Plan, ended: Outcomes) -> set[str]:
    """The steps to leave out of the chat, because their answers are or may soon be on a page."""
    answers = {id: outcome for id, outcome in ended.items() if isinstance(outcome, Answer)}
    covered = {key for answer in answers.values() for key in answer.covers}
    coming = [step for step in plans.unfinished(steps, ended) if step.retells == "instead"]
    awaited = {id for step in coming for id in plans.needs(step, steps)}
    return {id for id in answers if id in awaited or step_key(record.turn.id, id) in covered}


def _send(
    record: TurnRecord,
    outcomes: Outcomes,
    parts: list[Part],
    progress: str,
    offers: tuple[str, ...],
    texts: Texts,
    now: float,
) -> tuple[Send, dict[str, Button]]:
    """`progress` is empty for the turn's last send."""
    turn, number = record.turn, len(record.sends)
    store = ButtonStore(turn.id, number)
    offered = [(p.mark, b) for p in parts for b in (*p.answer.buttons, *render.source_buttons(p))]
    buttons = gathered(offered)
    quick = [button for button in buttons if _can_be_quick(button)][: limits.QUICK_REPLIES]
    others = [button for button in buttons if button not in quick]
    not_notices = [part for part in parts if part.step.agent != manifest.receiver("notice")]
    answered = any(isinstance(outcomes.get(part.step.id), Answer) for part in not_notices)
    # Offer "report" only on a model's answer, and only if it fits in the quick replies.
    if record.usage and turn.text and len(quick) < limits.QUICK_REPLIES and answered:
        quick.append(Button(texts("button.report"), (routing.command("flag", turn.id),)))
    lasting = [store.postback(button) for button in others if button.steps]
    footer = [texts("reply.choose")] if lasting else []
    if progress:
        footer = [progress]
        lasting.insert(0, Postback(texts("button.see_result"), show_data(turn.id, number + 1)))
    if offers:
        footer.append(texts("reply.parked"))
        lasting += _offer_buttons(offers, texts)
    links = [button for button in others if button.url and not button.steps]
    bubbles = render.messages(parts, links, store, texts, room=limits.MESSAGES - bool(lasting))
    if not bubbles and not progress:  # LINE refuses an empty reply.
        bubbles = [render.Rendered(each) for each in flex.text_messages(texts("reply.done"))]
    send = Send(
        tuple(each.message for each in bubbles),
        "replying",
        now,
        last=not progress,
        parts=tuple(part.step.id for part in parts),
        quick=tuple(filter(None, map(store.action, quick))),
        footer="\n\n".join(footer),
        footer_buttons=tuple(lasting),
        unparks=offers,
        origins=tuple(tuple(step_key(turn.id, id) for id in each.steps) for each in bubbles),
    )
    return send, store.stored


def _can_be_quick(button: Button) -> bool:
    if button.steps:
        return bool(button.picker) or not button.lasting  # A picker lasts only on a card.
    # The location picker exists only as a quick reply.
    return not button.url or not (button.lasting or flex.link(button.label, button.url) is None)


def _offer_buttons(offers: tuple[str, ...], texts: Texts) -> list[Postback]:
    label = texts("button.see_parked")
    return [
        Postback(f"{label} {mark}" if len(offers) > 1 else label, data)
        for mark, data in zip(_NUMBERS, offers, strict=False)
    ]


def _parts(
    record: TurnRecord, steps: Plan, ended: Outcomes, shown: set[str], texts: Texts
) -> list[Part]:
    parts: list[Part] = []
    several = sum(not isinstance(ended.get(s.id), Delegate) and not s.retells for s in steps) > 1
    for step in sorted(steps, key=lambda step: not step.lead):
        if step.id in ended and step.id not in shown:
            answer = _as_answer(record, step, steps, ended[step.id], texts, several)
            # Several steps can ask one question, or meet one limit. It is said once.
            said = any(part.answer == answer for part in parts) and not answer.markdown
            if answer != NOTHING and not answer.joined_to:
                parts.append(Part(step, NOTHING if said else answer))
    labelled = [part for part in parts if part.answer.title or part.answer.markdown]
    if len(labelled) < 2 and not several:
        return parts
    marks = dict(zip((part.step.id for part in labelled), _NUMBERS, strict=False))

    def title(step: Step) -> str:
        """With no number before it, a bare label would read as the bot's own words."""
        is_alone = step.label and len(labelled) == 1
        return texts("reply.about", label=step.label) if is_alone else step.label

    return [
        Part(
            part.step,
            replace(part.answer, title=part.answer.title or title(part.step))
            if part in labelled
            else part.answer,
            marks.get(part.step.id, "") if len(labelled) > 1 else "",
        )
        for part in parts
    ]


def _as_answer(
    record: TurnRecord, step: Step, steps: Plan, outcome: Outcome, texts: Texts, several: bool
) -> Answer:
    match outcome:
        case Delegate(text=text):
            return Answer(text)
        case Ask(text=text, buttons=buttons):
            notes = (texts("reply.answer_in_group"),) if record.turn.in_group else ()
            return Answer(text, notes=notes, buttons=buttons)
        case Failure(cause, retry):
            again = plans.with_results(record.turn.id, step, plans.needs(step, steps))
            again = replace(again, after=(), may_answer=False)
            # A retry may be of a confirmed deletion, so it is as restricted as the tap was.
            tapped = record.tapped or Button("")
            button = replace(
                tapped,
                label=texts("button.retry"),
                steps=(again,),
                lasting=True,
                shared=True,
                once=True,
            )
            function = manifest.functions().get(step.agent)
            named = several or (function and function.labels_failures)
            return Answer(
                f"⚠️ {cause or texts('step.unexpected')}",
                title=step.label if named else "",
                buttons=(button,) if retry and not step.photos else (),
            )
    return outcome


def _progress(steps: Plan, unfinished: Plan, texts: Texts) -> str:
    lines = [
        f"{'⏳' if step in unfinished else '✅'} {clip(step.label, 40)}"
        for step in steps
        if step.label and not any(other.id.startswith(f"{step.id}.") for other in steps)
    ]
    return "\n".join([texts("reply.still_working"), *lines])
