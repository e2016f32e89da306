"""From a turn's outcomes to a send: every part, in the order asked. Pure, and no model."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from functions.reply import flex, limits, units
from functions.reply.buttons import ButtonStore, gathered
from functions.reply.pages import show_data
from functions.reply.plain import in_words
from shared import markdown, plans
from shared.budget import fair_share
from shared.outcomes import NOTHING, Answer, Ask, Button, Card, Delegate, Failure, Outcome
from shared.plans import Outcomes
from shared.records import LineMessage, Postback, Send, TurnRecord
from shared.routing.folding import clip
from shared.sessions import Parked
from shared.texts import Texts
from shared.turns import Plan, Step

MAX_CHARS = 80_000
"""Per send, so that the record fits in a document. A longer text is cut, and says so."""
MAX_PARKED_OFFERS = 5
_SOURCES_PER_CARD = 10
_NUMBERS = "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳"


@dataclass(frozen=True)
class Part:
    step: Step
    answer: Answer
    mark: str = ""


def compose(
    record: TurnRecord,
    outcomes: Outcomes,
    last: bool,
    parked: tuple[Parked, ...],
    texts: Texts,
    now: float,
) -> tuple[Send, dict[str, Button]]:
    """The next send, with what no earlier one showed, and the buttons to store for it."""
    turn, number = record.turn, len(record.sends)
    steps = plans.expand(record.plan, outcomes)
    unfinished = plans.unfinished(steps, outcomes)
    ended: dict[str, Outcome] = dict(outcomes)
    if last:
        ended |= {step.id: Failure(texts("step.timed_out"), retry=True) for step in unfinished}
    shown = {id for send in record.sends for id in send.parts}
    parts = _parts(record, steps, ended, shown, texts)
    if last and not parts:
        parts = [Part(Step("", ""), Answer(texts("reply.done")))]

    store = ButtonStore(turn.id, number)
    buttons = gathered([(part.mark, button) for part in parts for button in part.answer.buttons])
    quick = [button for button in buttons if not button.lasting][: limits.QUICK_REPLIES]
    lasting = [store.postback(button) for button in buttons if button not in quick and button.steps]
    footer = [texts("reply.choose")] if lasting else []
    if not last:
        footer = [_progress(steps, unfinished, texts)]
        lasting.insert(0, Postback(texts("button.see_result"), show_data(turn.id, number + 1)))
    # A push would cost the same with or without them, but they ride only on a reply (rule 8).
    offers = () if number else tuple(each.data for each in parked[:MAX_PARKED_OFFERS])
    if offers:
        footer.append(texts("reply.parked"))
        label = texts("button.see_parked")
        lasting += [
            Postback(f"{label} {mark}" if len(offers) > 1 else label, data)
            for mark, data in zip(_NUMBERS, offers, strict=False)
        ]
    send = Send(
        _messages(parts, store, texts, room=limits.MESSAGES - bool(lasting)),
        "replying",
        now,
        last=last,
        parts=tuple(part.step.id for part in parts),
        quick=tuple(filter(None, map(store.action, quick))),
        footer="\n\n".join(footer),
        footer_buttons=tuple(lasting),
        unparks=offers,
    )
    return send, store.stored


def _parts(
    record: TurnRecord, steps: Plan, ended: Outcomes, shown: set[str], texts: Texts
) -> list[Part]:
    parts: list[Part] = []
    for step in sorted(steps, key=lambda step: not step.lead):
        if step.id in ended and step.id not in shown:
            answer = _as_answer(record, step, steps, ended[step.id], texts)
            # Several steps can ask one question, or meet one limit. It is said once.
            said = any(part.answer == answer for part in parts) and not answer.markdown
            if answer != NOTHING:
                parts.append(Part(step, NOTHING if said else answer))
    labelled = [part for part in parts if part.answer.title or part.answer.markdown]
    if len(labelled) < 2 and len(steps) < 3:
        return parts
    marks = dict(zip((part.step.id for part in labelled), _NUMBERS, strict=False))
    return [
        Part(
            part.step,
            replace(part.answer, title=part.answer.title or part.step.label)
            if part in labelled
            else part.answer,
            marks.get(part.step.id, "") if len(labelled) > 1 else "",
        )
        for part in parts
    ]


def _as_answer(
    record: TurnRecord, step: Step, steps: Plan, outcome: Outcome, texts: Texts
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
            button = Button(texts("button.retry"), (again,), lasting=True, shared=True)
            named = len(steps) > 1 or step.agent == "content"
            return Answer(
                f"⚠️ {cause}",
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


def _messages(
    parts: list[Part], store: ButtonStore, texts: Texts, room: int
) -> tuple[LineMessage, ...]:
    messages: list[LineMessage] = []
    source_cards: list[flex.Json] = []
    share = fair_share([len(part.answer.text) for part in parts], MAX_CHARS)
    for part in parts:
        answer = part.answer
        links = [(source, flex.link(texts("button.open"), source.url)) for source in answer.sources]
        listed = [
            (source.title.strip() or source.url, action) for source, action in links if action
        ]
        heading = f"{texts('reply.sources')} {part.mark}".strip()
        source_cards += [
            flex.link_list(heading, listed[start : start + _SOURCES_PER_CARD])
            for start in range(0, len(listed), _SOURCES_PER_CARD)
        ]
        # An address that no button can hold is written out.
        spelled = [f"{source.title}\n{source.url}" for source, action in links if not action]
        spelled += [
            f"{card.title}\n{button.url}"
            for card in answer.cards
            for button in card.buttons
            if button.url and not flex.link(button.label, button.url)
        ]
        messages += flex.text_messages(_text(part, share, spelled, texts))
        bubbles = [_bubble(card, store) for card in answer.cards]
        messages += flex.cards(bubbles, " / ".join(card.title for card in answer.cards))
    messages += flex.cards(source_cards, texts("reply.sources"))
    checked = [each for m in messages for each in ([m] if limits.fits(m) else in_words(m))]
    return tuple(checked if len(checked) <= room else _packed(checked))


def _text(part: Part, share: int, extra: list[str], texts: Texts) -> str:
    answer = part.answer
    body, notes = answer.text[:share], answer.notes
    if len(answer.text) > share:
        notes = (*notes, texts("reply.cut"))
    heading = f"{part.mark} {answer.title}".strip()
    heading = "\n".join(filter(None, [heading, "" if answer.link == answer.title else answer.link]))
    blocks = [
        heading,
        markdown.to_text(body) if answer.markdown else body,
        *extra,
        "\n".join(notes),
    ]
    return "\n\n".join(filter(None, blocks))


def _bubble(card: Card, store: ButtonStore) -> flex.Json:
    actions = list(filter(None, map(store.action, card.buttons)))
    return flex.bubble(card.title, card.text, actions, card.credit)


def _packed(messages: Iterable[LineMessage]) -> list[LineMessage]:
    """Join neighbouring texts, so that as much as possible needs no "more" button."""
    packed: list[LineMessage] = []
    for message in messages:
        if packed and packed[-1]["type"] == message["type"] == "text":
            joined = f"{packed[-1]['text']}\n\n──────\n\n{message['text']}"
            if units.length(joined) <= limits.TEXT:
                packed[-1] = {"type": "text", "text": joined}
                continue
        packed.append(message)
    return packed
