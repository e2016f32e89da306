"""From triage's hand-overs to steps. Code checks each of them, as it checks a plan."""

from dataclasses import replace

from functions.chat.answering import ChatArguments
from functions.chat.triage import prompt, questions
from functions.chat.triage.decisions import BadDecisionError, HandOver
from functions.chat.triage.message import Message
from shared import manifest, routing, subject, vetting
from shared.arguments import Common, LinkArguments, MediaArguments, Tap, TextArguments
from shared.context import Context
from shared.routing import commands
from shared.text import links
from shared.text.truncation import clip
from shared.turns import Plan, Step

MAX_REQUEST_CHARS = 4000


def steps(wanted: list[HandOver], message: Message, context: Context) -> Plan:
    wanted, numbered = [_checked(each, message) for each in wanted], prompt.exchanges(context)
    asked = [(each, questions.answered_by(each, numbered, context)) for each in wanted]
    answers = {id(question): (each, question) for each, question in reversed(asked) if question}
    # An agent that resumes gets the whole message, but a card takes only the yes.
    taken = {(e.agent, e.request) for e, question in answers.values() if not question.is_card}
    new = _merged([e for e, answered in asked if not (answered or (e.agent, e.request) in taken)])
    everyone = [*new, *(each for each, _ in answers.values())]
    made = [
        step
        for each in new
        for step in _steps_for(each, [o.agent for o in everyone if o is not each], message, context)
    ]
    if not answers:
        return vetting.reading_once(_numbered(_within_link_limit(made, message)))
    resumed = [
        step
        for number, (each, question) in enumerate(answers.values())
        for step in questions.resumed(question, each, message.words, "q" * number)
    ]
    cards = tuple(step.id for step in resumed if Tap.of(step).action)  # "Yes, and the total?"
    return (*resumed, *(replace(s, after=s.after + cards) for s in _numbered(made, "also")))


def for_main_model(message: Message, context: Context) -> Plan:
    return steps([HandOver(context.step.agent, "")], message, context)


def _checked(hand_over: HandOver, message: Message) -> HandOver:
    """An agent that writes gets the user's own words, and never a model's version of them."""
    if manifest.functions()[hand_over.agent].writes or not hand_over.request:
        return replace(hand_over, request=message.words)
    request = message.with_real_links(hand_over.request)
    if len(request) > MAX_REQUEST_CHARS or not vetting.only_sent_links(request, message.links):
        raise BadDecisionError("a link that the user did not send, or too long a request")
    return replace(hand_over, request=request)


def _merged(wanted: list[HandOver]) -> list[HandOver]:
    """Without repeats, so an agent that writes gets one step."""
    merged: dict[tuple[str, str], HandOver] = {}
    for each in wanted:
        first = merged.setdefault((each.agent, each.request), each)
        merged[each.agent, each.request] = replace(
            first,
            items=[*(first.items or ()), *each.items] if each.items else first.items,
            read_link_first=first.read_link_first or each.read_link_first,
        )
    return list(merged.values())


def _steps_for(
    hand_over: HandOver, others: list[str], message: Message, context: Context
) -> list[Step]:
    """The agent's step, after any that read a link or file for it."""
    agent, request, main = hand_over.agent, hand_over.request, context.step.agent
    # The user's own command comes here when its name runs on into more letters.
    typed = None if others else routing.command_step(message.words)
    if typed and typed.agent == agent and commands.parse(message.words):
        return [message.passed_on(typed, context)]
    function, reader = manifest.functions()[agent], manifest.receiver("link")
    about = _about(hand_over, context)
    own = _as_sent(links.split(routing.take_length(request)[1])[0], message)
    found = own or message.links * (agent == reader or not others)
    if not found or Common.of(context.step).quoted:
        found = list(dict.fromkeys([*found, *_meant_links(hand_over, about, context)]))
    in_full = not others and (agent == main or message.is_shortened)
    question = links.split(routing.take_length(message.words if in_full else request)[1])[1]
    # One page answers a question by itself. Several are read first, for the main model.
    is_question = agent in (reader, main)
    only_asks = is_question and not (found[1:] and routing.question_in(question))
    if file := TextArguments.of(context.step).quoted_file:
        length = routing.take_length(message.words)[0]
        media = MediaArguments(file[1:], length=length).stored()
        reading = [Step(file[1], file[0], question * only_asks, media)]
    elif is_question or (hand_over.read_link_first and not function.summarises_links):
        reading = _reading(found, question * only_asks, message)
    else:
        reading = []
    if reading and only_asks:
        return reading
    if function.summarises_links and not own:
        request = " ".join([request, *(link.url for link in found)])
    given = ChatArguments(
        records_of=_keepers(hand_over) * (agent == main),
        about=about,
        shared_with=tuple(dict.fromkeys(others)) * function.writes,
    )
    label = clip(hand_over.request, routing.LABEL_CHARS)
    step = Step("", main if agent == reader else agent, request, given.stored(), label=label)
    return [*reading, replace(message.passed_on(step, context), after=tuple(s.id for s in reading))]


def _keepers(hand_over: HandOver) -> tuple[str, ...]:
    return tuple(each for each in manifest.plannable() if each in (hand_over.records_of or ()))


def _about(hand_over: HandOver, context: Context) -> tuple[str, ...] | None:
    """What the message quotes, or else what triage points at. None if that is not known."""
    asked, entries = Common.of(context.step), prompt.exchanges(context)
    if asked.about or asked.quoted or TextArguments.of(context.step).quoted_file:
        return asked.about or ()
    items = {n: entry.materials or (entry.turn,) for n, entry in enumerate(entries, 1)}
    if context.turn.in_group:
        items[0] = (subject.ABOVE,)
    if hand_over.items is None or not items.keys() >= set(hand_over.items):
        return None
    return tuple(key for number, keys in items.items() if number in hand_over.items for key in keys)


def _meant_links(
    hand_over: HandOver, about: tuple[str, ...] | None, context: Context
) -> list[links.Link]:
    """The links of what the request is about. The main model has those that were read already."""
    is_reader = hand_over.agent == manifest.receiver("link")
    saves = manifest.functions()[hand_over.agent].summarises_links
    if not (
        is_reader or saves or hand_over.read_link_first or hand_over.agent == context.step.agent
    ):
        return []
    if is_reader and not about and context.turn.in_group:
        about = (subject.ABOVE,)
    meant = subject.named(context, about)
    return [link for each in meant if saves or not each.materials for link in each.links]


def _within_link_limit(made: list[Step], message: Message) -> list[Step]:
    """Each of the message's links gets a step if it has none, up to the limit for one message."""
    with_links = tuple(replace(s, request=f"{s.request} {LinkArguments.of(s).url}") for s in made)
    unread = vetting.left_out(routing.take_length(message.words)[1], with_links)
    everything = [*made, *_reading(unread, "", message)]
    everything = [step for n, step in enumerate(everything) if step not in everything[:n]]
    skipped = [step for step in everything if LinkArguments.of(step).url][routing.MAX_LINKS :]
    kept = [step for step in everything if step not in skipped]
    urls = [LinkArguments.of(step).url for step in skipped]
    return [*kept, routing.links_skipped(urls)] if urls else kept


def _numbered(made: list[Step], prefix: str = "") -> Plan:
    """Until now, a step that reads something has had that thing as its id."""
    ids = {step.id: f"{prefix}{number}" for number, step in enumerate(made, 1)}
    return tuple(
        replace(step, id=f"{prefix}{number}", after=tuple(ids[i] for i in step.after if i in ids))
        for number, step in enumerate(made, 1)
    )


def _as_sent(found: list[links.Link], message: Message) -> list[links.Link]:
    """Each link as parsed from the user's message, which keeps its `other_reading`."""
    own = {links.canonical(link.url): link for link in message.links}
    return [own.get(links.canonical(link.url), link) for link in found]


def _reading(found: list[links.Link], question: str, message: Message) -> list[Step]:
    length = routing.take_length(message.words)[0]
    return [replace(routing.link_steps([link], question, length)[0], id=link.url) for link in found]
