"""The Gemini client against the stand-in, on a simulated clock."""

import json
from dataclasses import dataclass, replace
from typing import Annotated, Literal

import httpx2
import pytest
from google.oauth2.credentials import Credentials

from functions.location.found import Found
from infra import loopback
from infra.standins.gemini import GeminiStandIn, called, failed, grounded, made, said
from shared.clients.gemini import Gemini
from shared.clients.gemini.attempts import ATTEMPTS
from shared.costs import prices
from shared.outcomes import Source, StepError
from shared.prompts import Blob, CallResult, Prompt, Said, Video
from shared.settings import Settings
from shared.turns import Place
from tests.simulation.kernel import Kernel
from tests.support.model import Model

PLAIN = Prompt("Be brief.", [Said(["Hello"])])
SEARCH = replace(PLAIN, tool="search")
RECORDING = Prompt("Be brief.", [Said([Blob(b"sound", "audio/m4a"), "What?"])])


def watching(id="a"):
    return Prompt("Be brief.", [Said([Video(f"https://www.youtube.com/watch?v={id}", 1800), "?"])])


class Rig:
    def __init__(self, key="key"):
        self.clock, self.model = Kernel(0), Model()
        self.service = GeminiStandIn(self.model)
        self.requests, self.times, self.used = [], [], []
        http = httpx2.Client(transport=httpx2.MockTransport(self._handle), trust_env=False)
        settings = Settings(gemini_key=key, project="p", gemini_url=f"http://{loopback.HOST}:9")
        self.client = Gemini(settings, self.clock, Credentials("token"), http)

    def ask(self, prompt, seconds=120):
        return self.client.generate(prompt, self.clock.now() + seconds, self.used.append)

    def cause(self, prompt, seconds=120):
        with pytest.raises(StepError) as raised:
            self.ask(prompt, seconds)
        return raised.value.key

    def _handle(self, request):
        self.requests.append(request)
        self.times.append(self.clock.now())
        response = self.service.handle(
            loopback.Request("POST", request.url.path, dict(request.headers), request.read())
        )
        if response is loopback.HANG_UP:
            raise httpx2.RemoteProtocolError("hung up")
        return httpx2.Response(response.status, headers=response.headers, content=response.body)


@pytest.fixture
def rig():
    yield (built := Rig())
    assert built.model.unscripted == []


class TestOptionalFeatures:
    def test_a_free_key_is_answered_without_search_and_pays_for_the_refusal_once(self, rig):
        rig.service.free_key, rig.model.otherwise = True, "Hi"
        assert (rig.ask(SEARCH).without, rig.clock.now() <= 1) == (("search",), True)
        assert "unavailable" in rig.model.calls[0].system
        sent = len(rig.requests)
        assert (rig.ask(SEARCH).without, len(rig.requests)) == (("search",), sent + 1)
        assert rig.ask(PLAIN).without == ()

    def test_a_second_refusal_is_remembered_for_longer_and_then_search_returns(self, rig):
        rig.service.free_key, rig.model.otherwise = True, "Hi"
        rig.ask(SEARCH)
        rig.clock.sleep(300)
        rig.ask(SEARCH)
        rig.service.free_key = False
        rig.clock.sleep(300)
        assert rig.ask(SEARCH).without == ("search",)
        rig.clock.sleep(900)
        assert (rig.ask(SEARCH).without, rig.model.calls[-1].tools) == ((), {"googleSearch"})

    @pytest.mark.parametrize("tool", ["search", "maps", "url"])
    @pytest.mark.parametrize(
        "refusal",
        [*map(failed, (400, 402, 403, 429, 500)), failed(429, retry_delay=50, quota="PerDay")],
    )
    def test_a_refused_tool_never_costs_the_answer(self, rig, tool, refusal):
        rig.model.otherwise = lambda asked: refusal if asked.tools else "Hi"
        generated = rig.ask(replace(PLAIN, tool=tool, near=Place(25, 121)))
        assert (generated.text, generated.without, rig.clock.now() <= 1) == ("Hi", (tool,), True)
        assert "toolConfig" not in rig.model.calls[-1].body

    @pytest.mark.parametrize("statuses", [[429], [503] * 4, [429] * 3])
    def test_a_busy_spell_does_not_cost_search(self, rig, statuses):
        rig.model.will(*map(failed, statuses), "Hi")
        assert (rig.ask(SEARCH).without, rig.model.calls[-1].tools) == ((), {"googleSearch"})

    def test_a_request_that_is_refused_either_way_is_not_held_against_search(self, rig):
        rig.model.will(failed(400), failed(400), "Hi")
        assert (rig.cause(SEARCH), rig.ask(SEARCH).without) == ("model.refused", ())

    @pytest.mark.parametrize("status", [400, 500])
    def test_a_refused_clip_is_dropped_for_that_video_alone(self, rig, status):
        rig.model.otherwise = lambda asked: (
            failed(status) if "videoMetadata" in (s := str(asked.body)) and "v=short" in s else "Hi"
        )
        assert rig.ask(watching("short")).without == ("clip",)
        assert (rig.ask(watching("long")).without, "1800s" in rig.model.sent()) == ((), True)

    def test_of_a_tool_and_a_clip_only_the_refused_one_is_dropped(self, rig):
        rig.service.free_key, rig.model.otherwise = True, "Hi"
        assert rig.ask(replace(watching(), tool="search")).without == ("search",)
        assert "1800s" in rig.model.sent()

    def test_both_can_be_dropped(self, rig):
        rig.service.free_key = True
        rig.model.otherwise = lambda a: failed(400) if "videoMetadata" in str(a.body) else "Hi"
        assert rig.ask(replace(watching(), tool="search")).without == ("search", "clip")


class TestOnVertex:
    @pytest.mark.parametrize("status", [429, 500, 503])
    @pytest.mark.parametrize("prompt", [SEARCH, watching()])
    def test_a_busy_model_costs_no_feature(self, status, prompt):
        rig = Rig(key="")
        rig.model.will(*[failed(status)] * 4, "Hi")
        assert rig.ask(prompt).without == ()
        assert len({each.content for each in rig.requests}) == 1

    def test_one_refusal_is_not_held_against_the_next_request(self):
        rig = Rig(key="")
        rig.model.will(failed(400), "Hi", "Hi")
        assert [rig.ask(SEARCH).without for _ in range(2)] == [("search",), ()]


@dataclass
class Dose:
    """One medicine."""

    name: Annotated[str, "As on the box."]
    unit: Literal["mg", "ml"] | None = None
    hours: tuple[int, ...] = (8,)


@dataclass
class Doses:
    doses: tuple[Dose, ...] = ()


class TestAnswers:
    def test_every_field_is_required_in_order_and_null_is_its_default(self, rig):
        rig.model.will('{"doses": [{"name": "A", "unit": "ml", "hours": null}]}')
        assert rig.ask(replace(PLAIN, schema=Doses)).parsed(Doses) == Doses((Dose("A", "ml"),))
        sent = rig.model.calls[0].schema
        dose = sent["properties"]["doses"]["items"]
        order = dose.get("propertyOrdering") or dose["property_ordering"]
        assert dose["required"] == order == ["name", "unit", "hours"]
        assert ("description" in sent, dose["description"]) == (False, "One medicine.")
        assert dose["properties"] == {
            "name": {"type": "STRING", "description": "As on the box."},
            "unit": {"type": "STRING", "enum": ["mg", "ml"], "nullable": True},
            "hours": {"type": "ARRAY", "items": {"type": "INTEGER"}, "nullable": True},
        }

    def test_the_stand_in_skips_what_a_schema_leaves_optional(self, rig):
        properties = {"a": {"type": "STRING"}, "b": {"type": "STRING"}}
        rig.model.will('{"a": "1", "b": "2"}')
        schema = {"type": "OBJECT", "properties": properties, "required": ["b"]}
        assert rig.ask(replace(PLAIN, schema=schema)).text == '{"b": "2"}'

    @pytest.mark.parametrize(("one_round", "goes_on"), [(False, True), (True, False)])
    def test_a_tool_loop_thinks_enough_to_go_on(self, rig, one_round, goes_on):
        prompt = replace(PLAIN, fast=True, functions=[{"name": "a"}], one_round=one_round)
        rig.model.otherwise = called([("a", {})])
        first = rig.ask(prompt)
        contents = [*prompt.contents, first, Said([CallResult(first.calls[0], {})])]
        assert bool(rig.ask(replace(prompt, contents=contents)).calls) == goes_on

    @pytest.mark.parametrize("reason", ["OTHER", "TOO_MANY_TOOL_CALLS"])
    def test_an_answer_that_stops_for_no_reason_is_asked_for_again(self, rig, reason):
        rig.model.will(said("Take", reason), "Take two")
        assert (rig.ask(PLAIN).text, len(rig.used)) == ("Take two", 2)

    def test_an_unsupported_language_is_named_as_the_cause(self, rig):
        rig.model.will(said("Half", "LANGUAGE"))
        assert rig.cause(PLAIN) == "model.language"

    @pytest.mark.parametrize("reason", ["NO_IMAGE", "IMAGE_OTHER", "STOP"])
    def test_a_missing_picture_is_asked_for_again_and_then_may_be_retried(self, rig, reason):
        drawing, none = replace(PLAIN, makes="picture"), said("Here it is", reason)
        rig.model.will(none, made(b"png", "image/png"), none, none)
        assert rig.ask(drawing).made.data == b"png"
        with pytest.raises(StepError) as raised:
            rig.ask(drawing)
        assert (raised.value.key, raised.value.retry) == ("model.empty", True)

    @pytest.mark.parametrize(
        ("tool", "metadata", "queries"),
        [
            ("search", {"webSearchQueries": ["a", "", "a ", "b"]}, 2),
            ("search", {"groundingChunks": [{"web": {"uri": "https://a.tw/"}}]}, 1),
            ("maps", {"retrievalQueries": ["a", "b", "c"]}, 3),
        ],
    )
    def test_only_what_google_bills_is_counted(self, rig, tool, metadata, queries):
        rig.model.will(said("Hi", groundingMetadata=metadata))
        rig.ask(replace(PLAIN, tool=tool))
        assert prices.cost(rig.used) == pytest.approx(queries * prices.QUERY_PRICE, abs=0.001)


class TestWaiting:
    def test_the_last_seconds_of_a_deadline_can_be_used(self, rig):
        rig.model.will("Hi")
        assert rig.ask(PLAIN, seconds=3).text == "Hi"
        assert rig.requests[0].extensions["timeout"]["read"] == 3

    def test_a_busy_half_minute_is_waited_out(self, rig):
        rig.model.otherwise = lambda _: failed(429) if rig.clock.now() < 30 else "Hi"
        assert (rig.ask(PLAIN).text, rig.used[0].attempts) == ("Hi", len(rig.requests))

    def test_retry_delay_is_honoured(self, rig):
        rig.model.will(failed(429, retry_delay=33.5), "Hi")
        rig.ask(PLAIN)
        assert 33.5 <= rig.times[1] < 35

    def test_a_delay_that_outlasts_the_deadline_is_not_waited_for(self, rig):
        rig.model.will(failed(429, retry_delay=200))
        assert (rig.cause(PLAIN), rig.clock.now()) == ("model.busy", 0)

    @pytest.mark.parametrize("answer", [failed(503), loopback.HANG_UP])
    def test_an_outage_ends_as_busy_within_the_deadline(self, rig, answer):
        rig.model.otherwise = answer
        assert (rig.cause(PLAIN), len(rig.requests)) == ("model.busy", ATTEMPTS)
        started = rig.clock.now()
        assert (rig.cause(PLAIN, seconds=10), rig.clock.now() - started < 10) == (
            "model.busy",
            True,
        )

    @pytest.mark.parametrize("answer", [failed(429), failed(400), said("", "MALFORMED_RESPONSE")])
    def test_a_caller_with_a_fallback_gets_one_attempt(self, rig, answer):
        rig.model.will(answer)
        rig.cause(replace(watching(), tool="search", retry=False))
        assert (len(rig.requests), rig.clock.now()) == (1, 0)

    def test_a_malformed_call_is_asked_for_again_and_both_are_counted(self, rig):
        rig.model.will(said("I will", "MALFORMED_FUNCTION_CALL"), "Hi")
        generated = rig.ask(PLAIN)
        assert (generated.text, generated.cut_off, len(rig.used)) == ("Hi", False, 2)
        rig.model.otherwise = said("I will", "MALFORMED_FUNCTION_CALL")
        assert (rig.cause(PLAIN), len(rig.used)) == ("model.empty", 5)


class TestBlame:
    @pytest.mark.parametrize("prompt", [SEARCH, RECORDING, watching()])
    @pytest.mark.parametrize(
        ("answer", "key"),
        [
            (failed(402), "no_credit"),
            (failed(429, "Your prepayment credits are depleted."), "no_credit"),
            (failed(429, quota="GenerateRequestsPerDayPerProjectPerModel-FreeTier"), "daily_quota"),
            (failed(403), "denied"),
            (failed(400, "User location is not supported.", name="FAILED_PRECONDITION"), "denied"),
            (failed(404), "retired"),
            (failed(401), "not_set_up"),
        ],
    )
    def test_an_operators_fault_is_named_as_such(self, rig, prompt, answer, key):
        rig.model.otherwise = answer
        assert rig.cause(prompt) == f"model.{key}"

    def test_the_status_is_logged_and_the_message_is_not(self, rig, capsys):
        rig.model.will(failed(403, "Denied on projects/secret"))
        rig.cause(PLAIN)
        (line,) = capsys.readouterr().out.splitlines()
        assert (json.loads(line)["reason"], "secret" in line) == ("PERMISSION_DENIED", False)

    @pytest.mark.parametrize(
        ("prompt", "status"), [(RECORDING, 400), (watching(), 400), (watching(), 403)]
    )
    def test_an_attachment_is_blamed_only_if_plain_text_is_answered(self, rig, prompt, status):
        rig.model.otherwise = lambda asked: failed(status) if len(asked.parts) > 1 else "Hi"
        assert rig.cause(prompt) == "model.refused"
        rig.model.otherwise = failed(status)
        assert rig.cause(prompt) == "model.denied"


def test_a_place_is_listed_once_and_its_reviews_apart(rig):
    links = {"阿宗麵線": "https://maps.example/1", "Review of Books": "https://maps.example/2"}
    reviews = {"阿宗麵線": ["https://maps.example/r1", "https://maps.example/r2"]}
    rig.model.will(grounded("兩家", "maps", links, {"阿宗麵線": "Rating: 4.1"}, reviews))
    generated = Found.of(rig.ask(replace(PLAIN, tool="maps")))
    assert generated.places == tuple(Source(*each) for each in links.items())
    assert generated.reviews == tuple(Source("Review of 阿宗麵線", u) for u in reviews["阿宗麵線"])
    assert generated.details == {"https://maps.example/1": "Rating: 4.1"}
    assert '"zh-TW"' in json.dumps(rig.model.calls[0].body["toolConfig"])


def test_parallel_calls_go_back_with_their_one_signature(rig):
    rig.model.will(called([("a", {}), ("b", {})]), "Done")
    first = rig.ask(PLAIN)
    results = Said([CallResult(call, {}) for call in first.calls])
    again = replace(PLAIN, contents=[*PLAIN.contents, first, results])
    assert rig.ask(again).text == "Done"
    assert rig.model.sent().count("thoughtSignature") == 1
    first.content.parts[0].thought_signature = None
    assert rig.cause(again) == "model.refused"


def test_a_user_with_a_free_key_gets_an_answer_and_a_note(staged):
    bot = staged()
    bot.sandbox.model.free_key = True
    bot.model.will("玉山")
    reply = bot.say(bot.person(), "台灣最高的山？", to="chat")
    assert "玉山" in reply.text
    assert bot.texts("model.without_search") in reply.text
