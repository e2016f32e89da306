import pytest


@pytest.fixture
def bot(staged):
    return staged()


@pytest.fixture
def person(bot):
    return bot.person()
