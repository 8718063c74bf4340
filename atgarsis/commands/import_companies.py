"""`atgarsis import companies`."""

from pathlib import Path
from typing import Annotated

import typer

from atgarsis.commands.import_output import summary
from atgarsis.settings import read_settings
from atgarsis.wiring.database import open_database
from scoring.companies.importing import add_companies, read_companies


def companies(file: Annotated[Path, typer.Argument(help="CSV or XLSX: name; optional aliases (a|b), group.")]) -> None:
    settings = read_settings()
    given = read_companies(file, settings.language)
    with open_database(settings) as database, database.connection() as conn:
        typer.echo(summary("Companies", add_companies(conn, given)))
