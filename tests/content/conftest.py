import pytest


@pytest.fixture
def embedded(bot_with):
    """For the long tail of cases, which no back end changes."""
    return bot_with()
