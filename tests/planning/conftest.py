import pytest

from tests.planning.outside import GitHub
from tests.support.meteo import Meteo


@pytest.fixture
def bot1(bot_with):
    """The default bot on the embedded back end alone, for what no back end could change."""
    return bot_with()


@pytest.fixture
def meteo(web, monkeypatch):
    served = Meteo()
    for path, handle in served.routes.items():
        monkeypatch.setitem(web.routes, path, handle)
    return served


@pytest.fixture
def github(web):
    return GitHub(web)
