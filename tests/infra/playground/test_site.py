"""The playground's server: its guards, its webhook, and the trouble that needs no browser."""

import json

import pytest

from infra.playground.guard import API_HEADER
from infra.standins import offline_ledger, offline_reminders
from infra.standins.events import Person, new_id, turn_id
from infra.standins.line import LineSimulator, signed
from infra.standins.wordlists import plans
from shared import manifest
from tests.infra.playground.conftest import SECRET
from tests.infra.playground.driver import upload
from tests.support.bot import eventually


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example:{port}"},
        {"Host": "127.0.0.1.example:{port}"},
        {"Host": "localhost:1"},
        {"Origin": "https://elsewhere.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
@pytest.mark.parametrize("path", ["/", "/api/state"])
def test_other_hosts_and_origins_are_refused(site, api, headers, path):
    sent = {name: value.format(port=site.port) for name, value in headers.items()}

    assert api.request("GET", path, headers={API_HEADER: "1", **sent}).status_code == 403


def test_localhost_is_the_same_page(site, api):
    headers = {"Host": f"localhost:{site.port}", "Origin": f"http://localhost:{site.port}"}

    response = api.request("GET", "/", headers=headers)

    assert response.ok
    assert "default-src 'self'" in response.headers["Content-Security-Policy"]


def test_a_form_or_a_link_cannot_use_the_api(api):
    assert api.request("GET", "/api/state").status_code == 403
    assert api.request("POST", "/api/trouble", data='{"name":"busy","on":true}').status_code == 403


@pytest.mark.parametrize("path", ["/static/..%2Fsite.py", "/site.py", "/static/no.js", "/media/1"])
def test_only_the_pages_own_files_are_served(api, path):
    assert api.request("GET", path).status_code == 404


def test_an_upload_is_never_served_as_a_page_and_goes_when_unsent(api):
    page = upload(b"<script>alert(1)</script>", "page.html")
    sent = api.act("photos", chat="group", uploads=[page])
    path = f"/media/{sent['message']}"
    assert api.request("GET", path).headers["Content-Type"] == "application/octet-stream"

    by_another = api.post(
        "/api/act", kind="unsend", chat="group", member="阿哲", target=sent["message"]
    )
    api.ended(api.act("unsend", chat="group", target=sent["message"])["turn"])

    assert by_another.status_code == 409
    assert api.request("GET", path).status_code == 404


@pytest.mark.parametrize(
    ("action", "status"),
    [
        ({"kind": "dance"}, 400),
        ({"kind": "text", "text": 5}, 400),
        ({"kind": "file", "uploads": [{"name": "a", "data": "not Base64"}]}, 400),
        ({"kind": "text", "text": " "}, 409),
        ({"kind": "text", "text": "hi", "chat": "group", "member": "nobody"}, 409),
        ({"kind": "photos"}, 409),
        ({"kind": "location", "latitude": 91}, 409),
    ],
)
def test_a_bad_action_is_explained_and_sends_nothing(api, action, status):
    def sent():
        return [e for chat in api.state()["chats"].values() for e in chat["entries"] if e["member"]]

    before = sent()

    response = api.post("/api/act", **action)

    assert (response.status_code, sent()) == (status, before)
    assert response.json()["error"]


def test_a_signed_webhook_from_elsewhere_is_answered_and_traced(api):
    event = Person(LineSimulator("", ""), new_id("U")).text("從外面傳來的")

    def post(secret):
        request = signed([event, "not an event"], secret)
        return api.request("POST", "/webhook", data=request.body, headers=request.headers)

    assert post("wrong").status_code == 401
    assert post(SECRET).status_code == 200
    trace = api.ended(turn_id(event))
    assert trace["turn"]["state"] == "replied"
    assert event["replyToken"] not in json.dumps(api.state(turn_id(event)))


def test_delivering_everything_twice_gives_one_answer(api):
    api.switch("twice")

    trace = api.say("只要回答一次")

    assert {s["row"] for s in trace["observations"] if "twice" in s["text"]} == {
        "webhook",
        "1",
        "reply",
    }
    assert len(api.answers(trace["id"])) == 1


def test_a_busy_model_is_named_as_the_failure_even_for_a_page_read_before(site, api, web):
    url = web.page("讀過的文章")
    api.say(url)
    api.switch("busy")

    trace = api.say(url)

    busy = site.playground.sandbox.stack.services.texts("model.busy")
    assert trace["steps"][0]["outcome"]["cause"] == busy
    assert 429 in [line.get("status") for line in trace["logs"]]


def test_the_kill_and_slow_switches_reach_a_message_that_a_group_has_interpreted(site, api):
    proxy = site.playground.proxy
    api.say("/translate 印尼文", chat="group")
    api.switch("kill")
    with proxy.held() as model_called:
        sent = api.act("text", text="吃藥了嗎", chat="group")
        eventually(model_called.is_set)
        would_be_slowed = proxy.window_is_open()
    trace = api.ended(sent["turn"])
    api.switch("kill", on=False)
    api.say("/translate off", chat="group")

    assert [each["row"] for each in trace["observations"] if each["kind"] == "killed"] == ["1.1"]
    assert would_be_slowed and trace["turn"]["state"] == "replied"


def test_the_push_quota_comes_back_as_it_was(api):
    before = api.state()["pushes_left"]

    api.switch("no_quota")
    api.switch("no_quota")
    assert api.state()["pushes_left"] == 0
    api.switch("no_quota", on=False)

    assert api.state()["pushes_left"] == before > 0


def test_each_example_reaches_the_agent_that_it_names(site, api):
    examples = api.get("/samples/examples.json")
    typed = [each for each in examples if "text" in each and "shared" not in each]

    def agent(text):
        """The offline model knows reminders and money, and leaves the rest to the word lists."""
        if offline_ledger.is_wanted(text):
            return "ledger"
        return "reminders" if offline_reminders.is_wanted(text) else plans.route(text)[0].agent

    routed = [agent(each["text"].format(samples=f"{site.url}/samples")) for each in typed]

    assert routed == [each["agent"] for each in typed]
    assert {each["agent"] for each in examples} <= set(manifest.functions())
