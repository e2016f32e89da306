"""The playground as its page sees it, and the page as a person sees it."""

import base64
import io
import json
import re

import requests
from PIL import Image
from playwright.sync_api import expect

from infra.playground.guard import API_HEADER
from tests.support.bot import eventually

ENDED = ("replied", "presumed", "pushed", "parked", "quiet")


def picture(colour, size=(64, 48)):
    Image.new("RGB", size, colour).save(data := io.BytesIO(), "PNG")
    return data.getvalue()


def upload(data, name="file"):
    return {"name": name, "data": base64.b64encode(data).decode()}


class Api:
    def __init__(self, url):
        self.url = url

    def request(self, method, path, **options):
        with requests.Session() as session:
            session.trust_env = False
            return session.request(method, self.url + path, **options)

    def post(self, path, **body):
        return self.request("POST", path, json=body, headers={API_HEADER: "1"})

    def get(self, path):
        return self.request("GET", path, headers={API_HEADER: "1"}).json()

    def state(self, turn=""):
        return self.get(f"/api/state?turn={turn}")

    def switch(self, name, on=True):
        self.post("/api/trouble", name=name, on=on).raise_for_status()

    def act(self, kind, **fields):
        response = self.post("/api/act", kind=kind, **fields)
        assert response.ok, response.text
        return response.json()

    def ended(self, turn):
        """The turn's trace, once nothing more will happen in it."""

        def look():
            state = self.state(turn)
            trace = state["selected"]
            return not state["active"] and trace.get("turn", {}).get("state") in ENDED and trace

        return eventually(look, "the turn to end")

    def say(self, text, **fields):
        return self.ended(self.act("text", text=text, **fields)["turn"])

    def answers(self, turn, chat="direct"):
        entries = self.state()["chats"][chat]["entries"]
        return [entry for entry in entries if entry["turn"] == turn and entry["via"]]


class Screen:
    def __init__(self, page):
        self.page = page
        self.box = page.get_by_role("textbox", name="Message")
        self.rows = page.locator("#rows .row")
        self.delivery = page.locator("#totals dd").first
        self.answers = page.locator(".entry.traced .bot")
        """The bot's messages in the turn that is being traced."""
        self.asked = page.locator(".entry.traced .person")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True).last

    def begin(self, action):
        """Do something that sends an event, and wait until its turn is the one traced."""
        with self.page.expect_response("**/api/act") as response:
            action()
        sent = response.value.json()
        expect(self.page.locator("#trace")).to_have_attribute("data-turn", sent["turn"])
        return json.loads(response.value.request.post_data)

    def do(self, action):
        sent = self.begin(action)
        expect(self.delivery).to_be_visible()
        expect(self.delivery).to_have_class(re.compile("|".join(ENDED)))
        return sent

    def say(self, text):
        self.box.fill(text)
        return self.do(lambda: self.box.press("Enter"))

    def choose(self, button, *files):
        """Each file is (name, type, bytes)."""
        with self.page.expect_file_chooser() as chooser:
            self.button(button).click()
        named = [dict(zip(("name", "mimeType", "buffer"), each, strict=True)) for each in files]
        self.do(lambda: chooser.value.set_files(named))

    def switch(self, name):
        with self.page.expect_response("**/api/trouble"):
            self.page.get_by_role("switch", name=name).check()

    def from_menu(self, message, name):
        message.hover()
        message.get_by_role("button", name=name).click()
