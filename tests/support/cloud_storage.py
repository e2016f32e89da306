"""Cloud Storage on loopback, for Google's real client."""

import base64
import json
import re
from urllib.parse import unquote

import google_crc32c

from infra.loopback import Response, json_response


class CloudStorage:
    """The four calls of Cloud Storage's JSON API that the bot makes."""

    def __init__(self, bucket: str = "files", token: str | None = "Bearer local") -> None:
        self.path, self.token = f"/storage/v1/b/{bucket}", token
        self.objects, self.types, self.failures = {}, {}, []

    def handle(self, request):
        if request.headers.get("authorization") != self.token:
            return self._error(401)
        if request.path == self.path:  # The bot's roles cannot read the bucket's own settings.
            return self._error(403)
        if self.failures:
            return self._error(self.failures.pop())
        if (request.method, request.path) == ("POST", f"/upload{self.path}/o"):
            return self._upload(request)
        if (request.method, request.path) == ("GET", f"{self.path}/o"):
            names = sorted(n for n in self.objects if n.startswith(request.query.get("prefix", "")))
            return json_response({"items": [{"name": name} for name in names]})
        found = re.fullmatch(rf"(?:/download)?{self.path}/o/(.+)", request.path)
        if not found or (name := unquote(found[1])) not in self.objects:
            return self._error(404)
        if request.method == "DELETE":
            del self.objects[name]
            return Response(204)
        data = self.objects[name]
        return Response(200, data, {"x-goog-hash": f"crc32c={self._checksum(data)}"})

    def _upload(self, request):
        boundary = re.search(r'boundary="(.+)"', request.headers["content-type"])[1]
        parts = request.body.split(f"--{boundary}".encode())[1:3]
        (_, fields), (head, data) = (part[:-2].split(b"\r\n\r\n", 1) for part in parts)
        name = json.loads(fields)["name"]
        if name in self.objects and request.query.get("ifGenerationMatch") == "0":
            return self._error(412)
        self.objects[name], self.types[name] = data, head.decode().partition(": ")[2]
        return json_response({"name": name, "generation": "1", "crc32c": self._checksum(data)})

    def _checksum(self, data):
        return base64.b64encode(google_crc32c.value(data).to_bytes(4, "big")).decode()

    def _error(self, status):
        return json_response({"error": {"code": status, "message": "Refused."}}, status)
