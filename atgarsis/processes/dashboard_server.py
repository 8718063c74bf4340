"""Starts the dashboard's web server from the settings."""

import os
import signal
import socket
import sys

import uvicorn

from atgarsis.processes.logs import start_logging
from atgarsis.settings import Settings
from atgarsis.wiring.database import now, open_database
from dashboard.access import Provider, SignIn
from dashboard.request import Site
from store.errors import UserError

LARGEST_MESSAGE = 4 * 2**20


def site_of(settings: Settings) -> Site:
    sign_in = None
    if settings.needs_sign_in():
        secrets = settings.oidc_client_secret.get_secret_value(), settings.cookie_secret.get_secret_value()
        provider = Provider(settings.oidc_issuer, settings.oidc_client_id, *secrets)
        sign_in = SignIn(provider, frozenset(settings.editors.split(",")), frozenset(settings.viewers.split(",")))
    return Site(
        settings.tone_tool_names,
        settings.language,
        settings.ui_language,
        settings.demo,
        settings.dashboard_url,
        sign_in,
    )


def serve_dashboard(settings: Settings) -> None:
    site = site_of(settings)
    start_logging(settings, "dashboard")
    # The server passes the signal on when it has stopped; the database must still be closed after that.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with _listen(settings.address, settings.port) as listener, open_database(settings) as database:
        # Streamlit takes a second to load, so the refusals come first.
        from dashboard.web.application import application

        config = uvicorn.Config(
            application(database, site, now),
            # A sign-in's code travels in the address, so requests are not logged.
            access_log=False,
            log_config=None,
            log_level="warning",
            server_header=False,
            ws_max_size=LARGEST_MESSAGE,
            timeout_graceful_shutdown=3,
        )
        print(f"The dashboard is at {site.url}", file=sys.stderr)
        uvicorn.Server(config).run(sockets=[listener])


def _listen(address: str, port: int) -> socket.socket:
    try:
        return socket.create_server((address, port), family=socket.AF_INET6 if ":" in address else socket.AF_INET)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
        raise UserError(
            "The dashboard cannot listen on {address}, port {port}: {cause}. Try --port.",
            address=address,
            port=port,
            cause=cause,
        ) from None
