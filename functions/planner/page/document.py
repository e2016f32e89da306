"""Answers as an HTML page. The template escapes all that it is given."""

from datetime import timedelta
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from functions.planner.page import markup
from shared.arguments import Common
from shared.context import Context
from shared.outcomes import Answer
from shared.storage.bucket import KEPT_SECONDS
from shared.text import links

_environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
_environment.filters |= {
    "markdown": markup.from_markdown,
    "plain": markup.from_text,
    "host": links.host,
}
_environment.tests["web"] = markup.is_web_address
_TEMPLATE = _environment.from_string(Path(__file__).with_name("page.html").read_text("utf-8"))


def html(kind: str, title: str, answers: list[Answer], context: Context) -> str:
    today = context.local_time().date()
    until = today + timedelta(seconds=KEPT_SECONDS)
    return _TEMPLATE.render(
        kind=kind,
        title=title,
        answers=answers,
        texts=context.texts,
        language=Common.of(context.step).language or context.settings.language,
        today=today,
        footer=context.texts("planner.page_footer", name=context.settings.bot_name, until=until),
    )
