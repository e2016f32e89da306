"""From a stored send to the at most five messages of one call."""

from functions.reply import flex, limits, units
from functions.reply.plain import words
from shared.protocol.fan_in import LineMessage, Postback, TurnRecord, show_data
from shared.texts import Texts


def first_page(record: TurnRecord, number: int, texts: Texts) -> list[LineMessage]:
    """What does not fit goes behind a "more" button. The result never varies for a stored send."""
    send = record.sends[number]
    messages, footer, buttons = list(send.messages), send.footer, send.footer_buttons
    if len(messages) + bool(buttons) > limits.MESSAGES:
        shown = limits.MESSAGES - 1
        more = Postback(texts("button.more"), show_data(record.turn.id, number, shown))
        footer = "\n".join(filter(None, [texts("reply.more"), footer]))
        messages, buttons = messages[:shown], (more, *buttons)
    if buttons:
        actions = [flex.postback(button.label, button.data) for button in buttons]
        card = flex.cards([flex.bubble(text=footer, actions=actions)], footer)[0]
        if send.plain or not limits.fits(card):
            card = {"type": "text", "text": units.shortened(words(card), limits.TEXT)}
        messages.append(card)
    if not send.plain:
        if send.quick:
            items = [{"type": "action", "action": action} for action in send.quick]
            messages[-1] = {**messages[-1], "quickReply": {"items": items}}
        if record.turn.quote_token and messages[0]["type"] == "text":
            messages[0] = {**messages[0], "quoteToken": record.turn.quote_token}
    return messages
