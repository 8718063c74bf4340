"""The log of a long-running part: on standard error, and in the data folder in files that rotate."""

import logging
from logging.handlers import RotatingFileHandler

from atgarsis.settings import Settings

FILE_BYTES = 5_000_000
OLD_FILES = 4


def start_logging(settings: Settings, part: str) -> None:
    settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
    (settings.home / "logs").mkdir(mode=0o700, exist_ok=True)
    file = RotatingFileHandler(settings.home / "logs" / f"{part}.log", "a", FILE_BYTES, OLD_FILES, encoding="utf-8")
    handlers: list[logging.Handler] = [logging.StreamHandler(), file]
    logging.basicConfig(format=f"%(asctime)s {part} %(levelname)s %(message)s", handlers=handlers, force=True)
    # On a full disk, every line would bring a traceback of its own to standard error.
    logging.raiseExceptions = False
    # Libraries stay at warnings: below that they log addresses, and a webhook's address is a secret.
    for package in ("atgarsis", "crawler", "dashboard", "scoring", "store"):
        logging.getLogger(package).setLevel(logging.INFO)
    # The pool would repeat at every try what the worker says once.
    logging.getLogger("psycopg.pool").setLevel(logging.ERROR)
