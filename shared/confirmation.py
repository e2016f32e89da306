"""Asking before something is deleted in bulk."""

from shared import routing
from shared.context import Context
from shared.outcomes import Button, Card
from shared.turns import Step

EXPIRES_SECONDS = 5 * 60


def card(context: Context, question: str, label: str, step: Step) -> Card:
    """`step` runs if the person who asked confirms in time, and has not cancelled."""

    def button(text: str, action: Step) -> Button:
        return Button(
            text,
            (action,),
            only_for=context.turn.user,
            choice=context.key,
            expires_at=context.services.clock.now() + EXPIRES_SECONDS,
        )

    cancel = button(context.texts("button.cancel"), routing.notice("nothing_deleted"))
    note = context.texts("notice.confirm_within", minutes=EXPIRES_SECONDS // 60)
    return Card(question, note, (button(label, step), cancel))
