"""The outside world on loopback: web pages, Open-Meteo, GitHub and the money feeds."""

import uuid

from infra.loopback import Response, Server
from infra.standins.money_feeds import MoneyFeeds
from tests.support.meteo import Meteo

PARAGRAPH = "這是一段夠長的內文，用來讓擷取程式把它當成文章的主體，而不是選單或頁尾。"


def article(title, *sentences):
    paragraphs = "".join(f"<p>{sentence}{PARAGRAPH}</p>" for sentence in sentences or [title])
    return (
        f"<!doctype html><html><head><title>{title}</title></head><body>"
        f"<nav><a href='/'>首頁</a></nav>"
        f"<article><h1>{title}</h1>{paragraphs}</article></body></html>"
    )


CARD_FORM = '<form method="post" action="/pay">信用卡號<input name="n"></form>'
PHISHING = article("中華郵政｜包裹重新配送", "請支付運費三十二元。") + CARD_FORM


class Web:
    def __init__(self):
        self.meteo = Meteo()
        self.money = MoneyFeeds()
        self.routes = dict(self.meteo.routes)
        """By path as sent: a Response, or a function from the request to one."""
        self.requests = []
        self.server = Server(self._handle)
        self.url = self.server.url

    @property
    def settings(self):
        """Points everything that the bot fetches at this server."""
        return {
            "FANLINE_FETCH_ALLOW": self.url.removeprefix("http://"),
            "FANLINE_WEATHER_URL": self.url,
            "FANLINE_MONEY_URL": self.url,
            "GITHUB_API_URL": self.url,
        }

    def serve(self, response, path=None):
        """At a new address, so that no summary of it is cached. Returns the address."""
        path = path or f"/{uuid.uuid4().hex}"
        self.routes[path] = response
        return self.url + path

    def file(self, data, content_type="text/html; charset=utf-8", path=None):
        body = data.encode() if isinstance(data, str) else data
        return self.serve(Response(200, body, {"Content-Type": content_type}), path)

    def page(self, title, *sentences, path=None):
        return self.file(article(title, *sentences), path=path)

    def _handle(self, request):
        self.requests.append(request)
        response = self.routes.get(request.path, self.money.handle)
        return response(request) if callable(response) else response
