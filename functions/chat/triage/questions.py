"""Which of the bot's open questions a message answers, and the steps that then resume."""

from dataclasses import replace

from functions.chat.triage.decisions import HandOver
from shared.context import Context
from shared.conversation.parts import Entry, Question
from shared.records.changes import Proposal
from shared.turns import Plan

MAX_LISTED = 3


def answerable(context: Context) -> list[Entry]:
    """The oldest first. A message that quotes one answer of ours cannot accept another's card."""
    entries = context.conversation.unanswered
    quoted = [each for each in entries if _is_quoted(each, context)]
    if quoted or not context.step.given:
        return quoted or entries
    return [each for each in entries if each.question and not each.question.is_card]


def described(numbered: list[Entry], context: Context) -> list[str]:
    """For the prompt, the latest first. Their words may come from a page, so none is given."""
    lines = []
    for entry in reversed(answerable(context)[-MAX_LISTED:]):
        question = entry.question
        assert question
        what = "whether to make the changes shown" if question.is_card else "for a detail"
        agent = entry.agent if question.is_card else question.asking[0].agent
        asked = f"{agent} asked {'where' if question.wants_place else what}"
        where = f"In exchange {numbered.index(entry) + 1}" if entry in numbered else "Earlier"
        if question is context.conversation.question:
            lines.append(f"{asked}, just now.")
        elif _is_quoted(entry, context):
            lines.append(f"{where}, {asked}. The user is replying to that.")
        else:
            lines.append(f"{where}, {asked}. Only a message that goes back to it answers it.")
    return lines


def answered_by(hand_over: HandOver, numbered: list[Entry], context: Context) -> Question | None:
    """The latest open one that triage points at. Failing that, one that leaves no doubt."""
    entries, just_asked = answerable(context), context.conversation.question
    pointed = [each for n, each in enumerate(numbered, 1) if n in (hand_over.items or ())]
    found = [each for each in entries if each in pointed or _is_quoted(each, context)]
    if not found and not any(each.question for each in pointed):
        found = [e for e in entries if e.question is just_asked or len(entries) == 1]
    question = found[-1].question if found else None
    if question and question is just_asked and hand_over.answers_question is None:
        return question if any(s.agent == hand_over.agent for s in question.asking) else None
    return question if hand_over.answers_question else None


def resumed(question: Question, answer: HandOver, words: str, prefix: str) -> Plan:
    """Unless triage is sure that the words answer it, triage's request replaces the asking step's.

    `prefix` keeps the steps of several questions apart.
    """
    if not answer.answers_question and len(question.asking) == 1 and answer.request != words:
        question = replace(question, asking=(replace(question.asking[0], request=answer.request),))
    return tuple(
        replace(step, id=prefix + step.id, after=tuple(prefix + id for id in step.after))
        for step in question.resumed(words)
    )


def waiting_cards(context: Context) -> list[str]:
    """The ids of the proposals that the user has been shown, and can still accept."""
    ids = [id for e in context.conversation.unanswered if e.question for id in e.question.proposals]
    return [id for id, found in context.services.documents.each(Proposal, ids) if found]


def _is_quoted(entry: Entry, context: Context) -> bool:
    return any(key.startswith(f"{entry.turn}:") for key in context.step.given)
