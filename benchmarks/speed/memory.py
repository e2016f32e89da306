"""Each function at its full concurrency, with inputs near their limits."""

import io
import random
from collections.abc import Callable

from PIL import Image

from benchmarks.speed.rig import Served
from infra.standins.events import Event, Person
from shared import manifest

RECORDING_BYTES = 19 * 2**20


def peak_shares(served: Served) -> dict[str, float]:
    """Each function's peak memory, over what the manifest gives it."""
    world, photo = served.world, _photo()
    recording = b"\0\0\0\x18ftypM4A " + random.Random(0).randbytes(RECORDING_BYTES)

    def quoting(person: Person) -> Event:
        return person.text("這是什麼？", quote=person.photo(photo)["message"]["id"])

    loads: dict[str, Callable[[Person], Event]] = {
        "chat": lambda person: person.text("台灣最高的山？"),
        "command": lambda person: person.text("/stats"),
        "content": lambda person: person.text(world.link("huge")),
        "vision": lambda person: person.photo(photo),
        "voice": lambda person: person.audio(recording, seconds=3600),
        "location": lambda person: person.text("台北車站附近的拉麵"),
        "weather": lambda person: person.text("台南天氣"),
        "github": lambda person: person.text("@g owner/repo"),
        "planner": lambda person: person.text("/research 離岸風電"),
        "notes": lambda person: person.text("把牛奶加到購物清單"),
        "bookmarks": lambda person: person.text("/search 菜價"),
        "memory": lambda person: person.text("/remember 我吃素"),
        "quote": quoting,
    }
    functions, shares = manifest.functions(), {}
    for name, load in loads.items():
        served.seconds_to_last([load(world.person()) for _ in range(functions[name].concurrency)])
        # Read now: a later load may pass this function more than one instance would take.
        shares[name] = served.megabytes(peak=True)[name] / functions[name].memory_mb
    peaks = served.megabytes(peak=True)
    return {name: shares.get(name, peaks[name] / functions[name].memory_mb) for name in peaks}


def _photo() -> bytes:
    """12 megapixels of noise, which makes a file the size of a phone's."""
    small = Image.frombytes("RGB", (1000, 750), random.Random(0).randbytes(1000 * 750 * 3))
    small.resize((4000, 3000)).save(data := io.BytesIO(), "JPEG", quality=85)
    return data.getvalue()
