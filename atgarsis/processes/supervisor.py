"""`atgarsis up`: the worker and the dashboard as child processes, each started again if it dies."""

import logging
import os
import socket
import sys
import time
from contextlib import suppress
from datetime import timedelta

from atgarsis.processes.signals import SECONDS_TO_STOP, SUPERVISED
from atgarsis.settings import Settings
from atgarsis.wiring.crawling import select_portals
from atgarsis.wiring.database import open_database, restart_private_server
from crawler.run.child_process import ChildProcess
from store.backoff import back_off
from store.errors import UserError

log = logging.getLogger(__name__)

STARTUP_SECONDS = 20
"""Seconds after which a part that exits has crashed, not failed to start."""
FIRST_STARTS = 2
"""A part that fails all of these has a wrong setting. One that has worked is started again for ever."""
FIRST_PAUSE, LONGEST_PAUSE = timedelta(seconds=1), timedelta(seconds=30)


class Part:
    def __init__(self, command: str) -> None:
        self.command = command
        self._starts = self._failed_starts = 0
        self._start()

    def _start(self) -> None:
        self._starts += 1
        self._started = time.monotonic()
        self._restart_at: float | None = None
        self.process = ChildProcess("atgarsis", self.command, env=os.environ | {SUPERVISED: "1"}, stdout=sys.stderr)

    def keep_running(self) -> None:
        status = self.process.poll()
        if status is None:
            return
        if self._restart_at is None:
            self._restart_at = time.monotonic() + self._pause_after(status)
            log.warning("The %s ended with status %s. Starting it again.", self.command, status)
        if time.monotonic() >= self._restart_at:
            self.process.stop()
            self._start()

    def _pause_after(self, status: int) -> float:
        gave_up = status > 0 and time.monotonic() - self._started < STARTUP_SECONDS
        self._failed_starts = self._failed_starts + 1 if gave_up else 0
        if self._failed_starts == self._starts == FIRST_STARTS:
            raise UserError("The {command} cannot start; its reason is above.", command=self.command)
        return back_off(self._failed_starts, FIRST_PAUSE, LONGEST_PAUSE).total_seconds() if gave_up else 0


def supervise(settings: Settings) -> None:
    """Until KeyboardInterrupt. The parts read their settings from this process's environment."""
    # The parts would refuse the same, but each time that they are started.
    settings.needs_sign_in()
    select_portals(settings)
    if _port_answers(settings):
        raise UserError(
            "Port {port} is in use, perhaps by another Atgarsis. Choose another with --port.", port=settings.port
        )
    with open_database(settings):
        parts = [Part(command) for command in ("dashboard", "worker")]
        try:
            _keep_running(settings, parts)
        finally:
            # They stop side by side, and before the database does.
            for part in parts:
                part.process.ask_to_stop()
            for part in parts:
                part.process.stop(SECONDS_TO_STOP)


def _keep_running(settings: Settings, parts: list[Part]) -> None:
    announced = False
    while True:
        time.sleep(1 if announced else 0.1)
        # The worker says why, if the database cannot start.
        with suppress(UserError, OSError):
            restart_private_server(settings)
        for part in parts:
            part.keep_running()
        if not announced and (announced := _port_answers(settings)):
            print(f"Atgarsis is at {settings.dashboard_url} (Ctrl-C stops it)", flush=True)


def _port_answers(settings: Settings) -> bool:
    with suppress(OSError), socket.create_connection((settings.address, settings.port), timeout=1):
        return True
    return False
