"""Health, backups and restoring."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def status(
    as_json: Annotated[bool, typer.Option("--json", help="For a monitor.")] = False,
    strict: Annotated[bool, typer.Option("--strict", help="Exit non-zero on a warning too.")] = False,
    only: Annotated[list[str] | None, typer.Option(help="Make only this check, such as worker. Repeatable.")] = None,
) -> None:
    """Say whether all is well, and what to do if not. Exits non-zero when stale or failing."""
    from atgarsis.commands.options import one_of
    from atgarsis.operations.status import NAMES, Level, run_checks
    from atgarsis.settings import read_settings
    from atgarsis.wiring.database import now

    moment = now()
    findings = run_checks(read_settings(), moment, [one_of(NAMES, name, "check") for name in only or NAMES])
    worst = max((finding.level for _, finding in findings), default=Level.OK)
    well = worst < (Level.WARNING if strict else Level.FAILING)
    if as_json:
        checks = [
            {"check": name, "level": each.level.name.lower(), "summary": each.summary, "advice": each.advice}
            for name, each in findings
        ]
        overall = {"ok": well, "level": worst.name.lower(), "checked_at": moment.isoformat(timespec="seconds")}
        print(json.dumps(overall | {"checks": checks}, ensure_ascii=False, indent=2))
    else:
        for name, each in findings:
            # A portal's or a model's error may hold control characters, which a terminal would obey.
            summary = "".join(letter if letter.isprintable() else " " for letter in each.summary)
            print(f"{each.level.name.lower():<8} {name:<9} {summary}")
            if each.advice:
                print(f"{'':<18} {each.advice}")
    raise typer.Exit(0 if well else 1)


@app.command()
def retry() -> None:
    """Make the articles that were set aside pending again, even those that crashed the model."""
    from atgarsis.settings import read_settings
    from atgarsis.wiring.database import open_database
    from scoring.pipeline.attempts import retry_set_aside

    with open_database(read_settings()) as database, database.connection() as conn:
        articles = retry_set_aside(conn, afresh=True)
    print(f"Articles pending again: {articles:,}. The worker or `atgarsis score` scores them.", file=sys.stderr)


@app.command()
def backup(file: Annotated[Path, typer.Argument(help="The file to write.")]) -> None:
    """Write the whole database to one file. Atgarsis can keep running."""
    from atgarsis.operations.backups import back_up
    from atgarsis.settings import read_settings
    from atgarsis.wiring.database import open_server
    from store.postgres import maintenance
    from store.postgres.connection import connect
    from store.postgres.migrate import migrate

    with open_server(read_settings()) as url, connect(url) as conn:
        # An older schema is saved as it is: this is the backup that one makes before an upgrade.
        if not maintenance.schema_number(conn):
            migrate(conn)
        back_up(conn, url, file)
        print(f"Backed up to {file}: {maintenance.contents(conn)}.", file=sys.stderr)


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(help="Made by `atgarsis backup`, or a nightly backup.")],
    replace: Annotated[bool, typer.Option("--replace", help="Replace the present data, keeping a copy.")] = False,
) -> None:
    """Restore a backup into a new or empty database, all or nothing."""
    from atgarsis.operations import backups
    from atgarsis.settings import read_settings
    from atgarsis.wiring.database import now, open_server
    from store.postgres import maintenance
    from store.postgres.connection import connect

    settings = read_settings()
    safety_copy = backups.file_for(settings, "before-restore", now()) if replace else None
    with open_server(settings) as url, connect(url) as conn:
        if backups.restore(conn, url, file, safety_copy):
            print(f"The data that was here is in {safety_copy}.", file=sys.stderr)
        print(f"Restored: {maintenance.contents(conn)}.", file=sys.stderr)
