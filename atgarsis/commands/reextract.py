"""`atgarsis reextract`."""

import typer

from atgarsis.commands.crawl import PortalNames
from atgarsis.commands.crawl_output import counts, portal_progress
from atgarsis.settings import read_settings
from atgarsis.wiring.crawling import known_portals, select_portals
from atgarsis.wiring.database import now, open_database
from crawler.job import CrawlProgress, Phase
from crawler.run.reextraction import reextract as extract_again
from store.crawling import raw_pages
from store.errors import UserError


def reextract(names: PortalNames = None) -> None:
    settings = read_settings()
    selection = select_portals(settings, names) if names else known_portals(settings)
    with open_database(settings) as database, database.connection() as conn, portal_progress() as show:
        runs = []
        for portal in selection.portals:
            if total := raw_pages.count(conn, portal.name):
                for run in extract_again(conn, portal, settings.language, now()):
                    show(CrawlProgress(portal.name, Phase.EXTRACTING, run.found, total))
                runs.append(run)
    for run in runs:
        typer.echo(f"{run.portal}: {run.found:,} pages, {counts(run)}")
    if not runs:
        typer.echo("No raw pages are kept.", err=True)
    if selection.broken:
        raise UserError("{faults: }", faults=[each.heading for each in selection.broken])
