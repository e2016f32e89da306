"""Which of the catalogue's languages a user gets, and keeping it through steps and taps."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar, cast

from shared.arguments import Common
from shared.outcomes import Answer, Button, Delegate, Outcome
from shared.routing import commands
from shared.text import links
from shared.turns import Plan, Step

T = TypeVar("T", bound=Outcome)
MAX_NAME_WORDS = 2
"""So few words may be only a name, such as "Costco", in a conversation held in Chinese."""
_CHINESE = re.compile(r"[\u3105-\u312f\u3400-\u9fff]")
# Excludes の, which people in Taiwan use too.
_HIRAGANA = re.compile(r"[\u3041-\u306d\u306f-\u3096]")
_KATAKANA = re.compile(r"[\u30a1-\u30fa]")


def told(step: Step, text: str, earlier: Sequence[str], default: str) -> Step:
    """The step for a message, with its sender's language. `earlier` is what else they have said."""
    parsed = commands.parse(text)
    said = [each for each in earlier if not each.startswith("[") and not commands.parse(each)]
    # What follows a command is often forwarded or a name, so it counts least.
    is_words = not (parsed or text.startswith("[")) and any(map(str.isalpha, links.split(text)[1]))
    messages = [*said, text] if is_words else [parsed[1] if parsed else "", *said]
    language = _of(messages, trusting=is_words)
    if not language or language == (Common.of(step).language or default):
        return step
    return Common(language=language).added_to(step)


def _of(messages: Sequence[str], trusting: bool) -> str:
    """The latest message that tells decides. Whoever does not write Chinese gets English."""
    guess = ""
    for message in reversed(messages):
        words = links.split(message[:1000])[1]
        if _CHINESE.search(words) and not _is_japanese(words):
            return "zh-TW"
        if any(map(str.isalpha, words)):
            if sum(each.strip(".,!?'").isalnum() for each in words.split()) > MAX_NAME_WORDS or any(
                c.isalpha() and not c.isascii() for c in words
            ):
                return "en"
            guess = "en" * trusting
    return guess


def _is_japanese(text: str) -> bool:
    """Kana alone do not tell, since people in Taiwan write Japanese shops and places in them."""
    characters, hiragana = _CHINESE.findall(text), _HIRAGANA.findall(text)

    def only_in(encoding: str, *others: str) -> bool:
        """As 気 is only in Japanese, and 嗎 only in Chinese."""
        found = (each for each in characters if each.encode(encoding, "ignore"))
        return any(not any(each.encode(other, "ignore") for other in others) for each in found)

    if only_in("cp950", "shift_jis") or only_in("gb2312", "shift_jis"):
        return bool(hiragana) and (
            only_in("shift_jis", "cp950", "gb2312") or len(hiragana) > len(characters)
        )
    return bool(hiragana or (_KATAKANA.search(text) and only_in("shift_jis", "cp950")))


def passed_on(step: Step, outcome: T) -> T:
    """The outcome, with the step's language given to every step that it can start."""
    language = Common.of(step).language
    return cast(T, _in_language(outcome, language)) if language else outcome


def _in_language(outcome: Outcome, language: str) -> Outcome:
    def passed(steps: Plan) -> Plan:
        given = Common(language=language).stored()
        return tuple(replace(each, args={**given, **each.args}) for each in steps)

    def buttons(offered: tuple[Button, ...]) -> tuple[Button, ...]:
        return tuple(replace(each, steps=passed(each.steps)) for each in offered)

    if isinstance(outcome, Delegate):
        return replace(outcome, steps=passed(outcome.steps))
    if not isinstance(outcome, Answer):
        return outcome
    cards = tuple(replace(each, buttons=buttons(each.buttons)) for each in outcome.cards)
    return replace(outcome, buttons=buttons(outcome.buttons), cards=cards)
