"""`atgarsis retry`."""

import sys

from atgarsis.settings import read_settings
from atgarsis.wiring.database import open_database
from scoring.pipeline.attempts import retry_set_aside


def retry() -> None:
    with open_database(read_settings()) as database, database.connection() as conn:
        articles = retry_set_aside(conn, afresh=True)
    print(f"Articles pending again: {articles:,}. The worker or `atgarsis score` scores them.", file=sys.stderr)
