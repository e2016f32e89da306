import pytest

from tests.support.media import ADDRESS


@pytest.fixture
def bot(staged):
    return staged(FANLINE_PUBLIC_URL=ADDRESS)
