import pytest

from tests.planning.outside import GitHub, Meteo


@pytest.fixture
def bot1(bot_with):
    """The default bot on the embedded back end alone, for what no back end could change."""
    return bot_with()


@pytest.fixture
def meteo(web, monkeypatch):
    served = Meteo()
    monkeypatch.setitem(web.routes, "/v1/forecast", served.forecast)
    monkeypatch.setitem(web.routes, "/v1/search", served.search)
    return served


@pytest.fixture
def github(web):
    return GitHub(web)
