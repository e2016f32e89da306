"""LINE's webhook signature. The SDK has this too, but takes half a second to import."""

import base64
import hmac


def signature(body: bytes, secret: str) -> str:
    return base64.b64encode(hmac.digest(secret.encode(), body, "sha256")).decode()


def is_signed(body: bytes, given: str, secret: str) -> bool:
    return hmac.compare_digest(signature(body, secret).encode(), given.encode(errors="replace"))
