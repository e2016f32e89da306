"""Pictures: making one, changing one, or marking things on a photo."""

from dataclasses import dataclass, replace

from functions.draw import making, marking, pictures, reading
from shared.arguments import Common
from shared.context import Context
from shared.outcomes import Answer, Button, Delegate, Outcome
from shared.turns import Step


@dataclass(frozen=True)
class DrawArguments(Common):
    afresh: bool = False
    """A new picture is wanted, whatever the conversation holds."""


def run(step: Step, context: Context) -> Outcome:
    texts, given = context.texts, DrawArguments.of(step)
    if not context.settings.public_url:
        return Answer(texts("draw.off"))
    if not step.request:
        example = _button(texts("button.draw_example"), texts("draw.example"), context)
        return Answer(texts("draw.usage"), buttons=(example,))
    at_hand = [] if given.afresh else pictures.at_hand(context)
    wish = reading.wish(at_hand, context)
    if wish.action == "chart":  # The image model would make its figures up.
        charting = replace(step, id="1", agent="content", after=())
        return Delegate((Common("chart").added_to(charting),))
    if wish.action == "other" and not given.command:
        return context.hand_back()
    if wish.action in ("make", "other"):
        again = _button(texts("button.draw_again"), step.request, context)
        return making.picture(wish, [], context, again)
    chosen = [each for number, each in enumerate(at_hand, 1) if number in wish.pictures]
    chosen = chosen or [each for each in at_hand if each.source is at_hand[0].source]
    if not chosen:
        return Answer(
            texts("draw.no_picture_in_group" if context.turn.in_group else "draw.no_picture")
        )
    if wish.action == "mark":
        return marking.marked(chosen, context)
    return making.picture(wish, chosen, context)


def _button(label: str, request: str, context: Context) -> Button:
    language = Common.of(context.step).language
    arguments = DrawArguments("draw", language=language, afresh=True).stored()
    return Button(label, (Step("1", context.step.agent, request, arguments, label=request[:40]),))
