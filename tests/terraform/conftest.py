"""Terraform is slow, so every test of what it deploys shares two mocked applies."""

import pytest

from tests.terraform.inputs import EVERY_VARIABLE, GROWN_MANIFEST, STRAY_FILES
from tests.terraform.workspace import REQUIRED, Workspace


@pytest.fixture(scope="session")
def deployed(tmp_path_factory):
    """The project as it is, in an untidy working copy, given only the three required values."""
    workspace = Workspace(tmp_path_factory.mktemp("deployed"))
    for name in STRAY_FILES:
        (workspace.root / name).parent.mkdir(parents=True, exist_ok=True)
        (workspace.root / name).write_text("not for the cloud")
    return workspace.apply(REQUIRED)


@pytest.fixture(scope="session")
def grown(tmp_path_factory):
    """With agents and a collection added to the manifest alone, and every variable set."""
    return Workspace(tmp_path_factory.mktemp("grown"), GROWN_MANIFEST).apply(EVERY_VARIABLE)
