"""`atgarsis alerts test`."""

from uuid import uuid4

import typer

from atgarsis.settings import read_settings
from atgarsis.wiring.alerts import channels, composer
from dashboard.alerts.channel import Undelivered
from store.errors import UserError


def send_trial() -> None:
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
