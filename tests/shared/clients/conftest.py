"""The clients on Vertex AI are tested in the same scene as `doctor`."""

from tests.infra.checks.conftest import scene  # noqa: F401
