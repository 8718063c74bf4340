"""`atgarsis up`: the worker and the dashboard as child processes, each started again if it dies."""

import logging
import os
import socket
import subprocess
import sys
import time
from collections.abc import Mapping
from contextlib import ExitStack, suppress

from atgarsis.settings import Settings
from atgarsis.wiring import open_database, revive_database
from store.errors import UserError

log = logging.getLogger(__name__)

SETTLED = 20
"""Seconds after which a part that dies has crashed, not failed to start."""
MOST_FAILED_STARTS = 5
SECONDS_TO_STOP = 20


class Part:
    def __init__(self, command: str, environment: Mapping[str, str]) -> None:
        self.command, self._environment = command, environment
        self._failed_starts = 0
        self._start()

    def _start(self) -> None:
        self._started = time.monotonic()
        # In its own session, so that Ctrl-C reaches it once, through `stop`, and before the database goes.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "atgarsis", self.command],
            env=self._environment,
            stdin=subprocess.DEVNULL,
            stdout=sys.stderr,
            start_new_session=True,
        )

    def keep_running(self) -> None:
        status = self._process.poll()
        if status is None:
            return
        gave_up = status > 0 and time.monotonic() - self._started < SETTLED
        self._failed_starts = self._failed_starts + 1 if gave_up else 0
        if self._failed_starts >= MOST_FAILED_STARTS:
            raise UserError(f"The {self.command} cannot start; its reason is above.")
        log.warning("The %s ended with status %s. Starting it again.", self.command, status)
        self._start()

    def ask_to_stop(self) -> None:
        self._process.terminate()

    def wait(self) -> None:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(SECONDS_TO_STOP)
        self._process.kill()
        self._process.wait()


def supervise(settings: Settings) -> None:
    """Until KeyboardInterrupt. The parts read their settings from this process's environment."""
    if _answers(settings):
        raise UserError(f"Port {settings.port} is in use, perhaps by another Atgarsis. Choose another with --port.")
    with open_database(settings), ExitStack() as stack:
        parts = [Part(command, os.environ) for command in ("dashboard", "worker")]
        for ending in (*(part.wait for part in parts), *(part.ask_to_stop for part in parts)):
            stack.callback(ending)
        announced = False
        while True:
            time.sleep(1 if announced else 0.1)
            with suppress(UserError, OSError):
                revive_database(settings)
            for part in parts:
                part.keep_running()
            if not announced and (announced := _answers(settings)):
                print(f"Atgarsis is at {settings.dashboard_url} (Ctrl-C stops it)", flush=True)


def _answers(settings: Settings) -> bool:
    with suppress(OSError), socket.create_connection((settings.address, settings.port), timeout=1):
        return True
    return False
