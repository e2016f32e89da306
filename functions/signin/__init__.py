"""Hands out the link to a user's own page. Blocking the bot ends their sign-ins."""

import re

from functions.web.kinds import HOME, end_sign_ins, sign_in_url, to_direct_chat
from shared import members
from shared.arguments import Common
from shared.context import Context
from shared.outcomes import NOTHING, Answer, Button, Card, StepError
from shared.text.folding import plain
from shared.turns import Step


def run(step: Step, context: Context) -> Answer:
    turn, texts = context.turn, context.texts
    if Common.of(step).command == "left":
        if not turn.in_group:
            end_sign_ins(context.services, turn.user, turn.at)
        return NOTHING
    named = re.search(r"\b[CR][0-9a-f]{32}\b", plain(step.request))
    group = turn.chat if turn.in_group else named[0] if named else ""
    if not context.settings.allows(turn.user, group or turn.chat):
        raise StepError("notice.not_allowed", id=turn.chat)
    if turn.in_group:
        # Everyone would see a link here. LINE's signature proves who sends the code in private.
        url = to_direct_chat(context, f"/my {group}")
        how = texts("signin.from_group", words=f"/my {group}")
        return _card(texts("signin.group_title"), how, texts("signin.to_direct"), url)
    if group and not members.is_member(context.settings, group, turn.user):
        raise StepError("web.not_member")
    url = sign_in_url(context, f"{HOME}{group}/" if group else HOME)
    title = texts("signin.group_title" if group else "signin.title")
    return _card(title, texts("signin.once"), texts("signin.open"), url)


def _card(title: str, text: str, label: str, url: str) -> Answer:
    return Answer(cards=(Card(title, text, (Button(label, url=url, lasting=True),)),))
