"""Making a client's monthly report."""

from typing import Annotated, Literal

import typer
from typer import Option

from atgarsis.commands import options
from atgarsis.commands.date_options import typed_month
from atgarsis.commands.export import Output, Portals, Tool, write_output
from atgarsis.settings import read_settings
from atgarsis.wiring.database import now, open_database
from dashboard.report.editions import ReportRequest, editions_of, report_for
from scoring.companies.editing import choose_companies
from scoring.figures.scope import SWITCHES, Scope
from scoring.mentions import name_key
from store.errors import UserError
from store.news import companies
from store.review import reports


def report(
    company: Annotated[str, typer.Argument(help="The client's name.")],
    month: Annotated[str | None, Option(metavar="YYYY-MM", help="By default, last month.")] = None,
    language: Annotated[Literal["lt", "en"] | None, Option(help="By default, ATGARSIS_UI_LANGUAGE.")] = None,
    output: Output = None,
    rival: Annotated[list[str] | None, Option(metavar="NAME", help="Compare with this, not with its groups.")] = None,
    portal: Portals = None,
    tool: Tool = None,
    focused: Annotated[bool, Option("--focused", help=SWITCHES["focused"].help)] = False,
    new_edition: Annotated[bool, Option("--new-edition", help="Make it afresh. Earlier editions are kept.")] = False,
    edition: Annotated[int | None, Option(min=1, metavar="N", help="Give this stored edition.")] = None,
) -> None:
    if edition and new_edition:
        raise UserError("Give --edition or --new-edition, not both.")
    settings, moment = read_settings(), now()
    day = typed_month(month, moment.date(), settings.language)
    with open_database(settings) as database, database.connection() as conn:
        # An archived company still has its reports.
        client = companies.by_key(conn, name_key(company)) or choose_companies(conn, [company])[0]
        language = language or settings.ui_language
        stored = editions_of(conn, client, day, language)
        # A change of the main tool must not replace the report that was sent.
        used = stored[0].tool if stored and not (tool or new_edition) else options.chosen_tool(conn, settings, tool)
        scope = Scope(day, used, portals=options.chosen_portals(conn, portal or (), moment.date()), focused=focused)
        rivals = tuple(choose_companies(conn, rival)) if rival else ()
        asked = ReportRequest(client, day, scope, language, settings.demo, rivals)
        if edition is None:
            given = report_for(conn, asked, "atgarsis report", moment, new_edition)
        elif edition <= len(stored):
            given = stored[-edition]
        else:
            raise UserError(
                "There is no edition {edition} for {month} in {language}. Stored: {count}.",
                edition=edition,
                month=day.strftime("%Y-%m"),
                language=language,
                count=len(stored),
            )
        if given in stored:
            typer.echo(f"Edition {given.number}, as stored on {given.made_at:%Y-%m-%d}. See --new-edition.", err=True)
        else:
            typer.echo(f"Stored as edition {given.number}. {options.unfinished_work(conn, scope) or ''}", err=True)
        write_output([(reports.html_of(conn, given.id) or "").encode()], output)
