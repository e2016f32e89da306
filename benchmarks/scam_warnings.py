"""Counts the saved pages that would get a scam warning, which no ordinary page should.

    python -m benchmarks.scam_warnings FOLDER

The folder is laid out as for `benchmarks.extraction`.
"""

import gzip
import json
import statistics
import sys
import time
from pathlib import Path

from shared import evidence
from shared.clients.fetch import Download
from shared.evidence import pages


def main(folder: Path) -> int:
    seconds, warned = [], 0
    for path in sorted(folder.glob("*.html.gz")):
        about = json.loads(path.with_name(path.name.replace(".html.gz", ".json")).read_bytes())
        url, headers = about["url"] or "", {"Content-Type": about["content_type"]}
        download = Download.of(gzip.decompress(path.read_bytes()), url, headers)
        started = time.process_time()
        found = evidence.examine([url], pages.read(download))
        seconds.append(time.process_time() - started)
        warned += found.strong
        if found.signs:
            print(path.name, "WARNED" if found.strong else "weak", *(s.kind for s in found.signs))
    median = statistics.median(seconds) * 1000
    print(f"{warned} of {len(seconds)} pages warned of; median {median:.0f} ms of CPU a page")
    return int(warned > 0)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
