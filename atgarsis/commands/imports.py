"""Importing files."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from scoring.pipeline.ingest import SaveOutcome

SUPERSEDED_LISTED = 20

app = typer.Typer()
importing = typer.Typer(help="Import companies or articles from a file.", no_args_is_help=True)
app.add_typer(importing, name="import")


@importing.command()
def companies(file: Annotated[Path, typer.Argument(help="CSV or XLSX: name; optional aliases (a|b), group.")]) -> None:
    """Add companies. Known ones gain the file's aliases and groups, and lose nothing."""
    from atgarsis.settings import read_settings
    from atgarsis.wiring.database import open_database
    from scoring.companies.importing import add_companies, read_companies

    settings = read_settings()
    given = read_companies(file, settings.language)
    with open_database(settings) as database, database.connection() as conn:
        _report("Companies", add_companies(conn, given))


@importing.command()
def articles(
    file: Annotated[Path, typer.Argument(help="CSV, XLSX or JSON Lines: url, published, text; optional title.")],
) -> None:
    """Add articles. `atgarsis score` or the worker then matches and scores them."""
    from rich.console import Console
    from rich.progress import Progress

    from atgarsis.operations.article_import import read_articles, store_articles
    from atgarsis.settings import read_settings
    from atgarsis.wiring.database import now, open_database
    from crawler.portals.definition import load_portals

    settings = read_settings()
    given = read_articles(file, load_portals(settings.home / "portals").portals, settings.language)
    for earlier, later in given.superseded[:SUPERSEDED_LISTED]:
        typer.echo(f"Row {later} has the same address as row {earlier}, and replaces it.", err=True)
    if len(given.superseded) > SUPERSEDED_LISTED:
        typer.echo(f"So do {len(given.superseded) - SUPERSEDED_LISTED:,} more rows.", err=True)
    console = Console(stderr=True)
    with (
        open_database(settings) as database,
        database.connection() as conn,
        Progress(console=console, transient=True, disable=not console.is_terminal) as progress,
    ):
        task = progress.add_task("Importing", total=len(given.articles))
        outcomes = store_articles(conn, given.articles, now(), lambda count: progress.advance(task, count))
    _report("Articles", outcomes)


def _report(what: str, outcomes: "Counter[SaveOutcome]") -> None:
    from scoring.pipeline.ingest import SaveOutcome

    typer.echo(f"{what}: {', '.join(f'{outcomes[outcome]:,} {outcome}' for outcome in SaveOutcome)}.")
