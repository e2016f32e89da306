"""The message that is being triaged."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

from shared.arguments import Common
from shared.context import Context
from shared.text import links
from shared.turns import Step

MAX_SHOWN_CHARS = 500
MAX_SHOWN_LINK_CHARS = 120
MAX_NAME_WORDS = 2
"""So few words may be only a name, such as "Costco", in a conversation held in Chinese."""

_CHINESE = re.compile(r"[\u3105-\u312f\u3400-\u9fff]")
# Excludes の, which people in Taiwan use too.
_HIRAGANA = re.compile(r"[\u3041-\u306d\u306f-\u3096]")
_KATAKANA = re.compile(r"[\u30a1-\u30fa]")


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

    def passed_on(
        self, step: Step, context: Context, materials: tuple[str, ...] | None = None
    ) -> Step:
        """The step, with all that its agent should know of the message."""
        given = Common.of(context.step)
        language = _language_of(f"{links.split(self.words)[1]} {links.split(step.request)[1]}")
        if language == "en" and len(self.words.split()) <= MAX_NAME_WORDS:
            language = _language_of(" ".join([self.words, *_said_before(context)]))
        arguments = Common(
            quoted=given.quoted,
            position=given.position,
            words="" if self.words == step.request else self.words,
            language="" if language == context.settings.language else language,
            materials=materials,
            fragments=context.fragment_ids,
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


def _said_before(context: Context) -> list[str]:
    own = (entry for entry in context.conversation.earlier if entry.user == context.turn.user)
    return [entry.said for entry in own]


def _language_of(text: str) -> str:
    """The catalogue has Chinese and English. Whoever writes in neither gets English."""
    if _CHINESE.search(text) and not _is_japanese(text):
        return "zh-TW"
    return "en" if any(character.isalpha() for character in text) else ""


def _is_japanese(text: str) -> bool:
    """Kana alone do not tell, since people in Taiwan write Japanese shops and places in them."""
    characters = "".join(_CHINESE.findall(text))
    if not _fits(characters, "shift_jis"):  # Such as 嗎 and 哪, which Japanese lacks.
        return False
    only_japanese = not _fits(characters, "cp950")  # Such as 気 and 駅.
    return bool(_HIRAGANA.search(text) or (_KATAKANA.search(text) and only_japanese))


def _fits(text: str, encoding: str) -> bool:
    return "?" not in text.encode(encoding, "replace").decode(encoding)
