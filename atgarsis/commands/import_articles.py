"""`atgarsis import articles`."""

from pathlib import Path
from typing import Annotated

import typer

from atgarsis.commands.import_output import summary
from atgarsis.commands.progress import progress_bars
from atgarsis.operations.article_import import read_articles, store_articles
from atgarsis.settings import read_settings
from atgarsis.wiring.database import now, open_database
from crawler.portals.definition import load_portals

SUPERSEDED_LISTED = 20


def articles(
    file: Annotated[Path, typer.Argument(help="CSV, XLSX or JSON Lines: url, published, text; optional title.")],
) -> None:
    settings = read_settings()
    given = read_articles(file, load_portals(settings.home / "portals").portals, settings.language)
    for earlier, later in given.superseded[:SUPERSEDED_LISTED]:
        typer.echo(f"Row {later} has the same address as row {earlier}, and replaces it.", err=True)
    if len(given.superseded) > SUPERSEDED_LISTED:
        typer.echo(f"So do {len(given.superseded) - SUPERSEDED_LISTED:,} more rows.", err=True)
    with open_database(settings) as database, database.connection() as conn, progress_bars() as progress:
        task = progress.add_task("Importing", total=len(given.articles))
        try:
            outcomes = store_articles(conn, given.articles, now(), lambda count: progress.advance(task, count))
        except KeyboardInterrupt:
            typer.echo("Stopped. A file is stored whole or not at all, so import it again.", err=True)
            raise
    typer.echo(summary("Articles", outcomes))
