"""The message that is being triaged."""

from dataclasses import dataclass, replace
from functools import cached_property

from shared.arguments import Common
from shared.context import Context
from shared.text import links
from shared.turns import Step

MAX_SHOWN_CHARS = 500
MAX_SHOWN_LINK_CHARS = 120


@dataclass(frozen=True)
class Message:
    words: str
    """As the user wrote them, after any fragments that came before."""
    joined: bool = False

    @classmethod
    def of(cls, step: Step, fragments: list[str]) -> "Message":
        return cls("\n".join([*fragments, step.request]), bool(fragments))

    @cached_property
    def links(self) -> list[links.Link]:
        return links.split(self.words)[0]

    @property
    def shown(self) -> str:
        """What triage reads. A long message keeps both ends, where people say what they want."""
        text, half = self._with_short_links, MAX_SHOWN_CHARS // 2
        return f"{text[:half]} […] {text[-half:]}" if self.is_shortened else text

    @property
    def is_shortened(self) -> bool:
        return len(self._with_short_links) > MAX_SHOWN_CHARS

    def with_real_links(self, request: str) -> str:
        for alias, url in self._aliases.items():
            request = request.replace(alias, url)
        return request

    def passed_on(self, step: Step, context: Context) -> Step:
        """The step, with all that its agent should know of the message."""
        given = Common.of(context.step)
        arguments = Common(
            quoted=given.quoted,
            position=given.position,
            words="" if self.words == step.request else self.words,
            language=given.language,
        )
        return replace(arguments.added_to(step), given=context.step.given)

    @cached_property
    def _aliases(self) -> dict[str, str]:
        """A short alias for each long link, which would otherwise use up triage's tokens."""
        long = [link.url for link in self.links if len(link.url) > MAX_SHOWN_LINK_CHARS]
        return {f"https://{links.host(url)}/long-{n}-link": url for n, url in enumerate(long, 1)}

    @cached_property
    def _with_short_links(self) -> str:
        text = self.words
        for alias, url in self._aliases.items():
            text = text.replace(url, alias)
        return text
