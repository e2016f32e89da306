"""Keeps other web pages out. The playground can spend a Gemini key and read what was sent."""

from infra.loopback import HOST, Request

API_HEADER = "x-fanline-playground"
"""No form, link or image can send it, and neither does the bot when it fetches a link."""

SAFETY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' blob:; media-src 'self' blob:; object-src 'none'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


def refusal(request: Request, port: int) -> str:
    """Why the request is refused, or nothing."""
    host = request.headers.get("host", "").lower()
    suffixes = (f":{port}", "") if port == 80 else (f":{port}",)
    # Any other name could be one that an attacker's DNS points at this machine.
    if host not in {name + suffix for name in (HOST, "localhost") for suffix in suffixes}:
        return f"The playground answers only at http://{HOST}:{port} and http://localhost:{port}."
    if request.headers.get("origin", f"http://{host}") != f"http://{host}":
        return "The playground answers only its own page."
    if request.path.startswith("/api/") and API_HEADER not in request.headers:
        return "The playground's API answers only its own page."
    return ""
