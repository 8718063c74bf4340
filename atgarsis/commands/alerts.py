"""Trying out the alerts, and seeing what became of them."""

from typing import Annotated
from uuid import uuid4

import typer

from store.errors import UserError

app = typer.Typer()
alerting = typer.Typer(help="Try the alerts' e-mail and webhook, or list what was sent.", no_args_is_help=True)
app.add_typer(alerting, name="alerts")


@alerting.command()
def test() -> None:
    """Send a test alert to every recipient and the webhook, now. Exits non-zero if any fails."""
    from atgarsis.settings import read_settings
    from atgarsis.wiring.alerts import channels, composer
    from dashboard.alerts.channel import Undelivered

    settings, failed = read_settings(), False
    if not channels(settings):
        raise UserError(
            "No alerts are set up. Set ATGARSIS_MAIL_TO or ATGARSIS_WEBHOOK_URL: see docs/operator/alert-channels.md."
        )
    for channel in channels(settings):
        try:
            channel.send(composer(settings).trial(), uuid4().hex, lambda: None)
            typer.echo(f"{channel.name}: sent.")
        except Undelivered as fault:
            typer.echo(f"{channel.name}: {fault}", err=True)
            failed = True
    raise typer.Exit(int(failed))


@alerting.command("list")
def list_deliveries(last: Annotated[int, typer.Option(min=1, max=100_000, help="How many.")] = 20) -> None:
    """List the latest deliveries: when raised, to whom, their state, the subject and the last error."""
    from atgarsis.settings import read_settings
    from atgarsis.wiring.database import open_database
    from store.worker import alerts

    with open_database(read_settings()) as database, database.connection() as conn:
        for each in alerts.latest(conn, last):
            cells = (each.raised_at.isoformat(timespec="seconds"), each.channel, each.state, each.letter["subject"])
            typer.echo("\t".join((*cells, each.error or "")))
