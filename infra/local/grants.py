"""Holds a local function to its manifest entry, as IAM holds a deployed one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import partial
from typing import NoReturn

from shared import manifest
from shared.protocol.queue import Publisher, QueueMessage, Scheduler, topics_of
from shared.runtime.rights import RIGHTS
from shared.runtime.services import Services
from shared.settings import Settings
from shared.storage.bucket import Bucket


def environment_of(function: manifest.Function, environment: Mapping[str, str]) -> dict[str, str]:
    """Without the secrets that Terraform would not mount for it."""
    secrets = {each.metadata["variable"] for each in fields(Settings) if not each.repr}
    secrets |= {secret for each in manifest.functions().values() for secret in each.secrets}
    given = {*function.secrets, *(["GEMINI_API_KEY"] if "model" in function.rights else [])}
    return {name: value for name, value in environment.items() if name not in secrets - given}


def restricted(services: Services, function: manifest.Function) -> Services:
    """The same clients, except that using one without its right raises PermissionError."""
    queue = _RestrictedQueue(services, function)
    instead: dict[str, Callable[[], object]] = {"publisher": queue.publisher}
    for name, right in RIGHTS.items():
        if name in function.rights:
            instead[right.client] = partial(getattr, services, right.client)
        instead.setdefault(right.client, partial(_refuse, function.name, name, "rights"))
    if "read_files" in function.rights and "files" not in function.rights:
        instead["bucket"] = lambda: _ReadOnlyBucket(services.bucket, function.name)
    if "delay" in function.rights:
        instead["scheduler"] = queue.scheduler
    return Services(services.settings, services.clock, **instead)


@dataclass(frozen=True)
class _RestrictedQueue:
    services: Services
    function: manifest.Function

    def publisher(self) -> Publisher:
        _ = self.services.publisher  # Built now, so that warming a function builds it.
        return self

    def scheduler(self) -> Scheduler:
        return self

    def publish(self, parcels: Sequence[QueueMessage]) -> None:
        for function in {each.function for each in parcels} & manifest.functions().keys():
            self.check(function)
        self.services.publisher.publish(parcels)

    def check(self, function: str) -> None:
        if function not in topics_of(self.function):
            _refuse(self.function.name, function, "publishes")

    def schedule(self, parcel: QueueMessage, at: float, name: str) -> None:
        # Cloud Tasks may publish only to the functions that themselves have the right.
        target = manifest.functions().get(parcel.function)
        if target and "delay" not in target.rights:
            _refuse(target.name, "delay", "rights")
        self.services.scheduler.schedule(parcel, at, name)


@dataclass(frozen=True)
class _ReadOnlyBucket:
    bucket: Bucket
    function: str

    def read(self, name: str) -> bytes | None:
        return self.bucket.read(name)

    def marks(self) -> list[str]:
        return self.bucket.marks()

    def create(self, name: str, data: bytes) -> bool:
        _refuse(self.function, "files", "rights")

    def delete(self, name: str) -> None:
        _refuse(self.function, "files", "rights")


def _refuse(function: str, needed: str, field: str) -> NoReturn:
    raise PermissionError(
        f'The "{function}" entry of manifest.json needs "{needed}" in its "{field}".'
    )
