"""One contract for the folder and for Google's real client, against a server on loopback."""

import pytest
from google.oauth2.credentials import Credentials

from infra import loopback
from infra.local.folder_bucket import FolderBucket
from shared.clients.storage import CloudBucket
from shared.hosting.probe import attempt
from shared.storage.bucket import mark_of, new_name
from shared.storage.store import UnavailableError
from tests.support.cloud_storage import CloudStorage

NAME = new_name("mp3", 2_000_000_000)
DATA = bytes(range(256)) * 4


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
    assert bucket.create(mark := mark_of("U1", 1.5), b"") and bucket.marks() == [mark]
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
