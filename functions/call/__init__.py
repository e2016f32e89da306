"""Hands out the link to a voice call. The call itself is in `functions/web/call`."""

from functions.web.kinds import HOME, sign_in_url, to_direct_chat
from shared.context import Context
from shared.outcomes import Answer, Button, Card, StepError
from shared.turns import Step


def run(step: Step, context: Context) -> Answer:
    texts, minutes = context.texts, context.settings.call_minutes
    if not minutes:
        raise StepError("call.off")
    if context.turn.in_group:  # Everyone would see a link here.
        text, label = texts("call.from_group"), texts("call.to_direct")
        url = to_direct_chat(context, texts("call.command"))
    else:
        context.meter.check()  # Better to hear of a limit here than after signing in.
        text, label = texts("call.how", minutes=f"{minutes:g}"), texts("call.start")
        url = sign_in_url(context, f"{HOME}call/")
    button = Button(label, url=url, lasting=True)
    return Answer(cards=(Card(texts("call.title"), text, (button,)),))
