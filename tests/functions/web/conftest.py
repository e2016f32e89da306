import pytest

from infra.standins.line import UNLIMITED
from shared.runtime.pushes import Quota
from tests.support.media import ADDRESS


@pytest.fixture
def bot(staged):
    made = staged(FANLINE_PUBLIC_URL=ADDRESS)
    made.line.quota = UNLIMITED
    made.documents.update(Quota, Quota.ID, lambda _: Quota(limit=None))
    return made
