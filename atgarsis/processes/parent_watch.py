"""A part of `up` ends when `up` does, even by kill -9: its standard input is a pipe that only `up` holds open."""

import os
import signal
import threading
import time

MARK = "ATGARSIS_PART_OF_UP"
SECONDS_TO_STOP = 20


def follow_parent() -> None:
    if os.environ.pop(MARK, None):
        threading.Thread(target=_stop_at_end_of_input, daemon=True).start()


def _stop_at_end_of_input() -> None:
    os.read(0, 1)
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(SECONDS_TO_STOP)
    os._exit(1)
