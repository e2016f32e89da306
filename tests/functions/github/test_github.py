"""Digests of a repository's issues, through the front door."""

import pytest

from infra.loopback import HANG_UP, Response, json_response
from infra.standins.events import new_id
from infra.standins.wordlists import plans
from tests.conftest import ADMIN
from tests.support.github import issue, pull_request
from tests.support.model import handing_over

pytestmark = pytest.mark.bot(to="chat")

USED_UP = {"x_ratelimit_remaining": "0"}


def test_a_digest_pages_through_recent_issues_and_skips_pull_requests(bot, github):
    odd = issue(2, state="closed", body=None, labels=["bug", {"name": "urgent"}])
    items = [issue(200), *map(pull_request, range(199, 80, -1)), odd, issue(1, days_ago=30)]
    name = github.repository(items)
    bot.model.will("兩個問題")
    reply = bot.say(bot.person(), f"@g {name}")

    assert reply.text.startswith(f"{name}\n\n兩個問題\n\n")
    assert reply.text.endswith(bot.texts("github.count", count=2, days=7))
    assert reply.links == [f"https://github.com/o/r/issues/{n}" for n in (200, 2)]
    assert github.pages_read == [1, 2]
    assert "bug, urgent" in bot.model.sent()
    assert "Patch" not in bot.model.sent()


@pytest.mark.parametrize(
    "typed",
    [
        "＠Ｇ\u3000{}。",
        "@g https://github.com/{}.git",
        "/github github.com/{0}/issues {0}",
        "{} 最近有什麼 issue？",
        "幫我看https://github.com/{}最近的issues",
    ],
)
def test_a_repository_however_it_is_named(bot, github, typed):
    name = github.repository([issue(7)])
    text = typed.format(name)
    bot.model.triage_otherwise = handing_over("github")
    bot.model.will("一個問題")
    assert [step.agent for step in plans.route(text)] == ["github"]
    assert "#7 Trouble 7." in bot.say(bot.person(), text).text
    assert len(bot.model.calls) == 1


def test_alone_it_digests_the_configured_repositories(staged, github):
    busy, quiet = github.repository([issue(7)]), github.repository([])
    bot = staged(FANLINE_GITHUB_REPOS=f"{busy},{quiet},owner/missing")
    bot.model.will("一個問題")
    text = bot.say(bot.person(), "@g").text
    assert "#7 Trouble 7." in text
    assert f"{quiet}\n\n{bot.texts('github.no_issues', days=7)}" in text
    assert bot.texts("github.not_found", repository="owner/missing") in text


@pytest.mark.parametrize("text", ["@g", "@g cpython", "@g ../../user"])
def test_with_no_repository_it_explains(bot, text):
    assert bot.texts("github.usage") in bot.say(bot.person(), text).text


def test_too_many_repositories_are_refused(bot):
    text = bot.say(bot.person(), "@g " + " ".join(f"owner/r{n}" for n in range(6))).text
    assert bot.texts("github.too_many", limit=5) in text


@pytest.mark.parametrize(("failures", "count"), [({}, 150), ({2: Response(502)}, 100)])
def test_a_digest_of_only_the_newest_says_so(bot, github, failures, count):
    bot.model.will("一些問題")
    name = github.repository([issue(n) for n in range(400, 0, -1)], failures=failures)
    text = bot.say(bot.person(), f"@g {name}").text
    assert bot.texts("github.latest", count=count, days=7) in text
    assert github.pages_read == [1, 2]


@pytest.mark.parametrize(("count", "key"), [(3, "no_issues"), (301, "only_pull_requests")])
def test_no_issues_costs_no_model_call(bot, github, count, key):
    name = github.repository([pull_request(n) for n in range(count)])
    assert bot.texts(f"github.{key}", days=7) in bot.say(bot.person(), f"@g {name}").text
    assert bot.model.calls == []


@pytest.mark.parametrize(
    ("response", "key", "minutes"),
    [
        (json_response({}, 429, retry_after="600"), "rate_limited", 10),
        (json_response({}, 403, retry_after="61"), "rate_limited", 2),
        (json_response({}, 403, **USED_UP, x_ratelimit_reset="1"), "rate_limited", 1),
        (json_response({"message": "A secondary rate limit"}, 403), "rate_limited", 1),
        (json_response({}, 401), "bad_token", 0),
        (Response(500), "unavailable", 0),
        (Response(200, b"<html>"), "unavailable", 0),
        (HANG_UP, "unavailable", 0),
    ],
)
def test_a_refusal_is_explained(bot, github, response, key, minutes):
    name = github.repository([issue(1)], failures={1: response})
    text = bot.say(bot.person(), f"@g {name}").text
    assert bot.texts(f"github.{key}", minutes=minutes) in text


def test_a_private_repository_is_for_admins_in_direct_chats(bot, github, web):
    bot.model.will("一些問題")
    name = github.repository([issue(7)], private=True)
    renamed = f"{name}-old"
    for tail in ("", "/issues"):
        moved = Response(301, headers={"Location": f"{web.url}/repos/{name}{tail}"})
        web.serve(moved, f"/repos/{renamed}{tail}")
    for person in (bot.person(), bot.person(ADMIN, new_id("C"))):
        for asked in (name, renamed):
            text = bot.say(person, f"@g {asked}").text
            assert bot.texts("github.not_found", repository=asked) in text
    assert github.pages_read == []
    assert "#7 Trouble 7." in bot.say(bot.person(ADMIN), f"@g {renamed}").text


def test_the_token_is_withheld_when_github_will_not_say_what_is_private(bot, github, web):
    name = github.repository([issue(7)], private=True)
    web.serve(Response(500), f"/repos/{name}")
    text = bot.say(bot.person(), f"@g {name}").text
    assert bot.texts("github.not_found", repository=name) in text
