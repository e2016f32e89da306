"""A button that opens the Cofacts bot in LINE with the text typed in. The user sends it, not we."""

from urllib.parse import quote

from shared.outcomes import Button, Card
from shared.texts import Texts

ADDRESS = "https://line.me/R/oaMessage/%40cofacts/?"
MAX_ADDRESS_CHARS = 1000
"""LINE's limit. A Chinese character takes nine once it is percent-encoded."""


def card(text: str, texts: Texts) -> Card:
    kept = text[:MAX_ADDRESS_CHARS]
    while len(url := ADDRESS + quote(kept, safe="")) > MAX_ADDRESS_CHARS:
        kept = kept[:-1]
    words = [texts("check.cofacts_text"), *[texts("check.cofacts_cut")] * (kept != text)]
    button = Button(texts("button.cofacts"), url=url)
    return Card(texts("check.cofacts"), "\n".join(words), (button,))
