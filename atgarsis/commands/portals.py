"""`atgarsis portals list`."""

import typer

from atgarsis.settings import read_settings
from atgarsis.wiring.crawling import known_portals, select_portals


def list_portals() -> None:
    settings = read_settings()
    enabled, known = select_portals(settings), known_portals(settings)
    for portal in known.portals:
        typer.echo(f"{portal.name:<16}{'enabled' if portal in enabled.portals else 'disabled':<10}{portal.home}")
    for outcome in known.broken:
        typer.echo(outcome.heading)
