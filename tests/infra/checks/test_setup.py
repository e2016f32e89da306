"""`fanline setup`, against the LINE simulator."""

import os

import pytest

from infra import loopback
from infra.loopback import json_response
from tests.infra.checks.scene import TOKEN, line_about


@pytest.fixture
def terraform(scene, tmp_path):
    """Puts a `terraform` that runs this script, and nothing else, on PATH."""
    os.environ["PATH"] = str(tmp_path)

    def install(script):
        (tmp_path / "terraform").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "terraform").chmod(0o755)

    return install


def test_it_sets_and_tests_the_url_and_lists_the_switches(scene):
    del os.environ["LINE_CHANNEL_SECRET"], os.environ["GEMINI_API_KEY"]
    status, printed = scene.fanline("setup", scene.url)
    assert (status, scene.line.endpoint) == (0, scene.url)
    assert line_about("webhook reachable", printed).startswith("ok")
    words = " ".join(printed.split())
    for switch in ("Use webhook on", "Webhook redelivery on", "Auto-reply messages off"):
        assert switch in words
    assert (scene.credential_lookups, scene.gemini_requests) == (0, [])


def test_a_repeat_changes_nothing(scene):
    scene.fanline("setup", scene.url)
    status, printed = scene.fanline("setup", scene.url)
    assert (status, scene.line.endpoint) == (0, scene.url)
    assert "already" in line_about("webhook URL", printed)
    assert [request.method for request in scene.line_requests].count("PUT") == 1


def test_it_names_the_url_that_it_replaced_and_a_switch_that_is_off(scene):
    scene.line.endpoint, scene.line.endpoint_active = "https://old.example/hook", False
    _, printed = scene.fanline("setup", scene.url)
    assert "was https://old.example/hook" in printed
    assert "it is OFF" in printed


def test_a_cold_start_is_tried_again(scene):
    scene.webhook_statuses.extend([503, 500])
    status, printed = scene.fanline("setup", scene.url)
    assert status == 0
    assert "attempt 3" in line_about("webhook reachable", printed)


def test_a_first_attempt_that_timed_out_is_reported_although_the_next_passes(scene):
    slow = json_response({"success": False, "statusCode": 0, "reason": "REQUEST_TIMEOUT"})
    handle, answers = scene.line.handle, [slow]
    scene.line.handle = lambda request: (
        answers.pop() if answers and request.path.endswith("/test") else handle(request)
    )
    status, printed = scene.fanline("setup", scene.url)
    line = line_about("webhook reachable", printed)
    assert (status, line[:4]) == (0, "warn")
    assert "REQUEST_TIMEOUT" in line and "keep_webhook_warm" in line


@pytest.mark.parametrize(
    ("answer", "mend"),
    [(401, "line_channel_secret"), (403, "not public"), (404, "No webhook"), (500, "log")],
)
def test_a_failed_test_is_a_failure_although_line_answers_200(scene, answer, mend):
    scene.webhook_statuses.extend([answer] * 3)
    status, printed = scene.fanline("setup", scene.url)
    assert status == 1
    assert mend in line_about("webhook reachable", printed)


def test_a_slow_webhook_is_tested_three_times_and_told_to_stay_warm(scene):
    slow = {"success": False, "statusCode": 0, "reason": "REQUEST_TIMEOUT"}
    scene.line_answers["/webhook/test"] = json_response(slow)
    status, printed = scene.fanline("setup", scene.url)
    assert status == 1
    assert "keep_webhook_warm" in printed
    assert sum(request.path.endswith("/test") for request in scene.line_requests) == 3


@pytest.mark.parametrize(
    "url",
    ["", "http://bot.example", "bot.example", "https://", "https://a b", "https://" + "a" * 493],
)
def test_an_address_that_line_would_refuse_is_not_sent(scene, url):
    status, printed = scene.fanline("setup", url)
    assert (status, scene.line_requests) == (2, [])
    assert "https://" in printed


def test_a_missing_or_wrong_token_is_named(scene):
    scene.line.access_token = "reissued"
    status, printed = scene.fanline("setup", scene.url)
    assert (status, scene.line.endpoint) == (2, "")
    assert "401" in printed and "LINE_CHANNEL_ACCESS_TOKEN" in printed and TOKEN not in printed

    del os.environ["LINE_CHANNEL_ACCESS_TOKEN"]
    status, printed = scene.fanline("setup", scene.url)
    assert status == 2
    assert "LINE_CHANNEL_ACCESS_TOKEN must be set" in printed


def test_line_hanging_up_is_explained(scene):
    scene.line_answers["/endpoint"] = loopback.HANG_UP
    status, printed = scene.fanline("setup", scene.url)
    assert status == 2
    assert "could not be reached" in printed


def test_the_default_is_terraforms_output(scene, terraform):
    terraform(
        f'case "$*" in -chdir=*terraform\\ output*-raw\\ webhook_url) printf {scene.url};; esac'
    )
    assert scene.fanline("setup")[0] == 0
    assert scene.line.endpoint == scene.url


@pytest.mark.parametrize("script", [None, "exit 1", "echo 'Warning: No outputs found'"])
def test_without_an_output_it_asks_for_the_address(scene, terraform, script):
    if script:
        terraform(script)
    status, printed = scene.fanline("setup")
    assert (status, scene.line_requests) == (2, [])
    assert "Give the address" in printed
