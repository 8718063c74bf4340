"""The tables that the nightly run drops in a folder."""

from pathlib import Path

from atgarsis.settings import Settings
from atgarsis.settings.delivery import listed
from dashboard.exports.registry import build
from dashboard.exports.request import ExportRequest
from scoring.figures.scope import Scope
from store.files.table_writer import save, stream
from store.news import companies
from store.postgres.connection import Database, snapshot
from store.records import Clock, day_of


def write_exports(settings: Settings, folder: Path, database: Database, clock: Clock) -> None:
    """The names stay the same, for whatever reads them. A relative folder is in the data folder."""
    folder, form, today = settings.home / folder.expanduser(), settings.export_format, day_of(clock())
    folder.mkdir(parents=True, exist_ok=True)
    with database.connection() as conn, snapshot(conn):
        scope = Scope(today, settings.tone_tool_names[0])
        request = ExportRequest(scope, companies.tracked(conn), today, settings.language)
        for kind in listed(settings.export_tables):
            save(stream(build(conn, kind, request), form), folder / f"atgarsis-{kind}{form.suffix}")
