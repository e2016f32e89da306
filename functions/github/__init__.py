"""A digest of a repository's recent issues."""

from dataclasses import replace
from datetime import timedelta

from functions.github.api import GitHub, Issue
from shared import routing, subject
from shared.arguments import Common
from shared.context import Context
from shared.outcomes import Answer, Delegate, Material, Outcome, Source, StepError
from shared.prompts import Prompt, Said, data, instructions
from shared.text import repositories
from shared.text.truncation import clip
from shared.turns import Step

RECENT_DAYS = 7
MAX_REPOSITORIES = 5
LINKED_ISSUES = 10
TASK = """
Write a digest of these GitHub issues: one sentence on the overall picture, then a few themes, each
with its issue numbers. Put what looks urgent first.
"""


def run(step: Step, context: Context) -> Outcome:
    linked = (link.url for each in subject.named(context) for link in each.links)
    named = repositories.named(step.request) or repositories.named(" ".join(linked))
    if len(named) > MAX_REPOSITORIES:
        raise StepError("github.too_many", limit=MAX_REPOSITORIES)
    mistyped = not named and step.request and Common.of(step).command
    wanted = named or context.settings.github_repos
    if mistyped or not wanted:
        raise StepError("github.usage")
    if len(wanted) == 1:
        return _digest(wanted[0], context)
    return Delegate(routing.numbered([Step("", "github", _link(r), label=r) for r in wanted]))


def _link(repository: str) -> str:
    """The name as a link, so that even one such as `ci/cd` is read as a repository."""
    return f"github.com/{repository}"


def _digest(repository: str, context: Context) -> Answer:
    turn, texts = context.turn, context.texts
    trusted = turn.user in context.settings.admins and not turn.in_group
    since = context.local_time() - timedelta(RECENT_DAYS)
    issues, more = GitHub(context.settings, private_too=trusted).issues(repository, since)
    if not issues:
        key = "github.only_pull_requests" if more else "github.no_issues"
        return Answer(texts(key, days=RECENT_DAYS), title=repository)
    listing = "\n\n".join(map(_described, issues))
    system = instructions(context.settings, TASK, context.local_time())
    generated = context.generate(Prompt(system, [Said([data(repository, listing)])]))
    note = texts("github.latest" if more else "github.count", count=len(issues), days=RECENT_DAYS)
    return replace(
        context.answer(generated, note),
        title=repository,
        sources=tuple(
            Source(f"#{i.number} {i.title}", i.url) for i in issues[:LINKED_ISSUES] if i.url
        ),
        material=Material("text", f"Issues of {repository}", listing),
    )


def _described(issue: Issue) -> str:
    facts = ", ".join([issue.state, f"opened {issue.created}", *issue.labels])
    return f"#{issue.number} {issue.title} ({facts})\n{clip(issue.body, 250)}"
