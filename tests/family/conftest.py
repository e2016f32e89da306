import pytest

from tests.family.scenes import NAMES


@pytest.fixture
def bot(staged):
    return staged(FANLINE_GROUP_MEMORY="on")


@pytest.fixture
def family(bot):
    members = bot.group(len(NAMES))
    bot.line.names = {member.user: name for member, name in zip(members, NAMES, strict=True)}
    return members
