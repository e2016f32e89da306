"""What `doctor` and the LINE simulator notice about pictures and sound."""

import pytest

from functions.speech import sound
from infra.checks import models, probe_findings
from infra.loopback import Response, Server
from infra.standins import line_media, offline_media, offline_model
from infra.standins.gemini import GeminiStandIn, failed, made
from shared.prompts import Blob
from shared.protocol.probes import Attempt, Probe, Report
from shared.settings import Settings
from tests.support.media import ADDRESS, image

MP3 = sound.mp3(Blob(offline_media.chime(2), "audio/wav"))


@pytest.mark.parametrize(
    ("kind", "content_type", "data", "fault"),
    [
        ("image", "image/png", image(), ""),
        ("image", "image/jpeg", image(), "content type"),
        ("image", "image/webp", image(kind="WEBP"), "not a JPEG"),
        (
            "image",
            "image/png",
            image() + bytes(1_000_000),
            "previewImageUrl: the file is too large",
        ),
        ("audio", "audio/mpeg", MP3, ""),
        ("audio", "audio/mpeg", MP3 * 2, "duration"),
        ("audio", "audio/mpeg", offline_media.chime(2), "not an MP3"),
    ],
    ids=range(7),
)
def test_the_simulator_checks_each_file(kind, content_type, data, fault):
    def serve(request):
        body = data[:2] if "range" in request.headers else data
        return Response(200, body, {"Content-Type": content_type})

    other = {"duration": 2000} if kind == "audio" else {"previewImageUrl": f"{ADDRESS}/a"}
    message = {"type": kind, "originalContentUrl": f"{ADDRESS}/a", **other}
    found = " ".join(line_media.faults([message], {ADDRESS: serve}))
    assert fault in found and bool(found) == bool(fault)
    assert "answered 404" in next(line_media.faults([message], {ADDRESS: lambda _: Response(404)}))


@pytest.mark.parametrize(
    ("answers", "statuses"),
    [
        ({}, ["ok", "ok"]),
        ({"IMAGE": failed(404), "AUDIO": made(b"raw", "audio/L16")}, ["FAIL"] * 2),
    ],
)
def test_doctor_asks_for_a_picture_and_a_sound(answers, statuses):
    model = GeminiStandIn(lambda asked: answers.get(asked.makes) or offline_model.respond(asked))
    with Server(model.handle) as server:
        checks = models.check(
            Settings(gemini_key="k", gemini_url=server.url, public_url=ADDRESS), None
        )
        picture, speech = [next(checks) for _ in range(4)][2:]
    assert [picture.status, speech.status] == statuses
    assert ("FANLINE_IMAGE_MODEL" in picture.mend) == bool(answers)


@pytest.mark.parametrize(("status", "mend"), [(403, "not public"), (503, "storage.objectViewer")])
def test_doctor_says_why_files_are_not_served(status, mend):
    tried = Attempt("address", "/media/", "HTTPError", status)
    result = probe_findings.Result(
        "reply", report=Report(Probe("a", 0), "reply", attempts=(tried,))
    )
    finding = probe_findings.of_route("media", [result], "checkout", local=False)
    assert finding.failed and mend in finding.mend
