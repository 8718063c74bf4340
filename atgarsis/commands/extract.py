"""`atgarsis extract`."""

import json
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer
from w3lib.encoding import html_to_unicode

from atgarsis.settings import read_settings
from crawler import extraction, limits
from crawler.portals.definition import load_portals, portal_for
from store.crawling.failures import FailureCode
from store.errors import UserError
from store.files.size_limit import read_within


def extract(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Saved pages.")],
    url: Annotated[str, typer.Option(help="The pages' address. It picks the portal's rules.")],
) -> None:
    settings = read_settings()
    catalogue = load_portals(settings.home / "portals")
    for problem in catalogue.broken.values():
        typer.echo(f"atgarsis: left out: {problem}", err=True)
    portal = portal_for(url, catalogue.portals)
    if missing := [str(file) for file in files if not file.exists()]:
        raise UserError("There is no such file: {missing}", missing=missing)
    for file in files:
        with file.open("rb") as stream:
            content = read_within(stream, limits.PAGE_BYTES)
        if content is None:
            typer.echo(json.dumps({"file": str(file), "skipped": FailureCode.TOO_LARGE}, ensure_ascii=False))
            continue
        _, html = html_to_unicode(None, content)
        outcome = extraction.extract(html, url, portal, datetime.now(UTC), settings.language)
        if isinstance(outcome, extraction.Skipped):
            found: dict[str, object] = {"skipped": outcome.reason}
        else:
            found = asdict(outcome.article) | {
                "published": outcome.article.published.isoformat(),
                "route": outcome.route,
            }
        typer.echo(json.dumps({"file": str(file)} | found, ensure_ascii=False))
