"""`atgarsis portals check` and `atgarsis portals list`."""

from typing import Annotated

import typer

from atgarsis.commands.crawl_output import NONE_ENABLED, heading, portal_progress
from atgarsis.settings import read_settings
from atgarsis.wiring.crawling import check_portals, known_portals, select_portals
from atgarsis.wiring.database import now


def check(names: Annotated[list[str] | None, typer.Argument(metavar="[NAME]...", show_default=False)] = None) -> None:
    settings = read_settings()
    selection = select_portals(settings, names)
    chosen = ", ".join(portal.name for portal in selection.portals)
    typer.echo(f"Checking {chosen}…" if chosen else NONE_ENABLED, err=True)
    with portal_progress() as show:
        report = check_portals(settings, selection, now(), show)
    for outcome in report.outcomes:
        typer.echo("\n  ".join([heading(outcome), *outcome.notes]))
    if report.failures or report.busy:
        raise typer.Exit(1)


def list_portals() -> None:
    settings = read_settings()
    enabled, known = select_portals(settings), known_portals(settings)
    for portal in known.portals:
        typer.echo(f"{portal.name:<16}{'enabled' if portal in enabled.portals else 'disabled':<10}{portal.home}")
    for outcome in known.broken:
        typer.echo(heading(outcome))
