"""One contract for the folder and for Google's real client, against a server on loopback."""

import base64
import json
import re
from urllib.parse import unquote

import google_crc32c
import pytest
from google.oauth2.credentials import Credentials

from infra import loopback
from infra.local.folder_bucket import FolderBucket
from infra.loopback import Response, json_response
from shared.clients.storage import CloudBucket
from shared.hosting.probe import attempt
from shared.storage.bucket import new_name
from shared.storage.store import UnavailableError

NAME = new_name("mp3", 2_000_000_000)
DATA = bytes(range(256)) * 4


class CloudStorage:
    """The three calls of Cloud Storage's JSON API that the bot makes."""

    def __init__(self):
        self.objects, self.types, self.failures = {}, {}, []

    def handle(self, request):
        if request.headers.get("authorization") != "Bearer local":
            return self._error(401)
        if (
            request.path == "/storage/v1/b/files"
        ):  # The bot's roles cannot read the bucket's own settings.
            return self._error(403)
        if self.failures:
            return self._error(self.failures.pop())
        if (request.method, request.path) == ("POST", "/upload/storage/v1/b/files/o"):
            return self._upload(request)
        found = re.fullmatch(r"(?:/download)?/storage/v1/b/files/o/(.+)", request.path)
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


@pytest.fixture
def cloud():
    service = CloudStorage()
    with loopback.Server(service.handle) as server:
        yield service, CloudBucket("project", "files", Credentials("local"), server.url)


@pytest.fixture(params=["folder", "cloud"])
def bucket(request, tmp_path):
    if request.param == "folder":
        return FolderBucket(tmp_path / "files")
    return request.getfixturevalue("cloud")[1]


def test_a_file_is_created_once_read_and_deleted(bucket):
    assert bucket.read(NAME) is None
    assert (bucket.create(NAME, DATA), bucket.create(NAME, b"other")) == (True, False)
    assert bucket.read(NAME) == DATA
    for _ in ("present", "absent"):
        bucket.delete(NAME)
        assert bucket.read(NAME) is None


def test_a_passing_fault_is_retried(cloud):
    service, bucket = cloud
    service.failures.append(503)
    assert bucket.create(NAME, DATA) and service.types == {NAME: "audio/mpeg"}


def test_credentials_that_cannot_be_refreshed_are_an_outage():
    with loopback.Server(CloudStorage().handle) as server, pytest.raises(UnavailableError):
        CloudBucket("project", "files", Credentials(None), server.url).read(NAME)


def test_a_missing_role_is_an_outage_that_doctor_can_name(cloud):
    service, bucket = cloud
    service.failures += [403, 403]
    with pytest.raises(UnavailableError) as raised:
        bucket.delete(NAME)
    assert NAME not in str(raised.value)
    assert attempt("right", "files", lambda: bucket.create(NAME, DATA)).status == 403
