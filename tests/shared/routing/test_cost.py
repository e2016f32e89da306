"""The webhook has two seconds, cold start included, and routing runs inside them."""

import subprocess
import sys
import time

import pytest

from shared import routing

PIECES = [
    *["a", "a.", "a-", "a/", "1", "1.", "台.", " ", "\u200b", "(", "「", '"', "@", "ﷺ", "請", "嗎"],
    *["www.", "http://", "https://a.", "a.com/", "a.com/(", "a.com/)=", "a.com/(=", "a.com/x幫我="],
    *[
        "?a=b",
        "[短",
        "附近",
        "和",
        "天氣和",
        "然後",
        "add to ",
        "加到",
        "issue a/b ",
        "est ",
        "三天",
    ],
]


@pytest.mark.parametrize("piece", PIECES, ids=ascii)
def test_hostile_text_takes_no_longer_than_its_length(piece):
    """In processor time, which a busy machine does not stretch. Backtracking would take minutes."""
    for opening in ("", "/", "https://example.com/", "記住我"):
        for length in (280, 10_000):
            text = opening + piece * (length // len(piece)) + "台"
            started = time.process_time()
            assert routing.message_steps(text)
            assert time.process_time() - started < 2


def test_routing_imports_only_the_standard_library():
    script = (
        "import sys; before = set(sys.modules); import shared.routing;"
        "print(*{m.split('.')[0] for m in set(sys.modules) - before} - sys.stdlib_module_names)"
    )
    imported = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    # Python leaves its own build data, which zoneinfo reads, out of `stdlib_module_names`.
    names = [name for name in imported.stdout.split() if not name.startswith(b"_sysconfigdata")]
    assert names == [b"shared"]
