"""`atgarsis worker`."""

from contextlib import suppress

from atgarsis.processes.logs import start_logging
from atgarsis.processes.signals import interrupt_once
from atgarsis.settings import read_settings
from atgarsis.wiring.database import now, open_database
from atgarsis.worker.loop import Worker


def worker() -> None:
    settings = read_settings()
    start_logging(settings, "worker")
    interrupt_once()
    with suppress(KeyboardInterrupt), open_database(settings) as database:
        Worker(settings, database, now).run()
