"""`atgarsis backup` and `atgarsis restore`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from atgarsis.operations import backups
from atgarsis.settings import read_settings
from atgarsis.wiring.database import now, open_server
from store.postgres import maintenance
from store.postgres.connection import connect
from store.postgres.migrate import migrate


def backup(file: Annotated[Path, typer.Argument(help="The file to write.")]) -> None:
    with open_server(read_settings()) as url, connect(url) as conn:
        # An older schema is saved as it is: this is the backup that one makes before an upgrade.
        if not maintenance.schema_number(conn):
            migrate(conn)
        backups.back_up(conn, url, file)
        print(f"Backed up to {file}: {maintenance.contents(conn)}.", file=sys.stderr)


def restore(
    file: Annotated[Path, typer.Argument(help="Made by `atgarsis backup`, or a nightly backup.")],
    replace: Annotated[bool, typer.Option("--replace", help="Replace the present data, keeping a copy.")] = False,
) -> None:
    settings = read_settings()
    safety_copy = backups.file_for(settings, "before-restore", now()) if replace else None
    with open_server(settings) as url, connect(url) as conn:
        if backups.restore(conn, url, file, safety_copy):
            print(f"The data that was here is in {safety_copy}.", file=sys.stderr)
        print(f"Restored: {maintenance.contents(conn)}.", file=sys.stderr)
