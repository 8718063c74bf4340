"""Exporting tables."""

import os
import sys
from collections.abc import Callable, Iterable
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Option

from atgarsis.commands import options
from atgarsis.commands.date_options import typed_day
from atgarsis.settings import read_settings
from atgarsis.wiring.database import now, open_database
from dashboard.exports.registry import EXPORTS, build
from dashboard.exports.request import ExportRequest
from scoring.companies.editing import choose_companies
from scoring.figures.scope import LENGTHS, SWITCHES, Scope
from store.errors import UserError
from store.files.export_table import Format
from store.files.table_writer import save, stream
from store.postgres.connection import snapshot

TableName = Literal[*EXPORTS]  # type: ignore[valid-type]
Length = Literal[*LENGTHS]  # type: ignore[valid-type]
Output = Annotated[Path | None, Option("--output", "-o", metavar="FILE", help="By default, standard output.")]
Portals = Annotated[list[str] | None, Option("--portal", metavar="NAME", help="Only this portal. Repeat for more.")]
Tool = Annotated[str | None, Option(metavar="NAME", help="The tone tool. By default, the main one.")]


def with_switch_options(command: Callable[..., None]) -> Callable[..., None]:
    """Typer reads a command's options from its signature, so `**switches` is spelled out there."""
    *named, _ = signature(command).parameters.values()
    for name, switch in SWITCHES.items():
        option = Annotated[bool, Option(switch.option, help=switch.help)]
        named.append(Parameter(name, Parameter.KEYWORD_ONLY, default=False, annotation=option))
    command.__signature__ = Signature(named)  # type: ignore[attr-defined]
    return command


@with_switch_options
def export(
    kind: Annotated[TableName, typer.Argument(help="The table.")],
    as_of: Annotated[str | None, Option(metavar="DATE", help="The window's last day. By default, today.")] = None,
    form: Annotated[Format | None, Option("--format", help="By default csv, or xlsx for a FILE.xlsx.")] = None,
    output: Output = None,
    company: Annotated[list[str] | None, Option(metavar="NAME", help="Only this company. Repeat for more.")] = None,
    group: Annotated[str | None, Option(metavar="NAME", help="Only this group's companies.")] = None,
    pooled: Annotated[bool, Option("--pooled", help="The companies as one; a shared article counts once.")] = False,
    window: Annotated[Length, Option(help="The window's length.")] = "2y",
    portal: Portals = None,
    tool: Tool = None,
    since: Annotated[str | None, Option(metavar="DATE", help="For movement. By default, 30 days before.")] = None,
    step: Annotated[int, Option(min=1, max=730, metavar="DAYS", help="Between a trend's points.")] = 7,
    **switches: bool,
) -> None:
    settings, today, form = read_settings(), now().date(), _format(form, output)
    last_day = typed_day("--as-of", as_of, settings.language) or today
    start = typed_day("--since", since, settings.language)
    if start and kind != "movement":
        raise UserError("--since is for `export movement`. Other tables take --as-of and --window.")
    with open_database(settings) as database, database.connection() as conn, snapshot(conn):
        scope = Scope(
            as_of=last_day,
            tool=options.chosen_tool(conn, settings, tool),
            length=LENGTHS[window],
            portals=options.chosen_portals(conn, portal or (), today),
            **{name: SWITCHES[name].default != given for name, given in switches.items()},
        )
        chosen = choose_companies(conn, company or (), group)
        pool = (" + ".join(each.name for each in chosen) if company else group or "all") if pooled else None
        table = build(conn, kind, ExportRequest(scope, chosen, today, settings.language, pool, start, step))
        if warning := options.unfinished_work(conn, scope):
            typer.echo(warning, err=True)
        write_output(stream(table, form), output)


def _format(form: Format | None, output: Path | None) -> Format:
    workbook = output is not None and output.suffix.lower() == Format.XLSX.suffix
    form = form or (Format.XLSX if workbook else Format.CSV)
    if form is Format.XLSX and output is None and sys.stdout.isatty():
        raise UserError("A workbook cannot be shown in a terminal. Give it a name with -o FILE.xlsx.")
    return form


def write_output(chunks: Iterable[bytes], output: Path | None) -> None:
    try:
        if output and output != Path("-"):
            save(chunks, output)
        else:
            sys.stdout.buffer.writelines(chunks)
            sys.stdout.buffer.flush()
    except BrokenPipeError:
        # The reader has all that it wants. Python would complain again as it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
