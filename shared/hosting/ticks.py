"""The scheduler's tick: a request every five minutes to each function that receives `tick`."""

from types import ModuleType

from shared import manifest
from shared.base import logs
from shared.runtime.services import Services

PATH = "/tick"
SECONDS = 300


def handle(services: Services, function: manifest.Function, package: ModuleType) -> None:
    """Run the package's `tick`, if it has one. A failure is not retried: the next tick is near."""
    seconds = function.deadline_seconds
    deadline = services.clock.now() + seconds
    try:
        # Anyone can call a public function, so there a tick does no work.
        if hasattr(package, "tick") and function.name in manifest.subscribers():
            services.clock.within(seconds, lambda: package.tick(services, deadline))
        warm(services, function)
    except Exception as error:
        logs.error("tick failed", error)


def warm(services: Services, function: manifest.Function) -> None:
    """Load the SDKs that the function's next message would wait for."""
    if "store" in function.rights:
        import shared.hosting.worker  # noqa: F401

        _ = services.store
    if "model" in function.rights:
        _ = services.gemini
    if function.publishes:
        _ = services.publisher
    if "delay" in function.rights:
        _ = services.scheduler
    if function.name == manifest.REPLY:
        _ = services.line
