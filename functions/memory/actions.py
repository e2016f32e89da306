"""What can be done with a user's facts, whether a command or plain words asked for it."""

from dataclasses import dataclass
from datetime import datetime

from shared import confirmation
from shared.arguments import Common
from shared.context import Context
from shared.outcomes import Answer, Button, Card, StepError
from shared.storage.facts import MAX_FACTS, Fact, Facts
from shared.turns import Step


@dataclass(frozen=True)
class Confirmed(Common):
    user: str = ""
    """Whose data the button was made to erase."""


def facts_of(context: Context) -> Facts:
    if context.lasting.facts is None:
        raise StepError("memory.direct_only")
    return context.lasting.facts


def change(context: Context, added: list[str], removed: list[Fact]) -> Answer:
    """Store new facts and delete old ones, and say exactly what was done."""
    facts, texts, turn = facts_of(context), context.texts, context.turn
    new = [Fact(text, turn.at, turn.messages, context.key) for text in _tidied(added)]
    lines = [texts("memory.remembered", fact=fact.text) for fact in new]
    if len(removed) > len(new) + 1:  # Deleting in bulk asks first.
        if new:
            facts.add(new)
        lines += [texts("memory.about_to_drop"), *(f"• {fact.text}" for fact in removed)]
        question, delete = texts("memory.confirm_drop", count=len(removed)), texts("button.delete")
        card = confirmation.card(context, question, delete, _dropping(removed, context))
        return Answer("\n".join(lines), cards=(card,))
    if new:
        facts.add(new, replacing={fact.id for fact in removed})
    else:
        facts.remove(lambda fact: fact in removed)
    lines += [texts("memory.forgot", fact=fact.text) for fact in removed]
    return Answer("\n".join(lines))


def show(context: Context) -> Answer:
    texts, profile = context.texts, facts_of(context).profile()
    state = texts("memory.is_on" if profile.learning else "memory.is_off")
    if not profile.facts:
        return Answer(texts("memory.none"), notes=(state,))
    cards = tuple(
        Card(
            fact.text,
            buttons=(Button(texts("button.delete"), (_dropping([fact], context),)),),
            credit=f"{datetime.fromtimestamp(fact.at, context.settings.zone):%Y-%m-%d}",
        )
        for fact in profile.facts
    )
    title = texts("memory.title", count=len(cards), limit=MAX_FACTS)
    return Answer(title, notes=(state,), cards=cards)


def set_learning(context: Context, learning: bool) -> Answer:
    facts_of(context).set_learning(learning, context.turn.at)
    return Answer(context.texts("memory.turned_on" if learning else "memory.turned_off"))


def confirm_forgetting(context: Context) -> Answer:
    texts, user = context.texts, context.turn.user
    if not user:
        raise StepError("memory.direct_only")
    erase = Step("1", context.step.agent, args=Confirmed("erase", user=user).stored())
    card = confirmation.card(context, texts("forget.confirm"), texts("button.forget"), erase)
    return Answer(texts("forget.explain"), cards=(card,))


def _dropping(facts: list[Fact], context: Context) -> Step:
    return Step("1", context.step.agent, " ".join(f.id for f in facts), Common("drop").stored())


def _tidied(texts: list[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, (" ".join(text.split()) for text in texts))))
