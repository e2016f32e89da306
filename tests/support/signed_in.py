"""A browser without a screen: it follows the bot's link, keeps its cookie and posts forms."""

from dataclasses import dataclass
from urllib.parse import parse_qsl, urlencode, urlsplit

import lxml.html

from infra.loopback import Request
from tests.support.media import ADDRESS


@dataclass
class Page:
    status: int
    body: bytes
    headers: dict

    @property
    def tree(self):
        return lxml.html.fromstring(self.body.decode())

    @property
    def text(self):
        return " ".join(" ".join(self.tree.body.itertext()).split())

    def link(self, words):
        found = [a.get("href") for a in self.tree.iter("a") if words in a.text_content()]
        assert found, f"no link with {words} in: {self.text}"
        return found[0]

    def form(self, label):
        """The address and fields that pressing a button would post."""
        for button in self.tree.iter("button"):
            if label in (button.get("aria-label"), button.text_content().strip()):
                form = next(button.iterancestors("form"))
                own = {button.get("name"): button.get("value")} if button.get("name") else {}
                return form.get("action"), {**dict(form.form_values()), **own}
        raise AssertionError(f"no {label} button in: {self.text}")


class Visitor:
    def __init__(self, bot, person=None, words="/my"):
        """With a person, it signs in as them."""
        self.bot, self.cookie = bot, ""
        if person:
            self.home = self.enter(bot.say(bot.person(person.user), words).links[0])

    def enter(self, link):
        return self.post("/my/in", {"key": "#" + urlsplit(link).fragment})

    def get(self, address):
        return self._ask("GET", address, b"", {})

    def post(self, address, fields, origin=ADDRESS):
        headers = {"content-type": "application/x-www-form-urlencoded"}
        headers |= {"origin": origin} if origin else {}
        return self._ask("POST", address, urlencode(fields).encode(), headers)

    def press(self, page, label, **typed):
        address, fields = page.form(label)
        return self.post(address, {**fields, **typed})

    def _ask(self, method, address, body, headers):
        parts, headers = urlsplit(address), {**headers, "cookie": self.cookie}
        request = Request(method, parts.path, headers, body, dict(parse_qsl(parts.query)))
        response = self.bot.line.sites[ADDRESS](request)
        if cookie := response.headers.get("Set-Cookie"):
            self.cookie, self.cookie_header = cookie.partition(";")[0], cookie
        if response.status == 303:
            return self.get(response.headers["Location"])
        return Page(response.status, response.body, response.headers)
