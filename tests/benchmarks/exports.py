"""CPU time and peak memory of exports and a report, each in its own process: `python -m tests.benchmarks.exports N`."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from atgarsis.wiring import now
from store.database import connect
from store.schema import migrate
from store.server import PrivateServer
from tests.benchmarks import archive

COMMANDS = [
    *(["export", kind] for kind in ("companies", "articles", "trend", "monthly", "sentences")),
    ["export", "sentences", "--format", "xlsx"],
    ["report", archive.COMPANIES[0].name],
]


def measure(command, home):
    """The process's CPU seconds, and its largest size in megabytes."""
    arguments = [sys.executable, "-m", "atgarsis", *command, "--tool", "hashes", "-o", home / "written"]
    process = psutil.Popen(arguments, env=os.environ | {"ATGARSIS_HOME": str(home)}, stderr=subprocess.DEVNULL)
    peak = seconds = 0
    while process.status() != psutil.STATUS_ZOMBIE:
        peak, seconds = max(peak, process.memory_info().rss), sum(process.cpu_times()[:2])
        time.sleep(0.05)
    assert process.wait() == 0
    return seconds, peak / 2**20


def main(articles):
    with tempfile.TemporaryDirectory() as folder, PrivateServer(home := Path(folder)).running() as url:
        with connect(url) as conn:
            migrate(conn)
            archive.build(conn, articles, archive.Hashes("hashes", "1"), now())
        print(f"| {articles:,} articles, 500 companies | file, MB | CPU, s | peak memory, MB |\n|---|---|---|---|")
        for command in COMMANDS:
            seconds, peak = measure(command, home)
            size = (home / "written").stat().st_size / 2**20
            print(f"| `{' '.join(command)}` | {size:.2f} | {seconds:.1f} | {peak:.0f} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100_000)
