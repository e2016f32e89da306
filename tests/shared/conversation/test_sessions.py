from dataclasses import replace

from shared.base import codec
from shared.conversation.parts import Entry, Question
from shared.conversation.sessions import MAX_ANSWER_CHARS, MAX_SAID_CHARS, Session
from shared.conversation.view import Conversation
from shared.storage.store import MAX_BODY_BYTES
from shared.turns import Step, Turn

QUESTION = Question(asked_at=10, asking=(Step("1", "location"),))


def test_a_session_always_fits_in_a_document_and_keeps_the_newest():
    session = Session()
    for number in range(120):
        question = (
            replace(QUESTION, later=(Step("2", "chat", "𠮷" * 40_000),)) if number % 9 else None
        )
        entry = Entry(str(number), f"U{number}", number, number, question=question)
        entry = replace(entry, said="𠮷" * MAX_SAID_CHARS, answer="\x01" * MAX_ANSWER_CHARS)
        session = session.with_entry(entry, history_messages=60)
        assert len(codec.dumps(session)) < MAX_BODY_BYTES
        assert session.entries[-1] == entry


def test_a_question_asked_at_the_window_can_be_answered_before_the_turn_ends():
    asking = Entry("1", "U1", 0, 0, said="附近的停車場", question=QUESTION)
    last_send = replace(asking, done=True, question=replace(QUESTION, asked_at=30))
    session = Session().with_entry(asking, 20).with_entry(last_send, 20)
    assert Conversation(Turn("2", "U1", "U1", 20, 20), session).question == QUESTION
