"""The `atgarsis` command."""

import sys

import typer

from atgarsis.commands import (
    alerts,
    crawl,
    dashboard,
    export,
    extract,
    imports,
    operations,
    report,
    run,
    text,
    tone,
    validate,
)
from store.errors import UserError

app = typer.Typer(
    help="Companies' reputation in Lithuanian online news.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for area in (run, dashboard, crawl, imports, export, report, alerts, extract, text, tone, validate, operations):
    app.add_typer(area.app)


def main() -> None:
    try:
        app(prog_name="atgarsis")
    except UserError as error:
        sys.exit(f"atgarsis: {error}")
    except OSError as error:
        sys.exit(f"atgarsis: {error.filename}: {error.strerror}" if error.filename else f"atgarsis: {error}")
