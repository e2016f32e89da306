import pytest

from tests.media.scripts import ADDRESS


@pytest.fixture
def bot(staged):
    """The staged bot, with a public address."""
    return staged(FANLINE_PUBLIC_URL=ADDRESS)
