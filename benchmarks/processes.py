"""Wall time and peak memory of an `atgarsis` command."""

import os
import subprocess
import sys
import tempfile
import time

import psutil


def environment(home, **settings):
    """No benchmark reads the developer's settings or crawls a real portal."""
    chosen = {"HOME": home, "PORTALS": ""} | settings
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("ATGARSIS_")}
    return inherited | {f"ATGARSIS_{name}": str(value) for name, value in chosen.items()}


def measure(arguments, home, allowed=(0,), **settings):
    """Seconds, and megabytes."""
    command = [sys.executable, "-m", "atgarsis", *map(str, arguments)]
    with tempfile.TemporaryFile() as said:
        started = time.perf_counter()
        process = psutil.Popen(command, env=environment(home, **settings), stdout=subprocess.DEVNULL, stderr=said)
        peak = 0
        while process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.01)
            peak = max(peak, process.memory_info().rss)
        seconds = time.perf_counter() - started
        said.seek(0)
        assert process.wait() in allowed, said.read().decode()
    return seconds, peak / 2**20
