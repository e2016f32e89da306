"""Whether the settings can be read, and are enough for a bot."""

from collections.abc import Iterator, Mapping

from infra.checks.findings import Finding
from shared.settings import SettingError, Settings, variable_names


def malformed(environment: Mapping[str, str]) -> Iterator[Finding]:
    """Each variable is read alone, so that one run names every bad one."""
    for variable in variable_names():
        try:
            Settings.read({variable: environment.get(variable, "")})
        except SettingError as error:
            yield Finding("FAIL", "settings", str(error), "Mend it in the environment or in .env.")


def check(settings: Settings, with_access: bool = True) -> Iterator[Finding]:
    try:
        settings.require("LINE_CHANNEL_SECRET", "LINE_CHANNEL_ACCESS_TOKEN")
    except SettingError as error:
        yield Finding("FAIL", "settings", str(error), "Copy from the LINE Developers console.")
    else:
        yield Finding("ok", "settings", "all are well formed.")
    if with_access:
        yield from access(len(settings.allow), settings.monthly_budget)


def access(allowed: int, monthly_budget: float | None) -> Iterator[Finding]:
    """Who may use the bot, and at what cost. `allowed` is the length of the allow list."""
    if allowed:
        yield Finding(
            "warn",
            "allow list",
            f"the bot serves only its admins and the {allowed} listed.",
            "Add the user or the group to FANLINE_ALLOW, or empty it.",
        )
    elif monthly_budget is None:
        yield Finding(
            "warn",
            "budget",
            "anyone may use the bot, and nothing limits what they cost in all.",
            "Give FANLINE_MONTHLY_BUDGET (monthly_budget) an amount, or set FANLINE_ALLOW.",
        )
