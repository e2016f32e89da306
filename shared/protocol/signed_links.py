"""Links that sign a user in. They are stored unsigned, and `reply` signs them as it sends.

So a stored turn, a trace or a report never holds a link that works.
"""

import hmac
import json
import re

from shared.protocol.fan_in import LineMessage

MARK = "#sign-in-"
_UNSIGNED = re.compile(rf'https?://[^\s"\\#]+{MARK}[0-9a-f]{{32}}')


def signature(secret: str, url: str, chat: str) -> str:
    """Good for that address and chat only, so having some other link signed gains nothing."""
    return hmac.new(secret.encode(), f"{chat} {url}".encode(), "sha256").hexdigest()[:32]


def signed(messages: list[LineMessage], secret: str, chat: str) -> list[LineMessage]:
    text = _UNSIGNED.sub(lambda m: f"{m[0]}.{signature(secret, m[0], chat)}", json.dumps(messages))
    return list(json.loads(text))
