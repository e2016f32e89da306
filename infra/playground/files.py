"""The page's own files, and the sample pages that its examples link to."""

import re
from pathlib import Path

from infra.loopback import Response, json_response

_FOLDER = Path(__file__).parent
_FILE = re.compile(r"/(static|samples)/([a-z-]+\.([a-z]+))")
_TYPES = {
    "html": "text/html; charset=utf-8",
    "css": "text/css; charset=utf-8",
    "js": "text/javascript; charset=utf-8",
    "json": "application/json",
    "svg": "image/svg+xml",
}


def serve(path: str) -> Response:
    named = _FILE.fullmatch(path)
    if not named or named[3] not in _TYPES or not (file := _FOLDER / named[1] / named[2]).is_file():
        return json_response({"error": "There is no such page."}, 404)
    return Response(200, file.read_bytes(), {"Content-Type": _TYPES[named[3]]})
