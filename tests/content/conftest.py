import pytest


@pytest.fixture
def bot(staged):
    return staged(to="chat")
