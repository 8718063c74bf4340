"""Wall time and peak memory of an `atgarsis` command."""

import os
import subprocess
import sys
import tempfile
import time


def environment(home, **settings):
    """No benchmark reads the developer's settings or crawls a real portal."""
    chosen = {"HOME": home, "PORTALS": ""} | settings
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("ATGARSIS_")}
    return inherited | {f"ATGARSIS_{name}": str(value) for name, value in chosen.items()}


def measure(arguments, home, allowed=(0,), **settings):
    """Seconds, and the megabytes of its largest process."""
    command = [sys.executable, "-m", "atgarsis", *map(str, arguments)]
    with tempfile.TemporaryFile() as said:
        started = time.perf_counter()
        process = subprocess.Popen(command, env=environment(home, **settings), stdout=subprocess.DEVNULL, stderr=said)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        said.seek(0)
        assert os.waitstatus_to_exitcode(status) in allowed, said.read().decode()
    return seconds, usage.ru_maxrss / 1024
