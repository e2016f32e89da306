"""From triage's hand-overs to steps. Code checks each of them, as it checks a plan."""

from dataclasses import replace

from functions.chat import materials
from functions.chat.triage import link_above
from functions.chat.triage.decisions import BadDecisionError, HandOver
from functions.chat.triage.message import Message
from shared import manifest, routing, vetting
from shared.arguments import LinkArguments
from shared.context import Context
from shared.conversation.sessions import Question
from shared.routing import commands
from shared.text import links
from shared.text.truncation import clip
from shared.turns import Plan, Step

MAX_REQUEST_CHARS = 4000


def steps(wanted: list[HandOver], message: Message, context: Context) -> Plan:
    wanted = _merged(
        [replace(each, request=message.with_real_links(each.request)) for each in wanted]
    )
    wanted, above = link_above.filled_in(wanted, message, context)
    sent = vetting.sent_links(context, message.words, context.quoted, above)
    for each in wanted:
        if len(each.request) > MAX_REQUEST_CHARS or not vetting.only_sent_links(each.request, sent):
            raise BadDecisionError("a link that the user did not send, or too long a request")
    question = context.conversation.question
    answer = next((each for each in wanted if question and _answers(each, question)), None)
    others = [each for each in wanted if each is not answer]
    alone = len(wanted) == 1
    made = [step for each in others for step in _steps_for(each, message, context, alone=alone)]
    if question and answer:
        also = (replace(step, id=f"also{number}") for number, step in enumerate(made, 1))
        return (*_resumed(question, answer, message), *also)
    return vetting.reading_once(_within_link_limit(made, message))


def for_main_model(message: Message, context: Context) -> Plan:
    return steps([HandOver(context.step.agent, "")], message, context)


def _merged(wanted: list[HandOver]) -> list[HandOver]:
    """Without repeats. An agent that writes gets one step, so that its changes keep their order."""
    merged: dict[tuple[str, str], HandOver] = {}
    for each in wanted:
        key = (each.agent, "" if manifest.functions()[each.agent].writes else each.request)
        first = merged.setdefault(key, each)
        if each.request not in first.request:
            merged[key] = replace(first, request=f"{first.request}\n{each.request}")
    return list(merged.values())


def _answers(hand_over: HandOver, question: Question) -> bool:
    if hand_over.answers_question is None:
        return any(step.agent == hand_over.agent for step in question.asking)
    return hand_over.answers_question


def _resumed(question: Question, answer: HandOver, message: Message) -> Plan:
    """The steps that resume after the bot's question.

    Unless triage is sure that the message answers it, triage's request replaces the asking step's.
    """
    if (
        not answer.answers_question
        and len(question.asking) == 1
        and answer.request != message.words
    ):
        question = replace(question, asking=(replace(question.asking[0], request=answer.request),))
    return question.resumed(message.words)


def _within_link_limit(made: list[Step], message: Message) -> Plan:
    """Each of the message's links gets a step if it has none, up to the limit for one message."""
    with_links = tuple(replace(s, request=f"{s.request} {LinkArguments.of(s).url}") for s in made)
    unread = vetting.left_out(routing.take_length(message.words)[1], with_links)
    everything = [*made, *(step for link in unread for step in _reading([link], "", message))]
    skipped = [step for step in everything if LinkArguments.of(step).url][routing.MAX_LINKS :]
    kept = [step for step in everything if not any(step is each for each in skipped)]
    urls = [LinkArguments.of(step).url for step in skipped]
    return routing.numbered([*kept, routing.links_skipped(urls)] if urls else kept)


def _steps_for(
    hand_over: HandOver, message: Message, context: Context, *, alone: bool
) -> list[Step]:
    agent, request = hand_over.agent, hand_over.request or message.words
    if command := _command(hand_over, message, alone=alone):
        return [message.passed_on(command, context)]
    reader = manifest.receiver("link")
    # The main model cannot open a link, so a question beside one goes to the agent that can.
    if agent == context.step.agent and (
        found := message.links if alone else links.split(request)[0]
    ):
        question = links.split(routing.take_length(message.words if alone else request)[1])[1]
        return _reading(found, question, message)
    if agent == reader:
        found, words = links.split(routing.take_length(request)[1])
        if found := _as_sent(found, message) or message.links:
            whole = links.split(message.words)[1]
            return _reading(found, whole if message.is_shortened and alone else words, message)
        agent = context.step.agent  # It is about a page that has been read already.
    step = Step("", agent, request, label=clip(request, routing.LABEL_CHARS))
    return [message.passed_on(step, context, _materials(hand_over, context))]


def _command(hand_over: HandOver, message: Message, *, alone: bool) -> Step | None:
    """One of the agent's own commands, if the request or the message is written as one."""
    # Several commands that were merged into one request are for the agent to read as words.
    several = any(map(commands.parse, hand_over.request.splitlines()[1:]))
    for text in (message.words if alone else "", "" if several else hand_over.request):
        if (parsed := commands.parse(text)) and parsed[0].agent == hand_over.agent:
            return routing.command_step(text)
    return None


def _as_sent(found: list[links.Link], message: Message) -> list[links.Link]:
    """Each link as parsed from the user's message, which keeps its `other_reading`."""
    own = {links.canonical(link.url): link for link in message.links}
    return [own.get(links.canonical(link.url), link) for link in found]


def _reading(found: list[links.Link], words: str, message: Message) -> list[Step]:
    length = routing.take_length(message.words)[0]
    return [step for link in found for step in routing.link_steps([link], words, length)]


def _materials(hand_over: HandOver, context: Context) -> tuple[str, ...] | None:
    keys = list(materials.available(context.conversation))
    if hand_over.items is None or not keys:
        return None
    if not all(1 <= number <= len(keys) for number in hand_over.items):
        return None  # Triage miscounted, so which are meant is not known.
    return tuple(key for number, key in enumerate(keys, 1) if number in hand_over.items)
