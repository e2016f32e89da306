"""`doctor`'s model checks send what the agents send, and name the cause of a refusal."""

from dataclasses import replace

import pytest

from infra.checks import models
from infra.loopback import Server
from infra.standins.gemini import GeminiStandIn, failed
from shared.clients.fetch import MAX_BYTES
from shared.media.attachments import MAX_VIDEO_SECONDS
from shared.settings import Settings
from tests.support.model import Model


@pytest.fixture
def service():
    model = Model()
    model.otherwise = model.triage_otherwise = "Fine."
    return GeminiStandIn(model)


@pytest.fixture
def check(service, monkeypatch):
    monkeypatch.setattr(models, "BUSY_PAUSE_SECONDS", 0)
    with Server(service.handle) as server:

        def run(**changes):
            settings = replace(Settings(gemini_key="key", gemini_url=server.url), **changes)
            return {each.check: each for each in models.check(settings, None)}

        yield run


def failures(findings):
    return [name for name, finding in findings.items() if finding.failed]


@pytest.mark.parametrize("language", ["zh-TW", "en"])
def test_requests_have_their_real_shapes_in_the_bots_language(check, service, language):
    assert failures(check(language=language)) == []
    (triage,) = service.respond.triages
    calls = [*service.respond.calls, triage]
    assert {call.texts[-1].isascii() for call in calls} == {language == "en"}
    (maps,) = [call for call in calls if "googleMaps" in call.tools]
    assert language in maps.body["toolConfig"]["retrievalConfig"].values()
    small, large = [len(data) for c in calls for kind, data in c.blobs if kind == "audio/m4a"]
    assert (small < 10_000, large) == (True, MAX_BYTES)
    (clip,) = [part["videoMetadata"] for c in calls for part in c.parts if "fileData" in part]
    assert list(clip.values()) == [f"{MAX_VIDEO_SECONDS}s"]


def test_a_free_key_is_named_as_the_cause(check, service):
    service.free_key = True
    findings = check()
    assert failures(findings) == ["Search grounding", "Maps grounding"]
    assert "429 RESOURCE_EXHAUSTED" in findings["Search grounding"].seen
    assert "free key" in findings["Search grounding"].mend


def test_one_busy_answer_is_no_failure_and_a_refused_clip_is(check, service):
    service.respond.will(failed(429))
    service.respond.otherwise = lambda a: failed(400) if "videoMetadata" in a.parts[0] else "Fine."
    assert failures(check()) == ["YouTube input"]


@pytest.mark.parametrize(("status", "mend"), [(402, "Add credit"), (403, "billing")])
def test_an_operators_fault_comes_with_its_mend(check, service, status, mend):
    service.respond.otherwise = failed(status)
    assert mend in check()[f"model {Settings().model}"].mend
