"""`atgarsis alerts list`."""

from typing import Annotated

import typer

from atgarsis.settings import read_settings
from atgarsis.wiring.database import open_database
from store.worker import alerts


def list_deliveries(last: Annotated[int, typer.Option(min=1, max=100_000, help="How many.")] = 20) -> None:
    with open_database(read_settings()) as database, database.connection() as conn:
        for each in alerts.latest(conn, last):
            cells = (each.raised_at.isoformat(timespec="seconds"), each.channel, each.state, each.message["subject"])
            typer.echo("\t".join((*cells, each.error or "")))
