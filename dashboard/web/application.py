"""The dashboard as one ASGI application."""

from threading import Thread
from typing import Any

from starlette.middleware import Middleware
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from dashboard.pages.shell import page as shell
from dashboard.presentation import palette
from dashboard.request import Site
from dashboard.streamlit_adapter.server import streamlit_app
from dashboard.web.files import file_routes
from dashboard.web.guard import Guard
from scoring.mentions import word_forms
from store.postgres.connection import Database
from store.records import Clock

THEME = {
    "theme.base": "light",
    "theme.primaryColor": palette.ACCENT,
    "theme.backgroundColor": palette.PAPER,
    "theme.secondaryBackgroundColor": palette.CARD,
    "theme.textColor": palette.INK,
    "theme.linkColor": palette.ACCENT,
    "theme.borderColor": palette.LINE,
    "theme.showWidgetBorder": True,
    "theme.headingFont": "serif",
    "theme.baseRadius": "8px",
}


def application(database: Database, site: Site, clock: Clock) -> ASGIApp:
    def script() -> None:
        shell.run(database, site, clock)

    # The dictionary takes a second to load, which the first search should not wait for.
    Thread(target=word_forms, args=("Atgarsis", site.language), daemon=True).start()
    return streamlit_app(
        script,
        THEME,
        secrets=_secrets(site),
        routes=[*file_routes(database, site, clock), Mount("/own", StaticFiles(directory=shell.STATIC))],
        middleware=[Middleware(Guard, site=site)],
    )


def _secrets(site: Site) -> dict[str, Any] | None:
    """Handed over in memory: no file, argument or child's environment holds them."""
    if site.sign_in is None:
        return None
    provider = site.sign_in.provider
    return {
        "auth": {
            "redirect_uri": f"{site.url}/oauth2callback",
            "server_metadata_url": f"{provider.issuer}/.well-known/openid-configuration",
            "client_id": provider.client_id,
            "client_secret": provider.client_secret,
            "cookie_secret": provider.cookie_secret,
        }
    }
