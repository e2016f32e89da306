import pytest

from tests.planning.outside import GitHub
from tests.support.meteo import Meteo


@pytest.fixture
def bot(staged):
    return staged(to="chat")


@pytest.fixture
def meteo(web, monkeypatch):
    served = Meteo()
    served.now = web.meteo.now  # The staged bot's clock, if that was made first.
    monkeypatch.setattr(web, "meteo", served)
    for path, handle in served.routes.items():
        monkeypatch.setitem(web.routes, path, handle)
    return served


@pytest.fixture
def github(web):
    return GitHub(web)
